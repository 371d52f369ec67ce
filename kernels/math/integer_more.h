// The less common helpers for the integer type WS_T.

WS_FUNCTION WS_T WS_OF(ws_clip)(WS_T x, WS_T low, WS_T high) {
  const WS_T raised = x > low ? x : low;
  return raised < high ? raised : high;
}

// Has the dividend's sign, as C's % does.
WS_FUNCTION WS_T WS_OF(ws_fmod)(WS_T a, WS_T b) {
  return b == 0 || (b < 0 && b == (WS_T)-1) ? 0 : a % b;
}

WS_FUNCTION WS_UNSIGNED WS_OF(ws_magnitude)(WS_T x) {
  return x < 0 ? -(WS_UNSIGNED)x : (WS_UNSIGNED)x;
}

WS_FUNCTION WS_UNSIGNED WS_OF(ws_gcd)(WS_T a, WS_T b) {
  WS_UNSIGNED divisor = WS_OF(ws_magnitude)(a), rest = WS_OF(ws_magnitude)(b);
  while (rest) {
    const WS_UNSIGNED next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return divisor;
}

WS_FUNCTION WS_T WS_OF(ws_lcm)(WS_T a, WS_T b) {
  const WS_UNSIGNED divisor = WS_OF(ws_gcd)(a, b);
  return divisor ? WS_OF(ws_magnitude)(a) / divisor * WS_OF(ws_magnitude)(b) : 0;
}
