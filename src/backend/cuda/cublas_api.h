// The entry points and constants of cuBLAS that the library uses. The tests compare these tables
// with NVIDIA's headers.
#ifndef WS_BACKEND_CUDA_CUBLAS_API_H
#define WS_BACKEND_CUDA_CUBLAS_API_H

// clang-format off
#define WS_CUBLAS_FUNCTIONS(X) \
  X(int, cublasCreate_v2, false, (void**)) \
  X(int, cublasDestroy_v2, false, (void*)) \
  X(int, cublasSetStream_v2, false, (void*, void*)) \
  X(int, cublasSetMathMode, false, (void*, int)) \
  X(const char*, cublasGetStatusName, true, (int)) \
  X(int, cublasGemmEx, false, (void*, int, int, int, int, int, const void*, \
                               const void*, int, int, const void*, int, int, const void*, \
                               void*, int, int, int, int)) \
  X(int, cublasGemmStridedBatchedEx, false, (void*, int, int, int, int, int, const void*, \
                                             const void*, int, int, long long, \
                                             const void*, int, int, long long, const void*, \
                                             void*, int, int, long long, int, int, int))

#define WS_CUBLAS_CONSTANTS(X) \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3) \
  X(CUBLAS_OP_N, 0) \
  X(CUBLAS_OP_T, 1) \
  X(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, 16) \
  X(CUBLAS_COMPUTE_32F, 68) \
  X(CUBLAS_COMPUTE_64F, 70) \
  X(CUBLAS_COMPUTE_32F_FAST_TF32, 77) \
  X(CUBLAS_GEMM_DEFAULT, -1) \
  X(CUDA_R_32F, 0) \
  X(CUDA_R_64F, 1) \
  X(CUDA_R_16F, 2) \
  X(CUDA_R_16BF, 14) \
  X(CUDA_C_32F, 4) \
  X(CUDA_C_64F, 5)
// clang-format on

#endif
