// Jacobi's methods, as dense/jacobi.h describes them.

typedef WS_R ws_reals_t[WS_TEAM];

typedef struct {
  ws_lanes_t sine;
  ws_reals_t less, first, second;  // the last two are the new diagonal's
  int p, q, turns;
} ws_pair_t;

WS_FUNCTION void ws_rotate(ws_lanes_t x, ws_lanes_t y, const ws_pair_t* by, bool conjugates) {
  WS_LANES(l) {
    const WS_T sine = conjugates ? ws_conj(by->sine[l]) : by->sine[l], one = x[l], other = y[l];
    x[l] = ws_turned(one, by->less[l], ws_minus(ws_conj(sine)), other);
    y[l] = ws_turned(other, by->less[l], sine, one);
  }
}

WS_FUNCTION void ws_find_pair(const ws_square_t a, WS_R tolerance, bool is_hermitian,
                              ws_pair_t* pair) {
  const int p = pair->p, q = pair->q;
  ws_reals_t first, second;
  ws_lanes_t corner;
  WS_LANES(l) {
    first[l] = is_hermitian ? ws_real(a[p][p][l]) : 0;
    second[l] = is_hermitian ? ws_real(a[q][q][l]) : 0;
    corner[l] = is_hermitian ? a[p][q][l] : ws_number(0, 0);
  }
  WS_FOR(i, 0, is_hermitian ? 0 : WS_N) WS_LANES(l) {
    first[l] += ws_square(a[i][p][l]), second[l] += ws_square(a[i][q][l]);
    corner[l] = ws_add_product(corner[l], ws_conj(a[i][p][l]), a[i][q][l]);
  }
  int turns = 0;
  WS_LANES(l) {
    const ws_rotation_t by =
        ws_find_rotation(first[l], second[l], corner[l], tolerance, is_hermitian);
    pair->sine[l] = by.sine, pair->less[l] = by.less;
    pair->first[l] = first[l] - by.shift, pair->second[l] = second[l] + by.shift;
    turns |= by.turns;
  }
  pair->turns = turns;
}

// A round's rotations are found together, so that their roots and quotients overlap.
WS_FUNCTION bool ws_play_round(ws_square_t a, ws_square_t vectors, int round, WS_R tolerance,
                               bool is_hermitian) {
  enum { LAST = (WS_N - 1) | 1, PAIRS = (LAST + 1) / 2 };
  ws_pair_t pairs[PAIRS];
  bool has_turned = false;
  WS_FOR(i, WS_N % 2, PAIRS) {
    pairs[i].p = (round + i) % LAST, pairs[i].q = i ? (round + LAST - i) % LAST : LAST;
    ws_find_pair(a, tolerance, is_hermitian, &pairs[i]);
  }
  WS_FOR(number, WS_N % 2, PAIRS) {
    const ws_pair_t by = pairs[number];
    const int p = by.p, q = by.q;
    if (!by.turns) continue;
    has_turned = true;
    if (WS_OPTIONS & WS_VECTORS)
      WS_FOR(i, 0, WS_N) ws_rotate(vectors[i][p], vectors[i][q], &by, !is_hermitian);
    WS_FOR(i, 0, WS_N) ws_rotate(a[i][p], a[i][q], &by, false);
    if (!is_hermitian) continue;
    WS_LANES(l) {
      a[p][p][l] = ws_number(by.first[l], 0), a[q][q][l] = ws_number(by.second[l], 0);
      a[p][q][l] = a[q][p][l] = ws_scale(a[p][q][l], ws_size(by.sine[l]) == 0 ? 1 : 0);
    }
    WS_FOR(i, 0, WS_N) WS_LANES(l) {
      const WS_T x = a[i][p][l], y = a[i][q][l];
      a[p][i][l] = ws_conj(x), a[q][i][l] = ws_conj(y);
    }
  }
  return has_turned;
}

