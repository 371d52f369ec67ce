// Bessel and Hankel functions of whole orders, in double precision.
#include <pyopencl-complex.h>

#define BESSEL_EULER 0.57721566490153286
// From here on, the asymptotic series gets below the rounding error before it diverges.
#define BESSEL_FAR 25.0
// Below this, the first term of each power series is all of it.
#define BESSEL_TINY 1e-100

// H1 of order 0 or 1 (Abramowitz and Stegun 9.2.7), for a large z in the right half.
cdouble_t hankel_far(int order, cdouble_t z) {
  const cdouble_t ratio = cdouble_divide(cdouble_new(0, 0.125), z);
  cdouble_t term = cdouble_new(1, 0), sum = term;
  for (int k = 1; k < 24; k++) {
    const double factor = (4.0 * order - (2 * k - 1) * (2 * k - 1)) / k;
    term = cdouble_mulr(cdouble_mul(term, ratio), factor);
    sum = cdouble_add(sum, term);
  }
  const cdouble_t turn = cdouble_new(order ? -1 : 1, -1);  // apart, so that z is not rounded
  const cdouble_t wave = cdouble_mul(cdouble_exp(cdouble_new(-z.y, z.x)), turn);
  return cdouble_divide(cdouble_mul(wave, sum), cdouble_sqrt(cdouble_mulr(z, M_PI)));
}

// Miller's recurrence, downwards from an order whose J is negligible, for z other than 0 with
// z.y >= 0. It gives J of an order, and Neumann's series for Y0 and Y1.
typedef struct {
  cdouble_t j, j0, j1, y0, y1;
} bessel_t;

bessel_t bessel_near(int order, cdouble_t z) {
  const double reach = fmax(cdouble_abs(z), (double)order);
  const cdouble_t zero = cdouble_new(0, 0), step = cdouble_rdivide(2, z);
  cdouble_t above = zero, here = cdouble_new(1, 0), j = zero, norm = zero, even = zero, odd = zero;
  for (int k = (int)(reach + 30 + 14 * cbrt(reach)); k > 0; k--) {
    const double sign = k & 2 ? -1 : 1;
    if (k == order) j = here;
    // exp(-iz) = J0 + 2 sum (-i)^k Jk
    norm = cdouble_add(norm, cdouble_mulr(k & 1 ? cdouble_new(here.y, -here.x) : here, 2 * sign));
    if (k % 2 == 0) even = cdouble_add(even, cdouble_mulr(here, sign / k));
    if (k % 2 && k > 1) odd = cdouble_add(odd, cdouble_mulr(here, sign * k / ((double)k * k - 1)));
    const cdouble_t below = cdouble_sub(cdouble_mul(cdouble_mulr(step, k), here), above);
    above = here;
    here = below;
    const double size = fabs(here.x) + fabs(here.y);
    if (size < 2) continue;
    const double shrink = ldexp(1.0, -ilogb(size));
    here = cdouble_mulr(here, shrink);
    above = cdouble_mulr(above, shrink);
    j = cdouble_mulr(j, shrink);
    norm = cdouble_mulr(norm, shrink);
    even = cdouble_mulr(even, shrink);
    odd = cdouble_mulr(odd, shrink);
  }
  const cdouble_t scale =
      cdouble_divide(cdouble_exp(cdouble_new(z.y, -z.x)), cdouble_add(norm, here));
  const cdouble_t logarithm = cdouble_addr(cdouble_log(cdouble_mulr(z, 0.5)), BESSEL_EULER);
  bessel_t found;
  found.j0 = cdouble_mul(here, scale);
  found.j1 = cdouble_mul(above, scale);
  found.j = order ? cdouble_mul(j, scale) : found.j0;
  even = cdouble_mulr(cdouble_mul(even, scale), 4);
  odd = cdouble_add(cdouble_mulr(cdouble_mul(odd, scale), 4), cdouble_divide(found.j0, z));
  found.y0 = cdouble_mulr(cdouble_sub(cdouble_mul(logarithm, found.j0), even), M_2_PI);
  found.y1 =
      cdouble_mulr(cdouble_sub(cdouble_mul(cdouble_addr(logarithm, -1), found.j1), odd), M_2_PI);
  return found;
}

// Upwards from the orders 0 and 1, which is stable for Y, and for J near the real axis while the
// order is below |z|.
cdouble_t bessel_climb(int order, cdouble_t z, cdouble_t below, cdouble_t here) {
  const cdouble_t step = cdouble_rdivide(2, z);
  for (int k = 1; k < order && !isinf(here.x); k++) {
    const cdouble_t above = cdouble_sub(cdouble_mul(cdouble_mulr(step, k), here), below);
    below = here;
    here = above;
  }
  return order ? here : below;
}

