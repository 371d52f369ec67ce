// Fails each host allocation, call of the system and call of a driver of one program in turn. Every
// run must end in a status, free all that it took, and leave arrays and the library as they were.
#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier): for setenv
#include <dlfcn.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/system.h"
#include "base/workers.h"
#include "failing.h"
#include "runtime/device/device.h"
#include "runtime/memory/operand.h"
#include "runtime/replay/batch.h"
#include "workload.h"

#define FOR_EVER LONG_MAX

typedef enum outcome_t { NOT_REACHED = 10, ABSORBED, REPORTED } outcome_t;

typedef struct sweep_t {
  failure_kind_t kind;
  long length;
  // Each run has a process of its own, and so does what a program does only at its start.
  bool is_forked;
  long stride;  // where a run may compile, only make test-full tries every call
} sweep_t;

static int32_t values[LENGTH];
static atomic_long *cuda_live, no_driver;
static bool (**driver_hook)(void);
static bool is_full;

static uint64_t used_after_trim(void) {
  ws_memory_info_t memory = {.struct_size = sizeof memory};
  OK(ws_device_trim(ws_array_device(input)));
  OK(ws_device_memory(ws_array_device(input), &memory));
  CHECK(memory.cached == 0);
  return memory.used;
}

static outcome_t run_once(const stage_t* stage, const sweep_t* sweep, long first) {
  const uint64_t used = used_after_trim();
  failure.count = 0;
  failure.first = first;
  failure.length = sweep->length;
  failure.kind = sweep->kind;
  const ws_status_t status = stage->run();
  if (status && sweep->kind != SYSTEM_CALL && status != WS_ERROR_MEMORY)
    fprintf(stderr, "%s, call %ld: %s\n", stage->name, first, ws_status_name(status));
  CHECK(!status || (sweep->kind == SYSTEM_CALL ? *ws_last_error() : status == WS_ERROR_MEMORY));
  CHECK(status != WS_ERROR_MEMORY || sweep->kind != ALLOCATION ||
        (strstr(ws_last_error(), " bytes are used") && strstr(ws_last_error(), "cannot ")));
  release_held();
  failure.kind = NOTHING;

  static int32_t back[LENGTH];
  OK(ws_array_get(input, back, NULL));
  OK(ends_with(tally, tally_count));
  CHECK(memcmp(back, values, sizeof back) == 0 && used_after_trim() == used);
  CHECK(!status || failure.count >= first);
  return status ? REPORTED : failure.count >= first ? ABSORBED : NOT_REACHED;
}

static outcome_t run_forked(const stage_t* stage, const sweep_t* sweep, long first) {
  fflush(stdout);
  const pid_t child = fork();
  if (!child) {
    const outcome_t outcome = run_once(stage, sweep, first);
    OK(stage->run());
    release_held();
    exit(outcome);
  }
  int result = 0;
  CHECK(child > 0 && waitpid(child, &result, 0) == child && WIFEXITED(result));
  CHECK(WEXITSTATUS(result) >= NOT_REACHED && WEXITSTATUS(result) <= REPORTED);
  return WEXITSTATUS(result);
}

// Returns how many failures reached the caller.
static long fail_each(size_t stage_count, sweep_t sweep) {
  long counts[REPORTED + 1] = {0};
  const atomic_long* live = is_opencl ? &opencl_live : runs_kernels ? &no_driver : cuda_live;
  outcome_t (*run)(const stage_t*, const sweep_t*, long) = sweep.is_forked ? run_forked : run_once;
  const long stride = is_full || !sweep.stride ? 1 : sweep.stride;
  for (const stage_t* stage = stages; stage < stages + stage_count; stage++) {
    // A run without failures compiles, and makes what the library keeps for good.
    run(stage, &(sweep_t){.kind = NOTHING}, 1);
    for (long first = 1 + pick(stride);; first += stride) {
      const long before = *live;
      const outcome_t outcome = run(stage, &sweep, first);
      // A failure may make the library take one more slot for transfers, but only a leak goes on.
      for (long repeats = 0, last = before; *live > last; repeats++) {
        CHECK(repeats < 50);
        last = *live;
        run(stage, &sweep, first);
      }
      if (outcome == NOT_REACHED) break;
      counts[outcome]++;
    }
  }
  printf("  %ld failures were absorbed, and %ld reported\n", counts[ABSORBED], counts[REPORTED]);
  CHECK(counts[ABSORBED] + counts[REPORTED] > 0);
  return counts[REPORTED];
}

static void make_input(void) {
  ws_device_t* device;
  OK(ws_device_current(&device));
  is_opencl = strcmp(ws_device_kind(device), "opencl") == 0;
  runs_kernels = strcmp(ws_device_kind(device), "cuda") != 0;
  input = upload(WS_INT32, 2, (int64_t[]){SIDE, SIDE}, values);
  OK(ws_npy_save(scratch_path, input));
  tally = upload(WS_INT32, 1, (int64_t[]){SIDE}, (int32_t[SIDE]){0});
  tally_count = 0;
}

