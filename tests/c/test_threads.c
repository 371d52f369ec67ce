// Eight threads compile, launch, record, copy, allocate and free at once, sharing an object of
// every kind. It is the test to run under ThreadSanitizer.
#define _XOPEN_SOURCE 700  // NOLINT(bugprone-reserved-identifier): for putenv
#include <pthread.h>
#include <stdatomic.h>
#include <warpsmith/transfer.h>

#include "base/os/library.h"
#include "base/os/platform.h"
#include "check.h"

enum { THREADS = 8, ROUNDS = 40, LENGTH = 64, LARGE = 400000 };

static struct {
  ws_device_t* device;
  bool runs_kernels;
  ws_kernel_t* kernel;
  ws_array_t *ones, *total;
  ws_stream_t* stream;
  ws_recording_t* increment;
  ws_module_t* module;
  ws_event_t* event;
  ws_timer_t* timer;
  ws_fusion_t* fusion;
  ws_generator_t* generator;
  ws_texture_t* texture;
  ws_array_t* texels;
  ws_elementwise_t* snippet;
  ws_reduction_t* reduction;
  ws_scanner_t* scanner;
  _Atomic(const ws_dtype_t*) record;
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
  for (size_t i = 0; i < length && shared.runs_kernels; i++) CHECK(host[i] == value);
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
  CHECK(!shared.runs_kernels || ((int32_t*)data)[LENGTH - 1] == value);
  ws_event_release(event);
  ws_pinned_free(data);
}

// Frees the array, whose elements must all have that value.
static void expect(ws_array_t* array, int32_t value) {
  check_all(array, value);
  ws_array_release(array);
}

static void use_functions(int round) {
  const ws_value_t ones = ws_value_array(shared.ones);
  ws_array_t *x = NULL, *y;
  OK(ws_elementwise_call(shared.snippet, 1, &ones, 1, &x));
  expect(x, 4);
  OK(ws_reduction_call(shared.reduction, 1, &ones, NULL, &x));
  expect(x, LENGTH);
  OK(ws_scanner_call(shared.scanner, 1, &ones, NULL, &x));
  expect(x, 1);
  OK(ws_fusion_call(shared.fusion, 2, (ws_value_t[]){ones, ws_value_int(round)}, 1, &x));
  OK(ws_sort(x, 0, NULL, &y));
  expect(y, round);
  OK(ws_take(x, shared.ones, NULL, WS_BOUNDS_RAISE, &y));
  expect(y, round);
  OK(ws_matmul(x, shared.ones, NULL, &y));
  expect(y, LENGTH * round);
  ws_array_release(x);
  OK(ws_random_draw(shared.generator,
                    &WS_DESC(ws_random_desc_t, WS_RANDOM_INTEGERS, 2,
                             (ws_value_t[]){ws_value_int(5), ws_value_int(6)}, .dtype = WS_INT32),
                    &x));
  expect(x, 5);
}

static void use_resources(void) {
  ws_array_t* x;
  OK(ws_texture_to_array(shared.texture, &x));
  expect(x, 1);
  void* tensor;
  OK(ws_dlpack_export(shared.ones, NULL, &tensor));
  OK(ws_dlpack_import(tensor, NULL, &x));
  expect(x, 1);

  // A launch by size has a program of its own, which the first of them compiles.
  ws_kernel_t* kernel;
  x = filled(LENGTH - 1, 0);
  OK(ws_module_kernel(shared.module, "k", &kernel));
  OK(ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .size = {LENGTH - 1}, .block = {LENGTH}),
                      1, (ws_value_t[]){ws_value_array(x)}));
  expect(x, 5);
  if (strcmp(ws_device_kind(shared.device), "opencl") != 0) {
    OK(ws_module_symbol(shared.module, "step", WS_INT32, &x));
    expect(x, 5);
  }

  bool is_done;
  double seconds;
  OK(ws_stream_wait_event(shared.stream, shared.event));
  OK(ws_event_query(shared.event, &is_done));
  OK(ws_stream_query(shared.stream, &is_done));
  OK(ws_timer_seconds(shared.timer, &seconds));
  const ws_dtype_t* record;
  OK(ws_dtype_vector(WS_INT16, 3, &record));
  const ws_dtype_t* earlier = atomic_exchange(&shared.record, record);
  CHECK(!earlier || earlier == record);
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
  if (round % 4 == 0) {
    ws_trace_t* trace = NULL;  // it also holds the other threads' work
    if (round % 16 == 4) OK(ws_trace_start(&trace));
    use_functions(round);
    if (trace) OK(ws_trace_stop(trace));
    ws_trace_release(trace);
    use_resources();
  }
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

