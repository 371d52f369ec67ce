// The entry points and constants of CLBlast that the library uses. The tests compare these tables
// with its header.
#ifndef WS_BACKEND_OPENCL_CLBLAST_API_H
#define WS_BACKEND_OPENCL_CLBLAST_API_H

#include <stddef.h>

// Complex numbers are passed by value, as OpenCL's vectors of two.
typedef struct ws_clblast_c64_t {
  float parts[2];
} __attribute__((aligned(8))) ws_clblast_c64_t;
typedef struct ws_clblast_c128_t {
  double parts[2];
} __attribute__((aligned(16))) ws_clblast_c128_t;

// clang-format off
#define WS_CLBLAST_PAIR(X, letter, T) \
  X(int, CLBlast##letter##gemm, false, (int, int, int, size_t, size_t, size_t, T, \
    void*, size_t, size_t, void*, size_t, size_t, T, void*, size_t, size_t, void**, void**)) \
  X(int, CLBlast##letter##gemmStridedBatched, false, (int, int, int, size_t, size_t, size_t, T, \
    void*, size_t, size_t, size_t, void*, size_t, size_t, size_t, T, \
    void*, size_t, size_t, size_t, size_t, void**, void**))

#define WS_CLBLAST_FUNCTIONS(X) \
  WS_CLBLAST_PAIR(X, S, float) \
  WS_CLBLAST_PAIR(X, D, double) \
  WS_CLBLAST_PAIR(X, C, ws_clblast_c64_t) \
  WS_CLBLAST_PAIR(X, Z, ws_clblast_c128_t)

#define WS_CLBLAST_CONSTANTS(X) \
  X(CLBlastTempBufferAllocFailure, -4) \
  X(CLBlastLayoutRowMajor, 101) \
  X(CLBlastTransposeNo, 111) \
  X(CLBlastTransposeYes, 112)
// clang-format on

#endif
