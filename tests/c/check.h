// A small harness for the C tests.
#ifndef WS_TESTS_CHECK_H
#define WS_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpsmith.h>

static inline void check_that(bool holds, const char* what, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n  last error: %s\n", file, line, what, ws_last_error());
  exit(1);
}

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == WS_OK)
// The call must fail with that status, and a message that holds those words.
#define REFUSED(call, status, words) CHECK((call) == (status) && strstr(ws_last_error(), words))

static inline void on_every_device(void (*test)(void)) {
  size_t count;
  ws_device_t* const* devices;
  OK(ws_device_list(&count, &devices));
  for (size_t i = 0; i < count; i++) {
    printf("on %s\n", ws_device_id(devices[i]));
    fflush(stdout);
    OK(ws_device_push(devices[i]));
    test();
    OK(ws_device_pop(devices[i]));
    ws_memory_info_t memory = {.struct_size = sizeof memory};
    OK(ws_device_trim(devices[i]));
    OK(ws_device_memory(devices[i], &memory));
    CHECK(memory.used == 0 && memory.cached == 0);
  }
}

static inline ws_array_t* upload(const ws_dtype_t* dtype, int ndim, const int64_t* shape,
                                 const void* data) {
  ws_array_t* array = NULL;
  OK(ws_array_from_host(&WS_DESC(ws_array_desc_t, .dtype = dtype, .ndim = ndim, .shape = shape),
                        data, NULL, &array));
  return array;
}

// A repeatable number from 0 to bound - 1.
static inline int64_t pick(int64_t bound) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int64_t)((state >> 33) % (uint64_t)bound);
}

#endif
