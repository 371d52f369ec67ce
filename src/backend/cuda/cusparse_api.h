// The entry points and constants of cuSPARSE that the library uses. The tests compare these tables
// with NVIDIA's headers.
#ifndef WS_BACKEND_CUDA_CUSPARSE_API_H
#define WS_BACKEND_CUDA_CUSPARSE_API_H

#include <stddef.h>
#include <stdint.h>

// clang-format off
// The handle, two operations, alpha, A, B, beta, C, the type, the algorithm and the plan.
#define WS_CUSPARSE_PRODUCT void*, int, int, const void*, void*, void*, const void*, void*, int, int, void*

#define WS_CUSPARSE_FUNCTIONS(X) \
  X(int, cusparseCreate, false, (void**)) \
  X(int, cusparseDestroy, false, (void*)) \
  X(int, cusparseSetStream, false, (void*, void*)) \
  X(int, cusparseCreateCsr, false, (void**, int64_t, int64_t, int64_t, void*, void*, void*, int, \
                                    int, int, int)) \
  X(int, cusparseDestroySpMat, false, (void*)) \
  X(int, cusparseSpMatGetSize, false, (void*, int64_t*, int64_t*, int64_t*)) \
  X(int, cusparseCsrSetPointers, false, (void*, void*, void*, void*)) \
  X(int, cusparseSpGEMM_createDescr, false, (void**)) \
  X(int, cusparseSpGEMM_destroyDescr, false, (void*)) \
  X(int, cusparseSpGEMM_workEstimation, false, (WS_CUSPARSE_PRODUCT, size_t*, void*)) \
  X(int, cusparseSpGEMM_compute, false, (WS_CUSPARSE_PRODUCT, size_t*, void*)) \
  X(int, cusparseSpGEMM_copy, false, (WS_CUSPARSE_PRODUCT))

#define WS_CUSPARSE_CONSTANTS(X) \
  X(CUSPARSE_STATUS_ALLOC_FAILED, 2) \
  X(CUSPARSE_STATUS_NOT_SUPPORTED, 10) \
  X(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES, 11) \
  X(CUSPARSE_OPERATION_NON_TRANSPOSE, 0) \
  X(CUSPARSE_INDEX_32I, 2) \
  X(CUSPARSE_INDEX_BASE_ZERO, 0) \
  X(CUSPARSE_SPGEMM_DEFAULT, 0) \
  X(CUDA_R_32F, 0) \
  X(CUDA_R_64F, 1) \
  X(CUDA_C_32F, 4) \
  X(CUDA_C_64F, 5)
// clang-format on

#endif
