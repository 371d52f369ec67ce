// WS_MATH(name) is a function of the maths library, for float or double. WS_CIRCULAR(name, tag) is
// sin, cos or tan for the values of one dtype.
//
// A GPU has its own. On a CPU, a call to the C library keeps a loop from being vectorised, so these
// take its place. They have no branches or tables, and give the same bits in a vector and alone.
// Each reduces its argument to a short interval and sums a Taylor series there.

#if defined(WS_MATH)
// Another dtype has brought this file in.
#elif !defined(WS_INDEPENDENT) || !(defined(__FMA__) || defined(__ARM_FEATURE_FMA))
#define WS_MATH(name) name
#define WS_CIRCULAR(name, tag) name
#else
#define WS_MATH(name) ws_vector::name
#define WS_CIRCULAR(name, tag) ws_vector::of_##tag::name
#define WS_HAS_VECTOR_MATH

namespace ws_vector {

// ---- Formats, constants and series ----

template <class T>
struct format;
template <>
struct format<float> {
  typedef ws_u32 bits;
  static constexpr int fraction = 23, bias = 127;
};
template <>
struct format<double> {
  typedef ws_u64 bits;
  static constexpr int fraction = 52, bias = 1023;
};

template <class T>
WS_FUNCTION typename format<T>::bits bits_of(T x) {
  return ws_bit_cast<typename format<T>::bits>(x);
}

// Adding this rounds a number to a whole one, and leaves that in the sum's lowest bits.
template <class T>
constexpr T rounder = T(3ull << (format<T>::fraction - 1));

// A constant as the sum of two numbers.
struct pair {
  double high, low;
};
template <class T>
WS_FUNCTION T low_of(pair constant) {
  return T(constant.high - T(constant.high) + constant.low);
}

constexpr pair ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr pair lg_2 = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
constexpr pair lg_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
constexpr double pi = 3.141592653589793, log2_e = 1.4426950408889634;

constexpr double exp_term(int n) { return n ? exp_term(n - 1) / n : 1; }
constexpr double sin_term(int n) { return exp_term(2 * n + 1); }
constexpr double atanh_term(int n) { return 1.0 / (2 * n + 1); }

// term(first) + term(first + 1) x + ..., as far as the term that T needs.
template <double (*term)(int), int first, int last_for_float, int last_for_double, class T>
WS_FUNCTION T series(T x) {
  constexpr T coefficient = T(term(first));
  if constexpr (first == (sizeof(T) == 4 ? last_for_float : last_for_double))
    return coefficient;
  else
    return fma(series<term, first + 1, last_for_float, last_for_double>(x), x, coefficient);
}

// Keeps a NaN.
template <class T>
WS_FUNCTION T clamp(T x, T low, T high) {
  x = x < low ? low : x;
  return x > high ? high : x;
}

// Many conditional expressions in a row become more branches than GCC will vectorise. So does one
// that may give a constant, if the function's result is tested next.
template <class T>
WS_FUNCTION T pick(bool condition, T yes, T no) {
  return ws_where(condition, yes, no);
}

// ---- Exponentials ----

// The number 2^whole * (1 + excess).
template <class T>
struct power {
  T whole, excess;
};

template <class T>
WS_FUNCTION T two_to(T whole) {
  return ws_bit_cast<T>(bits_of(whole + (rounder<T> + format<T>::bias)) << format<T>::fraction);
}

// Two factors reach the subnormal numbers, and overflow when they should.
template <class T>
WS_FUNCTION T value_of(power<T> p, T shift = 0) {
  const T half = fma(p.whole, T(0.5), rounder<T>) - rounder<T>, first = two_to(half);
  return fma(p.excess, first, first) * two_to(p.whole - half + shift);
}

// For a power from 2^-60 to a little beyond the largest number.
template <class T>
WS_FUNCTION T value_less_one(power<T> p) {
  const T half = two_to(p.whole - 1), result = 2 * fma(half, p.excess, half - T(0.5));
  return p.whole == 0 ? p.excess : result;
}

template <class T>
WS_FUNCTION T small_expm1(T x) {
  return fma(x * x, series<exp_term, 2, 7, 13>(x), x);
}

template <class T>
WS_FUNCTION power<T> power_of_e(T x) {
  const T whole = fma(x, T(log2_e), rounder<T>) - rounder<T>;
  return {whole, small_expm1(fma(whole, -low_of<T>(ln_2), fma(whole, -T(ln_2.high), x)))};
}

template <class T>
WS_FUNCTION T exp(T x) {
  constexpr T limit = format<T>::bias;
  return value_of(power_of_e(clamp(x, -limit, limit)));
}

template <class T>
WS_FUNCTION T exp2(T x) {
  constexpr T limit = 1.5 * format<T>::bias;
  x = clamp(x, -limit, limit);
  const T whole = x + rounder<T> - rounder<T>;
  return value_of(power<T>{whole, small_expm1((x - whole) * T(ln_2.high))});
}

template <class T>
WS_FUNCTION T expm1(T x) {
  constexpr T limit = (format<T>::bias + 1.25) * ln_2.high;
  return copysign(value_less_one(power_of_e(clamp(x, T(-40), limit))), x);
}

template <class T>
WS_FUNCTION T sinh(T x) {
  const power<T> p = power_of_e(clamp(fabs(x), T(0), T(format<T>::bias)));
  const T grown = value_less_one(p), near = (grown + grown / (grown + 1)) / 2;
  const T far = value_of(p, T(-1));
  return copysign(fabs(x) > 20 ? far : near, x);
}

template <class T>
WS_FUNCTION T cosh(T x) {
  const T half = value_of(power_of_e(clamp(fabs(x), T(0), T(format<T>::bias))), T(-1));
  return half + T(0.25) / half;
}

template <class T>
WS_FUNCTION T tanh(T x) {
  const T grown = value_less_one(power_of_e(clamp(2 * fabs(x), T(0), T(40))));
  return copysign(grown / (grown + 2), x);
}

// ---- Logarithms ----

// The natural logarithm whole * ln(2) + excess - correction.
template <class T>
struct logarithm {
  T whole, excess, correction;
};

// 1 + excess is between the roots of a half and of two.
template <class T>
WS_FUNCTION power<T> split(T x) {
  constexpr int fraction = format<T>::fraction;
  constexpr T unit = T(1ull << fraction), root_half = T(0.7071067811865476);
  const bool is_tiny = x < T(0x1p-100);
  const auto bits = bits_of(x * (is_tiny ? unit : 1)) + (bits_of(T(1)) - bits_of(root_half));
  const T whole = ws_bit_cast<T>(bits >> fraction | bits_of(unit)) -
                  (is_tiny ? unit + format<T>::bias + fraction : unit + format<T>::bias);
  const auto mantissa = bits << (8 * sizeof x - fraction) >> (8 * sizeof x - fraction);
  return {whole, ws_bit_cast<T>(mantissa + bits_of(root_half)) - 1};
}

template <class T>
WS_FUNCTION logarithm<T> logarithm_of(T x) {
  const auto [whole, excess] = split(x);
  // ln(1 + excess) is 2 atanh(ratio), and 2 ratio is excess - ratio * excess.
  const T ratio = excess / (2 + excess), square = ratio * ratio;
  return {whole, excess, ratio * fma(-2 * square, series<atanh_term, 1, 4, 10>(square), excess)};
}

template <class T>
WS_FUNCTION T natural(logarithm<T> l) {
  return fma(l.whole, T(ln_2.high), l.excess + fma(l.whole, low_of<T>(ln_2), -l.correction));
}

// `result`, unless x has no finite logarithm.
template <class T>
WS_FUNCTION T unless_special(T x, T result) {
  result = x < INFINITY ? result : x;
  result = x == 0 ? -INFINITY : result;
  return pick<T>(x < 0, NAN, result);
}

template <class T>
WS_FUNCTION T log(T x) {
  return unless_special(x, natural(logarithm_of(x)));
}

template <class T>
WS_FUNCTION T log2(T x) {
  const logarithm<T> l = logarithm_of(x);
  return unless_special(x, fma(l.excess - l.correction, T(log2_e), l.whole));
}

// The low parts make powers of ten come out whole.
template <class T>
WS_FUNCTION T log10(T x) {
  const logarithm<T> l = logarithm_of(x);
  const T rest =
      fma(l.whole, low_of<T>(lg_2), fma(l.excess, low_of<T>(lg_e), -l.correction * T(lg_e.high)));
  return unless_special(x, fma(l.whole, T(lg_2.high), fma(l.excess, T(lg_e.high), rest)));
}

template <class T>
WS_FUNCTION T log1p(T x) {
  const T sum = 1 + x;
  logarithm<T> l = logarithm_of(sum);
  l.correction -= (x - (sum - 1)) / sum;  // what rounding the sum lost
  return unless_special(sum, copysign(natural(l), x));
}

template <class T>
WS_FUNCTION T asinh(T x) {
  const T a = fabs(x), near = a + a * a / (1 + sqrt(fma(a, a, T(1))));
  const bool is_far = a > T(0x1p60);
  return copysign(log1p(is_far ? a : near) + (is_far ? T(ln_2.high) : 0), x);
}

template <class T>
WS_FUNCTION T acosh(T x) {
  const T a = x - 1, near = a + sqrt(a * (a + 2));
  const bool is_far = a > T(0x1p60);
  const T result = log1p(is_far ? a : near) + (is_far ? T(ln_2.high) : 0);
  return pick<T>(x < 1, NAN, result);
}

template <class T>
WS_FUNCTION T atanh(T x) {
  return copysign(log1p(2 * (fabs(x) / (1 - fabs(x)))) / 2, x);
}

// A number's bits are nearly its logarithm, so a third of them gives the root's reciprocal to 4%.
// Newton's steps for that need no division. A last one is for the root itself.
template <class T>
WS_FUNCTION T cbrt(T x) {
  typedef typename format<T>::bits bits;
  constexpr int low = 8 * sizeof(T) - 32, unit = 1 << (format<T>::fraction - low);
  constexpr float start = (format<T>::bias - 0.05f) * 4 / 3 * unit;
  const bool is_small = fabs(x) < 1;  // and perhaps subnormal
  const T a = fabs(x) * pick(is_small, T(0x1p54), T(1));
  const ws_i32 high = start - (ws_i32)(bits_of(a) >> low) * (1.0f / 3);
  T inverse = ws_bit_cast<T>((bits)high << low);
  WS_UNROLL
  for (int step = 0; step < (low ? 3 : 2); step++)
    inverse *= fma(a * inverse * inverse, inverse * T(-1.0 / 3), T(4.0 / 3));
  const T guess = a * inverse * inverse;
  const T root = fma(a / (guess * guess) - guess, T(1.0 / 3), guess);
  return pick((a == 0) | (a == INFINITY), x, copysign(root * pick(is_small, T(0x1p-18), T(1)), x));
}

// ---- Circular functions ----

// |x| * parts / pi + shift, as a whole number in the low bits of `high`, and the rest in `low`. A
// large float is a multiple of a large power of two, so the leading bits of 1 / pi only add whole
// periods to it. Each range has the bits that remain.
WS_FUNCTION pair divide_by_pi(float x, double parts, double shift) {
  constexpr pair ranges[] = {{0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56},
                             {0x1.727220a94fe14p-28, -0x1.505c1596447e5p-82},
                             {0x1.4a7f09d5f47d5p-55, -0x1.6447e493ad4cep-110},
                             {0x1.abe8fa9a6ee07p-80, -0x1.275a99b0ef1bfp-135}};
  const double a = fabs(x);
  double high = ranges[0].high, low = ranges[0].low;
  high = a < 0x1p51 ? high : ranges[1].high, low = a < 0x1p51 ? low : ranges[1].low;
  high = a < 0x1p77 ? high : ranges[2].high, low = a < 0x1p77 ? low : ranges[2].low;
  high = a < 0x1p103 ? high : ranges[3].high, low = a < 0x1p103 ? low : ranges[3].low;
  const double scaled = a * parts, sum = fma(scaled, high, shift) + rounder<double>;
  return {sum, fma(scaled, low, fma(scaled, high, shift - (sum - rounder<double>)))};
}

// sin(|x| + turn * pi).
WS_FUNCTION double sine(float x, double turn) {
  const auto [whole, rest] = divide_by_pi(x, 1, turn);
  const double angle = pi * rest, result = angle * series<sin_term, 0, 7, 7>(-angle * angle);
  return ws_bit_cast<double>(bits_of(result) ^ bits_of(whole) << 63);
}

WS_FUNCTION float sin(float x) { return (float)sine(x, 0) * copysign(1.0f, x); }
WS_FUNCTION float cos(float x) { return (float)sine(x, 0.5); }

// Six terms of Lambert's continued fraction, from the nearest axis.
WS_FUNCTION float tan(float x) {
  const auto [whole, rest] = divide_by_pi(x, 2, 0);
  const double angle = pi / 2 * rest, square = angle * angle;
  const double rise = angle * fma(fma(square, 1.0 / 495, -4.0 / 33), square, 1.0),
               run = fma(fma(fma(square, -1.0 / 10395, 2.0 / 99), square, -5.0 / 11), square, 1.0);
  const bool is_steep = bits_of(whole) & 1;
  return (float)(pick(is_steep, -run, rise) / pick(is_steep, rise, run)) * copysign(1.0f, x);
}

// A double's range needs a table.
WS_FUNCTION double sin(double x) { return ::sin(x); }
WS_FUNCTION double cos(double x) { return ::cos(x); }
WS_FUNCTION double tan(double x) { return ::tan(x); }

namespace of_bf16 = ws_vector;
namespace of_f32 = ws_vector;
namespace of_f64 = ws_vector;

// A float16 is small enough to reduce in float arithmetic, with pi in three parts.
namespace of_f16 {
WS_FUNCTION float sine(float x, float turn) {
  const float sum = fma(fabs(x), float(1 / pi), turn) + rounder<float>;
  const float whole = turn - (sum - rounder<float>);
  const float angle = fma(whole, -0x1.ee59dap-49f,
                          fma(whole, -0x1.777a5cp-24f, fma(whole, 0x1.921fb6p+1f, fabs(x))));
  const float result = angle * series<sin_term, 0, 5, 5>(-angle * angle);
  return ws_bit_cast<float>(bits_of(result) ^ bits_of(sum) << 31);
}

WS_FUNCTION float sin(float x) { return sine(x, 0) * copysign(1.0f, x); }
WS_FUNCTION float cos(float x) { return sine(x, 0.5f); }
WS_FUNCTION float tan(float x) { return sin(x) / cos(x); }
}  // namespace of_f16

// For a slope of at most tan(pi / 8).
template <class T>
WS_FUNCTION T small_atan(T slope) {
  const T square = -slope * slope;
  return fma(slope * square, series<atanh_term, 1, 9, 20>(square), slope);
}

template <class T>
WS_FUNCTION T atan2(T y, T x) {
  const bool is_steep = fabs(y) > fabs(x);
  const T small = is_steep ? fabs(x) : fabs(y), large = is_steep ? fabs(y) : fabs(x);
  // Beyond tan(pi / 8), the angle is measured from the diagonal. Halving keeps the sum finite.
  const bool is_diagonal = (small > large * T(0.41421356)) | (small == INFINITY);
  const T scale = large > 1 ? 0.5f : 1;
  const T rise = is_diagonal ? (small - large) * scale : small;
  const T run = is_diagonal ? small * scale + large * scale : large, quotient = rise / run;
  T angle = small_atan(small == large ? 0 : quotient) + (is_diagonal ? T(pi / 4) : 0);
  angle = is_steep ? T(pi / 2) - angle : angle;
  return copysign(copysign(T(1), x) < 0 ? T(pi) - angle : angle, y);
}

template <class T>
WS_FUNCTION T atan(T x) {
  const T a = fabs(x);
  const bool is_steep = a > T(2.41421356), is_diagonal = a > T(0.41421356);
  const T rise = is_steep      ? -1
                 : is_diagonal ? a - 1
                               : a,
          run = is_steep      ? a
                : is_diagonal ? a + 1
                              : 1;
  return copysign(small_atan(rise / run) + T(is_steep ? pi / 2 : is_diagonal ? pi / 4 : 0), x);
}
template <class T>
WS_FUNCTION T asin(T x) {
  return atan2(x, sqrt(fma(-x, x, T(1))));
}
template <class T>
WS_FUNCTION T acos(T x) {
  return atan2(sqrt(fma(-x, x, T(1))), x);
}

// By its bits: GCC 13 takes a term to be finite where a sum is not large, although it may be NaN.
template <class T>
WS_FUNCTION bool is_infinite(T x) {
  return bits_of(x) << 1 == bits_of(T(INFINITY)) << 1;
}

WS_FUNCTION float hypot(float x, float y) {
  const float length = (float)sqrt((double)x * x + (double)y * y);
  return pick<float>(is_infinite(x) | is_infinite(y), INFINITY, length);
}

WS_FUNCTION double hypot(double x, double y) {
  const double sum = fabs(x) + fabs(y);
  const double scale = sum > 0x1p500 ? 0x1p-600 : sum < 0x1p-400 ? 0x1p600 : 1;
  const double a = x * scale, b = y * scale, length = sqrt(fma(a, a, b * b)) / scale;
  return pick<double>(is_infinite(x) | is_infinite(y), INFINITY, length);
}

// The largest factor comes last, so an earlier one rounds only what then vanishes.
template <class T>
WS_FUNCTION T ldexp(T x, int exponent) {
  constexpr int most = format<T>::bias - 1;
  const int last = clamp(exponent, -most, most), middle = clamp(exponent - last, -most, most);
  const int steps[] = {clamp(exponent - last - middle, -most, most), middle, last};
  WS_UNROLL
  for (int step : steps)
    x *= ws_bit_cast<T>(typename format<T>::bits(step + format<T>::bias) << format<T>::fraction);
  return x;
}

// ---- Remainders ----

// Each step is exact, and takes 51 bits off a quotient of at most 277.
WS_FUNCTION float fmod(float x, float y) {
  const double divisor = fabs(y), inverse = 1 / divisor;
  double rest = fabs(x);
  WS_UNROLL
  for (int step = 0; step < 6; step++) rest = fma(-rint(rest * inverse), divisor, rest);
  const float result = copysign((float)(rest + (rest < 0 ? divisor : 0)), x);
  return fabs(x) < fabs(y) ? x : result;
}

// The largest quotients would take 42 steps. Those that need more than one go to the C library.
WS_FUNCTION double fmod(double x, double y) {
  const double a = fabs(x), divisor = fabs(y), quotient = a / divisor;
  if (!(quotient < 0x1p52 && divisor < INFINITY)) return ::fmod(x, y);
  const double rest = fma(-trunc(quotient), divisor, a);
  return copysign(rest + (rest < 0 ? divisor : 0), x);
}

}  // namespace ws_vector
#endif
