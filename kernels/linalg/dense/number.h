// Arithmetic on WS_T, which is the real type WS_R, or complex if WS_IS_COMPLEX.

#if WS_IS_COMPLEX
WS_FUNCTION WS_T ws_number(WS_R real, WS_R imag) {
  const WS_T number = {real, imag};
  return number;
}
WS_FUNCTION WS_R ws_real(WS_T a) { return a.real; }
WS_FUNCTION WS_R ws_imag(WS_T a) { return a.imag; }
WS_FUNCTION WS_R ws_modulus(WS_T a) { return hypot(a.real, a.imag); }
// No less than the modulus, and quicker.
WS_FUNCTION WS_R ws_size(WS_T a) { return fabs(a.real) + fabs(a.imag); }
WS_FUNCTION WS_R ws_square(WS_T a) { return WS_FMA(a.real, a.real, a.imag * a.imag); }
WS_FUNCTION WS_T ws_add_product(WS_T sum, WS_T a, WS_T b) {
  return ws_number(WS_FMA(a.real, b.real, WS_FMA(-a.imag, b.imag, sum.real)),
                   WS_FMA(a.real, b.imag, WS_FMA(a.imag, b.real, sum.imag)));
}
// Smith's method, which squares nothing.
WS_FUNCTION WS_T ws_divide(WS_T a, WS_T b) {
  const bool turns = fabs(b.real) < fabs(b.imag);
  a = ws_number(turns ? a.imag : a.real, turns ? -a.real : a.imag);
  b = ws_number(turns ? b.imag : b.real, turns ? -b.real : b.imag);
  const WS_R ratio = b.imag / b.real, whole = b.real + b.imag * ratio;
  return ws_number((a.real + a.imag * ratio) / whole, (a.imag - a.real * ratio) / whole);
}
#else
WS_FUNCTION WS_T ws_number(WS_R real, WS_R imag) { return real; }
WS_FUNCTION WS_R ws_real(WS_T a) { return a; }
WS_FUNCTION WS_R ws_imag(WS_T a) { return 0; }
WS_FUNCTION WS_R ws_modulus(WS_T a) { return fabs(a); }
WS_FUNCTION WS_R ws_size(WS_T a) { return fabs(a); }
WS_FUNCTION WS_R ws_square(WS_T a) { return a * a; }
WS_FUNCTION WS_T ws_add_product(WS_T sum, WS_T a, WS_T b) { return WS_FMA(a, b, sum); }
WS_FUNCTION WS_T ws_divide(WS_T a, WS_T b) { return a / b; }
#endif

WS_FUNCTION WS_T ws_conj(WS_T a) { return ws_number(ws_real(a), -ws_imag(a)); }
WS_FUNCTION WS_T ws_minus(WS_T a) { return ws_number(-ws_real(a), -ws_imag(a)); }
WS_FUNCTION WS_T ws_scale(WS_T a, WS_R by) { return ws_number(ws_real(a) * by, ws_imag(a) * by); }
WS_FUNCTION WS_T ws_shrink(WS_T a, WS_R by) { return ws_number(ws_real(a) / by, ws_imag(a) / by); }
WS_FUNCTION WS_T ws_times(WS_T a, WS_T b) { return ws_add_product(ws_number(0, 0), a, b); }
WS_FUNCTION bool ws_is_finite(WS_T a) {
  return (fabs(ws_real(a)) < INFINITY) & (fabs(ws_imag(a)) < INFINITY);
}
WS_FUNCTION WS_R ws_larger(WS_R a, WS_R b) { return b > a ? b : a; }

// A power of two near a size, whose reciprocal is a normal number too.
WS_FUNCTION WS_R ws_unit_near(WS_R size) {
  if (!(size > 0)) return 1;
  const int exponent = size < INFINITY ? ilogb(size) : WS_MAX_EXPONENT;
  return ldexp((WS_R)1, exponent > WS_MAX_EXPONENT    ? WS_MAX_EXPONENT
                        : exponent < -WS_MAX_EXPONENT ? -WS_MAX_EXPONENT
                                                      : exponent);
}
