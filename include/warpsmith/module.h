// Hand-written kernels: CUDA source on cuda and cpu devices, OpenCL C on opencl devices.
#ifndef WARPSMITH_MODULE_H
#define WARPSMITH_MODULE_H

#include "warpsmith/array.h"

typedef struct ws_module_t ws_module_t;
// A kernel belongs to its module, and is valid while the module is.
typedef struct ws_kernel_t ws_kernel_t;

typedef struct ws_module_desc_t {
  size_t struct_size;
  const char* source;
  ws_device_t* device;  // default: the current one
  const char* name;     // the file name in the compiler's log; default: kernel.cu or kernel.cl
  size_t option_count;
  const char* const* options;  // for the compiler
  size_t define_count;
  const char* const* defines;  // "NAME" or "NAME=value"
} ws_module_desc_t;

// Compiles now. On WS_ERROR_COMPILE, ws_last_error() holds the compiler's log.
WS_STATUS_API ws_module_create(const ws_module_desc_t* desc, ws_module_t** out_module);
WS_API void ws_module_retain(ws_module_t* module);
WS_API void ws_module_release(ws_module_t* module);

WS_API ws_device_t* ws_module_device(const ws_module_t* module);

// Finds a kernel by its name in the source. A template instance ("scale<float>") or a qualified
// name ("filters::blur") is compiled when first asked for.
WS_STATUS_API ws_module_kernel(ws_module_t* module, const char* name, ws_kernel_t** out_kernel);

WS_API const char* ws_kernel_name(const ws_kernel_t* kernel);
// Such as "scale(float *x, float factor)".
WS_API const char* ws_kernel_signature(const ws_kernel_t* kernel);

typedef struct ws_launch_desc_t {
  size_t struct_size;
  // Blocks in the grid and threads in a block, in x, y, z order. A y or z of 0 means 1. A grid
  // with an x of 0 runs nothing.
  int64_t grid[3];
  int64_t block[3];
  int64_t shared;  // bytes of dynamic shared memory, for CUDA source
} ws_launch_desc_t;

// Checks each argument against the kernel's signature, converts numbers to the declared types,
// and queues the launch. A pointer takes a row-major contiguous array of its element type.
WS_STATUS_API ws_kernel_launch(ws_kernel_t* kernel, const ws_launch_desc_t* desc, size_t count,
                               const ws_value_t* arguments);

#endif
