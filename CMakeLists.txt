cmake_minimum_required(VERSION 3.18...3.30)

file(READ include/warpsmith/base.h header)
string(REGEX MATCH "MAJOR ([0-9]+)\n[^\n]*MINOR ([0-9]+)\n[^\n]*PATCH ([0-9]+)" _ "${header}")
project(warpsmith VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3} LANGUAGES C
  DESCRIPTION "Run-time compiled kernels and strided arrays on CUDA, OpenCL and the CPU")

option(WARPSMITH_PYTHON "Build the Python extension, into python/warpsmith" OFF)
option(WARPSMITH_DEVELOP "Build the tests, the examples and the benchmark's helper" OFF)
option(WARPSMITH_LTO "With GCC on Linux, optimise the extension and the library as a whole" ON)
set(WARPSMITH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wshadow)
if(WARPSMITH_SANITIZE)
  add_compile_options(-fsanitize=${WARPSMITH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${WARPSMITH_SANITIZE})
endif()
include(GNUInstallDirs)
include(cmake/system.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/base/os/(${other_systems})/")
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS kernels/*)
add_custom_command(OUTPUT embedded_files.c DEPENDS ${kernels} cmake/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels -DOUTPUT=embedded_files.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

add_custom_target(embedded DEPENDS embedded_files.c)

function(add_objects name)
  add_library(${name} OBJECT ${sources} embedded_files.c)
  add_dependencies(${name} embedded)
  target_include_directories(${name} PRIVATE include src kernels)
  target_compile_definitions(${name} PRIVATE ${system_definitions})
  target_compile_options(${name} PRIVATE -fvisibility=hidden ${system_compile_options}
    -Wconversion -Wno-sign-conversion -Wmissing-prototypes)
endfunction()

add_objects(warpsmith_objects)
add_library(warpsmith SHARED $<TARGET_OBJECTS:warpsmith_objects>)
add_library(warpsmith_static STATIC $<TARGET_OBJECTS:warpsmith_objects>)
add_library(warpsmith::warpsmith ALIAS warpsmith)
add_library(warpsmith::static ALIAS warpsmith_static)
set_target_properties(warpsmith PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
set_target_properties(warpsmith_static PROPERTIES OUTPUT_NAME warpsmith EXPORT_NAME static)
target_link_options(warpsmith PRIVATE ${library_link_options})
foreach(library warpsmith warpsmith_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()

if(WARPSMITH_PYTHON OR SKBUILD)
  if(NOT CMAKE_CROSSCOMPILING)
    set(interpreter Interpreter)
    set(tagged WITH_SOABI)  # the tag is that of the Python that builds
  endif()
  find_package(Python 3.11 REQUIRED COMPONENTS ${interpreter} Development.Module)
  find_program(Python_EXECUTABLE python3 REQUIRED)  # a cross-build has found none yet
  file(GLOB stubs CONFIGURE_DEPENDS python/warpsmith/_core.pyi python/warpsmith/_stubs/*.pyi)
  add_custom_command(OUTPUT docstrings.inc DEPENDS ${stubs} cmake/docstrings.py VERBATIM
    COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/cmake/docstrings.py docstrings.inc ${stubs})
  file(GLOB_RECURSE extension_sources CONFIGURE_DEPENDS python/src/*.c)
  Python_add_library(_core MODULE ${tagged} ${extension_sources} docstrings.inc)
  set_source_files_properties(python/src/base/docstrings.c PROPERTIES
    INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR})
  target_include_directories(_core PRIVATE include python/src src)
  target_compile_options(_core PRIVATE -fvisibility=hidden -Wno-unused-parameter)
  target_link_options(_core PRIVATE ${extension_link_options})
  if(WARPSMITH_LTO AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Objects of its own, since a static library of such objects would suit only this compiler.
    add_objects(whole_objects)
    set_target_properties(whole_objects PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_definitions(whole_objects PRIVATE WS_EXPORTED=)
    target_compile_options(whole_objects PUBLIC -flto=auto)
    target_link_options(_core PRIVATE -flto=auto)
    target_link_libraries(_core PRIVATE whole_objects ${system_libraries})
  else()
    target_link_libraries(_core PRIVATE warpsmith_static)
  endif()
endif()

if(SKBUILD)
  set_target_properties(warpsmith warpsmith_static warpsmith_objects PROPERTIES EXCLUDE_FROM_ALL ON)
  install(TARGETS _core DESTINATION warpsmith)
else()
  include(cmake/install.cmake)
  if(WARPSMITH_PYTHON)
    set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/python/warpsmith)
  endif()
endif()

if(WARPSMITH_DEVELOP)
  include(cmake/develop.cmake)
endif()
