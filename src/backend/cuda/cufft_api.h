// The entry points and constants of cuFFT that the library uses. The tests compare these tables
// with NVIDIA's headers.
#ifndef WS_BACKEND_CUDA_CUFFT_API_H
#define WS_BACKEND_CUDA_CUFFT_API_H

// clang-format off
#define WS_CUFFT_FUNCTIONS(X) \
  X(int, cufftCreate, false, (int*)) \
  X(int, cufftDestroy, false, (int)) \
  X(int, cufftSetAutoAllocation, false, (int, int)) \
  X(int, cufftMakePlanMany64, false, (int, int, long long*, long long*, long long, long long, \
                                      long long*, long long, long long, int, long long, size_t*)) \
  X(int, cufftSetStream, false, (int, void*)) \
  X(int, cufftSetWorkArea, false, (int, void*)) \
  X(int, cufftXtExec, false, (int, void*, void*, int))

#define WS_CUFFT_CONSTANTS(X) \
  X(CUFFT_ALLOC_FAILED, 2) \
  X(CUFFT_FORWARD, -1) \
  X(CUFFT_INVERSE, 1) \
  X(CUFFT_C2C, 0x29) \
  X(CUFFT_R2C, 0x2a) \
  X(CUFFT_Z2Z, 0x69) \
  X(CUFFT_D2Z, 0x6a)
// clang-format on

#endif
