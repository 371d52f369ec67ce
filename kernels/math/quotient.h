// Division to a whole number, for the floating type WS_T. Needs $[elementary].

// Has the divisor's sign, as Python's % does.
WS_FUNCTION WS_T WS_OF(ws_remainder)(WS_T a, WS_T b) {
  const WS_T rest = WS_MATH(fmod)(a, b);
  if (rest == 0) return copysign((WS_T)0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// Agrees with the remainder, so 1 // 0.1 is 9. The Array API standard decides an infinite dividend.
WS_FUNCTION WS_T WS_OF(ws_floor_divide)(WS_T a, WS_T b) {
  if (b == 0 || isinf(a)) return a / b;
  const WS_T rest = WS_MATH(fmod)(a, b);
#ifdef WS_HAS_VECTOR_MATH  // the same, in a form that GCC vectorises
  const WS_T quotient =
      (a - rest) / b - ws_vector::pick<WS_T>(rest * copysign((WS_T)1, b) < 0, 1, 0);
#else
  const WS_T quotient = (a - rest) / b - (WS_T)(rest != 0 && (rest < 0) != (b < 0));
#endif
  if (quotient == 0) return copysign((WS_T)0, a / b);
  const WS_T whole = floor(quotient);
  return quotient - whole > 0.5f ? whole + 1 : whole;
}
