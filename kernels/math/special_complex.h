// Special functions of the complex type WS_T, computed in its precision.
// Needs $[complex_exponential] and ${special_gamma}.

#define WS_Z WS_OF(ws_make)
#define WS_PLUS WS_OF(ws_add)
#define WS_MINUS WS_OF(ws_subtract)
#define WS_TIMES WS_OF(ws_multiply)
#define WS_OVER WS_OF(ws_divide)
#define WS_SCALE WS_OF(ws_scale)
#define WS_HALF_TURN WS_REAL(3.14159265358979323846)

WS_FUNCTION WS_T WS_OF(ws_xlogy)(WS_T x, WS_T y) {
  const bool is_zero = x.real == 0 && x.imag == 0 && !WS_OF(ws_isnan)(y);
  return is_zero ? WS_Z(0, 0) : WS_TIMES(x, WS_OF(ws_log)(y));
}

WS_FUNCTION WS_T WS_OF(ws_xlog1py)(WS_T x, WS_T y) {
  const bool is_zero = x.real == 0 && x.imag == 0 && !WS_OF(ws_isnan)(y);
  return is_zero ? WS_Z(0, 0) : WS_TIMES(x, WS_OF(ws_log1p)(y));
}

// The square, without cancelling near the diagonals.
WS_FUNCTION WS_T WS_OF(ws_squared)(WS_T z) {
  return WS_Z((z.real - z.imag) * (z.real + z.imag),
              z.real == 0 || z.imag == 0 ? 0 : 2 * z.real * z.imag);
}

// erfcx in the right half plane. It is an integral over t of exp(-t^2) / (z^2 + t^2), for which the
// trapezoidal rule with steps of a half is exact to rounding, once the pole's residue is added. Of
// two grids, it takes the one that passes further from the pole.
WS_SPECIAL WS_T WS_OF(ws_erfcx_right)(WS_T z) {
  if (isinf(z.real) || isinf(z.imag)) return WS_Z(0, 0);
  if (!(z.real + fabs(z.imag) < 1e9f)) return WS_OVER(WS_Z(WS_REAL(0.56418958354775628695), 0), z);
  const WS_T square = WS_OF(ws_squared)(z);
  const WS_PART offset = 2 * z.imag - rint(2 * z.imag);
  const bool is_shifted = fabs(offset) < 0.25f;
  WS_T sum = WS_Z(0, 0);
  for (int k = 13; k >= 0; k--) {
    const WS_PART t = 0.5f * k + (is_shifted ? 0.25f : 0), weight = t == 0 ? 0.5f : exp(-t * t);
    const WS_T below = WS_Z(z.real * z.real + (t - z.imag) * (t + z.imag), square.imag);
    sum = WS_PLUS(sum, WS_OVER(WS_Z(weight, 0), below));
  }
  sum = WS_SCALE(WS_TIMES(z, sum), 1 / WS_HALF_TURN);
  if (z.real > 6 || fabs(z.imag) > 30) return sum;
  const WS_T turn = WS_OF(ws_exp)(WS_Z(4 * WS_HALF_TURN * z.real, 2 * WS_HALF_TURN * offset));
  const WS_T below = is_shifted ? WS_PLUS(WS_Z(1, 0), turn) : WS_MINUS(WS_Z(1, 0), turn);
  return WS_PLUS(sum, WS_OVER(WS_SCALE(WS_OF(ws_exp)(square), 2), below));
}

WS_SPECIAL WS_T WS_OF(ws_erfcx)(WS_T z) {
  if (!(z.real < 0)) return WS_OF(ws_erfcx_right)(z);
  return WS_MINUS(WS_SCALE(WS_OF(ws_exp)(WS_OF(ws_squared)(z)), 2),
                  WS_OF(ws_erfcx_right)(WS_OF(ws_negative)(z)));
}

WS_SPECIAL WS_T WS_OF(ws_erfc)(WS_T z) {
  if (z.imag == 0) return WS_Z(erfc(z.real), -z.imag);
  if (z.real == 0 && isinf(z.imag)) return WS_Z(1, -z.imag);
  const WS_T right = z.real < 0 ? WS_OF(ws_negative)(z) : z;
  const WS_T power = WS_OF(ws_negative)(WS_OF(ws_squared)(z)),
             scaled = WS_OF(ws_erfcx_right)(right);
  // A product with an infinity would give NaN.
  const WS_T tail = power.real > 80 ? WS_OF(ws_exp)(WS_PLUS(power, WS_OF(ws_log)(scaled)))
                                    : WS_TIMES(WS_OF(ws_exp)(power), scaled);
  return z.real < 0 ? WS_MINUS(WS_Z(2, 0), tail) : WS_Z(z.real == 0 ? 1 : tail.real, tail.imag);
}

WS_SPECIAL WS_T WS_OF(ws_erf)(WS_T z) {
  if (!(WS_OF(ws_abs)(z) < 1)) return WS_MINUS(WS_Z(1, 0), WS_OF(ws_erfc)(z));
  const WS_T square = WS_OF(ws_squared)(z);
  WS_T sum = WS_Z(0, 0);
  for (int k = 18; k >= 0; k--)
    sum = WS_MINUS(WS_Z((WS_PART)1 / (2 * k + 1), 0),
                   WS_SCALE(WS_TIMES(square, sum), (WS_PART)1 / (k + 1)));
  return WS_SCALE(WS_TIMES(z, sum), WS_REAL(1.12837916709551257390));
}

WS_FUNCTION WS_T WS_OF(ws_ndtr)(WS_T z) {
  return WS_SCALE(WS_OF(ws_erfc)(WS_SCALE(z, -WS_REAL(0.70710678118654752440))), 0.5f);
}

