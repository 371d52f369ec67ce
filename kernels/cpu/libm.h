// The C maths library, with C++'s overloads for float. No system header is included, because
// parsing one takes longer than the rest of a compile.

// Integers and mixed arguments count as double, as in <cmath>.
template <class T>
using ws_if_number = decltype((double)(T() * 1.0));

#define WS_LIBM_1(result, name)                             \
  extern "C" result(double) name(double) noexcept;          \
  extern "C" result(float) name##f(float) noexcept;         \
  inline result(float) name(float x) { return name##f(x); } \
  template <class T, class = ws_if_number<T>>               \
  result(double) name(T x) {                                \
    return name((double)x);                                 \
  }
#define WS_LIBM_2(name)                                                         \
  extern "C" double name(double, double) noexcept;                              \
  extern "C" float name##f(float, float) noexcept;                              \
  inline float name(float x, float y) { return name##f(x, y); }                 \
  template <class T, class U, class = ws_if_number<T>, class = ws_if_number<U>> \
  double name(T x, U y) {                                                       \
    return name((double)x, (double)y);                                          \
  }
#define WS_LIBM_MIXED(name, second)                 \
  extern "C" double name(double, second) noexcept;  \
  extern "C" float name##f(float, second) noexcept; \
  inline float name(float x, second y) { return name##f(x, y); }
#define WS_SAME_TYPE(type) type
#define WS_INT_TYPE(type) int
#define WS_LONG_TYPE(type) long
#define WS_LONG_LONG_TYPE(type) long long
#define WS_LIBM(name) WS_LIBM_1(WS_SAME_TYPE, name)

// clang-format off
WS_LIBM(sqrt) WS_LIBM(cbrt) WS_LIBM(fabs) WS_LIBM(exp) WS_LIBM(exp2) WS_LIBM(exp10) WS_LIBM(expm1)
WS_LIBM(log) WS_LIBM(log2) WS_LIBM(log10) WS_LIBM(log1p) WS_LIBM(logb)
WS_LIBM(sin) WS_LIBM(cos) WS_LIBM(tan) WS_LIBM(asin) WS_LIBM(acos) WS_LIBM(atan)
WS_LIBM(sinh) WS_LIBM(cosh) WS_LIBM(tanh) WS_LIBM(asinh) WS_LIBM(acosh) WS_LIBM(atanh)
WS_LIBM(floor) WS_LIBM(ceil) WS_LIBM(trunc) WS_LIBM(round) WS_LIBM(rint) WS_LIBM(nearbyint)
WS_LIBM(erf) WS_LIBM(erfc) WS_LIBM(tgamma) WS_LIBM(lgamma)
WS_LIBM_1(WS_INT_TYPE, ilogb) WS_LIBM_1(WS_LONG_TYPE, lrint) WS_LIBM_1(WS_LONG_TYPE, lround)
WS_LIBM_1(WS_LONG_LONG_TYPE, llrint) WS_LIBM_1(WS_LONG_LONG_TYPE, llround)
WS_LIBM_2(pow) WS_LIBM_2(atan2) WS_LIBM_2(hypot) WS_LIBM_2(fmod) WS_LIBM_2(remainder)
WS_LIBM_2(fmin) WS_LIBM_2(fmax) WS_LIBM_2(fdim) WS_LIBM_2(copysign) WS_LIBM_2(nextafter)
WS_LIBM_MIXED(ldexp, int) WS_LIBM_MIXED(scalbn, int) WS_LIBM_MIXED(frexp, int*)

extern "C" double fma(double, double, double) noexcept;
// clang-format on
extern "C" float fmaf(float, float, float) noexcept;
inline float fma(float x, float y, float z) { return fmaf(x, y, z); }
inline float pow(float x, int y) { return powf(x, (float)y); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }

template <class T>
bool isnan(T x) {
  return x != x;
}
template <class T>
bool isinf(T x) {
  return fabs(x) == __builtin_inff();
}
template <class T>
bool isfinite(T x) {
  return fabs(x) < __builtin_inff();
}
template <class T>
bool signbit(T x) {
  return copysign(T(1), x) < 0;
}

template <class To, class From>
__attribute__((always_inline)) inline To ws_bit_cast(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

extern "C" int printf(const char*, ...);
