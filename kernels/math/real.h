// Helpers for the floating type WS_T. Needs $[constant] and $[elementary].

// A NaN in any place wins.
WS_FUNCTION WS_T WS_OF(ws_clip)(WS_T x, WS_T low, WS_T high) {
  const WS_T raised = x < low ? low : x, clipped = raised > high ? high : raised;
  return WS_WHERE((low != low) | (high != high), (WS_T)NAN, clipped);
}

// Equal infinities are no distance apart.
WS_FUNCTION WS_T WS_OF(ws_distance)(WS_T a, WS_T b) { return a == b ? 0 : fabs(a - b); }

WS_FUNCTION WS_T WS_OF(ws_logaddexp)(WS_T a, WS_T b) {
  return (a > b ? a : b) + WS_MATH(log1p)(WS_MATH(exp)(-WS_OF(ws_distance)(a, b)));
}

WS_FUNCTION WS_T WS_OF(ws_logaddexp2)(WS_T a, WS_T b) {
  const WS_T excess = WS_MATH(log1p)(WS_MATH(exp2)(-WS_OF(ws_distance)(a, b)));
  return (a > b ? a : b) + (a == b ? 1 : excess * WS_REAL(1.4426950408889634));
}

WS_FUNCTION WS_T WS_OF(ws_deg2rad)(WS_T x) { return x * (WS_REAL(3.141592653589793) / 180); }
WS_FUNCTION WS_T WS_OF(ws_rad2deg)(WS_T x) { return x * (180 / WS_REAL(3.141592653589793)); }

WS_FUNCTION WS_T WS_OF(ws_sinc)(WS_T x) {
  const WS_T angle = x * WS_REAL(3.141592653589793), ratio = WS_MATH(sin)(angle) / angle;
  return WS_WHERE(x == 0, (WS_T)1, ratio);
}

// Rounds `scaled`, which is x * up / down, and scales it back. A number that overflows on the way
// has no digits at that place.
WS_FUNCTION WS_T WS_OF(ws_unscale)(WS_T x, WS_T scaled, WS_T up, WS_T down) {
  const WS_T whole = rint(scaled);
  return !isfinite(scaled) ? x : whole == 0 ? whole : whole * down / up;
}