WS_SPECIAL WS_T WS_OF(ws_log_ndtr)(WS_T z) {
  const WS_T t = WS_SCALE(z, -WS_REAL(0.70710678118654752440)), square = WS_OF(ws_squared)(t);
  if (t.real <= 0 && square.real > -1)
    return WS_OF(ws_log1p)(WS_OF(ws_negative)(WS_OF(ws_ndtr)(WS_OF(ws_negative)(z))));
  const WS_T sum = WS_MINUS(WS_OF(ws_log)(WS_SCALE(WS_OF(ws_erfcx)(t), 0.5f)), square);
  return WS_Z(sum.real, sum.imag - 2 * WS_HALF_TURN * rint(sum.imag / (2 * WS_HALF_TURN)));
}

WS_FUNCTION bool WS_OF(ws_is_pole)(WS_T z) { return z.imag == 0 && ws_is_pole(z.real); }

// The sum over k from 1 to 7 of B(2k) / (2k z^(2k)), with Bernoulli's numbers. In Stirling's series
// each term is also divided by 2k - 1.
WS_SPECIAL WS_T WS_OF(ws_bernoulli_series)(WS_T inverse, bool is_stirling) {
  const WS_PART above[] = {1, -1, 1, -1, 1, -691, 1}, below[] = {12, 120, 252, 240, 132, 32760, 12};
  const WS_T step = WS_TIMES(inverse, inverse);
  WS_T sum = WS_Z(0, 0);
  WS_UNROLL
  for (int k = 6; k >= 0; k--) {
    const WS_PART factor = above[k] / (below[k] * (is_stirling ? 2 * k + 1 : 1));
    sum = WS_PLUS(WS_TIMES(sum, step), WS_Z(factor, 0));
  }
  return WS_TIMES(sum, is_stirling ? inverse : step);
}

// How far out those series are exact to rounding.
#define WS_FAR (WS_PART_SIZE == 4 ? 4 : 11)

// The branch is cut along the negative axis only. On the left, the logarithm of the reflection's
// sine is written so that it is continuous above the axis.
WS_SPECIAL WS_T WS_OF(ws_loggamma)(WS_T z) {
  if (WS_OF(ws_is_pole)(z) || !isfinite(z.real) || !isfinite(z.imag)) return WS_Z(NAN, NAN);
  if (z.imag == 0 && z.real > 0) return WS_Z(lgamma(z.real), z.imag);
  const WS_PART log_turn = WS_REAL(1.83787706640934548356), y = fabs(z.imag);
  WS_T w = z.real < 0 ? WS_Z(1 - z.real, -y) : WS_Z(z.real, y), sum = WS_Z(log_turn / 2, 0);
  for (; w.real < WS_FAR && y < WS_FAR; w.real += 1) sum = WS_MINUS(sum, WS_OF(ws_log)(w));
  sum = WS_PLUS(sum, WS_MINUS(WS_TIMES(WS_Z(w.real - 0.5f, w.imag), WS_OF(ws_log)(w)), w));
  sum = WS_PLUS(sum, WS_OF(ws_bernoulli_series)(WS_OVER(WS_Z(1, 0), w), true));
  if (z.real < 0) {
    const WS_T angle = WS_SCALE(WS_Z(-y, z.real - rint(z.real)), 2 * WS_HALF_TURN);
    sum = WS_PLUS(sum, WS_OF(ws_log)(WS_OF(ws_negative)(WS_OF(ws_expm1)(angle))));
    sum = WS_MINUS(WS_Z(log_turn - WS_HALF_TURN * y, WS_HALF_TURN * (z.real - 0.5f)), sum);
  }
  return signbit(z.imag) ? WS_OF(ws_conj)(sum) : sum;
}

WS_FUNCTION WS_T WS_OF(ws_gamma)(WS_T z) {
  if (z.imag == 0 && !ws_is_pole(z.real)) return WS_Z(ws_special_gamma(z.real), z.imag);
  return WS_OF(ws_exp)(WS_OF(ws_loggamma)(z));
}

WS_FUNCTION WS_T WS_OF(ws_rgamma)(WS_T z) {
  if (z.imag == 0) return WS_Z(ws_special_rgamma(z.real), 0);
  return WS_OF(ws_exp)(WS_OF(ws_negative)(WS_OF(ws_loggamma)(z)));
}

WS_SPECIAL WS_T WS_OF(ws_psi)(WS_T z) {
  if (WS_OF(ws_is_pole)(z)) return WS_Z(NAN, NAN);
  const WS_T one = WS_Z(1, 0);
  WS_T sum = WS_Z(0, 0);
  if (z.real < 0) {
    const WS_T angle = WS_SCALE(WS_Z(z.real - rint(z.real), z.imag), WS_HALF_TURN);
    sum = WS_OVER(WS_Z(-WS_HALF_TURN, 0), WS_OF(ws_tan)(angle));
    z = WS_MINUS(one, z);
  }
  for (; z.real < WS_FAR; z.real += 1) sum = WS_MINUS(sum, WS_OVER(one, z));
  const WS_T inverse = WS_OVER(one, z);
  sum = WS_MINUS(sum, WS_PLUS(WS_SCALE(inverse, 0.5f), WS_OF(ws_bernoulli_series)(inverse, false)));
  return WS_PLUS(sum, WS_OF(ws_log)(z));
}

WS_FUNCTION WS_T WS_OF(ws_digamma)(WS_T z) { return WS_OF(ws_psi)(z); }

#undef WS_Z
#undef WS_PLUS
#undef WS_MINUS
#undef WS_TIMES
#undef WS_OVER
#undef WS_SCALE
#undef WS_HALF_TURN
#undef WS_FAR
