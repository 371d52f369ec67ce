// What built-in kernels need on the CPU, where a block is a share of the work for one thread.
// See cuda.h for the meanings.

typedef __INT64_TYPE__ ws_i64;
typedef __UINT64_TYPE__ ws_u64;

#if defined(__clang__) && defined(__x86_64__)
// System V passes two floats of a struct as one small vector. That outlasts inlining, and keeps
// Clang from vectorising the loop around it. Windows' convention does not.
#define WS_FUNCTION static inline __attribute__((always_inline, ms_abi))
#else
#define WS_FUNCTION static inline __attribute__((always_inline))
#endif
#define WS_OVERLOAD WS_FUNCTION
#define WS_GLOBAL
#define WS_UNROLL _Pragma("GCC unroll 64")
// A short loop vectorises only if it is not unrolled first.
#define WS_KEEP_LOOP _Pragma("GCC unroll 1")
#define WS_TYPE_OF(expression) decltype(expression)
#define WS_HAS_FLOAT64 1

// Promises that no pass of the next loop reads what another one writes.
#ifdef __clang__
#define WS_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define WS_INDEPENDENT _Pragma("GCC ivdep")
#endif

template <class... T>
void ws_run(void (*kernel)(ws_i64, ws_i64, T...), void* launch, ws_i64 first, ws_i64 last) {
  ws_unpack<T...>::ws_call([=](T... arguments) { kernel(first, last, arguments...); },
                           ((ws_cpu_launch_t*)launch)->ws_arguments);
}

// Makes a function the program's kernel. It takes a range of blocks, then the launch's arguments.
#define WS_CPU_KERNEL(function)                                     \
  WS_EXPORT void ws_main(void* launch, ws_i64 first, ws_i64 last) { \
    ws_run(function, launch, first, last);                          \
  }

WS_FUNCTION unsigned ws_bits_of(float value) { return ws_bit_cast<unsigned>(value); }
WS_FUNCTION float ws_float_of(unsigned bits) { return ws_bit_cast<float>(bits); }

// The conversions have no branches, so that loops with them vectorise.
WS_FUNCTION float ws_f16_to_f32(unsigned short bits) {
  const int magnitude = bits & 0x7fff;
  const unsigned normal = (magnitude << 13) + ((magnitude >= 0x7c00 ? 224 : 112) << 23);
  const unsigned subnormal = ws_bits_of((float)magnitude * 0x1p-24f);
  return ws_float_of((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000u) << 16);
}

WS_FUNCTION unsigned short ws_f32_to_f16(float value) {
  const unsigned bits = ws_bits_of(value);
  const int magnitude = bits & 0x7fffffff;
  const int normal = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // Floats between 0.5 and 1 are spaced as float16's subnormals are, so the addition rounds.
  const int subnormal = ws_bits_of(ws_float_of(magnitude) + 0.5f) - ws_bits_of(0.5f);
  const int finite = magnitude < 113 << 23 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
  return (magnitude > 0x7f800000 ? 0x7e00 : finite) | (bits >> 16 & 0x8000);
}

// Beside 2^13 times its power of two, a float keeps only a float16's digits.
WS_FUNCTION float ws_round_f16(float value) {
  const unsigned bits = ws_bits_of(value);
  int power = bits & 0x7f800000;
  power = power < 113 << 23 ? 113 << 23 : power;
  power = power > 143 << 23 ? 143 << 23 : power;
  const float large = ws_float_of(power + (13 << 23));
  const float rounded = ws_float_of(bits & 0x7fffffff) + large - large;
  return ws_float_of(ws_bits_of(rounded * 0x1p112f * 0x1p-112f) | (bits & 0x80000000));
}

// Where a loop is not vectorised, a choice between floats would be a branch that data decides.
template <class T>
WS_FUNCTION T ws_where(bool condition, T yes, T no) {
  return condition ? yes : no;
}
#define WS_CHOOSE_BITS(T, bits)                                                               \
  WS_FUNCTION T ws_where(bool condition, T yes, T no) {                                       \
    const bits mask = -bits(condition);                                                       \
    return ws_bit_cast<T>((ws_bit_cast<bits>(yes) & mask) | (ws_bit_cast<bits>(no) & ~mask)); \
  }
WS_CHOOSE_BITS(float, unsigned)
WS_CHOOSE_BITS(double, ws_u64)
#define WS_WHERE ws_where

// Clang vectorises loads only through a pointer that has moved, never through a sum of integers.
#define WS_POINTER(address, base) ((const char*)base + (ws_i64)(address - base))

#define ws_f64_to_f16(value) ws_f32_to_f16(ws_f64_to_odd(value))
