// Exponentials, logarithms, and circular and hyperbolic functions of the complex type WS_T, with
// the Array API standard's special cases. complex.h has exp and log themselves.
// Needs $[constant].

WS_FUNCTION WS_T WS_OF(ws_scale)(WS_T z, WS_PART factor) {
  return WS_OF(ws_make)(z.real * factor, z.imag * factor);
}
WS_FUNCTION WS_T WS_OF(ws_turn_left)(WS_T z) { return WS_OF(ws_make)(-z.imag, z.real); }
WS_FUNCTION WS_T WS_OF(ws_turn_right)(WS_T z) { return WS_OF(ws_make)(z.imag, -z.real); }

WS_FUNCTION WS_T WS_OF(ws_exp2)(WS_T z) {
  if (z.imag == 0) return WS_OF(ws_make)(exp2(z.real), z.imag);
  return WS_OF(ws_exp)(WS_OF(ws_scale)(z, WS_REAL(0.6931471805599453)));
}

WS_FUNCTION WS_T WS_OF(ws_expm1)(WS_T z) {
  if (!(fabs(z.real) < 1)) return WS_OF(ws_subtract)(WS_OF(ws_exp)(z), WS_OF(ws_make)(1, 0));
  const WS_PART grown = expm1(z.real), half_sine = sin(z.imag / 2);
  const WS_PART real = grown * cos(z.imag) - 2 * half_sine * half_sine;
  return WS_OF(ws_make)(real == 0 ? 0 : real, (grown + 1) * sin(z.imag));
}

WS_FUNCTION WS_T WS_OF(ws_log2)(WS_T z) {
  return WS_OF(ws_scale)(WS_OF(ws_log)(z), WS_REAL(1.4426950408889634));
}
WS_FUNCTION WS_T WS_OF(ws_log10)(WS_T z) {
  return WS_OF(ws_scale)(WS_OF(ws_log)(z), WS_REAL(0.4342944819032518));
}

WS_FUNCTION WS_T WS_OF(ws_log1p)(WS_T z) {
  const WS_T sum = {1 + z.real, z.imag};
  const bool is_small = fabs(z.real) < 0.5f && fabs(z.imag) < 0.5f;
  return WS_OF(ws_make)(
      is_small ? log1p(z.real * (2 + z.real) + z.imag * z.imag) / 2 : WS_OF(ws_log_abs)(sum),
      atan2(sum.imag, sum.real));
}

// (a sinh x, b cosh x), where either may be finite although the function alone overflows.
WS_FUNCTION WS_T WS_OF(ws_times_sinh_cosh)(WS_PART x, WS_PART a, WS_PART b) {
  WS_PART odd, even, rest = 1;
  if (fabs(x) > 80) {
    rest = exp(fabs(x) / 2);
    even = rest / 2;
    odd = copysign(even, x);
  } else {
    odd = sinh(x);
    even = cosh(x);
  }
  // An exact zero stays one beside an infinity or a NaN.
  return WS_OF(ws_make)(a == 0             ? a * copysign((WS_PART)1, x)
                        : x == 0 && a != a ? x
                                           : a * odd * rest,
                        b == 0 ? b : b * even * rest);
}

WS_FUNCTION WS_T WS_OF(ws_sinh)(WS_T z) {
  if (isinf(z.real) && !isfinite(z.imag)) return WS_OF(ws_make)(z.real, NAN);
  return WS_OF(ws_times_sinh_cosh)(z.real, cos(z.imag), sin(z.imag));
}

WS_FUNCTION WS_T WS_OF(ws_cosh)(WS_T z) {
  if (isinf(z.real) && !isfinite(z.imag)) return WS_OF(ws_make)(INFINITY, NAN);
  const WS_T parts = WS_OF(ws_times_sinh_cosh)(z.real, sin(z.imag), cos(z.imag));
  return WS_OF(ws_make)(parts.imag, parts.real);
}

// Kahan's form, which does not cancel near the poles.
WS_FUNCTION WS_T WS_OF(ws_tanh)(WS_T z) {
  const WS_PART one = copysign((WS_PART)1, z.real);
  if (isinf(z.real)) return WS_OF(ws_make)(one, copysign((WS_PART)0, z.imag));
  if (!isfinite(z.imag)) return WS_OF(ws_make)(z.real == 0 ? z.real : NAN, NAN);
  if (isnan(z.real)) return WS_OF(ws_make)(NAN, z.imag == 0 ? z.imag : NAN);
  const WS_PART tangent = tan(z.imag), secant_squared = 1 + tangent * tangent;
  if (fabs(z.real) > (sizeof(WS_PART) == 4 ? 10 : 20))
    return WS_OF(ws_make)(one, 4 * tangent / secant_squared * exp(-2 * fabs(z.real)));
  const WS_PART odd = sinh(z.real), divisor = 1 + secant_squared * odd * odd;
  return WS_OF(ws_make)(secant_squared * sqrt(1 + odd * odd) * odd / divisor, tangent / divisor);
}

WS_FUNCTION WS_T WS_OF(ws_sin)(WS_T z) {
  return WS_OF(ws_turn_right)(WS_OF(ws_sinh)(WS_OF(ws_turn_left)(z)));
}
WS_FUNCTION WS_T WS_OF(ws_cos)(WS_T z) { return WS_OF(ws_cosh)(WS_OF(ws_turn_left)(z)); }
WS_FUNCTION WS_T WS_OF(ws_tan)(WS_T z) {
  return WS_OF(ws_turn_right)(WS_OF(ws_tanh)(WS_OF(ws_turn_left)(z)));
}

WS_FUNCTION WS_T WS_OF(ws_sinc)(WS_T z) {
  if (z.real == 0 && z.imag == 0) return WS_OF(ws_make)(1, 0);
  const WS_T angle = WS_OF(ws_scale)(z, WS_REAL(3.141592653589793));
  return WS_OF(ws_divide)(WS_OF(ws_sin)(angle), angle);
}
