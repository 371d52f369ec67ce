// Helpers for the integer type WS_T, with NumPy's results where C's are undefined.

#define WS_IS_MINUS_ONE(x) ((x) < 0 && (x) == (WS_T)-1)

WS_FUNCTION WS_T WS_OF(ws_floor_divide)(WS_T a, WS_T b) {
  if (b == 0) return 0;
  if (WS_IS_MINUS_ONE(b)) return -(WS_UNSIGNED)a;
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

WS_FUNCTION WS_T WS_OF(ws_remainder)(WS_T a, WS_T b) {
  if (b == 0 || WS_IS_MINUS_ONE(b)) return 0;
  const WS_T rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// A negative exponent gives the true result, truncated.
WS_FUNCTION WS_T WS_OF(ws_pow)(WS_T base, WS_T exponent) {
  if (exponent < 0) return WS_IS_MINUS_ONE(base) ? (exponent & 1 ? -1 : 1) : base == 1;
  WS_UNSIGNED result = 1, factor = base;
  for (WS_UNSIGNED rest = exponent; rest; rest >>= 1, factor *= factor)
    if (rest & 1) result *= factor;
  return result;
}

WS_FUNCTION WS_T WS_OF(ws_left_shift)(WS_T a, WS_T count) {
  return (WS_UNSIGNED)count < 8 * sizeof a ? (WS_UNSIGNED)a << count : 0;
}

WS_FUNCTION WS_T WS_OF(ws_right_shift)(WS_T a, WS_T count) {
  return (WS_UNSIGNED)count < 8 * sizeof a ? a >> count : (WS_T) - (a < 0);
}

#undef WS_IS_MINUS_ONE
