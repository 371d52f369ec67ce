// Bessel functions of order n, which is 0 or 1. Needs $[special].

#ifndef WS_FAR
// From here on, Hankel's expansions reach full precision.
#define WS_FAR 25

// Sums the terms of Hankel's expansion whose number is 0, 1, 2 and 3 modulo 4.
WS_FUNCTION void ws_hankel(int n, ws_real x, ws_real* sums) {
  const ws_real eighth = 0.125f / x;
  ws_real term = 1;
  WS_UNROLL
  for (int k = 0; k < 20; k++) {
    sums[k % 4] += term;
    term *= (ws_real)(4 * n - (2 * k + 1) * (2 * k + 1)) / (k + 1) * eighth;
  }
}

// J or Y, for x that is not negative. Below WS_FAR, Miller's recurrence runs down to both orders,
// and gives the terms of Neumann's series for Y on the way.
WS_SPECIAL ws_real ws_cylinder(int n, bool is_second, ws_real x) {
  if (!(x >= 0) || isinf(x)) return NAN;
  if (x > WS_FAR) {
    ws_real sums[4] = {0, 0, 0, 0};
    ws_hankel(n, x, sums);
    const ws_real p = sums[0] - sums[2], q = sums[1] - sums[3], s = sin(x), c = cos(x);
    const ws_real cosine = n ? s - c : s + c, sine = n ? -s - c : s - c;
    return (is_second ? p * sine + q * cosine : p * cosine - q * sine) / sqrt(WS_PI) / sqrt(x);
  }
  ws_real even = 1, odd = x / 2, norm = 1, for_y0 = 0, for_y1 = -odd;
  if (x > (WS_HAS_FLOAT64 ? 1e-9f : 1e-4f)) {
    const ws_real twice = 2 / x;
    even = 1e-30f, odd = norm = for_y1 = 0;
    for (int k = (int)(4 + 5.5f * sqrt(x)); k > 0; k--) {
      const ws_real lower = 2 * k * twice * even - odd, weight = (ws_real)(k % 2 ? -1 : 1) / k;
      norm += 2 * even;
      for_y0 += weight * even;
      for_y1 += weight * (lower - odd);
      odd = lower;
      even = (2 * k - 1) * twice * odd - even;
    }
    norm += even;
  }
  if (!is_second) return (n ? odd : even) / norm;
  if (x == 0) return -INFINITY;
  const ws_real logarithm = log(x / 2) + WS_EULER;
  return (n ? logarithm * odd - even / x + for_y1 : logarithm * even - 2 * for_y0) / norm * 2 /
         WS_PI;
}

// I, or if `is_scaled`, I times exp(-|x|).
WS_SPECIAL ws_real ws_modified_first(int n, bool is_scaled, ws_real x) {
  const ws_real size = fabs(x);
  if (size > WS_FAR) {
    ws_real sums[4] = {0, 0, 0, 0};
    ws_hankel(n, size, sums);
    const ws_real root = is_scaled ? 1 : exp(size / 2);
    const ws_real value =
        (sums[0] - sums[1] + sums[2] - sums[3]) / sqrt(2 * WS_PI) / sqrt(size) * root * root;
    return n && x < 0 ? -value : value;
  }
  ws_real sum = 1, term = 1;
  for (int k = 1; k < 60 && term > WS_EPSILON * sum; k++)
    term *= x * x / (4 * k * (k + n)), sum += term;
  return sum * (n ? x / 2 : 1) * (is_scaled ? exp(-size) : 1);
}

// K, or if `is_scaled`, K times exp(x). Above 2, the trapezoid rule sums an integral over
// exp(-s^2).
WS_SPECIAL ws_real ws_modified_second(int n, bool is_scaled, ws_real x) {
  if (!(x > 0)) return x == 0 ? INFINITY : NAN;
  ws_real sum = 0, term = 1, harmonic = 0;
  if (x > 2) {
    for (int k = 26; k >= 0; k--) {
      const ws_real square = (ws_real)(k * k) / 16;
      sum += exp(-square) * (1 + n * square / x) / sqrt(x + square / 2) / (k ? 2 : 4);
    }
    return sum * (ws_real)WS_ROOT_HALF * (is_scaled ? 1 : exp(-x));
  }
  for (int k = 1; k < 15; k++)
    term *= x * x / (4 * k * k), harmonic += (ws_real)1 / k, sum += harmonic * term;
  const ws_real i0 = ws_modified_first(0, false, x), k0 = sum - (log(x / 2) + WS_EULER) * i0;
  return (n ? (1 / x - ws_modified_first(1, false, x) * k0) / i0 : k0) * (is_scaled ? exp(x) : 1);
}

#define ws_special_j0(x) ws_cylinder(0, false, fabs(x))
#define ws_special_j1(x) (((x) < 0 ? -1 : 1) * ws_cylinder(1, false, fabs(x)))
#define ws_special_y0(x) ws_cylinder(0, true, x)
#define ws_special_y1(x) ws_cylinder(1, true, x)
#define ws_special_i0(x) ws_modified_first(0, false, x)
#define ws_special_i1(x) ws_modified_first(1, false, x)
#define ws_special_i0e(x) ws_modified_first(0, true, x)
#define ws_special_i1e(x) ws_modified_first(1, true, x)
#define ws_special_k0(x) ws_modified_second(0, false, x)
#define ws_special_k1(x) ws_modified_second(1, false, x)
#define ws_special_k0e(x) ws_modified_second(0, true, x)
#define ws_special_k1e(x) ws_modified_second(1, true, x)
#endif
