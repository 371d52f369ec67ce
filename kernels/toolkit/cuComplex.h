// A stand-in for the toolkit's <cuComplex.h>.
#ifndef WS_TOOLKIT_CUCOMPLEX_H
#define WS_TOOLKIT_CUCOMPLEX_H

// Division scales its divisor first, so that the square of its length stays in range.
#define WS_COMPLEX(C, T, f)                                                                \
  typedef T##2 C;                                                                          \
  __device__ inline C make_##C(T real, T imag) { return {real, imag}; }                    \
  __device__ inline T cuCreal##f(C z) { return z.x; }                                      \
  __device__ inline T cuCimag##f(C z) { return z.y; }                                      \
  __device__ inline T cuCabs##f(C z) { return hypot(z.x, z.y); }                           \
  __device__ inline C cuConj##f(C z) { return {z.x, -z.y}; }                               \
  __device__ inline C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }               \
  __device__ inline C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }               \
  __device__ inline C cuCmul##f(C a, C b) {                                                \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                 \
  }                                                                                        \
  __device__ inline C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }   \
  __device__ inline C cuCdiv##f(C a, C b) {                                                \
    const C unit = {b.x / cuCabs##f(b), -b.y / cuCabs##f(b)}, turned = cuCmul##f(a, unit); \
    return {turned.x / cuCabs##f(b), turned.y / cuCabs##f(b)};                             \
  }
WS_COMPLEX(cuFloatComplex, float, f)
WS_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
__device__ inline cuComplex make_cuComplex(float real, float imag) { return {real, imag}; }
__device__ inline cuDoubleComplex cuComplexFloatToDouble(cuComplex z) { return {z.x, z.y}; }
__device__ inline cuComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return {(float)z.x, (float)z.y};
}

#endif
