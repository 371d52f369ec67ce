# The C tests, the test double of the CUDA driver, the examples, and the benchmark's helper.
enable_testing()

add_executable(threshold examples/threshold/threshold.c)
target_link_libraries(threshold PRIVATE warpsmith)

file(GLOB test_sources CONFIGURE_DEPENDS tests/c/test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE src)
  target_link_libraries(${name} PRIVATE warpsmith_static m Threads::Threads)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_library(fake_cuda MODULE tests/c/fake_cuda.c)
add_library(bench_native MODULE bench/native.c)
target_link_libraries(bench_native PRIVATE ${CMAKE_DL_LIBS})
foreach(library fake_cuda bench_native)
  target_include_directories(${library} PRIVATE src)
  target_compile_definitions(${library} PRIVATE _GNU_SOURCE)
  target_compile_options(${library} PRIVATE -Wno-unused-parameter)
endforeach()
