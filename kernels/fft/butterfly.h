// Short transforms in registers. A ws_value_t has `real` and `imag` of type ws_part_t, which is a
// number, or on the host a vector of them. Radices are constants once these are inlined.

WS_FUNCTION ws_value_t ws_turned(ws_value_t a, WS_R real, WS_R imag) {
  const ws_value_t product = {WS_FMA(a.real, real, -(a.imag * imag)),
                              WS_FMA(a.real, imag, a.imag * real)};
  return product;
}

// a * exp(-2 pi i k / 16), for k below 8.
WS_FUNCTION ws_value_t ws_sixteenths(ws_value_t a, const int k) {
  const WS_R near = WS_NUMBER(0.92387953251128675613), far = WS_NUMBER(0.38268343236508977173);
  const WS_R even = WS_NUMBER(0.70710678118654752440);
  if (k % 4 == 1) a = ws_turned(a, near, -far);
  if (k % 4 == 3) a = ws_turned(a, far, -near);
  if (k % 4 == 2) {
    const ws_value_t eighth = {(a.real + a.imag) * even, (a.imag - a.real) * even};
    a = eighth;
  }
  const ws_value_t quarter = {a.imag, -a.real};
  return k < 4 ? a : quarter;
}

WS_FUNCTION void ws_even_butterfly(ws_value_t* v, const int radix) {
  WS_UNROLL_SIXTEEN
  for (int level = 0; level < 4; level++) {
    const int gap = 8 >> level;
    WS_UNROLL_SIXTEEN
    for (int i = 0; i < 16; i++) {
      if (gap >= radix || i >= radix || (i & gap)) continue;
      const ws_value_t a = v[i], b = v[i + gap];
      const ws_value_t sum = {a.real + b.real, a.imag + b.imag};
      const ws_value_t difference = {a.real - b.real, a.imag - b.imag};
      v[i] = sum;
      v[i + gap] = ws_sixteenths(difference, i % gap << level);
    }
  }
  WS_UNROLL_SIXTEEN
  for (int i = 0; i < 16; i++) {
    const int reversed = ((i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | i >> 3) * radix / 16;
    if (i >= radix || reversed <= i) continue;
    const ws_value_t kept = v[i];
    v[i] = v[reversed];
    v[reversed] = kept;
  }
}

// Points k and radix - k share their cosines and their sines.
WS_FUNCTION void ws_odd_butterfly(ws_value_t* v, const int radix,
                                  WS_GLOBAL const ws_point_t* roots) {
  ws_value_t sums[WS_MAX_RADIX / 2 + 1], differences[WS_MAX_RADIX / 2 + 1];
  const ws_value_t first = v[0];
  WS_UNROLL_INLINED
  for (int j = 1; j <= radix / 2; j++) {
    const ws_value_t a = v[j], b = v[radix - j];
    sums[j].real = a.real + b.real, sums[j].imag = a.imag + b.imag;
    differences[j].real = a.real - b.real, differences[j].imag = a.imag - b.imag;
    v[0].real += sums[j].real, v[0].imag += sums[j].imag;
  }
  WS_UNROLL_INLINED
  for (int k = 1; k <= radix / 2; k++) {
    ws_value_t even = first, odd = {0};
    WS_UNROLL_INLINED
    for (int j = 1; j <= radix / 2; j++) {
      const int turn = j * k % radix;
      const ws_point_t root = roots[2 * turn < radix ? turn : radix - turn];
      const WS_R sine = 2 * turn < radix ? root.imag : -root.imag;
      even.real = WS_FMA(sums[j].real, root.real, even.real);
      even.imag = WS_FMA(sums[j].imag, root.real, even.imag);
      odd.real = WS_FMA(differences[j].imag, -sine, odd.real);
      odd.imag = WS_FMA(differences[j].real, sine, odd.imag);
    }
    v[k].real = even.real + odd.real, v[k].imag = even.imag + odd.imag;
    v[radix - k].real = even.real - odd.real, v[radix - k].imag = even.imag - odd.imag;
  }
}

// Butterfly number `within` of the `done` that a stage has for each group of points. The stage's
// roots are those of its radix, and then `done` for each point but the first.
WS_FUNCTION void ws_butterfly(ws_value_t* v, const int radix, int done, int within,
                              WS_GLOBAL const ws_point_t* roots) {
  if (done > 1) {
    WS_UNROLL_INLINED
    for (int i = 1; i < radix; i++) {
      const ws_point_t root = roots[radix + (i - 1) * done + within];
      v[i] = ws_turned(v[i], root.real, root.imag);
    }
  }
  if (radix % 2)
    ws_odd_butterfly(v, radix, roots);
  else
    ws_even_butterfly(v, radix);
}
