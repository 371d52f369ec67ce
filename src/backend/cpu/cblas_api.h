// The entry points and constants of CBLAS that the library uses. The tests compare these tables
// with its header.
#ifndef WS_BACKEND_CPU_CBLAS_API_H
#define WS_BACKEND_CPU_CBLAS_API_H

// clang-format off
#define WS_CBLAS_GEMM(X, symbol, I, T) \
  X(void, symbol, false, (int, int, int, I, I, I, T, const void*, I, const void*, I, T, void*, I))

// `I` is the type of its sizes.
#define WS_CBLAS_FUNCTIONS_OF(X, I) \
  WS_CBLAS_GEMM(X, cblas_sgemm, I, float) \
  WS_CBLAS_GEMM(X, cblas_dgemm, I, double) \
  WS_CBLAS_GEMM(X, cblas_cgemm, I, const void*) \
  WS_CBLAS_GEMM(X, cblas_zgemm, I, const void*)

#define WS_CBLAS_CONSTANTS(X) \
  X(CblasRowMajor, 101) \
  X(CblasNoTrans, 111) \
  X(CblasTrans, 112)
// clang-format on

#endif
