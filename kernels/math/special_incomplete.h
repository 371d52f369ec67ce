// The regularised incomplete gamma and beta functions, and their inverses. Needs $[special_gamma].

#ifndef WS_MOST_TERMS
// A sum that has not settled by then gives NaN.
#define WS_MOST_TERMS 20000

// A distribution's probabilities below and above a point, and its density there with respect to
// log(x) for a gamma distribution, and to log(x / (1 - x)) for a beta distribution.
typedef struct {
  ws_real below, above, density;
} ws_tails_t;

WS_FUNCTION ws_tails_t ws_tails(bool is_below, ws_real tail, ws_real density) {
  const ws_tails_t tails = {is_below ? tail : 1 - tail, is_below ? 1 - tail : tail, density};
  return tails;
}

// a log(x / a) - (x - a), without cancellation where x is near a.
WS_SPECIAL ws_real ws_deviance(ws_real a, ws_real x) {
  const ws_real v = (x - a) / (x + a);
  if (4 * fabs(v) > 1) return a * log(x / a) - (x - a);
  ws_real sum = 0;
  for (int k = 14; k > 0; k--) sum = (sum + (ws_real)1 / (2 * k + 1)) * v * v;
  return v * (2 * a * sum - (x - a));
}

// A step of Lentz's method for a continued fraction. It gives the factor by which the value
// changes.
WS_FUNCTION ws_real ws_lentz(ws_real numerator, ws_real denominator, ws_real* c, ws_real* d) {
  const ws_real below = denominator + numerator * *d, above = denominator + numerator / *c;
  *d = 1 / (fabs(below) < WS_TINY ? WS_TINY : below);
  *c = fabs(above) < WS_TINY ? WS_TINY : above;
  return *c * *d;
}

// Temme's uniform expansion, for large a.
WS_SPECIAL ws_real ws_far_gamma_tail(ws_real a, ws_real x) {
  const ws_real deviance = ws_deviance(a, x), side = x < a ? -1 : 1, one = 1;
  if (deviance < -750) return 0;
  const ws_real eta = side * sqrt(-2 * deviance / a);
  const ws_real series = -one / 3 +
                         eta * (one / 12 - eta * (one * 2 / 135 - eta * (one / 864 + eta / 2835))) -
                         (one / 540 + eta / 288) / a;
  return erfc(sqrt(-deviance)) / 2 + side * exp(deviance) / sqrt(2 * WS_PI * a) * series;
}

// The upper tail for small a and x, where the lower one is nearly 1.
WS_SPECIAL ws_real ws_thin_gamma_tail(ws_real a, ws_real x) {
  const ws_real log_factorial =
      a > 0.001f
          ? lgamma(1 + a)
          : a * (a * (WS_PI * WS_PI / 12 - a * ((ws_real)0.40068563438653143 - a * 0.27058081f)) -
                 WS_EULER);
  const ws_real power = a * log(x) - log_factorial;
  ws_real sum = 0, term = 1;
  for (int n = 1; n < 25; n++) term *= -x / n, sum += term / (a + n);
  return -expm1(power) - exp(power) * a * sum;
}

WS_SPECIAL ws_tails_t ws_gamma_tails(ws_real a, ws_real x) {
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || isinf(a)))) return ws_tails(true, NAN, 0);
  if (a == 0 || isinf(x) || x == 0 || isinf(a)) return ws_tails(x < a, 0, 0);
  const ws_real density =
      a < 10 ? exp(a * log(x) - x - lgamma(a))
             : sqrt(a / (2 * WS_PI)) * exp(ws_deviance(a, x) - ws_stirling_rest(a));
  if (a > 1e6f) return ws_tails(x < a, ws_far_gamma_tail(a, x), density);
  if (density == 0) return ws_tails(x < a, 0, 0);
  if (x < a + 1) {
    ws_real sum = 1, term = 1;
    for (int n = 1; n < WS_MOST_TERMS && term > WS_EPSILON * sum; n++)
      term *= x / (a + n), sum += term;
    const ws_real below = sum * density / a;
    return below > 0.9f && a < 1 ? ws_tails(false, ws_thin_gamma_tail(a, x), density)
                                 : ws_tails(true, below, density);
  }
  ws_real value = x - a + 1, c = value, d = 0;
  for (int n = 1; n < WS_MOST_TERMS; n++) {
    const ws_real factor = ws_lentz(n * (a - n), x - a + (2 * n + 1), &c, &d);
    value *= factor;
    if (fabs(factor - 1) <= 2 * WS_EPSILON) return ws_tails(false, density / value, density);
  }
  return ws_tails(true, NAN, 0);
}

