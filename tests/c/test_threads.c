// Eight threads compile, launch, record, copy, allocate and free at once, sharing all that they
// can. It is the test to run under ThreadSanitizer.
#include <pthread.h>
#include <stdatomic.h>
#include <warpsmith/transfer.h>

#include "check.h"

enum { THREADS = 8, ROUNDS = 40, LENGTH = 64, LARGE = 400000 };

static struct {
  ws_device_t* device;
  ws_kernel_t* kernel;
  ws_array_t *ones, *total;
  ws_stream_t* stream;
  ws_recording_t* increment;
  _Atomic(ws_array_t*) parcel;  // made by one thread, used by a second, freed by a third
} shared;

static ws_module_t* compile(int number) {
  char source[256];
  snprintf(source, sizeof source,
           strcmp(ws_device_kind(shared.device), "opencl") == 0
               ? "kernel void k(global int *x) { x[get_global_id(0)] += %d; }"
               : "__global__ void k(int *x) { x[threadIdx.x] += %d; }",
           number);
  ws_module_t* module;
  OK(ws_module_create(&WS_DESC(ws_module_desc_t, .source = source), &module));
  return module;
}

static void launch(ws_kernel_t* kernel, ws_array_t* x) {
  OK(ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .grid = {1}, .block = {LENGTH}), 1,
                      (ws_value_t[]){ws_value_array(x)}));
}

static ws_array_t* filled(int64_t length, int value) {
  ws_array_t* array;
  OK(ws_array_full(&WS_DESC(ws_array_desc_t, .dtype = WS_INT32, .ndim = 1, .shape = &length),
                   ws_value_int(value), &array));
  return array;
}

static void check_all(const ws_array_t* array, int32_t value) {
  const size_t length = (size_t)ws_array_size(array);
  int32_t* host = malloc(length * sizeof *host);
  OK(ws_array_get(array, host, NULL));
  for (size_t i = 0; i < length; i++) CHECK(host[i] == value);
  free(host);
}

static void pass_on(ws_array_t* array) {
  ws_array_t* received = atomic_exchange(&shared.parcel, array);
  if (received) check_all(received, 2);
  ws_array_release(received);
}

static void copy_through_pinned(const ws_array_t* x, int32_t value) {
  void* data;
  ws_event_t* event;
  OK(ws_pinned_allocate(NULL, LENGTH * sizeof value, &data));
  OK(ws_array_get_async(x, data, NULL));
  OK(ws_event_create(NULL, &event));
  OK(ws_event_synchronize(event));
  CHECK(((int32_t*)data)[LENGTH - 1] == value);
  ws_event_release(event);
  ws_pinned_free(data);
}

static void do_round(ws_kernel_t* own, int number, int round) {
  ws_array_t *x, *large = filled(round % 8 ? 1 + 997 * round : LARGE, round);
  const ws_value_t ones = ws_value_array(shared.ones);
  OK(ws_op_apply(WS_OP_ADD, 2, (ws_value_t[]){ones, ones}, &x));
  pass_on(x);
  x = filled(LENGTH, round);
  launch(shared.kernel, x);
  ws_recording_t* recording;
  OK(ws_recording_begin(&recording));
  launch(own, x);
  launch(shared.kernel, x);
  OK(ws_recording_end(recording));
  OK(ws_recording_replay(recording, 2));
  ws_recording_release(recording);
  OK(ws_recording_replay(shared.increment, 1));
  copy_through_pinned(x, round + 3 + 2 * number);
  check_all(large, round);
  ws_array_release(large);
  ws_array_release(x);
  if (round % 16 == number) OK(ws_device_trim(shared.device));
}

static void* work(void* context) {
  const int number = 2 + *(int*)context % 2;
  ws_stream_t* own_stream;
  OK(ws_stream_create(shared.device, &own_stream));
  OK(ws_device_push(shared.device));
  ws_module_t* module = compile(number);
  ws_kernel_t* own;
  OK(ws_module_kernel(module, "k", &own));
  for (int round = 0; round < ROUNDS; round++) {
    ws_stream_t* stream = round % 3 == 1 ? own_stream : shared.stream;
    if (round % 3) OK(ws_stream_push(stream));
    do_round(own, number, round);
    if (round % 3) OK(ws_stream_pop(stream));
  }
  ws_module_release(module);
  ws_stream_release(own_stream);
  OK(ws_device_pop(shared.device));
  return NULL;
}

static void test_threads(void) {
  OK(ws_device_current(&shared.device));
  ws_module_t* module = compile(1);
  OK(ws_module_kernel(module, "k", &shared.kernel));
  shared.ones = filled(LENGTH, 1);
  shared.total = filled(LENGTH, 0);
  OK(ws_stream_create(NULL, &shared.stream));
  OK(ws_recording_begin(&shared.increment));
  launch(shared.kernel, shared.total);
  OK(ws_recording_end(shared.increment));

  pthread_t threads[THREADS];
  int numbers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    numbers[i] = i;
    CHECK(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  check_all(shared.total, THREADS * ROUNDS);

  pass_on(NULL);
  ws_recording_release(shared.increment);
  ws_stream_release(shared.stream);
  ws_array_release(shared.total);
  ws_array_release(shared.ones);
  ws_module_release(module);
}

int main(void) {
  on_every_device(test_threads);
  return 0;
}
