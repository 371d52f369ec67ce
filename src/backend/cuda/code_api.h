// The part of api.h's tables that concerns programs and their kernels.
#ifndef WS_BACKEND_CUDA_CODE_API_H
#define WS_BACKEND_CUDA_CODE_API_H

#include <stddef.h>
#include <stdint.h>

// CUDA_ARRAY3D_DESCRIPTOR
typedef struct ws_cuda_array_shape_t {
  size_t size[3];  // 0 for an axis that it lacks
  int format;
  unsigned channels, flags;
} ws_cuda_array_shape_t;

// CUDA_RESOURCE_DESC
typedef struct ws_cuda_resource_t {
  int kind;
  union {
    void* array;
    struct {
      uint64_t address;
      int format;
      unsigned channels;
      size_t size;
    } linear;
    int reserved[32];
  } as;
  unsigned flags;
} ws_cuda_resource_t;

// CUDA_TEXTURE_DESC
typedef struct ws_cuda_sampling_t {
  int address[3], filter;
  unsigned flags;
  int unused[21];
} ws_cuda_sampling_t;

// clang-format off
#define WS_CUDA_CODE_FUNCTIONS(X) \
  X(int, cuModuleLoadData, false, (void**, const void*)) \
  X(int, cuModuleUnload, false, (void*)) \
  X(int, cuModuleGetFunction, false, (void**, void*, const char*)) \
  X(int, cuFuncGetAttribute, false, (int*, int, void*)) \
  X(int, cuModuleLoadDataEx, false, (void**, const void*, unsigned, int*, void**)) \
  X(int, cuLinkCreate_v2, true, (unsigned, int*, void**, void**)) \
  X(int, cuLinkAddData_v2, true, (void*, int, void*, size_t, const char*, unsigned, int*, void**)) \
  X(int, cuLinkComplete, true, (void*, void**, size_t*)) \
  X(int, cuLinkDestroy, true, (void*)) \
  X(int, cuModuleGetGlobal_v2, false, (uint64_t*, size_t*, void*, const char*)) \
  X(int, cuModuleGetFunctionCount, true, (unsigned*, void*)) \
  X(int, cuModuleEnumerateFunctions, true, (void**, unsigned, void*)) \
  X(int, cuFuncLoad, true, (void*)) \
  X(int, cuFuncGetName, true, (const char**, void*)) \
  X(int, cuFuncGetParamInfo, true, (void*, size_t, size_t*, size_t*)) \
  X(int, cuOccupancyMaxActiveBlocksPerMultiprocessor, false, (int*, void*, int, size_t)) \
  X(int, cuArray3DCreate_v2, false, (void**, const ws_cuda_array_shape_t*)) \
  X(int, cuDeviceCanAccessPeer, true, (int*, int, int)) \
  X(int, cuCtxEnablePeerAccess, true, (void*, unsigned)) \
  X(int, cuCtxDisablePeerAccess, true, (void*)) \
  X(int, cuArrayDestroy, false, (void*)) \
  X(int, cuMemcpy3DAsync_v2, false, (const void*, void*)) \
  X(int, cuTexObjectCreate, false, (uint64_t*, const ws_cuda_resource_t*, \
                                    const ws_cuda_sampling_t*, const void*)) \
  X(int, cuTexObjectDestroy, false, (uint64_t))

#define WS_NVRTC_FUNCTIONS(X) \
  X(int, nvrtcVersion, false, (int*, int*)) \
  X(const char*, nvrtcGetErrorString, false, (int)) \
  X(int, nvrtcGetNumSupportedArchs, false, (int*)) \
  X(int, nvrtcGetSupportedArchs, false, (int*)) \
  X(int, nvrtcCreateProgram, false, (void**, const char*, const char*, int, const char* const*, \
                                     const char* const*)) \
  X(int, nvrtcDestroyProgram, false, (void**)) \
  X(int, nvrtcAddNameExpression, false, (void*, const char*)) \
  X(int, nvrtcCompileProgram, false, (void*, int, const char* const*)) \
  X(int, nvrtcGetLoweredName, false, (void*, const char*, const char**)) \
  X(int, nvrtcGetProgramLogSize, false, (void*, size_t*)) \
  X(int, nvrtcGetProgramLog, false, (void*, char*)) \
  X(int, nvrtcGetCUBINSize, false, (void*, size_t*)) \
  X(int, nvrtcGetCUBIN, false, (void*, char*)) \
  X(int, nvrtcGetPTXSize, false, (void*, size_t*)) \
  X(int, nvrtcGetPTX, false, (void*, char*))

#define WS_CUDA_CODE_CONSTANTS(X) \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
  X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3) \
  X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4) \
  X(CU_JIT_ERROR_LOG_BUFFER, 5) \
  X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6) \
  X(CU_JIT_INPUT_CUBIN, 0) \
  X(CU_JIT_INPUT_PTX, 1) \
  X(CU_JIT_INPUT_FATBINARY, 2) \
  X(CU_JIT_INPUT_OBJECT, 3) \
  X(CU_JIT_INPUT_LIBRARY, 4) \
  X(CU_AD_FORMAT_UNSIGNED_INT8, 1) \
  X(CU_AD_FORMAT_SIGNED_INT8, 8) \
  X(CU_AD_FORMAT_HALF, 16) \
  X(CU_AD_FORMAT_FLOAT, 32) \
  X(CU_RESOURCE_TYPE_ARRAY, 0) \
  X(CU_RESOURCE_TYPE_LINEAR, 2) \
  X(CU_TR_ADDRESS_MODE_WRAP, 0) \
  X(CU_TR_ADDRESS_MODE_CLAMP, 1) \
  X(CU_TR_ADDRESS_MODE_MIRROR, 2) \
  X(CU_TR_ADDRESS_MODE_BORDER, 3) \
  X(CU_TR_FILTER_MODE_LINEAR, 1) \
  X(CU_TRSF_READ_AS_INTEGER, 1) \
  X(CU_TRSF_NORMALIZED_COORDINATES, 2) \
  X(CU_MEMORYTYPE_ARRAY, 3) \
  X(NVRTC_ERROR_OUT_OF_MEMORY, 1)
// clang-format on

#endif
