// What built-in kernels share on every device.

typedef signed char ws_i8;
typedef short ws_i16;
typedef int ws_i32;
typedef unsigned char ws_u8;
typedef unsigned short ws_u16;
typedef unsigned int ws_u32;

typedef struct {
  float real, imag;
} ws_c64;
#if WS_HAS_FLOAT64
typedef struct {
  double real, imag;
} ws_c128;
#endif

// Whether a plain look at a word may save an atomic operation on it. To OpenCL that is a data race,
// but NVIDIA's GPUs keep a word whole.
#if defined(__OPENCL_VERSION__) && !defined(__NV_CL_C_VERSION)
#define WS_MAY_LOOK 0
#else
#define WS_MAY_LOOK 1
#endif

#define WS_PASTE_NOW(a, b) a##b
#define WS_PASTE(a, b) WS_PASTE_NOW(a, b)

// The value of an operand of this type is its element's address. WS_T is an operand's type.
typedef ws_u64 ws_address_t;
#define WS_IS_ws_address_t 1
#define WS_IS_ADDRESS WS_PASTE(WS_IS_, WS_T)

#ifndef WS_CPU_KERNEL  // which has its own
#define WS_POINTER(address, base) address
#define WS_WHERE(condition, yes, no) condition ? yes : no
WS_FUNCTION float ws_round_f16(float value) { return ws_f16_to_f32(ws_f32_to_f16(value)); }
#endif

// A bfloat16 is the upper half of a float32.
WS_FUNCTION float ws_round_bf16(float value) {
  ws_u32 bits = ws_bits_of(value);
#if __CUDA_ARCH__ >= 800 && defined(__CUDACC_RTC__)
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(value), "f"(0.0f));
#else
  bits = (value != value ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000;
#endif
  return ws_float_of(bits);
}
WS_FUNCTION float ws_bf16_to_f32(ws_u16 bits) { return ws_float_of((ws_u32)bits << 16); }
WS_FUNCTION ws_u16 ws_f32_to_bf16(float value) { return ws_bits_of(ws_round_bf16(value)) >> 16; }

// These shorten a number to what a float32 holds. Its last digit then says whether any was lost, so
// that rounding it to 16 bits is not a second rounding.
WS_FUNCTION ws_u64 ws_shortened(ws_u64 bits, bool is_negative) {
  const ws_u64 size = is_negative ? -bits : bits;
  const ws_u64 lost = ((ws_u64)1 << (size >> 52 ? 42 : size >> 38 ? 28 : size >> 24 ? 14 : 0)) - 1;
  return (bits | ((bits & lost) + lost)) & ~lost;
}
#if WS_HAS_FLOAT64
WS_FUNCTION float ws_f64_to_odd(double value) {
  const float near = (float)value;
  const ws_u32 truncated = ws_bits_of(near) - (fabs((double)near) > fabs(value));
  return ws_float_of(truncated | ((double)near != value));
}
WS_FUNCTION ws_u16 ws_f64_to_bf16(double value) { return ws_f32_to_bf16(ws_f64_to_odd(value)); }
#endif