// `y` is 1 - x. The smaller of them is exact.
WS_SPECIAL ws_tails_t ws_beta_tails(ws_real a, ws_real b, ws_real x, ws_real y) {
  if (!(a >= 0 && b >= 0 && x >= 0 && y >= 0) || (a == b && (a == 0 || isinf(a))))
    return ws_tails(true, NAN, 0);
  if (x == 0 || y == 0) return ws_tails(x == 0, 0, 0);
  if (a == 0 || b == 0 || isinf(a + b)) return ws_tails(a > b, 0, 0);
  const ws_real sum = a + b;
  const ws_real density =
      a < 10 || b < 10 ? exp(a * (x < y ? log(x) : log1p(-y)) + b * (x < y ? log1p(-x) : log(y)) -
                             ws_special_betaln(a, b))
                       : sqrt(a / sum * b / (2 * WS_PI)) *
                             exp(ws_deviance(a, sum * x) + ws_deviance(b, sum * y) +
                                 ws_stirling_rest(sum) - ws_stirling_rest(a) - ws_stirling_rest(b));
  const bool is_below = x * (sum + 2) < a + 1;
  if (density == 0) return ws_tails(is_below, 0, 0);
  const ws_real p = is_below ? a : b, q = is_below ? b : a, z = is_below ? x : y;
  ws_real value = 1, c = 1, d = 0;
  for (int m = 0; m < WS_MOST_TERMS; m++) {
    const ws_real at = p + 2 * m;
    const ws_real odd = ws_lentz(-(p + m) / at * (sum + m) / (at + 1) * z, 1, &c, &d);
    const ws_real even = ws_lentz((m + 1) / (at + 1) * (q - (m + 1)) / (at + 2) * z, 1, &c, &d);
    value *= odd * even;
    if (fabs(odd - 1) + fabs(even - 1) <= 8 * WS_EPSILON)
      return ws_tails(is_below, density / (p * value), density);
  }
  return ws_tails(true, NAN, 0);
}

// The point with those probabilities below and above it, of a beta distribution, or if b is 0 of a
// gamma distribution. The logarithm of a tail is concave in u, so Newton's method suits it.
WS_SPECIAL ws_real ws_quantile(ws_real a, ws_real b, ws_real below, ws_real above) {
  if (!(a > 0 && below >= 0 && above >= 0) || !isfinite(a + b)) return NAN;
  if (below == 0 || above == 0) return below == 0 ? 0 : b > 0 ? 1 : INFINITY;
  const bool is_below = below < above;
  const ws_real reach = WS_HAS_FLOAT64 ? 746 : 104;
  ws_real low = -reach, high = reach, u = log(a) - (b > 0 ? log(b) : 0);
  for (int step = 0; step < 100; step++) {
    const ws_real x = exp(u), inverse = exp(-u);
    const ws_tails_t tails =
        b > 0 ? ws_beta_tails(a, b, u < 0 ? x / (1 + x) : 1 / (1 + inverse), 1 / (1 + x))
              : ws_gamma_tails(a, x);
    const ws_real tail = is_below ? tails.below : tails.above;
    if (tail != tail) return NAN;
    const ws_real excess = is_below ? log(tail / below) : log(above / tail);
    const ws_real change = excess * tail / tails.density;
    if (fabs(change) <= 4 * WS_EPSILON * (1 + fabs(u)) || fabs(excess) < 1024 * WS_EPSILON) {
      u -= isfinite(change) ? change : 0;
      break;
    }
    if (excess > 0)
      high = u;
    else
      low = u;
    u = u - change > low && u - change < high ? u - change : (low + high) / 2;
    if (high - low <= 4 * WS_EPSILON * (1 + fabs(u))) break;
  }
  return b == 0 ? exp(u) : u < 0 ? exp(u) / (1 + exp(u)) : 1 / (1 + exp(-u));
}

#define ws_special_gammainc(a, x) ws_gamma_tails(a, x).below
#define ws_special_gammaincc(a, x) ws_gamma_tails(a, x).above
#define ws_special_betainc(a, b, x) ws_beta_tails(a, b, x, 1 - (ws_real)(x)).below
#define ws_special_betaincc(a, b, x) ws_beta_tails(a, b, x, 1 - (ws_real)(x)).above
#define ws_special_gammaincinv(a, p) ws_quantile(a, 0, p, 1 - (ws_real)(p))
#define ws_special_gammainccinv(a, q) ws_quantile(a, 0, 1 - (ws_real)(q), q)
#define ws_special_betaincinv(a, b, p) ((b) > 0 ? ws_quantile(a, b, p, 1 - (ws_real)(p)) : NAN)
#define ws_special_betainccinv(a, b, q) ((b) > 0 ? ws_quantile(a, b, 1 - (ws_real)(q), q) : NAN)
#endif