// None of these has been used when the threads start.
static void make_objects(void) {
  const char* source =
      strcmp(ws_device_kind(shared.device), "opencl") == 0
          ? "kernel void k(global int *x) { x[get_global_id(0)] += 5; }"
          : "__device__ int step = 5; __global__ void k(int *x) { x[threadIdx.x] += step; }";
  OK(ws_module_create(&WS_DESC(ws_module_desc_t, .source = source), &shared.module));
  OK(ws_elementwise_create(&WS_DESC(ws_elementwise_desc_t, "T x", "T y", "y = x + 3"),
                           &shared.snippet));
  OK(ws_reduction_create(&WS_DESC(ws_reduction_desc_t, "T x", "T y", "x", "a + b", "0"),
                         &shared.reduction));
  OK(ws_scanner_create(&WS_DESC(ws_scanner_desc_t, "T x", "T y", "x", "a | b", "0"),
                       &shared.scanner));
  ws_term_t terms[2], product;
  OK(ws_fusion_create(NULL, &shared.fusion));
  OK(ws_fusion_array(shared.fusion, WS_INT32, 1, &terms[0]));
  OK(ws_fusion_number(shared.fusion, ws_value_int(0), &terms[1]));
  OK(ws_fusion_apply(shared.fusion, WS_OP_MULTIPLY, 2, terms, &product));
  OK(ws_fusion_finish(shared.fusion, 1, &product));
  OK(ws_generator_create(1, &shared.generator));
  OK(ws_array_reshape(shared.ones, 3, (int64_t[]){4, -1, 4}, WS_ROW_MAJOR, WS_COPY_NEVER,
                      &shared.texels));
  OK(ws_texture_create(shared.texels, &WS_DESC(ws_texture_desc_t, .channels = 4), &shared.texture));
  OK(ws_event_create(NULL, &shared.event));
  OK(ws_timer_start(NULL, &shared.timer));
  OK(ws_timer_stop(shared.timer));
}

static void release_objects(void) {
  ws_timer_release(shared.timer);
  ws_event_release(shared.event);
  ws_texture_release(shared.texture);
  ws_array_release(shared.texels);
  ws_generator_release(shared.generator);
  ws_fusion_release(shared.fusion);
  ws_scanner_release(shared.scanner);
  ws_reduction_release(shared.reduction);
  ws_elementwise_release(shared.snippet);
  ws_module_release(shared.module);
}

static void test_threads(void) {
  OK(ws_device_current(&shared.device));
  shared.runs_kernels = strcmp(ws_device_name(shared.device), "Fake GPU") != 0;
  ws_module_t* module = compile(1);
  OK(ws_module_kernel(module, "k", &shared.kernel));
  shared.ones = filled(LENGTH, 1);
  shared.total = filled(LENGTH, 0);
  OK(ws_stream_create(NULL, &shared.stream));
  OK(ws_recording_begin(&shared.increment));
  launch(shared.kernel, shared.total);
  OK(ws_recording_end(shared.increment));
  make_objects();

  pthread_t threads[THREADS];
  int numbers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    numbers[i] = i;
    CHECK(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  check_all(shared.total, THREADS * ROUNDS);
  CHECK(ws_generator_position(shared.generator) == THREADS * ROUNDS / 4);

  release_objects();
  pass_on(NULL);
  ws_recording_release(shared.increment);
  ws_stream_release(shared.stream);
  ws_array_release(shared.total);
  ws_array_release(shared.ones);
  ws_module_release(module);
}

// It runs in the build folder. Without a driver, the double takes threads through the cuda back
// end.
int main(void) {
  static char setting[] = "WARPSMITH_CUDA_DRIVER=./libfake_cuda.so";
  if (!getenv("WARPSMITH_CUDA_DRIVER") &&
      !ws_library_open(WS_PER_SYSTEM("libcuda.so.1", "nvcuda.dll", "libcuda.dylib")))
    putenv(setting);
  on_every_device(test_threads);
  return 0;
}
