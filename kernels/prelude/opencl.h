// What built-in kernels need of OpenCL C 1.2. See cuda.h for the meanings.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define WS_HAS_FLOAT64 1
#else
#define WS_HAS_FLOAT64 0
#endif

typedef long ws_i64;
typedef ulong ws_u64;

#define WS_FUNCTION static inline __attribute__((always_inline))
// Clang's extension, which only users' snippets need.
#define WS_OVERLOAD WS_FUNCTION __attribute__((overloadable))
#define WS_KERNEL(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define WS_GLOBAL __global
#define WS_LOCAL __local
#define WS_SHARED __local
#define WS_UNROLL _Pragma("unroll")
#define WS_NO_UNROLL _Pragma("unroll 1")
#define WS_TYPE_OF(expression) __typeof__(expression)

#define ws_thread() ((uint)get_local_id(0))
#define ws_block() ((uint)get_group_id(0))
#define ws_barrier() barrier(CLK_LOCAL_MEM_FENCE)

WS_FUNCTION uint ws_multiply_high_32(uint a, uint b) { return mul_hi(a, b); }
WS_FUNCTION ulong ws_multiply_high_64(ulong a, ulong b) { return mul_hi(a, b); }

WS_FUNCTION uint ws_bits_of(float value) { return as_uint(value); }
WS_FUNCTION float ws_float_of(uint bits) { return as_float(bits); }

WS_FUNCTION float ws_f16_to_f32(ushort bits) { return vload_half(0, (const half*)&bits); }

WS_FUNCTION ushort ws_f32_to_f16(float value) {
  ushort bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}

#if WS_HAS_FLOAT64
WS_FUNCTION ushort ws_f64_to_f16(double value) {
  ushort bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}
#endif
