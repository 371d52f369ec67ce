// CUDA's intrinsics, for the CPU. The fast ones are as exact as the library's.

// clang-format off
#define WS_FAST(name) inline float __##name(float x) { return name(x); }
WS_FAST(expf) WS_FAST(exp10f) WS_FAST(logf) WS_FAST(log2f) WS_FAST(log10f)
WS_FAST(sinf) WS_FAST(cosf) WS_FAST(tanf) WS_FAST(tanhf)

inline float __powf(float x, float y) { return powf(x, y); }
// clang-format on
WS_INLINE void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
inline float __frsqrt_rn(float x) { return 1 / sqrt((double)x); }

// ---- Arithmetic that names its rounding ----

// Hides a value from the optimiser, which then neither fuses nor moves what computes it.
template <class T>
WS_INLINE T ws_pin(T value) {
  __asm__ volatile("" : "+r"(value));
  return value;
}
extern "C" int ws_set_rounding(int) noexcept __asm__("fesetround");

// The compiler's options give WS_ROUND_*. To nearest is 0 everywhere.
#define WS_DIRECTED(T, name, mode, expression, ...) \
  inline T name(__VA_ARGS__) {                      \
    if (mode) ws_set_rounding(mode);                \
    const T result = ws_pin<T>(expression);         \
    if (mode) ws_set_rounding(0);                   \
    return result;                                  \
  }
