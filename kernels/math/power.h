// Powers for the floating type WS_T, with the CPU's own pow in the manner of $[elementary].

#if defined(WS_HAS_VECTOR_MATH) && !defined(WS_HAS_VECTOR_POWER)
#define WS_HAS_VECTOR_POWER

namespace ws_vector {

// The exponent multiplies the logarithm's error, so that needs ten more bits than the result.
WS_FUNCTION float positive_pow(float x, float y) {
  const auto [whole, excess] = split(x);
  const double ratio = excess / (2.0 + excess);
  const double sum = series<atanh_term, 0, 5, 5>(ratio * ratio);
  const double product = clamp(y * fma(ratio * (2 * log2_e), sum, (double)whole), -200.0, 200.0);
  const double scale = product + rounder<double> - rounder<double>;
  return (float)(two_to(scale) * series<exp_term, 0, 8, 8>((product - scale) * ln_2.high));
}

// `large` is zero, or at least as large as `small`.
WS_FUNCTION pair add(pair large, pair small) {
  const double sum = large.high + small.high;
  return {sum, large.high - sum + small.high + large.low + small.low};
}

WS_FUNCTION pair multiply(pair a, pair b) {
  const double product = a.high * b.high;
  return {product, fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, -product)))};
}

WS_FUNCTION pair precise_log(double x) {
  constexpr pair third = {1.0 / 3, 0x1.5555555555555p-56};
  const auto [whole, excess] = split(x);
  const pair divisor = add({2, 0}, {excess, 0});
  const double inverse = 1 / divisor.high, near = excess * inverse;
  const pair ratio = {near, fma(-near, divisor.low, fma(-near, divisor.high, excess)) * inverse};
  const pair square = multiply(ratio, ratio);
  const pair factor = add(third, multiply(square, {series<atanh_term, 2, 12, 12>(square.high), 0}));
  const pair atanh = add(ratio, multiply(multiply(ratio, square), factor));
  return add(multiply({whole, 0}, ln_2), {2 * atanh.high, 2 * atanh.low});
}

WS_FUNCTION double positive_pow(double x, double y) {
  constexpr double limit = format<double>::bias;
  const double bounded = pick(fabs(y) > 0x1p70, copysign(0x1p70, y), y);
  const pair product = multiply(precise_log(x), {bounded, 0});
  const double high = clamp(product.high, -limit, limit);
  const double whole = fma(high, log2_e, rounder<double>) - rounder<double>;
  const double rest = fma(whole, -ln_2.high, high);
  const double low = fma(whole, -ln_2.low, clamp(product.low, -0x1p-30, 0x1p-30));
  const double curve = rest * rest * series<exp_term, 2, 14, 14>(rest);
  const pair line = add({1, 0}, {rest, 0});
  const double value = line.high + (fma(line.high + curve, low, line.low) + curve);
  return value_of(power<double>{whole, value - 1});
}

// Each test stands alone: GCC does not vectorise one that joins an element with a constant.
template <class T>
WS_FUNCTION T pow(T x, T y) {
  const T a = fabs(x), both = a + fabs(y);
  const T extreme = pick<T>(copysign(T(1), y) * (a - 1) > 0, INFINITY, 0);
  T result = pick(a == 0, extreme, pick(is_infinite(both), extreme, positive_pow(a, y)));
  const T sign = pick<T>(fabs(y / 2 - rint(y / 2)) == T(0.5), x, 1);  // x's, for an odd exponent
  result = copysign(pick<T>(a == 1, 1, result), sign);
  // A finite negative number has only whole powers.
  const T finite = x + (x - x);
  result = pick<T>(pick<T>(fabs(y - rint(y)) > 0, finite, 0) < 0, NAN, result);
  return pick<T>(y == 0, 1, pick<T>(x == 1, 1, pick(both != both, both, result)));
}

}  // namespace ws_vector
#endif

// The commonest exponents are exact, as they are in NumPy.
WS_FUNCTION WS_T WS_OF(ws_pow)(WS_T base, WS_T exponent) {
#ifdef WS_HAS_VECTOR_MATH  // one branch, with one test
  if ((fabs(exponent) - 1) * (exponent - 2) * (exponent - 0.5f) == 0) {
    using ws_vector::pick;
    const WS_T root = pick<WS_T>(ws_vector::is_infinite(base), INFINITY, sqrt(base) + 0);
    const WS_T whole = pick(exponent < 0, 1 / base, base * pick<WS_T>(exponent == 2, base, 1));
    return pick(exponent == 0.5f, root, whole);
  }
#else
  if (exponent == 2) return base * base;
  if (exponent == 1) return base;
  if (exponent == -1) return 1 / base;
  if (exponent == 0.5f) return isinf(base) ? fabs(base) : sqrt(base) + 0;
#endif
  return WS_MATH(pow)(base, exponent);
}
