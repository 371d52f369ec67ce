// Hand-written kernels: CUDA source on cuda and cpu devices, OpenCL C on opencl devices.
//
// With WARPSMITH_CHECK=1 in the environment, launches look for bad accesses, races and broken
// barriers, and fail with WS_ERROR_KERNEL_FAULT and a message that gives the line.
#ifndef WARPSMITH_MODULE_H
#define WARPSMITH_MODULE_H

#include "warpsmith/array.h"

typedef struct ws_module_t ws_module_t;
// A kernel belongs to its module, and is valid while the module is.
typedef struct ws_kernel_t ws_kernel_t;

typedef struct ws_module_desc_t {
  size_t struct_size;
  const char* source;   // or PTX
  ws_device_t* device;  // default: the current one
  const char* name;     // the file name in the compiler's log; default: kernel.cu or kernel.cl
  size_t option_count;
  const char* const* options;  // for the compiler
  size_t define_count;
  const char* const* defines;  // "NAME" or "NAME=value"
  const void* binary;          // in place of a source: PTX, a cubin or a fatbin, for a cuda device
  size_t binary_size;
  // Compiles the source apart, and then links it, which lets CUDA kernels launch kernels. The
  // block of a launch by size must then divide it, and check mode passes over CUDA kernels.
  bool is_linked;
  // More code to link, which implies is_linked. Each has a source with its name, options and
  // defines, or for a cuda device a binary, which may also be an object file or a library of them.
  size_t unit_count;
  const struct ws_module_desc_t* const* units;
} ws_module_desc_t;

// Compiles now. On WS_ERROR_COMPILE, ws_last_error() holds the compiler's log. Units that compile
// but do not link give WS_ERROR_NOT_FOUND, with the linker's.
WS_STATUS_API ws_module_create(const ws_module_desc_t* desc, ws_module_t** out_module);
// These add and drop a reference. The last release frees it.
WS_API void ws_module_retain(ws_module_t* module);
WS_API void ws_module_release(ws_module_t* module);

// The device that it was compiled for.
WS_API ws_device_t* ws_module_device(const ws_module_t* module);
// What a cuda device loaded, which lasts as long as the module. NULL for other devices.
WS_API const void* ws_module_binary(const ws_module_t* module, size_t* out_size);
// The warnings of an OpenCL driver's compiler, which the cache keeps too. Other compilers are not
// asked for theirs. Free them with ws_string_free.
WS_STATUS_API ws_module_log(const ws_module_t* module, char** out_log);

// An array over a __constant__ or __device__ variable, which it keeps alive. It has the declared
// type and shape, with a last axis for a vector's lanes or a struct's bytes; a binary's variable is
// bytes. Given a dtype, it is a flat array of that.
WS_STATUS_API ws_module_symbol(ws_module_t* module, const char* name, const ws_dtype_t* dtype,
                               ws_array_t** out_array);

// The names of the kernels that were compiled with the module, each followed by a newline. Free
// them with ws_string_free.
WS_STATUS_API ws_module_kernel_names(const ws_module_t* module, char** out_names);

// Finds a kernel by its name in the source. A template instance ("scale<float>"), a qualified
// name ("filters::blur") or an overload ("f(float *)") is compiled when first asked for.
WS_STATUS_API ws_module_kernel(ws_module_t* module, const char* name, ws_kernel_t** out_kernel);

// Its name in the source.
WS_API const char* ws_kernel_name(const ws_kernel_t* kernel);
// Such as "scale(float *x, float factor)".
WS_API const char* ws_kernel_signature(const ws_kernel_t* kernel);

// What the compiler made of a kernel. A number that the device does not tell is -1.
typedef struct ws_kernel_info_t {
  size_t struct_size;
  int64_t max_threads;    // in a block
  int64_t registers;      // of a thread
  int64_t shared_bytes;   // that it declares
  int64_t private_bytes;  // of a thread, beside its registers: arrays and spills
} ws_kernel_info_t;

// Set out_info->struct_size first.
WS_STATUS_API ws_kernel_info(const ws_kernel_t* kernel, ws_kernel_info_t* out_info);

typedef struct ws_launch_desc_t {
  size_t struct_size;
  // Blocks in the grid and threads in a block, in x, y, z order. A y or z of 0 means 1. A grid
  // with an x of 0 runs nothing.
  int64_t grid[3];
  int64_t block[3];
  int64_t shared;  // bytes of dynamic shared memory, for CUDA source
  // In place of a grid: exactly this many threads, and the block may be left out. Surplus threads
  // never run the body, and index built-ins read as in one rounded-up launch. For a kernel with
  // barriers or warp operations, or from a binary, the block must divide it.
  int64_t size[3];
  // Checks sizes rather than types: a pointer takes any array or an address, an integer may have
  // either sign, and bytes or a typed number fill any parameter of their size.
  // Also, as in OpenCL itself: a size needs a block that divides it, a kernel may write to a
  // texture, and a sampler may have an argument of its own, a texture whose sampling it takes.
  bool is_lenient;
  int64_t offset[3];  // for OpenCL C: added to get_global_id
} ws_launch_desc_t;

// Checks each argument against the kernel's signature, converts numbers to the declared types,
// and queues the launch. A pointer takes a row-major contiguous array of its element type.
WS_STATUS_API ws_kernel_launch(ws_kernel_t* kernel, const ws_launch_desc_t* desc, size_t count,
                               const ws_value_t* arguments);

// The three extents of the block that a launch with these three of a size gets by default.
WS_STATUS_API ws_kernel_block_for(ws_kernel_t* kernel, const int64_t* size, int64_t* out_block);

// Both are -1 except on a cuda device.
typedef struct ws_occupancy_t {
  size_t struct_size;
  int64_t blocks;   // that one multiprocessor runs at once
  double fraction;  // of the warps that it can hold
} ws_occupancy_t;

// For desc's block and shared memory. Set out_occupancy->struct_size first.
WS_STATUS_API ws_kernel_occupancy(const ws_kernel_t* kernel, const ws_launch_desc_t* desc,
                                  ws_occupancy_t* out_occupancy);

#endif
