// Inverse circular and hyperbolic functions of the complex type WS_T. They are built on the roots
// of 1 - z and 1 + z, as Kahan proposed, so the sign of a zero picks the side of a branch cut.
// Needs $[constant].

#define WS_HALF_PI WS_REAL(1.5707963267948966)
#define WS_LOG_2 WS_REAL(0.6931471805599453)

WS_FUNCTION WS_T WS_OF(ws_swap)(WS_T z) { return WS_OF(ws_make)(z.imag, z.real); }

// Whether 1 is nothing beside the square of z.
WS_FUNCTION bool WS_OF(ws_is_far)(WS_T z) {
  return fabs(z.real) > 0x1p30f || fabs(z.imag) > 0x1p30f;
}

WS_FUNCTION WS_T WS_OF(ws_asin)(WS_T z) {
  if (WS_OF(ws_is_far)(z))
    return WS_OF(ws_make)(atan2(z.real, fabs(z.imag)),
                          copysign(WS_OF(ws_log_abs)(z) + WS_LOG_2, z.imag));
  if (z.real == 0 && isnan(z.imag)) return z;
  const WS_T below = WS_OF(ws_sqrt)(WS_OF(ws_make)(1 - z.real, -z.imag));
  const WS_T above = WS_OF(ws_sqrt)(WS_OF(ws_make)(1 + z.real, z.imag));
  return WS_OF(ws_make)(atan2(z.real, below.real * above.real - below.imag * above.imag),
                        asinh(below.real * above.imag - below.imag * above.real));
}

WS_FUNCTION WS_T WS_OF(ws_acos)(WS_T z) {
  if (WS_OF(ws_is_far)(z))
    return WS_OF(ws_make)(atan2(fabs(z.imag), z.real),
                          -copysign(WS_OF(ws_log_abs)(z) + WS_LOG_2, z.imag));
  if (z.real == 0 && isnan(z.imag)) return WS_OF(ws_make)(WS_HALF_PI, z.imag);
  const WS_T below = WS_OF(ws_sqrt)(WS_OF(ws_make)(1 - z.real, -z.imag));
  const WS_T above = WS_OF(ws_sqrt)(WS_OF(ws_make)(1 + z.real, z.imag));
  return WS_OF(ws_make)(2 * atan2(below.real, above.real),
                        asinh(above.real * below.imag - above.imag * below.real));
}

WS_FUNCTION WS_T WS_OF(ws_atanh)(WS_T z) {
  const WS_PART x = fabs(z.real), y = fabs(z.imag);
  if (x == 0) return WS_OF(ws_make)(z.real, atan(z.imag));
  if (isinf(x) || isinf(y))
    return WS_OF(ws_make)(copysign((WS_PART)0, z.real),
                          isnan(y) ? y : copysign(WS_HALF_PI, z.imag));
  if (WS_OF(ws_isnan)(z)) return WS_OF(ws_make)(NAN, NAN);
  if (WS_OF(ws_is_far)(z)) {  // the series starts with 1 / z
    const WS_PART half_length = hypot(x / 2, y / 2);
    return WS_OF(ws_make)(z.real / 4 / half_length / half_length,
                          copysign(WS_HALF_PI - y / 4 / half_length / half_length, z.imag));
  }
  const WS_PART real = x == 1 && y < 0x1p-30f ? (WS_LOG_2 - log(y)) / 2
                                              : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return WS_OF(ws_make)(copysign(real, z.real), atan2(2 * z.imag, (1 - x) * (1 + x) - y * y) / 2);
}

WS_FUNCTION WS_T WS_OF(ws_asinh)(WS_T z) {
  return WS_OF(ws_swap)(WS_OF(ws_asin)(WS_OF(ws_swap)(z)));
}

WS_FUNCTION WS_T WS_OF(ws_acosh)(WS_T z) {
  const WS_T angle = WS_OF(ws_acos)(z);
  return WS_OF(ws_make)(fabs(angle.imag), copysign(angle.real, z.imag));
}

WS_FUNCTION WS_T WS_OF(ws_atan)(WS_T z) {
  return WS_OF(ws_swap)(WS_OF(ws_atanh)(WS_OF(ws_swap)(z)));
}

#undef WS_HALF_PI
#undef WS_LOG_2
