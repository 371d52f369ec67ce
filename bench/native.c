// The limits that only C can measure: raw launches, the drivers' own copy and fill, and NVRTC
// alone. It calls the drivers directly, and nothing of Warpsmith's. Each function returns
// seconds, or a negative number if a call failed.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "backend/cuda/api.h"
#include "backend/opencl/api.h"

static ws_cuda_api_t cuda;
static ws_nvrtc_api_t nvrtc;
static ws_opencl_api_t opencl;

#define TRY(call) \
  if (call) return -1

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool find(void* library, const char* symbol, void* place) {
  void* function = library ? dlsym(library, symbol) : NULL;
  memcpy(place, &function, sizeof function);
  return function != NULL;
}

#define BIND(result, symbol, optional, parameters) \
  TRY(!find(library, #symbol, &table->symbol) && !(optional));

static int bind_nvrtc(void* library, ws_nvrtc_api_t* table) { WS_NVRTC_FUNCTIONS(BIND) return 0; }
static int bind_cuda(void* library, ws_cuda_api_t* table) { WS_CUDA_FUNCTIONS(BIND) return 0; }
static int bind_opencl(void* library, ws_opencl_api_t* table) {
  WS_OPENCL_FUNCTIONS(BIND) return 0;
}

static char cubin[1 << 20];

double bench_nvrtc(const char* library, const char* source, const char* options) {
  TRY(bind_nvrtc(dlopen(library, RTLD_NOW), &nvrtc));
  void* program;
  size_t size;
  char words[256], *list[16];
  int count = 0;
  snprintf(words, sizeof words, "%s", options);
  for (char* word = strtok(words, " "); word && count < 16; word = strtok(NULL, " "))
    list[count++] = word;
  const double start = now();
  TRY(nvrtc.nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL));
  TRY(nvrtc.nvrtcCompileProgram(program, count, (const char* const*)list));
  TRY(nvrtc.nvrtcGetCUBINSize(program, &size) || size > sizeof cubin);
  TRY(nvrtc.nvrtcGetCUBIN(program, cubin));
  nvrtc.nvrtcDestroyProgram(&program);
  return now() - start;
}

static void *stream, *function;
static char launched_cubin[sizeof cubin];
static uint64_t memory, moved;
static int (*fill)(uint64_t, unsigned, size_t, void*);

// Loads what bench_nvrtc compiled last, whose kernel is k(float*, float).
double bench_cuda_open(int ordinal) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW), *context, *module;
  int device;
  TRY(bind_cuda(library, &cuda) || !find(library, "cuMemsetD32Async", &fill));
  TRY(cuda.cuDeviceGet(&device, ordinal) || cuda.cuDevicePrimaryCtxRetain(&context, device) ||
      cuda.cuCtxSetCurrent(context));
  memcpy(launched_cubin, cubin, sizeof cubin);
  TRY(cuda.cuModuleLoadData(&module, cubin) || cuda.cuModuleGetFunction(&function, module, "k"));
  TRY(cuda.cuStreamCreate(&stream, WS_CU_STREAM_NON_BLOCKING) || cuda.cuMemAlloc_v2(&memory, 4096));
  return 0;
}

// Gives bench_cuda_move its source and room for its target, until bench_cuda_free.
double bench_cuda_upload(const void* data, size_t bytes) {
  TRY(cuda.cuMemAlloc_v2(&moved, 2 * bytes));
  TRY(cuda.cuMemcpyHtoDAsync_v2(moved, data, bytes, stream) || cuda.cuStreamSynchronize(stream));
  return 0;
}

double bench_cuda_free(void) { return cuda.cuMemFree_v2(moved) ? -1 : 0; }

double bench_cuda_launch(long count) {
  float value = 1;
  void* arguments[] = {&memory, &value};
  const double start = now();
  for (long i = 0; i < count; i++)
    TRY(cuda.cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, stream, arguments, NULL));
  TRY(cuda.cuStreamSynchronize(stream));
  return now() - start;
}

// Runs a graph of `length` launches, which alternate between two copies of the kernel.
double bench_cuda_graph(long count, long length) {
  static void* executable;
  if (!executable) {
    void *graph, *module, *functions[2] = {function}, *last = NULL, *node;
    float value = 1;
    void* arguments[] = {&memory, &value};
    TRY(cuda.cuModuleLoadData(&module, launched_cubin) ||
        cuda.cuModuleGetFunction(&functions[1], module, "k") || cuda.cuGraphCreate(&graph, 0));
    for (long i = 0; i < length; i++, last = node) {
      const ws_cuda_kernel_node_t launch = {functions[i % 2], {1, 1, 1}, {32, 1, 1}, 0,
                                            arguments,        NULL};
      TRY(cuda.cuGraphAddKernelNode(&node, graph, last ? &last : NULL, last != NULL, &launch));
    }
    TRY(cuda.cuGraphInstantiateWithFlags(&executable, graph, 0));
  }
  const double start = now();
  for (long i = 0; i < count; i++) TRY(cuda.cuGraphLaunch(executable, stream));
  TRY(cuda.cuStreamSynchronize(stream));
  return now() - start;
}

double bench_cuda_move(long count, size_t bytes, bool only_fills) {
  const double start = now();
  for (long i = 0; i < count; i++)
    TRY(only_fills ? fill(moved + bytes, 0x3f9d70a4, bytes / 4, stream)
                   : cuda.cuMemcpyDtoDAsync_v2(moved + bytes, moved, bytes, stream));
  TRY(cuda.cuStreamSynchronize(stream));
  return now() - start;
}

static void *queue, *kernel, *buffer;

static void* find_opencl_device(const char* name) {
  enum { MOST = 16 };
  void *platforms[MOST], *devices[MOST];
  unsigned platform_count = 0, count = 0;
  opencl.clGetPlatformIDs(MOST, platforms, &platform_count);
  for (unsigned p = 0; p < platform_count && p < MOST; p++) {
    if (opencl.clGetDeviceIDs(platforms[p], UINT32_MAX, MOST, devices, &count)) continue;
    for (unsigned i = 0; i < count && i < MOST; i++) {
      char own[256] = {0};
      opencl.clGetDeviceInfo(devices[i], WS_CL_DEVICE_NAME, sizeof own - 1, own, NULL);
      if (strcmp(own, name) == 0) return devices[i];
    }
  }
  return NULL;
}

// The source's kernel is k(global float*, float).
double bench_opencl_open(const char* library, const char* name, const char* source) {
  TRY(bind_opencl(dlopen(library, RTLD_NOW), &opencl));
  void* device = find_opencl_device(name);
  void* context = opencl.clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  void* program = opencl.clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  TRY(opencl.clBuildProgram(program, 1, &device, "", NULL, NULL));
  queue = opencl.clCreateCommandQueue(context, device, 0, NULL);
  kernel = opencl.clCreateKernel(program, "k", NULL);
  buffer = opencl.clCreateBuffer(context, WS_CL_MEM_READ_WRITE, 4096, NULL, NULL);
  return queue && kernel && buffer ? 0 : -1;
}

double bench_opencl_launch(long count) {
  const float value = 1;
  const size_t threads = 32;
  const double start = now();
  for (long i = 0; i < count; i++) {
    TRY(opencl.clSetKernelArg(kernel, 0, sizeof buffer, &buffer) ||
        opencl.clSetKernelArg(kernel, 1, sizeof value, &value));
    TRY(opencl.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &threads, 0, NULL, NULL));
  }
  TRY(opencl.clFinish(queue));
  return now() - start;
}
