// Jacobi's methods for a square matrix: plane rotations on both sides make a Hermitian matrix
// diagonal, and on one side make any matrix's columns orthogonal. Each round of a sweep pairs the
// columns off, and a thread takes a pair.

#define WS_MAX_SWEEPS 60
// Beside elements of about one, less than this counts for nothing.
#define WS_NEGLIGIBLE (WS_EPSILON * WS_EPSILON * WS_EPSILON * WS_EPSILON)

typedef struct {
  WS_R cosine, shift;  // the shift moves the two diagonal elements apart
  WS_T sine;
} ws_rotation_t;

// The rotation that makes [[first, corner], [corner*, second]] diagonal.
WS_FUNCTION ws_rotation_t ws_find_rotation(WS_R first, WS_R second, WS_T corner, WS_R size) {
  const WS_R ratio = (second - first) / (2 * size), far = fabs(ratio);
  const WS_R tangent =
      copysign(1 / (far + (far * WS_EPSILON > 1 ? far : sqrt(1 + far * far))), ratio);
  const WS_R cosine = 1 / sqrt(1 + tangent * tangent);
  const ws_rotation_t rotation = {cosine, tangent * size,
                                  ws_scale(ws_shrink(corner, size), cosine * tangent)};
  return rotation;
}

// The cosine enters as its distance from one. Rounded itself, it would lengthen every column.
WS_FUNCTION void ws_rotate_columns(ws_matrix_t a, int n, int p, int q, WS_R cosine, WS_T sine) {
  const WS_R less = -ws_square(sine) / (1 + cosine);
  WS_FOR(i, 0, n) {
    const WS_T x = WS_AT(a, i, p), y = WS_AT(a, i, q);
    const WS_T dx = ws_add_product(ws_scale(x, less), ws_minus(ws_conj(sine)), y);
    const WS_T dy = ws_add_product(ws_scale(y, less), sine, x);
    WS_AT(a, i, p) = ws_number(ws_real(x) + ws_real(dx), ws_imag(x) + ws_imag(dx));
    WS_AT(a, i, q) = ws_number(ws_real(y) + ws_real(dy), ws_imag(y) + ws_imag(dy));
  }
}

// One of the n / 2 pairs of a round, as in a tournament of n or n + 1 players. Returns whether the
// team's thread had any rotating to do.
WS_FUNCTION bool ws_rotate_pair(const ws_unit_t* unit, ws_matrix_t a, ws_matrix_t vectors,
                                int round, int pair, WS_R tolerance, const bool is_hermitian) {
  const int n = unit->n, last = (n - 1) | 1;
  const int p = (round + pair) % last, q = pair ? (round + last - pair) % last : last;
  WS_R first = 0, second = 0;
  WS_T corner = ws_number(0, 0);
  if (2 * pair < last && q < n) {
    if (is_hermitian) {
      first = ws_real(WS_AT(a, p, p)), second = ws_real(WS_AT(a, q, q)), corner = WS_AT(a, p, q);
    } else {
      WS_FOR(i, 0, n) {
        const WS_T x = WS_AT(a, i, p), y = WS_AT(a, i, q);
        first += ws_square(x), second += ws_square(y);
        corner = ws_add_product(corner, ws_conj(x), y);
      }
    }
  }
  const WS_R size = ws_modulus(corner);
  const bool turns = 2 * pair < last && q < n &&
                     size > tolerance * sqrt(fabs(first)) * sqrt(fabs(second)) &&
                     (is_hermitian     ? size
                      : first < second ? first
                                       : second) > WS_NEGLIGIBLE;
  ws_rotation_t by = {1, 0, ws_number(0, 0)};
  if (turns) {
    by = ws_find_rotation(first, second, corner, size);
    ws_rotate_columns(a, n, p, q, by.cosine, by.sine);
    if (unit->options & WS_VECTORS)
      ws_rotate_columns(vectors, n, p, q, by.cosine, is_hermitian ? by.sine : ws_conj(by.sine));
  }
  WS_SYNC();
  if (turns && is_hermitian) {
    ws_rotate_columns(ws_transposed(a), n, p, q, by.cosine, ws_conj(by.sine));
    WS_AT(a, p, p) = ws_number(first - by.shift, 0);
    WS_AT(a, q, q) = ws_number(second + by.shift, 0);
    WS_AT(a, p, q) = WS_AT(a, q, p) = ws_number(0, 0);
  }
  WS_SYNC();
  return turns;
}

