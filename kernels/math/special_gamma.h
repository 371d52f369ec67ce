// The gamma and beta functions, and their relatives. Needs $[special].

#ifndef WS_LOG_ROOT_TWO_PI
#define WS_LOG_ROOT_TWO_PI ((ws_real)0.91893853320467274178)

WS_FUNCTION bool ws_is_pole(ws_real x) { return x <= 0 && x == floor(x); }
WS_FUNCTION bool ws_is_odd(ws_real whole) { return fmod(whole, (ws_real)2) != 0; }

// What Stirling's formula lacks of log(gamma(x)), for x of 10 or more.
WS_SPECIAL ws_real ws_stirling_rest(ws_real x) {
  const ws_real r = 1 / (x * x), one = 1;
  return (one / 12 -
          r * (one / 360 -
               r * (one / 1260 -
                    r * (one / 1680 - r * (one / 1188 - r * (one * 691 / 360360 - r / 156)))))) /
         x;
}

WS_SPECIAL ws_real ws_special_gammasgn(ws_real x) {
  if (x == 0) return copysign((ws_real)1, x);
  return x != x || ws_is_pole(x) ? NAN : x < 0 && ws_is_odd(floor(x)) ? -1 : 1;
}

WS_SPECIAL ws_real ws_special_gammaln(ws_real x) {
  return !isfinite(x) ? x : ws_is_pole(x) ? INFINITY : lgamma(x);
}

WS_SPECIAL ws_real ws_special_loggamma(ws_real x) { return x < 0 ? NAN : ws_special_gammaln(x); }

// Some devices' tgamma is not exact at whole numbers, and loses digits at large ones.
WS_SPECIAL ws_real ws_special_gamma(ws_real x) {
  if (x == 0 || ws_is_pole(x)) return x == 0 ? 1 / x : NAN;
  if (!(fabs(x) < 200)) return x < 0 ? 0 * ws_special_gammasgn(x) : x * INFINITY;
  ws_real product = 1;
  if (x > 23) {
    const ws_real root = pow(x, x / 2 - 0.25f);
    return root * exp(-x) * exp(WS_LOG_ROOT_TWO_PI + ws_stirling_rest(x)) * root;
  }
  for (int k = 0; k < 23 && x >= 2; k++) product *= --x;
  return x == 1 ? product : product * tgamma(x);
}

WS_SPECIAL ws_real ws_special_rgamma(ws_real x) {
  return ws_is_pole(x) ? 0 : 1 / ws_special_gamma(x);
}

WS_SPECIAL ws_real ws_special_psi(ws_real x) {
  if (ws_is_pole(x)) return x == 0 ? -1 / x : NAN;
  ws_real sum = 0;
  if (x < 0) sum = -WS_PI / tan(WS_PI * (x - rint(x))), x = 1 - x;
  for (int k = 0; k < 12 && x < 12; k++) sum -= 1 / x++;
  const ws_real r = 1 / (x * x), one = 1;
  return sum + log(x) - 1 / (2 * x) -
         r * (one / 12 -
              r * (one / 120 -
                   r * (one / 252 -
                        r * (one / 240 - r * (one / 132 - r * (one * 691 / 32760 - r / 12))))));
}

// The logarithm of the beta function's magnitude. `sign` receives its sign.
WS_SPECIAL ws_real ws_log_beta(ws_real a, ws_real b, ws_real* sign) {
  ws_real least = a < b ? a : b, most = a < b ? b : a;
  *sign = 1;
  if (a != a || b != b) return NAN;
  if (ws_is_pole(least) || ws_is_pole(most)) {
    // A pole below cancels the one above.
    if (most <= 0 || !ws_is_pole(least) || !ws_is_pole(least + most)) return INFINITY;
    *sign = ws_is_odd(most) ? -1 : 1;
    a = 1 - least - most;
    least = a < most ? a : most;
    most = a < most ? most : a;
  }
  const ws_real sum = least + most;
  if (ws_is_pole(sum) || (isinf(most) && least > 0)) return -INFINITY;
  *sign *= ws_special_gammasgn(least) * ws_special_gammasgn(most) * ws_special_gammasgn(sum);
  if (most < 10 || sum < 10) return lgamma(least) + lgamma(most) - lgamma(sum);
  const ws_real rest =
      ws_stirling_rest(most) - ws_stirling_rest(sum) - (most - 0.5f) * log1p(least / most);
  if (least < 10) return lgamma(least) + least * (1 - log(sum)) + rest;
  return WS_LOG_ROOT_TWO_PI + ws_stirling_rest(least) + least * log(least / sum) - log(least) / 2 +
         rest;
}

WS_SPECIAL ws_real ws_special_betaln(ws_real a, ws_real b) {
  ws_real sign;
  return ws_log_beta(a, b, &sign);
}

WS_SPECIAL ws_real ws_special_beta(ws_real a, ws_real b) {
  ws_real sign;
  const ws_real size = exp(ws_log_beta(a, b, &sign));
  return sign * size;
}
#endif
