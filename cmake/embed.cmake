# Writes OUTPUT, a C file that holds every file under ROOT. See src/base/embedded.h.
file(GLOB_RECURSE paths RELATIVE "${ROOT}" "${ROOT}/*.h" "${ROOT}/*.cl")
list(SORT paths)
set(arrays "")
set(rows "")
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER "${path}" name)
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes} 0};\n")
  string(APPEND rows "  {\"${path}\", (const char*)${name}},\n")
endforeach()
string(SHA256 fingerprint "${arrays}")
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"\n${arrays}"
  "const ws_embedded_file_t ws_embedded_files[] = {\n${rows}  {NULL, NULL},\n};\n"
  "const char ws_embedded_fingerprint[] = \"${fingerprint}\";\n")