// Scales the matrix to elements of about one, and rotates until nothing is left to do. `vectors`
// gathers the rotations, or unless it is Hermitian their conjugates. Returns the scale's unit.
WS_FUNCTION WS_R ws_sweep(const ws_unit_t* unit, ws_matrix_t a, ws_matrix_t vectors,
                          const bool is_hermitian) {
  const int n = unit->n;
  WS_R largest = 0, faults = 0;
  WS_FOR(j, 0, n) WS_SHARE(i, 0, n) {
    largest = ws_larger(largest, ws_size(WS_AT(a, i, j)));
    if (!ws_is_finite(WS_AT(a, i, j))) faults = 1;
  }
  const WS_R units = ws_unit_near(ws_gather(unit, largest, false)), scale = 1 / units;
  const bool is_finite = ws_gather(unit, faults, false) == 0;
  WS_FOR(j, 0, n) WS_SHARE(i, 0, n) {
    WS_AT(a, i, j) = ws_scale(WS_AT(a, i, j), scale);
    WS_AT(vectors, i, j) = ws_number(i == j ? 1 : 0, 0);
  }
  WS_SYNC();
  bool is_moving = is_finite;
  for (int sweep = 0; sweep < WS_MAX_SWEEPS && is_moving; sweep++) {
    // Rounding in the products of columns may never let them meet the first tolerance.
    const WS_R tolerance =
        WS_EPSILON * (is_hermitian ? 1 : sqrt((WS_R)n)) * (2 * sweep < WS_MAX_SWEEPS ? 1 : 8);
    WS_R turned = 0;
    WS_FOR(round, 0, (n - 1) | 1) WS_FOR(pass, 0, ((n + 1) / 2 + WS_TEAM - 1) / WS_TEAM) {
      if (ws_rotate_pair(unit, a, vectors, round, pass * WS_TEAM + WS_RANK, tolerance,
                         is_hermitian))
        turned = 1;
    }
    is_moving = ws_gather(unit, turned, false) > 0;
  }
  ws_fail(unit, is_moving || !is_finite);
  return units;
}

// Sorts the values, times `sign`, upwards, and with them the columns of both matrices.
WS_FUNCTION void ws_sort(const ws_unit_t* unit, WS_R sign, ws_matrix_t one, ws_matrix_t other,
                         const bool has_other) {
  WS_GLOBAL WS_R* values = (WS_GLOBAL WS_R*)unit->vector;
  const int n = unit->n;
  WS_FOR(k, 0, n - 1) {
    WS_SYNC();
    const WS_R displaced = values[k];
    WS_R least = displaced;
    int place = k;
    WS_FOR(i, k + 1, n) if (sign * values[i] < sign * least) least = values[i], place = i;
    WS_SYNC();
    if (WS_RANK == 0) values[place] = displaced, values[k] = least;
    ws_exchange(ws_transposed(one), n, n, k, place);
    if (has_other) ws_exchange(ws_transposed(other), n, n, k, place);
  }
}

WS_FUNCTION void ws_eigh(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->second, vectors = unit->first;
  const int n = unit->n;
  WS_FOR(j, 0, n) WS_SHARE(i, j, n) {
    const WS_T given = WS_AT(unit->source, i, j);
    WS_AT(a, j, i) = ws_conj(given);
    WS_AT(a, i, j) = i == j ? ws_number(ws_real(given), 0) : given;
  }
  WS_SYNC();
  const WS_R units = ws_sweep(unit, a, vectors, true);
  WS_SHARE(i, 0, n)((WS_GLOBAL WS_R*)unit->vector)[i] = ws_real(WS_AT(a, i, i)) * units;
  ws_sort(unit, 1, vectors, vectors, false);
  if (unit->options & WS_VECTORS) ws_store(unit->a, vectors, n, n);
}

// Leaves in a the left singular vectors times their values, up to one scale. Those of tiny values
// are noise, so a QR factorisation has to finish them.
WS_FUNCTION void ws_svd(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->first, right = ws_transposed(unit->second);
  const int n = unit->n;
  ws_load(a, unit->source, n, n);
  const WS_R units = ws_sweep(unit, a, right, false);
  WS_SHARE(j, 0, n) {
    WS_R largest = 0, sum = 0;
    WS_FOR(i, 0, n) largest = ws_larger(largest, ws_size(WS_AT(a, i, j)));
    const WS_R own = ws_unit_near(largest), scale = 1 / own;
    WS_FOR(i, 0, n) sum += ws_square(ws_scale(WS_AT(a, i, j), scale));
    ((WS_GLOBAL WS_R*)unit->vector)[j] = sqrt(sum) * own * units;
  }
  ws_sort(unit, -1, a, right, true);
  ws_store(unit->a, a, n, n);
  ws_store(unit->b, unit->second, n, n);
}
