// What CUDA's maths library has beyond C's, for the CPU.

template <class T, class U>
auto min(T x, U y) -> decltype(x + y + 0) {
  const decltype(x + y) a = x, b = y;
  return b < a || a != a ? b : a;
}
template <class T, class U>
auto max(T x, U y) -> decltype(x + y + 0) {
  const decltype(x + y) a = x, b = y;
  return b > a || a != a ? b : a;
}
template <class T>
auto abs(T x) -> decltype(+x) {
  return x < 0 ? -x : x;
}
inline float abs(float x) { return fabsf(x); }
inline double abs(double x) { return fabs(x); }
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }
inline unsigned umin(unsigned x, unsigned y) { return x < y ? x : y; }
inline unsigned umax(unsigned x, unsigned y) { return x > y ? x : y; }
inline long long llmin(long long x, long long y) { return x < y ? x : y; }
inline long long llmax(long long x, long long y) { return x > y ? x : y; }
inline unsigned long long ullmin(unsigned long long x, unsigned long long y) {
  return x < y ? x : y;
}
inline unsigned long long ullmax(unsigned long long x, unsigned long long y) {
  return x > y ? x : y;
}

extern "C" {
double j0(double) noexcept, j1(double) noexcept, jn(int, double) noexcept;
double y0(double) noexcept, y1(double) noexcept, yn(int, double) noexcept;
float j0f(float) noexcept, j1f(float) noexcept, jnf(int, float) noexcept;
float y0f(float) noexcept, y1f(float) noexcept, ynf(int, float) noexcept;
double remquo(double, double, int*) noexcept, scalbln(double, long) noexcept,
    nan(const char*) noexcept;
float remquof(float, float, int*) noexcept, scalblnf(float, long) noexcept,
    nanf(const char*) noexcept;
}

constexpr double ws_pi = 3.14159265358979323846;

// Exact at multiples of a half, since the argument is reduced before it is multiplied.
inline double ws_sinpi(double x) {
  const double turn = remainder(x, 2.0), size = fabs(turn);
  return copysign(sin(ws_pi * (size > 0.5 ? 1 - size : size)), turn);
}
inline double ws_cospi(double x) {
  const double size = fabs(remainder(x, 2.0));
  return size < 0.25 ? cos(ws_pi * size) : sin(ws_pi * (0.5 - size));
}

// Beyond 25, erfc underflows, and its asymptotic series has converged.
inline double ws_erfcx(double x) {
  if (x < 25) return exp(x * x) * (1 + fma(x, x, -(x * x))) * erfc(x);
  double sum = 0, term = 1;
  for (int k = 1; k < 10; k++) sum += term, term *= (1 - 2 * k) / (2 * x * x);
  return sum / (x * sqrt(ws_pi));
}

// Newton's method on log(erfc(x)), which is concave, from the right of the root.
inline double ws_erfcinv(double y) {
  const double tail = y > 1 ? 2 - y : y;
  double x = sqrt(-log(tail));
  for (int step = 0; step < 8 && tail > 0; step++)
    x += (log(ws_erfcx(x)) - x * x - log(tail)) * ws_erfcx(x) * sqrt(ws_pi) / 2;
  return y > 1 ? -x : x;
}
inline double ws_erfinv(double y) {
  if (!(fabs(y) < 0.5)) return copysign(ws_erfcinv(1 - fabs(y)), y);
  double x = y * sqrt(ws_pi) / 2;
  for (int step = 0; step < 5; step++) x -= (erf(x) - y) * exp(x * x) * sqrt(ws_pi) / 2;
  return x;
}

inline double ws_bessel_i(int order, double x) {
  double sum = 0, term = order ? x / 2 : 1;
  for (int k = 1; sum + term != sum && sum == sum; k++)
    sum += term, term *= x * x / 4 / k / (k + order);
  return sum;
}

#define WS_DERIVED(name, expression)                        \
  inline double name(double x) { return expression; }       \
  inline float name##f(float x) { return name((double)x); } \
  inline float name(float x) { return name##f(x); }
WS_DERIVED(sinpi, ws_sinpi(x))
WS_DERIVED(cospi, ws_cospi(x))
WS_DERIVED(rcbrt, 1 / cbrt(x))
WS_DERIVED(erfcx, ws_erfcx(x))
WS_DERIVED(erfinv, ws_erfinv(x))
WS_DERIVED(erfcinv, ws_erfcinv(x))
WS_DERIVED(normcdf, erfc(-x* sqrt(0.5)) / 2)
WS_DERIVED(normcdfinv, -sqrt(2.0) * ws_erfcinv(2 * x))
WS_DERIVED(cyl_bessel_i0, ws_bessel_i(0, x))
WS_DERIVED(cyl_bessel_i1, ws_bessel_i(1, x))

#define WS_FOR_BOTH(T, f)                                                                       \
  WS_INLINE void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }       \
  WS_INLINE void sincospi##f(T x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
  WS_INLINE T modf##f(T x, T* whole) {                                                          \
    return copysign(isinf(x) ? 0 : x - trunc(x), *whole = trunc(x));                            \
  }                                                                                             \
  inline T rhypot##f(T x, T y) { return 1 / hypot(x, y); }                                      \
  inline T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); }                           \
  inline T norm4d##f(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); }            \
  inline T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); }                         \
  inline T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); }                 \
  inline T fdivide##f(T x, T y) { return x / y; }
WS_FOR_BOTH(double, )
WS_FOR_BOTH(float, f)
WS_INLINE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
WS_INLINE void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
WS_INLINE float modf(float x, float* whole) { return modff(x, whole); }
inline float normf(int count, const float* x) {
  float length = 0;
  while (count--) length = hypotf(length, *x++);
  return length;
}
inline float rnormf(int count, const float* x) { return 1 / normf(count, x); }
