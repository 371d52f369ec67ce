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

// The nearest multiple of `step`, which is positive; of two, the even multiple.
WS_FUNCTION WS_T WS_OF(ws_round_to_multiple)(WS_T x, WS_T step) {
  if (step <= 0) return 0;
  const WS_UNSIGNED magnitude = WS_OF(ws_magnitude)(x), below = magnitude / step;
  const WS_UNSIGNED rest = magnitude % step, lack = step - rest;
  const WS_UNSIGNED rounded = (below + (rest > lack || (rest == lack && below % 2))) * step;
  return x < 0 ? -rounded : rounded;
}

// The ones in the magnitude: counted in pairs of bits, then in fours, then in bytes.
WS_FUNCTION int WS_OF(ws_bitwise_count)(WS_T x) {
  const WS_UNSIGNED ones = ~(WS_UNSIGNED)0;
  WS_UNSIGNED bits = WS_OF(ws_magnitude)(x);
  bits -= bits >> 1 & ones / 3;
  bits = (bits & ones / 5) + (bits >> 2 & ones / 5);
  return (int)(((bits + (bits >> 4)) & ones / 17) * (ones / 255) >> (8 * sizeof bits - 8));
}