static void test_failures(void) {
  const size_t all = WS_COUNT_OF(stages);
  make_input();
  const bool has_driver = is_opencl || !runs_kernels;
  const failure_kind_t calls = has_driver ? DRIVER_CALL : SYSTEM_CALL;
  // An allocation is tried twice, so it takes two failures to be refused.
  CHECK(fail_each(all, (sweep_t){ALLOCATION, .length = 1}) == 0);
  CHECK(fail_each(all, (sweep_t){ALLOCATION, .length = 2}) > 50);
  CHECK(fail_each(all, (sweep_t){ALLOCATION, .length = FOR_EVER}) > 50);
  fail_each(all, (sweep_t){calls, .length = 1});
  CHECK(fail_each(all, (sweep_t){calls, .length = FOR_EVER}) > (has_driver ? 50 : 10));

  failure.misses_cache = true;
  fail_each(1, (sweep_t){ALLOCATION, .length = 2, .stride = 9});
  fail_each(1, (sweep_t){calls, .length = 1, .stride = 3});
  failure.misses_cache = false;
  fail_each(1, (sweep_t){ALLOCATION, .length = 1});  // no failure has left a bad entry in the cache
  ws_array_release(input);
  ws_array_release(tally);
}

static void test_first_uses(void) {
  ws_device_t* cpu;
  OK(ws_device_find("cpu", &cpu));
  OK(ws_device_push(cpu));
  make_input();
  CHECK(fail_each(WS_COUNT_OF(stages),
                  (sweep_t){ALLOCATION, .length = 2, .is_forked = true, .stride = 5}) > 50);
  ws_array_release(input);
  ws_array_release(tally);
  OK(ws_device_pop(cpu));
}

static _Thread_local bool is_caller;
static atomic_int workers_refused;

// The caller's naps leave some of the kernels to a worker.
static bool refuses_workers(void) {
  if (is_caller && !workers_refused) ws_sleep(0.02);
  workers_refused += !is_caller;
  return !is_caller;
}

// A worker that loads a plan's kernel makes room, while the caller holds the pending work.
static void test_workers_without_memory(void) {
  const ws_dtype_t* dtypes[] = {WS_INT8, WS_UINT8, WS_INT16, WS_UINT16};
  const size_t count = WS_COUNT_OF(dtypes);
  for (size_t i = 0; i < count; i++)
    A(count + i) = upload(dtypes[i], 1, (int64_t[]){SIDE + (int64_t)i}, values);
  for (size_t i = 0; i < count; i++) OK(ws_reduce(WS_REDUCE_MIN, A(count + i), NULL, &A(i)));
  is_caller = true;
  *driver_hook = refuses_workers;
  OK(ws_evaluate(count, held.arrays));
  *driver_hook = driver_refuses;
  CHECK(workers_refused > 0 || ws_workers_count() == 1);
  release_held();
}

static uint64_t most_cached;
static bool is_cleared;

static void* clear_plans(void* device) {
  ws_fft_clear_plans(device);
  most_cached = WS_MAX(most_cached, ((ws_device_t*)device)->pool.cached);
  return NULL;
}

// Once the scan's result has its memory, the transform's launch is in the batch.
static bool clears_plans(void) {
  if (!ws_batch_is_open() || !ws_array_operand(A(2))->buffer->storage) return false;
  CHECK(ws_thread_call(clear_plans, ws_array_device(A(0)), 1 << 20));
  is_cleared = true;
  return false;
}

// Any thread that lacks memory drops the transforms' tables, which a batch may be yet to read.
static void test_tables_outlast_a_batch(void) {
  A(0) = upload(WS_INT32, 1, (int64_t[]){1024}, values);
  OK(ws_device_trim(ws_array_device(A(0))));
  OK(ws_fft(A(0), 0, NULL, &A(1)));
  OK(ws_scan(WS_SCAN_SUM, A(0), NULL, &A(2)));
  OK(ws_reduce(WS_REDUCE_MAX, A(0), NULL, &A(3)));
  *driver_hook = clears_plans;
  OK(ws_evaluate(0, NULL));
  *driver_hook = driver_refuses;
  CHECK(is_cleared && most_cached == 0);
  release_held();
}

// It runs in the build folder.
int main(void) {
  const char* path = "./libfake_cuda.so";
  void* fake_driver = dlopen(path, RTLD_NOW);
  CHECK(fake_driver && setenv("WARPSMITH_CUDA_DRIVER", path, true) == 0);
  driver_hook = (bool (**)(void))dlsym(fake_driver, "fake_cuda_refuses");
  *driver_hook = driver_refuses;
  cuda_live = dlsym(fake_driver, "fake_cuda_live");
  is_full = getenv("WARPSMITH_TEST_FULL");
  snprintf(scratch_path, sizeof scratch_path, "failures-%ld.npy", (long)getpid());
  for (int i = 0; i < LENGTH; i++) values[i] = LENGTH - 1 - i;

  test_first_uses();
  ws_device_t* cuda;
  OK(ws_device_find("cuda", &cuda));
  OK(ws_device_push(cuda));
  test_workers_without_memory();
  test_tables_outlast_a_batch();
  OK(ws_device_pop(cuda));
  size_t count;
  ws_device_t* const* devices;
  OK(ws_device_list(&count, &devices));
  intercept_opencl();
  on_every_device(test_failures);
  return remove(scratch_path);
}
