// Reads a .npy image, replaces NaN with 0, zeroes what is below a threshold, and writes the result.
// It does so twice: by array operations, and by a hand-written kernel.
//
//   threshold INPUT.npy OUTPUT.npy THRESHOLD [DEVICE]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <warpsmith.h>

static const char cuda_source[] =
    "__global__ void threshold(const float *image, float *out, float level, long long size) {\n"
    "  long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;\n"
    "  if (i < size) out[i] = isnan(image[i]) || image[i] < level ? 0.0f : image[i];\n"
    "}\n";

static const char opencl_source[] =
    "kernel void threshold(global const float *image, global float *out, float level, long size) "
    "{\n"
    "  long i = get_global_id(0);\n"
    "  if (i < size) out[i] = isnan(image[i]) || image[i] < level ? 0.0f : image[i];\n"
    "}\n";

static void check(ws_status_t status) {
  if (status == WS_OK) return;
  fprintf(stderr, "threshold: %s\n", ws_last_error());
  exit(1);
}

typedef struct job_t {
  ws_array_t* image;
  double level;
  ws_kernel_t* kernel;
} job_t;

static ws_array_t* by_expression(const job_t* job) {
  const ws_value_t image = ws_value_array(job->image);
  ws_array_t *keep, *result;
  // A comparison with NaN is false, so this drops NaN too.
  check(ws_op_apply(WS_OP_GREATER_EQUAL, 2, (ws_value_t[]){image, ws_value_float(job->level)},
                    &keep));
  check(ws_op_apply(WS_OP_WHERE, 3, (ws_value_t[]){ws_value_array(keep), image, ws_value_int(0)},
                    &result));
  ws_array_release(keep);
  return result;
}

static ws_array_t* by_kernel(const job_t* job) {
  const int64_t size = ws_array_size(job->image), threads = 256;
  ws_array_t* result;
  check(ws_array_empty_like(job->image, &WS_DESC(ws_array_desc_t, .order = WS_ROW_MAJOR), &result));
  const ws_value_t arguments[] = {ws_value_array(job->image), ws_value_array(result),
                                  ws_value_float(job->level), ws_value_int(size)};
  check(ws_kernel_launch(
      job->kernel,
      &WS_DESC(ws_launch_desc_t, .grid = {(size + threads - 1) / threads}, .block = {threads}), 4,
      arguments));
  return result;
}

static double now(void) {
  struct timespec time;
  check(ws_device_synchronize(NULL));
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// The first call compiles, so the time is that of the second.
static ws_array_t* timed(const char* name, ws_array_t* (*method)(const job_t*), const job_t* job) {
  ws_array_release(method(job));
  const double start = now();
  ws_array_t* result = method(job);
  printf("by %s: %.3f ms\n", name, 1e3 * (now() - start));
  return result;
}

static bool are_equal(const ws_array_t* a, const ws_array_t* b) {
  const size_t bytes = (size_t)ws_array_size(a) * sizeof(float);
  char* host = malloc(2 * bytes + 1);
  if (!host) return false;
  check(ws_array_get(a, host, NULL));
  check(ws_array_get(b, host + bytes, NULL));
  const bool equal = memcmp(host, host + bytes, bytes) == 0;
  free(host);
  return equal;
}

int main(int count, char** arguments) {
  char* end = NULL;
  job_t job = {.level = count > 3 ? strtod(arguments[3], &end) : 0};
  if (count < 4 || count > 5 || end == arguments[3] || *end) {
    fprintf(stderr, "usage: threshold INPUT.npy OUTPUT.npy THRESHOLD [DEVICE]\n");
    return 2;
  }
  ws_device_t* device;
  check(count > 4 ? ws_device_find(arguments[4], &device) : ws_device_current(&device));
  printf("device: %s (%s)\n", ws_device_id(device), ws_device_name(device));

  ws_array_t* loaded;
  check(ws_npy_load(arguments[1], device, &loaded));
  check(ws_array_convert(loaded, &WS_DESC(ws_array_desc_t, .dtype = WS_FLOAT32), WS_COPY_IF_NEEDED,
                         &job.image));
  ws_array_release(loaded);

  const bool is_opencl = strcmp(ws_device_kind(device), "opencl") == 0;
  ws_module_t* module;
  check(
      ws_module_create(&WS_DESC(ws_module_desc_t, .source = is_opencl ? opencl_source : cuda_source,
                                .device = device),
                       &module));
  check(ws_module_kernel(module, "threshold", &job.kernel));

  ws_array_t* first = timed("expression", by_expression, &job);
  ws_array_t* second = timed("kernel", by_kernel, &job);
  const bool agree = are_equal(first, second);
  if (agree) check(ws_npy_save(arguments[2], first));
  fprintf(agree ? stdout : stderr,
          agree ? "wrote %s\n" : "the two results differ; %s is not written\n", arguments[2]);

  ws_array_release(second);
  ws_array_release(first);
  ws_array_release(job.image);
  ws_module_release(module);
  return !agree;
}
