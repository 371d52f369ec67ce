// An OpenCL loader for WARPSMITH_OPENCL that hides float64, as Apple's and many mobile GPUs lack
// it. It passes every other call on to the system's loader.
#include <dlfcn.h>
#include <string.h>

#include "backend/opencl/api.h"
#include "backend/opencl/constants.h"

enum { MAX_STRINGS = 16 };

static void* real(const char* name) { return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name); }

static int get_device_info(void* device, unsigned what, size_t size, void* value,
                           size_t* out_size) {
  ws_opencl_api_t api;
  *(void**)&api.clGetDeviceInfo = real("clGetDeviceInfo");
  const int result = api.clGetDeviceInfo(device, what, size, value, out_size);
  if (!result && value && what == WS_CL_DEVICE_DOUBLE_FP_CONFIG) memset(value, 0, size);
  return result;
}

static void* create_program(void* context, unsigned count, const char** strings,
                            const size_t* lengths, int* result) {
  ws_opencl_api_t api;
  *(void**)&api.clCreateProgramWithSource = real("clCreateProgramWithSource");
  const char* all[MAX_STRINGS + 1] = {
      "#undef cl_khr_fp64\n#define double this_device_has_no_float64\n#line 1\n"};
  size_t all_lengths[MAX_STRINGS + 1] = {0};
  for (unsigned i = 0; i < count && i < MAX_STRINGS; i++) {
    all[i + 1] = strings[i];
    all_lengths[i + 1] = lengths ? lengths[i] : 0;
  }
  return api.clCreateProgramWithSource(context, count + 1, all, all_lengths, result);
}

static void* choose(const char* name) {
  if (strcmp(name, "clGetDeviceInfo") == 0) return (void*)get_device_info;
  return strcmp(name, "clCreateProgramWithSource") == 0 ? (void*)create_program : real(name);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration
#define FORWARD(result, symbol, optional, parameters)                                   \
  __attribute__((used)) static void* resolve_##symbol(void) { return choose(#symbol); } \
  result symbol parameters __attribute__((ifunc("resolve_" #symbol)));
// NOLINTEND(bugprone-macro-parentheses)
WS_OPENCL_FUNCTIONS(FORWARD)
