// What solutions and determinants do with the pivots of an elimination.

// An inverse has many columns, so it multiplies by their reciprocals.
WS_FUNCTION WS_T ws_prepare_pivot(WS_T pivot) {
  return WS_OPTIONS & WS_INVERTS ? ws_divide(ws_number(1, 0), pivot) : pivot;
}

WS_FUNCTION WS_T ws_over_pivot(WS_T x, WS_T prepared) {
  return WS_OPTIONS & WS_INVERTS ? ws_times(x, prepared) : ws_divide(x, prepared);
}

// Their product, as a number of modest size and a power of two.
typedef struct {
  WS_T product;
  int exponent;
} ws_determinant_t;

WS_FUNCTION ws_determinant_t ws_take_pivot(ws_determinant_t so_far, WS_T pivot) {
  const WS_T next = ws_times(so_far.product, pivot);
  if (ws_size(next) > (WS_R)0x1p-60f && ws_size(next) < (WS_R)0x1p60f) {
    so_far.product = next;
  } else {
    const WS_R units[] = {ws_unit_near(ws_size(so_far.product)), ws_unit_near(ws_size(pivot))};
    so_far.product = ws_times(ws_shrink(so_far.product, units[0]), ws_shrink(pivot, units[1]));
    so_far.exponent += ilogb(units[0]) + ilogb(units[1]);
  }
  return so_far;
}

WS_FUNCTION void ws_write_determinant(ws_determinant_t whole, int options, ws_stored_t a,
                                      ws_stored_t b) {
  const WS_R real = ws_real(whole.product), imag = ws_imag(whole.product);
  if (options & WS_LOGARITHM) {
    const WS_R size = ws_modulus(whole.product);
    *(WS_GLOBAL WS_R*)b.at = log(size) + whole.exponent * WS_NUMBER(0.69314718055994530942);
    *a.at = size == 0       ? ws_number(0, 0)
            : WS_IS_COMPLEX ? ws_shrink(whole.product, size)
                            : ws_number(real < 0 ? -1 : 1, 0);
  } else {
    *a.at = whole.exponent ? ws_number(ldexp(real, whole.exponent), ldexp(imag, whole.exponent))
                           : whole.product;
  }
}
