// Fails each host allocation, and each call of the CUDA driver's test double, of one program in
// turn. Every run must end in a status, free all that it took, and leave the library working.
#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier): for setenv
#include <dlfcn.h>
#include <stdatomic.h>
#include <warpsmith/transfer.h>

#include "base/error.h"
#include "check.h"

enum { LENGTH = 300000 };

// ---- The linker sends the library's allocations here. ----

static atomic_long allocations_until_failure;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
#define WRAP(name, parameters, ...)                                         \
  void* __real_##name parameters;                                           \
  void* __wrap_##name parameters {                                          \
    return --allocations_until_failure ? __real_##name(__VA_ARGS__) : NULL; \
  }
WRAP(malloc, (size_t size), size)
WRAP(calloc, (size_t count, size_t size), count, size)
WRAP(realloc, (void* data, size_t size), data, size)
WRAP(aligned_alloc, (size_t alignment, size_t size), alignment, size)
// NOLINTEND(bugprone-reserved-identifier)

static void fail_allocation(long number) { allocations_until_failure = number; }
static bool has_allocation_failed(void) { return allocations_until_failure <= 0; }

// ---- The program ----

typedef struct held_t {
  ws_module_t* module;
  ws_array_t *x, *doubled, *sum;
  ws_stream_t* stream;
  ws_recording_t* recording;
  ws_timer_t* timer;
  void* pinned;
} held_t;

static int32_t host[LENGTH];
static bool is_opencl, runs_kernels;

static ws_status_t compute(held_t* held, ws_kernel_t* kernel) {
  const ws_value_t x = ws_value_array(held->x);
  WS_TRY(ws_array_set(held->x, host, NULL));
  WS_TRY(ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .grid = {1}, .block = {1}), 1, &x));
  WS_TRY(ws_op_apply(WS_OP_ADD, 2, (ws_value_t[]){x, x}, &held->doubled));
  WS_TRY(ws_reduce(WS_REDUCE_SUM, held->doubled, NULL, &held->sum));
  return ws_array_get_async(held->sum, held->pinned, NULL);
}

static ws_status_t run_program(held_t* held) {
  const char* source = is_opencl ? "kernel void k(global int *x) { x[0] = 3; }"
                                 : "__global__ void k(int *x) { x[0] = 3; }";
  ws_kernel_t* kernel;
  WS_TRY(ws_module_create(&WS_DESC(ws_module_desc_t, .source = source), &held->module));
  WS_TRY(ws_module_kernel(held->module, "k", &kernel));
  WS_TRY(ws_array_from_host(
      &WS_DESC(ws_array_desc_t, .dtype = WS_INT32, .ndim = 1, .shape = (int64_t[]){LENGTH}), host,
      NULL, &held->x));
  WS_TRY(ws_pinned_allocate(NULL, sizeof(int64_t), &held->pinned));
  WS_TRY(ws_recording_begin(&held->recording));
  ws_status_t status = compute(held, kernel);
  OK(ws_recording_end(held->recording));
  WS_TRY(status);

  WS_TRY(ws_stream_create(NULL, &held->stream));
  WS_TRY(ws_timer_start(NULL, &held->timer));
  OK(ws_stream_push(held->stream));
  status = ws_recording_replay(held->recording, 2);
  OK(ws_stream_pop(held->stream));
  WS_TRY(status);
  double seconds;
  WS_TRY(ws_timer_stop(held->timer));
  WS_TRY(ws_timer_seconds(held->timer, &seconds));
  static int32_t back[LENGTH];
  back[LENGTH - 1] = 0;
  WS_TRY(ws_array_get(held->x, back, NULL));
  CHECK(back[LENGTH - 1] == 1);
  CHECK(!runs_kernels || *(int64_t*)held->pinned == 2 * (int64_t)(LENGTH + 2));
  return WS_OK;
}

static ws_status_t run_and_clean_up(void) {
  held_t held = {0};
  const ws_status_t status = run_program(&held);
  CHECK(!status || *ws_last_error());
  ws_timer_release(held.timer);
  ws_stream_release(held.stream);
  ws_recording_release(held.recording);
  ws_pinned_free(held.pinned);
  ws_array_release(held.sum);
  ws_array_release(held.doubled);
  ws_array_release(held.x);
  ws_module_release(held.module);
  return status;
}

static void fail_each(void (*fail)(long number), bool (*has_failed)(void)) {
  ws_device_t* device;
  OK(ws_device_current(&device));
  long number = 1, refusals = 0;
  for (bool was_reached = true; was_reached; number++) {
    fail(number);
    const ws_status_t status = run_and_clean_up();
    was_reached = has_failed();
    fail(0);
    CHECK(status == WS_OK || (was_reached && status == WS_ERROR_MEMORY));
    refusals += status != WS_OK;
    ws_memory_info_t memory = {.struct_size = sizeof memory};
    OK(ws_device_trim(device));
    OK(ws_device_memory(device, &memory));
    CHECK(memory.used == 0 && memory.cached == 0);
  }
  printf("%ld failures, of which %ld reached the caller\n", number - 2, refusals);
  CHECK(refusals > 10);
}

static void* fake_driver;

static void test_failures(void) {
  ws_device_t* device;
  OK(ws_device_current(&device));
  is_opencl = strcmp(ws_device_kind(device), "opencl") == 0;
  runs_kernels = strcmp(ws_device_kind(device), "cuda") != 0;
  OK(run_and_clean_up());  // compiles, so that the other runs are quick
  fail_each(fail_allocation, has_allocation_failed);
  if (runs_kernels) return;
  void (*fail_call)(long);
  bool (*has_call_failed)(void);
  memcpy(&fail_call, &(void*){dlsym(fake_driver, "fake_cuda_fail_call")}, sizeof fail_call);
  memcpy(&has_call_failed, &(void*){dlsym(fake_driver, "fake_cuda_has_failed")},
         sizeof has_call_failed);
  fail_each(fail_call, has_call_failed);
}

// It runs in the build folder.
int main(void) {
  const char* path = "./libfake_cuda.so";
  fake_driver = dlopen(path, RTLD_NOW);
  CHECK(fake_driver && setenv("WARPSMITH_CUDA_DRIVER", path, true) == 0);
  for (int i = 0; i < LENGTH; i++) host[i] = 1;
  on_every_device(test_failures);
  return 0;
}
