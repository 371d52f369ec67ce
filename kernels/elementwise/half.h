// How a float16 operand stands in ws_values_t: as its bits, or where the kernel converts whole runs
// of them itself, as a float.
#ifdef WS_WIDE_HALVES
typedef float ws_half_t;
#define ws_from_half(value) (value)
#define ws_to_half(value) (value)
#define ws_half_of_bits ws_f16_to_f32
#else
typedef ws_u16 ws_half_t;
#define ws_from_half ws_f16_to_f32
#define ws_to_half ws_f32_to_f16
#define ws_half_of_bits(bits) (bits)
#endif
