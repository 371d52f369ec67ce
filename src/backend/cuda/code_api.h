// The part of api.h's tables that concerns programs and their kernels.
#ifndef WS_BACKEND_CUDA_CODE_API_H
#define WS_BACKEND_CUDA_CODE_API_H

// clang-format off
#define WS_CUDA_CODE_FUNCTIONS(X) \
  X(int, cuModuleLoadData, false, (void**, const void*)) \
  X(int, cuModuleUnload, false, (void*)) \
  X(int, cuModuleGetFunction, false, (void**, void*, const char*)) \
  X(int, cuFuncGetAttribute, false, (int*, int, void*))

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
  X(NVRTC_ERROR_OUT_OF_MEMORY, 1)
// clang-format on

#endif
