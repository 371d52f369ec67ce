// The entry points and constants of the CUDA driver and NVRTC that the library uses. The tests
// compare these tables with NVIDIA's headers.
#ifndef WS_BACKEND_CUDA_API_H
#define WS_BACKEND_CUDA_API_H

#include <stddef.h>
#include <stdint.h>

#include "backend/cuda/attributes.h"
#include "backend/cuda/code_api.h"

// The driver's CUDA_KERNEL_NODE_PARAMS_v1, CUDA_MEMSET_NODE_PARAMS_v1 and CUDA_MEMCPY3D_v2.
typedef struct ws_cuda_kernel_node_t {
  void* function;
  unsigned grid[3], block[3], shared;
  void **arguments, **extra;
} ws_cuda_kernel_node_t;

typedef struct ws_cuda_memset_node_t {
  uint64_t address;
  size_t pitch;
  unsigned value, element_size;
  size_t width, height;
} ws_cuda_memset_node_t;

typedef struct ws_cuda_copy_end_t {
  size_t x, y, z, level;
  int memory_type;
  void* host;
  uint64_t address;
  void *array, *reserved;
  size_t pitch, height;
} ws_cuda_copy_end_t;

typedef struct ws_cuda_copy_node_t {
  ws_cuda_copy_end_t from, to;
  size_t width, height, depth;
} ws_cuda_copy_node_t;

// CUipcMemHandle and CUipcEventHandle
typedef struct ws_cuda_ipc_handle_t {
  char bytes[64];
} ws_cuda_ipc_handle_t;

// clang-format off
// Each: the result type, the symbol, whether it may be missing, and the parameters.
#define WS_CUDA_FUNCTIONS(X) \
  X(int, cuInit, false, (unsigned)) \
  X(int, cuDriverGetVersion, false, (int*)) \
  X(int, cuGetErrorName, false, (int, const char**)) \
  X(int, cuGetErrorString, false, (int, const char**)) \
  X(int, cuDeviceGetCount, false, (int*)) \
  X(int, cuDeviceGet, false, (int*, int)) \
  X(int, cuDeviceGetName, false, (char*, int, int)) \
  X(int, cuDeviceGetAttribute, false, (int*, int, int)) \
  X(int, cuDeviceTotalMem_v2, false, (size_t*, int)) \
  X(int, cuDevicePrimaryCtxRetain, false, (void**, int)) \
  X(int, cuCtxGetCurrent, false, (void**)) \
  X(int, cuCtxSetCurrent, false, (void*)) \
  X(int, cuCtxSynchronize, false, (void)) \
  X(int, cuCtxGetLimit, false, (size_t*, int)) \
  X(int, cuCtxSetLimit, false, (int, size_t)) \
  X(int, cuMemGetInfo_v2, false, (size_t*, size_t*)) \
  X(int, cuMemAlloc_v2, false, (uint64_t*, size_t)) \
  X(int, cuMemFree_v2, false, (uint64_t)) \
  X(int, cuPointerGetAttribute, false, (void*, int, uint64_t)) \
  X(int, cuMemHostAlloc, false, (void**, size_t, unsigned)) \
  X(int, cuMemFreeHost, false, (void*)) \
  X(int, cuMemHostRegister_v2, false, (void*, size_t, unsigned)) \
  X(int, cuMemHostUnregister, false, (void*)) \
  X(int, cuMemAllocManaged, false, (uint64_t*, size_t, unsigned)) \
  X(int, cuStreamAttachMemAsync, false, (void*, uint64_t, size_t, unsigned)) \
  X(int, cuMemGetAddressRange_v2, true, (uint64_t*, size_t*, uint64_t)) \
  X(int, cuIpcGetMemHandle, true, (ws_cuda_ipc_handle_t*, uint64_t)) \
  X(int, cuIpcOpenMemHandle_v2, true, (uint64_t*, ws_cuda_ipc_handle_t, unsigned)) \
  X(int, cuIpcCloseMemHandle, true, (uint64_t)) \
  X(int, cuIpcGetEventHandle, true, (ws_cuda_ipc_handle_t*, void*)) \
  X(int, cuIpcOpenEventHandle, true, (void**, ws_cuda_ipc_handle_t)) \
  X(int, cuMemsetD8Async, false, (uint64_t, unsigned char, size_t, void*)) \
  X(int, cuMemcpyHtoDAsync_v2, false, (uint64_t, const void*, size_t, void*)) \
  X(int, cuMemcpyDtoHAsync_v2, false, (void*, uint64_t, size_t, void*)) \
  X(int, cuMemcpyDtoDAsync_v2, false, (uint64_t, uint64_t, size_t, void*)) \
  X(int, cuStreamCreate, false, (void**, unsigned)) \
  X(int, cuStreamQuery, false, (void*)) \
  X(int, cuStreamSynchronize, false, (void*)) \
  X(int, cuStreamWaitEvent, false, (void*, void*, unsigned)) \
  X(int, cuEventCreate, false, (void**, unsigned)) \
  X(int, cuEventRecord, false, (void*, void*)) \
  X(int, cuEventQuery, false, (void*)) \
  X(int, cuEventSynchronize, false, (void*)) \
  X(int, cuEventElapsedTime, false, (float*, void*, void*)) \
  X(int, cuEventDestroy_v2, false, (void*)) \
  X(int, cuGraphCreate, false, (void**, unsigned)) \
  X(int, cuGraphAddKernelNode, false, (void**, void*, void* const*, size_t, \
                                       const ws_cuda_kernel_node_t*)) \
  X(int, cuGraphAddMemsetNode, false, (void**, void*, void* const*, size_t, \
                                       const ws_cuda_memset_node_t*, void*)) \
  X(int, cuGraphAddMemcpyNode, false, (void**, void*, void* const*, size_t, \
                                       const ws_cuda_copy_node_t*, void*)) \
  X(int, cuGraphInstantiateWithFlags, true, (void**, void*, unsigned long long)) \
  X(int, cuGraphExecKernelNodeSetParams, false, (void*, void*, const ws_cuda_kernel_node_t*)) \
  X(int, cuGraphLaunch, false, (void*, void*)) \
  X(int, cuGraphExecDestroy, false, (void*)) \
  X(int, cuGraphDestroy, false, (void*)) \
  WS_CUDA_CODE_FUNCTIONS(X) \
  X(int, cuFuncSetAttribute, false, (void*, int, int)) \
  X(int, cuLaunchKernel, false, (void*, unsigned, unsigned, unsigned, unsigned, unsigned, \
                                 unsigned, unsigned, void*, void**, void**))

