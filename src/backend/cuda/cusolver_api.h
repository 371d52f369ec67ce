// The entry points and constants of cuSOLVER that the library uses. The tests compare these tables
// with NVIDIA's headers.
#ifndef WS_BACKEND_CUDA_CUSOLVER_API_H
#define WS_BACKEND_CUDA_CUSOLVER_API_H

#include <stddef.h>
#include <stdint.h>

// clang-format off
#define WS_CUSOLVER_FUNCTIONS(X) \
  X(int, cusolverDnCreate, false, (void**)) \
  X(int, cusolverDnDestroy, false, (void*)) \
  X(int, cusolverDnSetStream, false, (void*, void*)) \
  X(int, cusolverDnCreateParams, true, (void**)) \
  X(int, cusolverDnDestroyParams, true, (void*)) \
  X(int, cusolverDnXgeev_bufferSize, true, (void*, void*, int, int, int64_t, int, const void*, \
                                            int64_t, int, const void*, int, const void*, int64_t, \
                                            int, const void*, int64_t, int, size_t*, size_t*)) \
  X(int, cusolverDnXgeev, true, (void*, void*, int, int, int64_t, int, void*, int64_t, int, void*, \
                                 int, void*, int64_t, int, void*, int64_t, int, void*, size_t, \
                                 void*, size_t, int*))

// Those of one dtype. Each row starts with the name by which the library knows it for all dtypes.
#define WS_CUSOLVER_TYPED(X, letter, gqr, evd) \
  X(getrf_room, cusolverDn##letter##getrf_bufferSize, (void*, int, int, void*, int, int*)) \
  X(getrf, cusolverDn##letter##getrf, (void*, int, int, void*, int, void*, int*, int*)) \
  X(getrs, cusolverDn##letter##getrs, (void*, int, int, int, const void*, int, const int*, void*, \
                                       int, int*)) \
  X(potrf_room, cusolverDn##letter##potrf_bufferSize, (void*, int, int, void*, int, int*)) \
  X(potrf, cusolverDn##letter##potrf, (void*, int, int, void*, int, void*, int, int*)) \
  X(geqrf_room, cusolverDn##letter##geqrf_bufferSize, (void*, int, int, void*, int, int*)) \
  X(geqrf, cusolverDn##letter##geqrf, (void*, int, int, void*, int, void*, void*, int, int*)) \
  X(ungqr_room, cusolverDn##letter##gqr##_bufferSize, (void*, int, int, int, const void*, int, \
                                                       const void*, int*)) \
  X(ungqr, cusolverDn##letter##gqr, (void*, int, int, int, void*, int, const void*, void*, int, \
                                     int*)) \
  X(heevd_room, cusolverDn##letter##evd##_bufferSize, (void*, int, int, int, const void*, int, \
                                                       const void*, int*)) \
  X(heevd, cusolverDn##letter##evd, (void*, int, int, int, void*, int, void*, void*, int, int*)) \
  X(gesvd_room, cusolverDn##letter##gesvd_bufferSize, (void*, int, int, int*)) \
  X(gesvd, cusolverDn##letter##gesvd, (void*, signed char, signed char, int, int, void*, int, \
                                       void*, void*, int, void*, int, void*, int, void*, int*))

#define WS_CUSOLVER_S(X) WS_CUSOLVER_TYPED(X, S, orgqr, syevd)
#define WS_CUSOLVER_D(X) WS_CUSOLVER_TYPED(X, D, orgqr, syevd)
#define WS_CUSOLVER_C(X) WS_CUSOLVER_TYPED(X, C, ungqr, heevd)
#define WS_CUSOLVER_Z(X) WS_CUSOLVER_TYPED(X, Z, ungqr, heevd)

#define WS_CUSOLVER_CONSTANTS(X) \
  X(CUSOLVER_STATUS_ALLOC_FAILED, 2) \
  X(CUSOLVER_EIG_MODE_NOVECTOR, 0) \
  X(CUSOLVER_EIG_MODE_VECTOR, 1) \
  X(CUBLAS_FILL_MODE_LOWER, 0) \
  X(CUBLAS_OP_N, 0) \
  X(CUDA_R_32F, 0) \
  X(CUDA_R_64F, 1) \
  X(CUDA_C_32F, 4) \
  X(CUDA_C_64F, 5)
// clang-format on

#endif