#define WS_ROUNDED(T, name, ...)                        \
  WS_DIRECTED(T, name##_rn, 0, __VA_ARGS__)             \
  WS_DIRECTED(T, name##_rz, WS_ROUND_ZERO, __VA_ARGS__) \
  WS_DIRECTED(T, name##_ru, WS_ROUND_UP, __VA_ARGS__)   \
  WS_DIRECTED(T, name##_rd, WS_ROUND_DOWN, __VA_ARGS__)
#define WS_ARITHMETIC(T, letter, fused)                           \
  WS_ROUNDED(T, __##letter##add, ws_pin(x) + ws_pin(y), T x, T y) \
  WS_ROUNDED(T, __##letter##sub, ws_pin(x) - ws_pin(y), T x, T y) \
  WS_ROUNDED(T, __##letter##mul, ws_pin(x) * y, T x, T y)         \
  WS_ROUNDED(T, __##letter##div, ws_pin(x) / y, T x, T y)         \
  WS_ROUNDED(T, __##letter##rcp, 1 / ws_pin(x), T x)              \
  WS_ROUNDED(T, __##letter##sqrt, sqrt(ws_pin(x)), T x)           \
  WS_ROUNDED(T, __##fused, fma(ws_pin(x), y, z), T x, T y, T z)
WS_ARITHMETIC(float, f, fmaf)
WS_ARITHMETIC(double, d, fma)

// ---- Conversions ----

#define WS_TO_REAL(From, from, To, to) WS_ROUNDED(To, __##from##2##to, ws_pin(x), From x)
WS_TO_REAL(double, double, float, float)
WS_TO_REAL(int, int, float, float)
WS_TO_REAL(unsigned, uint, float, float)
WS_TO_REAL(long long, ll, float, float)
WS_TO_REAL(unsigned long long, ull, float, float)
WS_TO_REAL(long long, ll, double, double)
WS_TO_REAL(unsigned long long, ull, double, double)
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }

template <class T>
T ws_saturate(double whole) {
  constexpr T most = T(-1) < 0 ? T(~0ull >> (65 - 8 * sizeof(T))) : T(-1), least = ~most;
  return whole >= (double)most    ? most
         : whole <= (double)least ? least
         : whole == whole         ? (T)whole
                                  : 0;
}
#define WS_TO_INTEGER(From, To, to)                                            \
  inline To __##From##2##to##_rn(From x) { return ws_saturate<To>(rint(x)); }  \
  inline To __##From##2##to##_rz(From x) { return ws_saturate<To>(trunc(x)); } \
  inline To __##From##2##to##_ru(From x) { return ws_saturate<To>(ceil(x)); }  \
  inline To __##From##2##to##_rd(From x) { return ws_saturate<To>(floor(x)); }
#define WS_TO_INTEGERS(From)          \
  WS_TO_INTEGER(From, int, int)       \
  WS_TO_INTEGER(From, unsigned, uint) \
  WS_TO_INTEGER(From, long long, ll)  \
  WS_TO_INTEGER(From, unsigned long long, ull)
WS_TO_INTEGERS(float)
WS_TO_INTEGERS(double)

inline int __float_as_int(float x) { return ws_bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return ws_bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return ws_bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return ws_bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return ws_bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return ws_bit_cast<double>(x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline unsigned long long ws_join(unsigned high, unsigned low) {
  return (unsigned long long)high << 32 | low;
}
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(ws_join(high, low));
}

// ---- Integers ----

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __brev(unsigned x) {
  x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
  x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
  return __builtin_bswap32((x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4);
}
inline unsigned long long __brevll(unsigned long long x) {
  return ws_join(__brev(x), __brev(x >> 32));
}
inline int __mul24(int x, int y) { return (long long)(int(x * 256u) >> 8) * (int(y * 256u) >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return (long long)x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}
inline int __hadd(int x, int y) { return ((long long)x + y) >> 1; }
inline int __rhadd(int x, int y) { return ((long long)x + y + 1) >> 1; }
inline unsigned __uhadd(unsigned x, unsigned y) { return ((long long)x + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return ((long long)x + y + 1) >> 1; }
inline unsigned __sad(int x, int y, unsigned z) { return abs((long long)x - y) + z; }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return abs((long long)x - y) + z; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return ws_join(high, low) << by % 32 >> 32;
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) {
  return ws_join(high, low) << umin(by, 32) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return ws_join(high, low) >> by % 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) {
  return ws_join(high, low) >> umin(by, 32);
}
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; i++)
    result |= (ws_join(y, x) >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

#define WS_DOT(T, Byte)                                                      \
  inline T __dp4a(T x, T y, T sum) {                                         \
    for (int at = 0; at < 32; at += 8) sum += Byte(x >> at) * Byte(y >> at); \
    return sum;                                                              \
  }
typedef signed char ws_s8;
typedef unsigned char ws_u8;
WS_DOT(int, ws_s8)
WS_DOT(unsigned, ws_u8)

// Operations on the four bytes, or the two halves, of a word.
#define WS_PACKED_FORM(name, Lane, expression)                                                   \
  template <class = void>                                                                        \
  unsigned name(unsigned x, unsigned y) {                                                        \
    unsigned result = 0;                                                                         \
    for (unsigned at = 0, ones = (1 << 8 * sizeof(Lane)) - 1; at < 32; at += 8 * sizeof(Lane)) { \
      const int a = (Lane)(x >> at), b = (Lane)(y >> at);                                        \
      const int least = (Lane)-1 < 0 ? ~int(ones / 2) : 0, most = least + ones;                  \
      result |= ((expression)&ones) << at;                                                       \
    }                                                                                            \
    return result;                                                                               \
  }
#define WS_PACKED(signed_name, unsigned_name, expression)          \
  WS_PACKED_FORM(__v##signed_name##4, signed char, expression)     \
  WS_PACKED_FORM(__v##signed_name##2, short, expression)           \
  WS_PACKED_FORM(__v##unsigned_name##4, unsigned char, expression) \
  WS_PACKED_FORM(__v##unsigned_name##2, unsigned short, expression)
WS_PACKED(add, avgu, least ? a + b : (a + b + 1) / 2)
WS_PACKED(sub, cmpeq, least ? a - b : -(a == b))
WS_PACKED(addss, addus, min(max(a + b, least), most))
WS_PACKED(subss, subus, min(max(a - b, least), most))
WS_PACKED(absdiffs, absdiffu, abs(a - b))
WS_PACKED(mins, minu, min(a, b))
WS_PACKED(maxs, maxu, max(a, b))
WS_PACKED(cmpgts, cmpgtu, -(a > b))
WS_PACKED(cmplts, cmpltu, -(a < b))

// Nanoseconds stand for cycles.
struct ws_time_t {
  long long seconds, nanoseconds;
};
extern "C" int ws_get_time(int, ws_time_t*) noexcept __asm__("clock_gettime");
inline long long clock64() {
  ws_time_t now;
  ws_get_time(1, &now);
  return now.seconds * 1000000000 + now.nanoseconds;
}
typedef long clock_t;
inline clock_t clock() { return clock64(); }

// clang-format off
#define asm _Pragma("GCC error \"inline PTX does not run on the cpu device; use a cuda device, or put it behind #ifndef WARPSMITH_CPU\"")
// clang-format on
#define __asm asm
#define __asm__ asm
