// Helpers for the complex type WS_T, whose parts are WS_PART.

WS_FUNCTION WS_T WS_OF(ws_make)(WS_PART real, WS_PART imag) {
  const WS_T z = {real, imag};
  return z;
}

WS_FUNCTION WS_T WS_OF(ws_negative)(WS_T z) { return WS_OF(ws_make)(-z.real, -z.imag); }
WS_FUNCTION WS_T WS_OF(ws_conj)(WS_T z) { return WS_OF(ws_make)(z.real, -z.imag); }
WS_FUNCTION WS_PART WS_OF(ws_abs)(WS_T z) { return hypot(z.real, z.imag); }
WS_FUNCTION bool WS_OF(ws_isnan)(WS_T z) { return isnan(z.real) || isnan(z.imag); }
WS_FUNCTION bool WS_OF(ws_equal)(WS_T a, WS_T b) { return a.real == b.real && a.imag == b.imag; }

// NumPy's order: by real part, then by imaginary part; nothing is ordered with a NaN.
WS_FUNCTION bool WS_OF(ws_less)(WS_T a, WS_T b) {
  return a.real == b.real ? a.imag < b.imag : a.real < b.real && !isnan(a.imag) && !isnan(b.imag);
}

WS_FUNCTION bool WS_OF(ws_less_equal)(WS_T a, WS_T b) {
  return WS_OF(ws_less)(a, b) || WS_OF(ws_equal)(a, b);
}

WS_FUNCTION WS_T WS_OF(ws_add)(WS_T a, WS_T b) {
  return WS_OF(ws_make)(a.real + b.real, a.imag + b.imag);
}
WS_FUNCTION WS_T WS_OF(ws_subtract)(WS_T a, WS_T b) {
  return WS_OF(ws_make)(a.real - b.real, a.imag - b.imag);
}

// Given a difference beside a sum, GCC fuses them with the products in a loop's vectorised part,
// whatever its options say. An element's bits would then depend on its place.
WS_FUNCTION WS_T WS_OF(ws_multiply)(WS_T a, WS_T b) {
  return WS_OF(ws_make)(a.real * b.real + -a.imag * b.imag, a.real * b.imag + a.imag * b.real);
}

// Smith's method, which never squares the divisor and so does not overflow early.
WS_FUNCTION WS_T WS_OF(ws_divide)(WS_T a, WS_T b) {
  if (b.real == 0 && b.imag == 0)
    return WS_OF(ws_make)(a.real / fabs(b.real), a.imag / fabs(b.real));
  if (fabs(b.real) >= fabs(b.imag)) {
    const WS_PART ratio = b.imag / b.real, scale = 1 / (b.real + b.imag * ratio);
    return WS_OF(ws_make)((a.real + a.imag * ratio) * scale, (a.imag - a.real * ratio) * scale);
  }
  const WS_PART ratio = b.real / b.imag, scale = 1 / (b.imag + b.real * ratio);
  return WS_OF(ws_make)((a.real * ratio + a.imag) * scale, (a.imag * ratio - a.real) * scale);
}

WS_FUNCTION WS_T WS_OF(ws_sqrt)(WS_T z) {
  const WS_PART x = fabs(z.real), y = fabs(z.imag);
  if (isinf(y)) return WS_OF(ws_make)(y, z.imag);
  if (x == 0 && y == 0) return WS_OF(ws_make)(0, z.imag);
  // The larger part of the root. Scaling by a power of 4 avoids overflow and underflow exactly.
  const WS_PART root_scale = x > 1 || y > 1 ? 0.5f : 0x1p16f, scale = root_scale * root_scale;
  const WS_PART large = sqrt((x * scale + hypot(x * scale, y * scale)) / 2) / root_scale;
  const WS_PART small = y / (2 * large);
  if (z.real < 0) return WS_OF(ws_make)(small, copysign(large, z.imag));
  return WS_OF(ws_make)(large, copysign(small, z.imag));
}

// log |z|, which keeps its digits near the unit circle and at both ends of the range.
WS_FUNCTION WS_PART WS_OF(ws_log_abs)(WS_T z) {
  const WS_PART large = fmax(fabs(z.real), fabs(z.imag)), small = fmin(fabs(z.real), fabs(z.imag));
  if (large > 0.5f && large < 1.5f && !WS_OF(ws_isnan)(z))
    return log1p((large - 1) * (large + 1) + small * small) / 2;
  const WS_PART shift = large > 0x1p100f ? 60 : large < 0x1p-100f ? -60 : 0;
  const WS_PART scale = shift > 0 ? 0x1p-60f : shift < 0 ? 0x1p60f : 1;
  return log(hypot(z.real * scale, z.imag * scale)) + shift * log((WS_PART)2);
}

WS_FUNCTION WS_T WS_OF(ws_log)(WS_T z) {
  return WS_OF(ws_make)(WS_OF(ws_log_abs)(z), atan2(z.imag, z.real));
}

WS_FUNCTION WS_T WS_OF(ws_exp)(WS_T z) {
  if (isinf(z.real) && !isfinite(z.imag))
    return z.real < 0 ? WS_OF(ws_make)(0, 0) : WS_OF(ws_make)(z.real, NAN);
  // The length may overflow where a part does not, so a large one is applied as two factors.
  const bool is_large = z.real > 80;
  const WS_PART first = exp(is_large ? z.real / 2 : z.real), second = is_large ? first : 1;
  return WS_OF(ws_make)(first * cos(z.imag) * second,
                        z.imag == 0 ? z.imag : first * sin(z.imag) * second);
}

// Small whole exponents multiply, so that 1j ** 2 is exactly -1.
WS_FUNCTION WS_T WS_OF(ws_pow)(WS_T base, WS_T exponent) {
  const WS_T one = {1, 0};
  if (exponent.real == 0 && exponent.imag == 0) return one;
  if (base.real == 0 && base.imag == 0)
    return exponent.real > 0 ? WS_OF(ws_make)(0, 0) : WS_OF(ws_make)(NAN, NAN);
  if (exponent.imag != 0 || fabs(exponent.real) >= 100 || exponent.real != floor(exponent.real))
    return WS_OF(ws_exp)(WS_OF(ws_multiply)(exponent, WS_OF(ws_log)(base)));
  int rest = (int)fabs(exponent.real);
  for (; !(rest & 1); rest >>= 1) base = WS_OF(ws_multiply)(base, base);
  WS_T result = base;
  while (rest >>= 1) {
    base = WS_OF(ws_multiply)(base, base);
    if (rest & 1) result = WS_OF(ws_multiply)(result, base);
  }
  return exponent.real < 0 ? WS_OF(ws_divide)(one, result) : result;
}
