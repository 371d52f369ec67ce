# What the build does differently for each operating system.
if(MSVC)
  message(FATAL_ERROR "Warpsmith is built with MinGW-w64, Clang or Zig. MSVC can then use the DLL.")
elseif(WIN32)
  set(other_systems "posix|linux|darwin")
  set(system_definitions "WS_EXPORTED=__attribute__((dllexport))")
  set(system_libraries advapi32 user32 ntdll)
  set(CMAKE_SHARED_LIBRARY_PREFIX "")
  set(CMAKE_C_EXTENSIONS ON)  # or the headers hide parts of the C runtime
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")  # so that no DLL of the compiler's is needed
    # It knows only the printf of an older runtime, and its isnan has a branch for floats.
    set(system_compile_options -Wno-format -Wno-float-conversion)
    set(library_link_options -static)
    set(extension_link_options -static)
  endif()
else()
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
  if(APPLE)  # which never unloads a library that has variables of a thread
    set(other_systems "linux|windows")
    set(system_definitions _DARWIN_C_SOURCE)
  else()
    set(other_systems "darwin|windows|loader")
    set(system_definitions _GNU_SOURCE)
    set(system_compile_options -fno-semantic-interposition)
    # Worker threads outlive a dlclose, so the code must stay.
    set(library_link_options -Wl,-z,nodelete -Wl,-Bsymbolic-functions)
    set(extension_link_options -Wl,--exclude-libs,ALL)
  endif()
endif()
