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

WS_FUNCTION float ws_round_f16(float value) { return ws_f16_to_f32(ws_f32_to_f16(value)); }
