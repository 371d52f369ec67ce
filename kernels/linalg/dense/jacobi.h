// Jacobi's methods for a square matrix: plane rotations on both sides make a Hermitian matrix
// diagonal, and on one side make any matrix's columns orthogonal. Each round of a sweep pairs the
// columns off, and a thread takes a pair.

WS_FUNCTION void ws_rotate_columns(ws_matrix_t a, int n, int p, int q, WS_R less, WS_T sine) {
  WS_FOR(i, 0, n) {
    const WS_T x = WS_AT(a, i, p), y = WS_AT(a, i, q);
    WS_AT(a, i, p) = ws_turned(x, less, ws_minus(ws_conj(sine)), y);
    WS_AT(a, i, q) = ws_turned(y, less, sine, x);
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
  const ws_rotation_t by = ws_find_rotation(first, second, corner, tolerance, is_hermitian);
  const bool turns = 2 * pair < last && q < n && by.turns;
  if (turns) {
    ws_rotate_columns(a, n, p, q, by.less, by.sine);
    if (unit->options & WS_VECTORS)
      ws_rotate_columns(vectors, n, p, q, by.less, is_hermitian ? by.sine : ws_conj(by.sine));
  }
  WS_SYNC();
  if (turns && is_hermitian) {
    ws_rotate_columns(ws_transposed(a), n, p, q, by.less, ws_conj(by.sine));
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
    const WS_R tolerance = ws_tolerance(sweep, n, is_hermitian);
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

// The values of a matrix in registers are sorted there.
#if WS_M
#define WS_DECLARE_VALUES WS_R values[WS_N]
#define WS_VALUES_HOME
#else
#define WS_DECLARE_VALUES WS_GLOBAL WS_R* values = (WS_GLOBAL WS_R*)unit->vector
#define WS_VALUES_HOME WS_GLOBAL
#endif

// Sorts the values, times `sign`, upwards into the vector, and with them both matrices' columns.
WS_FUNCTION void ws_sort(const ws_unit_t* unit, WS_VALUES_HOME WS_R* values, WS_R sign,
                         ws_matrix_t one, ws_matrix_t other, const bool has_other) {
  const int n = unit->n;
  WS_FOR(k, 0, n - 1) {
    WS_SYNC();
    const WS_R displaced = values[k];
    WS_R least = displaced;
    int place = k;
    WS_FOR(i, k + 1, n) if (sign * values[i] < sign * least) least = values[i], place = i;
    WS_SYNC();
#if WS_IN_REGISTERS
    WS_FOR(i, k, n) values[i] = i == k ? least : i == place ? displaced : values[i];
#else
    if (WS_RANK == 0) values[place] = displaced, values[k] = least;
#endif
    ws_exchange(ws_transposed(one), n, n, k, place);
    if (has_other) ws_exchange(ws_transposed(other), n, n, k, place);
  }
  if (WS_M && WS_LEADS(unit)) WS_FOR(i, 0, WS_N)((WS_GLOBAL WS_R*)unit->vector)[i] = values[i];
}

WS_FUNCTION void ws_eigh(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->second, vectors = unit->first;
  const int n = unit->n;
  ws_load(unit, a, unit->source, n, n);
  WS_FOR(j, 0, n) WS_SHARE(i, j, n) {
    const WS_T given = WS_AT(a, i, j);
    WS_AT(a, j, i) = i == j ? ws_number(ws_real(given), 0) : ws_conj(given);
  }
  WS_SYNC();
  const WS_R units = ws_sweep(unit, a, vectors, true);
  WS_DECLARE_VALUES;
  WS_SHARE(i, 0, n) values[i] = ws_real(WS_AT(a, i, i)) * units;
  ws_sort(unit, values, 1, vectors, vectors, false);
  if (unit->options & WS_VECTORS) ws_store(unit, unit->a, vectors, n, n);
}

// Leaves in a the left singular vectors times their values, up to one scale. Those of tiny values
// are noise, so a QR factorisation has to finish them.
WS_FUNCTION void ws_svd(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->first, right = ws_transposed(unit->second);
  const int n = unit->n;
  ws_load(unit, a, unit->source, n, n);
  const WS_R units = ws_sweep(unit, a, right, false);
  WS_DECLARE_VALUES;
  WS_SHARE(j, 0, n) {
    WS_R largest = 0, sum = 0;
    WS_FOR(i, 0, n) largest = ws_larger(largest, ws_size(WS_AT(a, i, j)));
    const WS_R own = ws_unit_near(largest), scale = 1 / own;
    WS_FOR(i, 0, n) sum += ws_square(ws_scale(WS_AT(a, i, j), scale));
    values[j] = sqrt(sum) * own * units;
  }
  ws_sort(unit, values, -1, a, right, true);
  if (!(unit->options & WS_VECTORS)) return;
  ws_store(unit, unit->a, a, n, n);
  ws_store(unit, unit->b, unit->second, n, n);
}
