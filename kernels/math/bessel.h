// The modified Bessel function I0, for the floating type WS_T. Needs $[constant] and $[elementary].

WS_FUNCTION WS_T WS_OF(ws_i0)(WS_T signed_x) {
  const WS_T x = fabs(signed_x);
  WS_T sum = 1, term = 1;
  if (x < 22) {  // the power series
    for (int k = 1; sum + term != sum; k++) sum += term *= x * x / (4 * k * k);
    return sum;
  }
  // The asymptotic series. The exponential alone would overflow before the result does.
  for (int k = 1; k < 24; k++) sum += term *= (2 * k - 1) * (2 * k - 1) / (8 * k * x);
  const WS_T root = WS_MATH(exp)(x / 2);
  return isinf(root) ? root : root * (sum / sqrt(WS_REAL(6.283185307179586) * x)) * root;
}
