// Relatives and inverses of the error function. Needs $[special].

#ifndef WS_ROOT_PI
#define WS_ROOT_PI ((ws_real)1.77245385090551602730)

WS_SPECIAL ws_real ws_special_erfcx(ws_real x) {
  if (!(x > 9)) {
    const ws_real square = x * x, growth = exp(square);
    return isinf(growth) ? growth : growth * (1 + fma(x, x, -square)) * erfc(x);
  }
  ws_real sum = 1;
  for (int k = 20; k > 0; k--) sum = 1 - sum * (2 * k - 1) / (2 * x * x);
  return sum / WS_ROOT_PI / x;
}

WS_SPECIAL ws_real ws_special_log_ndtr(ws_real x) {
  const ws_real t = x * (ws_real)WS_ROOT_HALF;
  return x < -1 ? log(ws_special_erfcx(-t) / 2) - t * t : log1p(-erfc(t) / 2);
}

// For |y| up to a half: the start of the series, and two of Halley's steps.
WS_SPECIAL ws_real ws_invert_erf(ws_real y) {
  const ws_real z = y * WS_ROOT_PI / 2;
  ws_real x = z * (1 + z * z * (10 + 7 * z * z) / 30);
  for (int step = 0; step < 2; step++) {
    const ws_real change = (erf(x) - y) * exp(x * x) * WS_ROOT_PI / 2;
    x -= change / (1 + x * change);
  }
  return x;
}

// For y up to a half: Hastings' approximation, and two of Halley's steps on the logarithm.
WS_SPECIAL ws_real ws_invert_erfc(ws_real y) {
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  const ws_real target = log(y), t = sqrt(1.3862944f - 2 * target);
  ws_real x = (t - (2.30753f + 0.27061f * t) / (1 + t * (0.99229f + 0.04481f * t))) * 0.70710678f;
  for (int step = 0; step < 2; step++) {
    const ws_real scaled = ws_special_erfcx(x), slope = -2 / (WS_ROOT_PI * scaled);
    const ws_real change = (log(scaled) - x * x - target) / slope;
    x -= change / (1 + change * (x + slope / 2));
  }
  return x;
}

WS_SPECIAL ws_real ws_special_erfinv(ws_real y) {
  return 2 * fabs(y) <= 1 ? ws_invert_erf(y) : copysign(ws_invert_erfc(1 - fabs(y)), y);
}

WS_SPECIAL ws_real ws_special_erfcinv(ws_real y) {
  return 2 * y < 1 ? ws_invert_erfc(y) : ws_special_erfinv(1 - y);
}

WS_SPECIAL ws_real ws_special_ndtri(ws_real p) {
  return 0 - ws_special_erfcinv(2 * p) / (ws_real)WS_ROOT_HALF;
}
#endif
