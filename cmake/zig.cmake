# A toolchain file that cross-compiles with Zig. ZIG is the program, and ZIG_TARGET one of
# x86_64-windows-gnu, aarch64-macos and x86_64-macos. For Windows it links the Universal C Runtime.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES windows)
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_CROSSCOMPILING_EMULATOR wine)
else()
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL true)
endif()
set(CMAKE_C_COMPILER ${ZIG} cc -target ${ZIG_TARGET})
set(CMAKE_C_FLAGS_INIT "-g0 -fno-sanitize=undefined")

# CMake wants a program for each of these, and Zig has them as commands.
foreach(tool ar ranlib)
  string(TOUPPER CMAKE_${tool} variable)
  set(${variable} ${CMAKE_BINARY_DIR}/zig-${tool} CACHE FILEPATH "")
  file(WRITE ${${variable}} "#!/bin/sh\nexec '${ZIG}' ${tool} \"$@\"\n")
  file(CHMOD ${${variable}} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
