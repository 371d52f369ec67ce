// What built-in kernels need of CUDA.

typedef long long ws_i64;
typedef unsigned long long ws_u64;

#define WS_FUNCTION static __device__ __forceinline__
#define WS_OVERLOAD WS_FUNCTION
#define WS_KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads)
#define WS_GLOBAL             // qualifies a pointer to a buffer
#define WS_LOCAL              // qualifies a pointer to a block's memory
#define WS_SHARED __shared__  // declares a block's memory
#define WS_UNROLL _Pragma("unroll")
#define WS_NO_UNROLL _Pragma("unroll 1")
#define WS_TYPE_OF(expression) decltype(expression)
#define WS_HAS_FLOAT64 1

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)

WS_FUNCTION unsigned ws_thread(void) { return threadIdx.x; }
WS_FUNCTION unsigned ws_block(void) { return blockIdx.x; }
WS_FUNCTION void ws_barrier(void) { __syncthreads(); }

WS_FUNCTION unsigned ws_multiply_high_32(unsigned a, unsigned b) { return __umulhi(a, b); }
WS_FUNCTION ws_u64 ws_multiply_high_64(ws_u64 a, ws_u64 b) { return __umul64hi(a, b); }

#define ws_bits_of __float_as_uint
#define ws_float_of __uint_as_float

WS_FUNCTION float ws_f16_to_f32(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

// The bits leave in a 32-bit register. Given the 16-bit one, CUDA 13 stores its low byte by
// converting the float16's value to an integer.
WS_FUNCTION unsigned short ws_f32_to_f16(float value) {
  unsigned bits;
  asm("{ .reg .b16 h; cvt.rn.f16.f32 h, %1; mov.b32 %0, {h, h}; }" : "=r"(bits) : "f"(value));
  return (unsigned short)bits;
}

WS_FUNCTION unsigned short ws_f64_to_f16(double value) {
  unsigned bits;
  asm("{ .reg .b16 h; cvt.rn.f16.f64 h, %1; mov.b32 %0, {h, h}; }" : "=r"(bits) : "d"(value));
  return (unsigned short)bits;
}
