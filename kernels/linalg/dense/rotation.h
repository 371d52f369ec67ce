// What Jacobi's methods share.

#define WS_MAX_SWEEPS 60
// Beside elements of about one, less than this counts for nothing.
#define WS_NEGLIGIBLE (WS_EPSILON * WS_EPSILON * WS_EPSILON * WS_EPSILON)

// Rounding in the products of columns may never let them meet the first tolerance.
WS_FUNCTION WS_R ws_tolerance(int sweep, int n, bool is_hermitian) {
  return WS_EPSILON * (is_hermitian ? 1 : sqrt((WS_R)n)) * (2 * sweep < WS_MAX_SWEEPS ? 1 : 8);
}

// The cosine enters as its distance from one. Rounded itself, it would lengthen every column.
WS_FUNCTION WS_T ws_turned(WS_T x, WS_R less, WS_T sine, WS_T y) {
  const WS_T change = ws_add_product(ws_scale(x, less), sine, y);
  return ws_number(ws_real(x) + ws_real(change), ws_imag(x) + ws_imag(change));
}

typedef struct {
  WS_R less, shift;  // the shift moves the two diagonal elements apart
  WS_T sine;
  bool turns;  // if not, the rest are zero
} ws_rotation_t;

// The rotation that makes [[first, corner], [corner*, second]] diagonal. That is part of a
// Hermitian matrix, or else the products of two columns.
WS_FUNCTION ws_rotation_t ws_find_rotation(WS_R first, WS_R second, WS_T corner, WS_R tolerance,
                                           bool is_hermitian) {
  const WS_R modulus = ws_modulus(corner), least = first < second ? first : second;
  const bool turns = (modulus > tolerance * sqrt(fabs(first)) * sqrt(fabs(second))) &
                     ((is_hermitian ? modulus : least) > WS_NEGLIGIBLE);
  const WS_R size = turns ? modulus : 1;
  const WS_R ratio = (second - first) / (2 * size), far = fabs(ratio);
  const WS_R steep = 1 / (far + (far * WS_EPSILON > 1 ? far : sqrt(1 + far * far)));
  const WS_R tangent = turns ? copysign(steep, ratio) : 0;
  const WS_R cosine = 1 / sqrt(1 + tangent * tangent);
  const WS_T sine = ws_scale(ws_shrink(corner, size), cosine * tangent);
  const ws_rotation_t rotation = {-ws_square(sine) / (1 + cosine), tangent * size, sine, turns};
  return rotation;
}
