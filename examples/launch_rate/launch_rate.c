// Two tiny kernels, alternating 5,000 times: by plain calls, and by replay.
//
// Usage: launch_rate [DEVICE]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <warpsmith.h>

enum { ROUNDS = 5000, THREADS = 32 };

static const char cuda_source[] =
    "__global__ void triple(unsigned *x) { x[threadIdx.x] *= 3; }\n"
    "__global__ void add(unsigned *x, unsigned v) { x[threadIdx.x] += v; }\n";

static const char opencl_source[] =
    "kernel void triple(global uint *x) { x[get_global_id(0)] *= 3; }\n"
    "kernel void add(global uint *x, uint v) { x[get_global_id(0)] += v; }\n";

static void check(ws_status_t status) {
  if (status == WS_OK) return;
  fprintf(stderr, "launch_rate: %s\n", ws_last_error());
  exit(1);
}

typedef struct job_t {
  ws_kernel_t *triple, *add;
  ws_array_t* x;
  ws_recording_t* steps;
} job_t;

static void launch_both(const job_t* job) {
  const ws_launch_desc_t launch = WS_DESC(ws_launch_desc_t, .grid = {1}, .block = {THREADS});
  const ws_value_t arguments[] = {ws_value_array(job->x), ws_value_int(1)};
  check(ws_kernel_launch(job->triple, &launch, 1, arguments));
  check(ws_kernel_launch(job->add, &launch, 2, arguments));
}

static void by_plain_calls(const job_t* job) {
  for (int i = 0; i < ROUNDS; i++) launch_both(job);
}

static void by_replay(const job_t* job) { check(ws_recording_replay(job->steps, ROUNDS)); }

static double now(void) {
  struct timespec time;
  check(ws_device_synchronize(NULL));
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void report(const char* name, void (*run)(const job_t*), const job_t* job) {
  run(job);  // the first run also prepares
  check(ws_array_assign(job->x, ws_value_int(0)));
  const double start = now();
  run(job);
  const double each = (now() - start) / (2 * ROUNDS);
  unsigned result[THREADS];
  check(ws_array_get(job->x, result, NULL));
  printf("by %s: %.2f us a launch, result %u\n", name, 1e6 * each, result[0]);
}

int main(int count, char** arguments) {
  ws_device_t* device;
  check(count > 1 ? ws_device_find(arguments[1], &device) : ws_device_current(&device));
  printf("device: %s (%s)\n", ws_device_id(device), ws_device_name(device));

  const bool is_opencl = strcmp(ws_device_kind(device), "opencl") == 0;
  ws_module_t* module;
  check(
      ws_module_create(&WS_DESC(ws_module_desc_t, .source = is_opencl ? opencl_source : cuda_source,
                                .device = device),
                       &module));
  job_t job = {0};
  check(ws_module_kernel(module, "triple", &job.triple));
  check(ws_module_kernel(module, "add", &job.add));
  check(ws_array_full(&WS_DESC(ws_array_desc_t, .device = device, .dtype = WS_UINT32, .ndim = 1,
                               .shape = (int64_t[]){THREADS}),
                      ws_value_int(0), &job.x));

  report("plain calls", by_plain_calls, &job);
  check(ws_recording_begin(&job.steps));
  launch_both(&job);
  check(ws_recording_end(job.steps));
  report("replay", by_replay, &job);

  ws_recording_release(job.steps);
  ws_array_release(job.x);
  ws_module_release(module);
  return 0;
}
