# The C tests, the test double of the CUDA driver, the examples, and the benchmark's helper.
enable_testing()

file(GLOB example_sources CONFIGURE_DEPENDS examples/*/*.c)
foreach(source IN LISTS example_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE warpsmith ${system_libraries})
endforeach()

file(GLOB test_sources CONFIGURE_DEPENDS tests/c/test_*.c)
if(WARPSMITH_SANITIZE)  # their allocators do not survive a fork among threads
  list(FILTER test_sources EXCLUDE REGEX "test_forks\\.c$")
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")  # these fork, or replace Linux's calls
  list(FILTER test_sources EXCLUDE REGEX "test_(forks|failures|limits|threads)\\.c$")
endif()
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE src kernels)
  target_link_libraries(${name} PRIVATE warpsmith_static ${system_libraries})
  if(name STREQUAL "test_failures")  # it makes the library's calls fail in turn
    foreach(call malloc calloc realloc aligned_alloc mmap memfd_create mkdtemp posix_spawn dlopen
            write rename ws_cache_find)
      target_link_options(${name} PRIVATE -Wl,--wrap=${call})
    endforeach()
  elseif(name STREQUAL "test_limits")  # it counts the library's allocations
    target_link_options(${name} PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endforeach()
add_test(NAME test_kernels_checked COMMAND test_kernels)
set_tests_properties(test_kernels_checked PROPERTIES ENVIRONMENT WARPSMITH_CHECK=1)

file(GLOB fake_sources CONFIGURE_DEPENDS tests/c/fake_cuda*.c)
add_library(fake_cuda MODULE ${fake_sources})
set_target_properties(fake_cuda PROPERTIES PREFIX lib SUFFIX .so)  # one name for the tests
target_include_directories(fake_cuda PRIVATE include)
target_link_libraries(fake_cuda PRIVATE warpsmith_static)
target_link_options(fake_cuda PRIVATE ${extension_link_options} $<$<PLATFORM_ID:Windows>:-Wl,--export-all-symbols>)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(linux_libraries bench_native no_float64)
  add_library(bench_native MODULE bench/native.c)
  add_library(no_float64 MODULE tests/c/no_float64.c)
  target_compile_options(no_float64 PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-attribute-alias>)
endif()
foreach(library fake_cuda ${linux_libraries})
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  target_include_directories(${library} PRIVATE src)
  target_compile_definitions(${library} PRIVATE _GNU_SOURCE)
  target_compile_options(${library} PRIVATE -Wno-unused-parameter)
endforeach()