// J of order 0 or 1, as the mean of H1 and H2, for a large z in the right half.
cdouble_t bessel_j_far(int order, cdouble_t z) {
  const cdouble_t second = cdouble_conj(hankel_far(order, cdouble_conj(z)));
  return cdouble_mulr(cdouble_add(hankel_far(order, z), second), 0.5);
}

cdouble_t bessel_j(int order, cdouble_t z) {
  const double sign = order & 1 && (order < 0) != (z.x < 0) ? -1 : 1, size = cdouble_abs(z);
  const int n = abs(order);
  const bool is_mirrored = z.x < 0 ? z.y > 0 : z.y < 0;
  z = cdouble_new(fabs(z.x), fabs(z.y));
  cdouble_t j = cdouble_new(1, 0);
  if (!isfinite(size) || z.y > 750)
    j = cdouble_new(isinf(z.x) && z.y == 0 ? 0 : NAN, 0);
  else if (size >= BESSEL_FAR && (z.y < 1 ? n : (double)n * n) < size)
    j = bessel_climb(n, z, bessel_j_far(0, z), bessel_j_far(1, z));
  else if (size > BESSEL_TINY)
    j = n < 1e8 ? bessel_near(n, z).j : cdouble_new(NAN, NAN);
  else
    for (int k = 1; k <= min(n, 4); k++) j = cdouble_mul(j, cdouble_divider(z, 2 * k));
  return cdouble_mulr(is_mirrored ? cdouble_conj(j) : j, sign);
}

bessel_t bessel_01(cdouble_t z) {
  if (cdouble_abs(z) > BESSEL_TINY) return bessel_near(0, z);
  bessel_t found;
  found.j0 = cdouble_new(1, 0);
  found.j1 = cdouble_mulr(z, 0.5);
  found.y0 = cdouble_mulr(cdouble_addr(cdouble_log(z), BESSEL_EULER - M_LN2), M_2_PI);
  found.y1 = cdouble_rdivide(-M_2_PI, z);
  return found;
}

double bessel_y(int order, double x) {
  const double sign = order < 0 && order & 1 ? -1 : 1;
  const cdouble_t z = cdouble_new(x, 0);
  if (!(x > 0 && x < INFINITY)) return x == 0 ? -sign * INFINITY : x > 0 ? 0 : NAN;
  bessel_t found;
  if (x < BESSEL_FAR) {
    found = bessel_01(z);
  } else {
    found.y0.x = hankel_far(0, z).y;
    found.y1.x = hankel_far(1, z).y;
  }
  return sign *
         bessel_climb(abs(order), z, cdouble_new(found.y0.x, 0), cdouble_new(found.y1.x, 0)).x;
}

// In the upper half, where J + iY would cancel, by the trapezoidal rule on
// H1(z) = sqrt(2 / (pi z)) exp(i (z - n pi/2 - pi/4)) / gamma(n + 1/2)
//         * the integral over all t of exp(-t^2) t^(2n) (1 + i t^2 / (2z))^(n - 1/2).
cdouble_t hankel_integral(int order, cdouble_t z) {
  const double width = 0.125;
  const cdouble_t ratio = cdouble_divide(cdouble_new(0, 0.5), z);
  cdouble_t sum = cdouble_new(order ? 0 : 0.5, 0);
  for (int k = 1; k < 54; k++) {
    const double square = k * width * k * width, weight = exp(-square);
    const cdouble_t root = cdouble_sqrt(cdouble_addr(cdouble_mulr(ratio, square), 1));
    sum = cdouble_add(
        sum, order ? cdouble_mulr(root, 2 * square * weight) : cdouble_rdivide(weight, root));
  }
  const cdouble_t turn = cdouble_new(order ? -1 : 1, -1);
  const cdouble_t wave = cdouble_mul(cdouble_exp(cdouble_new(-z.y, z.x)), turn);
  return cdouble_divide(cdouble_mul(wave, cdouble_mulr(sum, 2 * width / M_PI)), cdouble_sqrt(z));
}

// H1 of order 0 or 1.
cdouble_t hankel(int order, cdouble_t z) {
  const cdouble_t upper = cdouble_new(z.x, fabs(z.y));
  cdouble_t h;
  if (!(cdouble_abs(z) < 1)) {
    h = hankel_integral(order, upper);
  } else {
    const bessel_t found = bessel_01(upper);
    const cdouble_t y = order ? found.y1 : found.y0;
    h = cdouble_add(order ? found.j1 : found.j0, cdouble_new(-y.y, y.x));
  }
  return z.y < 0 ? cdouble_sub(cdouble_mulr(bessel_j(order, z), 2), cdouble_conj(h)) : h;
}
