cmake_minimum_required(VERSION 3.18...3.30)

file(READ include/warpsmith/base.h header)
string(REGEX MATCH "MAJOR ([0-9]+)\n[^\n]*MINOR ([0-9]+)\n[^\n]*PATCH ([0-9]+)" _ "${header}")
project(warpsmith VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3} LANGUAGES C
  DESCRIPTION "Run-time compiled kernels and strided arrays on CUDA, OpenCL and the CPU")

option(WARPSMITH_PYTHON "Build the Python extension, into python/warpsmith" OFF)
option(WARPSMITH_DEVELOP "Build the tests, the examples and the benchmark's helper" OFF)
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

add_library(warpsmith_objects OBJECT ${sources} embedded_files.c)
target_include_directories(warpsmith_objects PRIVATE include src kernels)
target_compile_definitions(warpsmith_objects PRIVATE ${system_definitions})
target_compile_options(warpsmith_objects PRIVATE -fvisibility=hidden ${system_compile_options}
  -Wconversion -Wno-sign-conversion -Wmissing-prototypes)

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
  target_include_directories(_core PRIVATE python/src src)
  target_compile_options(_core PRIVATE -fvisibility=hidden -Wno-unused-parameter)
  target_link_libraries(_core PRIVATE warpsmith_static)
  target_link_options(_core PRIVATE ${extension_link_options})
endif()

if(SKBUILD)
  set_target_properties(warpsmith PROPERTIES EXCLUDE_FROM_ALL ON)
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
