// Helpers for the floating type WS_T.

// Has the divisor's sign, as Python's % does.
WS_FUNCTION WS_T WS_OF(ws_remainder)(WS_T a, WS_T b) {
  const WS_T rest = fmod(a, b);
  if (rest == 0) return copysign((WS_T)0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// Agrees with the remainder, so 1 // 0.1 is 9. The Array API standard decides an infinite dividend.
WS_FUNCTION WS_T WS_OF(ws_floor_divide)(WS_T a, WS_T b) {
  if (b == 0 || isinf(a)) return a / b;
  const WS_T rest = fmod(a, b);
  const WS_T quotient = (a - rest) / b - (WS_T)(rest != 0 && (rest < 0) != (b < 0));
  if (quotient == 0) return copysign((WS_T)0, a / b);
  const WS_T whole = floor(quotient);
  return quotient - whole > 0.5f ? whole + 1 : whole;
}

// The commonest exponents are exact, as they are in NumPy.
WS_FUNCTION WS_T WS_OF(ws_pow)(WS_T base, WS_T exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 1) return base;
  if (exponent == -1) return 1 / base;
  if (exponent == 0.5f) return isinf(base) ? fabs(base) : sqrt(base) + 0;
  return pow(base, exponent);
}
