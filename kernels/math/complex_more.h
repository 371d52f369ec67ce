// The less common helpers for the complex type WS_T. Needs ${real}.

WS_FUNCTION WS_T WS_OF(ws_sign)(WS_T z) {
  const WS_PART x = fabs(z.real), y = fabs(z.imag);
  if (WS_OF(ws_isnan)(z) || (isinf(x) && isinf(y))) return WS_OF(ws_make)(NAN, NAN);
  if (isinf(x)) return WS_OF(ws_make)(copysign((WS_PART)1, z.real), 0);
  if (isinf(y)) return WS_OF(ws_make)(0, copysign((WS_PART)1, z.imag));
  if (x == 0 && y == 0) return WS_OF(ws_make)(0, 0);
  const WS_PART large = fmax(x, y), scale = large > 0x1p100f    ? 0.5f
                                            : large < 0x1p-100f ? 0x1p60f
                                                                : 1;
  const WS_PART length = hypot(x * scale, y * scale);
  return WS_OF(ws_make)(z.real * scale / length, z.imag * scale / length);
}

WS_FUNCTION WS_T WS_OF(ws_clip)(WS_T z, WS_T low, WS_T high) {
  const WS_T raised = WS_OF(ws_isnan)(z) || WS_OF(ws_less)(low, z) ? z : low;
  return WS_OF(ws_isnan)(raised) || WS_OF(ws_less)(raised, high) ? raised : high;
}

WS_FUNCTION WS_T WS_OF(ws_round_scaled)(WS_T z, WS_PART up, WS_PART down) {
  return WS_OF(ws_make)(WS_OF_PART(ws_unscale)(z.real, z.real * up / down, up, down),
                        WS_OF_PART(ws_unscale)(z.imag, z.imag * up / down, up, down));
}

WS_FUNCTION WS_PART WS_OF(ws_finite_part)(WS_PART x, WS_PART missing, WS_PART high, WS_PART low) {
  return x != x ? missing : !isinf(x) ? x : x > 0 ? high : low;
}

WS_FUNCTION WS_T WS_OF(ws_nan_to_num)(WS_T z, WS_PART missing, WS_PART high, WS_PART low) {
  return WS_OF(ws_make)(WS_OF(ws_finite_part)(z.real, missing, high, low),
                        WS_OF(ws_finite_part)(z.imag, missing, high, low));
}

WS_FUNCTION bool WS_OF(ws_isclose)(WS_T a, WS_T b, WS_PART relative, WS_PART absolute) {
  return WS_OF(ws_equal)(a, b) ||
         (isfinite(b.real) && isfinite(b.imag) &&
          WS_OF(ws_abs)(WS_OF(ws_subtract)(a, b)) <= absolute + relative * WS_OF(ws_abs)(b));
}
