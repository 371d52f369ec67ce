// The steps of which src/ops/fft/butterfly.c makes short transforms in registers.

#define WS_VALUE(real, imag)              \
  const ws_value_t result = {real, imag}; \
  return result

WS_FUNCTION ws_value_t ws_plus(ws_value_t a, ws_value_t b) {
  WS_VALUE(a.real + b.real, a.imag + b.imag);
}

WS_FUNCTION ws_value_t ws_minus(ws_value_t a, ws_value_t b) {
  WS_VALUE(a.real - b.real, a.imag - b.imag);
}

// -i * a
WS_FUNCTION ws_value_t ws_quarter(ws_value_t a) { WS_VALUE(a.imag, -a.real); }

WS_FUNCTION ws_value_t ws_scaled(ws_value_t a, WS_R factor) {
  WS_VALUE(a.real * factor, a.imag * factor);
}

WS_FUNCTION ws_value_t ws_plus_scaled(ws_value_t sum, ws_value_t a, WS_R factor) {
  WS_VALUE(WS_FMA(a.real, factor, sum.real), WS_FMA(a.imag, factor, sum.imag));
}

WS_FUNCTION ws_value_t ws_turned(ws_value_t a, WS_R real, WS_R imag) {
  WS_VALUE(WS_FMA(a.real, real, -(a.imag * imag)), WS_FMA(a.real, imag, a.imag * real));
}

// Prepares butterfly number `within` of the `done` that a stage has for each group of points. Its
// values are `step` apart. The stage has `done` roots for each of them but the first.
WS_FUNCTION void ws_turn(ws_value_t* v, const int step, const int radix, int done, int within,
                         WS_GLOBAL const ws_point_t* roots) {
  WS_UNROLL_INLINED
  for (int i = 1; i < radix; i++) {
    const ws_point_t root = (roots + within)[(i - 1) * done];
    v[i * step] = ws_turned(v[i * step], root.real, root.imag);
  }
}