#define WS_CUDA_CONSTANTS(X) \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2) \
  X(CUDA_ERROR_STUB_LIBRARY, 34) \
  X(CUDA_ERROR_NO_DEVICE, 100) \
  X(CUDA_ERROR_ECC_UNCORRECTABLE, 214) \
  X(CUDA_ERROR_NOT_READY, 600) \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700) \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702) \
  X(CUDA_ERROR_ASSERT, 710) \
  X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714) \
  X(CUDA_ERROR_LAUNCH_FAILED, 719) \
  X(CU_STREAM_NON_BLOCKING, 1) \
  X(CU_EVENT_DISABLE_TIMING, 2) \
  X(CU_EVENT_INTERPROCESS, 4) \
  X(CU_MEMHOSTALLOC_WRITECOMBINED, 4) \
  X(CU_MEMHOSTREGISTER_PORTABLE, 1) \
  X(CU_MEMHOSTREGISTER_DEVICEMAP, 2) \
  X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9) \
  X(CU_MEMORYTYPE_HOST, 1) \
  X(CU_MEMORYTYPE_DEVICE, 2) \
  WS_CUDA_CODE_CONSTANTS(X)
// clang-format on

#define WS_CUDA_CONSTANT(name, value) WS_##name = (value),
#define WS_CUDA_ATTRIBUTE(name, value) WS_CUDA_##name = (value),
enum { WS_CUDA_CONSTANTS(WS_CUDA_CONSTANT) };
enum { WS_CUDA_ATTRIBUTES(WS_CUDA_ATTRIBUTE) };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define WS_CUDA_MEMBER(result, symbol, optional, parameters) result(*symbol) parameters;
typedef struct ws_cuda_api_t {
  WS_CUDA_FUNCTIONS(WS_CUDA_MEMBER)
} ws_cuda_api_t;
typedef struct ws_nvrtc_api_t {
  WS_NVRTC_FUNCTIONS(WS_CUDA_MEMBER)
} ws_nvrtc_api_t;

#endif