// Scales the matrices to elements of about one, and rotates until nothing is left to do.
WS_FUNCTION void ws_sweep(const ws_group_t* group, ws_square_t a, ws_square_t vectors,
                          ws_reals_t units, bool is_hermitian) {
  ws_reals_t largest = {0}, scale;
  int faults = 0;
  WS_FOR(i, 0, WS_N) WS_FOR(j, 0, WS_N) WS_LANES(l) {
    largest[l] = ws_larger(largest[l], ws_size(a[i][j][l]));
    faults |= !ws_is_finite(a[i][j][l]);
  }
  WS_FOR(l, 0, WS_TEAM) units[l] = ws_unit_near(largest[l]), scale[l] = 1 / units[l];
  WS_FOR(i, 0, WS_N) WS_FOR(j, 0, WS_N) WS_LANES(l) a[i][j][l] = ws_scale(a[i][j][l], scale[l]);
  ws_set_identity(vectors);
  bool is_moving = !faults;
  for (int sweep = 0; sweep < WS_MAX_SWEEPS && is_moving; sweep++) {
    const WS_R tolerance = ws_tolerance(sweep, WS_N, is_hermitian);
    is_moving = false;
    WS_FOR(round, 0, (WS_N - 1) | 1)
    is_moving |= ws_play_round(a, vectors, round, tolerance, is_hermitian);
  }
  ws_fail(group, is_moving || faults);
}

// Where a matrix's value j goes, if they rise when multiplied by `sign`.
WS_FUNCTION int ws_rank(const WS_R* values, WS_R sign, int j) {
  int rank = 0;
  for (int i = 0; i < WS_N; i++)
    rank += (sign * values[i] < sign * values[j]) | ((values[i] == values[j]) & (i < j));
  return rank;
}

WS_FUNCTION void ws_eigh(const ws_group_t* group) {
  ws_square_t a, vectors;
  ws_reals_t units;
  ws_load(a, group->source, 0, WS_N);
  WS_FOR(i, 0, WS_N) {
    WS_FOR(j, 0, i) WS_LANES(l) a[j][i][l] = ws_conj(a[i][j][l]);
    WS_LANES(l) a[i][i][l] = ws_number(ws_real(a[i][i][l]), 0);
  }
  ws_sweep(group, a, vectors, units, true);
  WS_FOR(l, 0, group->present) {
    WS_R values[WS_N];
    WS_FOR(j, 0, WS_N) values[j] = ws_real(a[j][j][l]);
    WS_FOR(j, 0, WS_N) {
      const int rank = ws_rank(values, 1, j);
      ((WS_R*)group->vector[l])[rank] = values[j] * units[l];
      if (WS_OPTIONS & WS_VECTORS)
        WS_FOR(i, 0, WS_N) WS_AT(group->a[l], i, rank) = vectors[i][j][l];
    }
  }
}

// Of one matrix's column, whose elements are at most about WS_N.
WS_FUNCTION WS_R ws_length(const ws_square_t a, int j, int l) {
  WS_R largest = 0, sum = 0;
  WS_FOR(i, 0, WS_N) largest = ws_larger(largest, ws_size(a[i][j][l]));
  const WS_R own = largest > WS_EPSILON ? 1 : ws_unit_near(largest), scale = 1 / own;
  WS_FOR(i, 0, WS_N) sum += ws_square(ws_scale(a[i][j][l], scale));
  return sqrt(sum) * own;
}

WS_FUNCTION void ws_svd(const ws_group_t* group) {
  ws_square_t a, right;
  ws_reals_t units;
  ws_load(a, group->source, 0, WS_N);
  ws_sweep(group, a, right, units, false);
  WS_FOR(l, 0, group->present) {
    WS_R values[WS_N];
    WS_FOR(j, 0, WS_N) values[j] = ws_length(a, j, l);
    WS_FOR(j, 0, WS_N) {
      const int rank = ws_rank(values, -1, j);
      ((WS_R*)group->vector[l])[rank] = values[j] * units[l];
      WS_FOR(i, 0, WS_OPTIONS & WS_VECTORS ? WS_N : 0) {
        WS_AT(group->a[l], i, rank) = a[i][j][l];
        WS_AT(group->b[l], rank, i) = right[i][j][l];
      }
    }
  }
}
