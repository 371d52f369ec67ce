// Gaussian elimination with partial pivoting. Rows stay in their lanes, and only their places are
// exchanged.

typedef struct {
  int place;     // of the lane's row, among the factors' rows
  int exchange;  // the row that the step of the lane's number exchanged
  bool is_odd, is_singular;
} ws_pivots_t;

// Leaves the factors held.
WS_FUNCTION ws_pivots_t ws_factor(const ws_team_t* team) {
  WS_T row[WS_PADDED], upper[WS_PADDED];
  ws_pivots_t pivots = {team->lane < WS_N ? team->lane : -1, 0, false, false};
  ws_hold_source(team);
  ws_read_row(team, ws_own_row(team), 0, WS_N, row);
  WS_SYNC();
  WS_FOR(k, 0, WS_N) {
    // NaN counts as infinity.
    const WS_R size = pivots.place < k ? -1 : fmin(ws_size(row[k]), (WS_R)INFINITY);
    const int best =
        k + 1 == WS_N ? k : ws_least(team, size == ws_largest(team, size) ? pivots.place : WS_N);
    pivots.place = pivots.place == best ? k : pivots.place == k ? best : pivots.place;
    pivots.is_odd ^= best != k;
    if (team->lane == k) pivots.exchange = best;
    if (pivots.place == k) ws_write_row(team, k, k, row);
    WS_SYNC();
    ws_read_row(team, k, k, WS_N, upper);
    const bool is_zero = ws_size(upper[k]) == 0;
    pivots.is_singular |= is_zero;
    if (pivots.place > k) {
      if (!is_zero) row[k] = ws_divide(row[k], upper[k]);
      WS_WITHIN(j, k + 1, WS_N, WS_N) row[j] = ws_add_product(row[j], ws_minus(row[k]), upper[j]);
    }
  }
  WS_SYNC();
  if (pivots.place >= 0) ws_write_row(team, pivots.place, 0, row);
  WS_SYNC();
  return pivots;
}

WS_FUNCTION void ws_lu(const ws_team_t* team) {
  const ws_pivots_t pivots = ws_factor(team);
  if (ws_has_row(team)) ((WS_GLOBAL ws_i32*)team->vector)[team->lane] = pivots.exchange + 1;
  ws_fail(team, pivots.is_singular);
  ws_store_held(team, team->a);
}

WS_FUNCTION void ws_determinant(const ws_team_t* team) {
  ws_determinant_t whole = {ws_number(ws_factor(team).is_odd ? -1 : 1, 0), 0};
  if (team->lane || team->is_spare) return;
  WS_NO_UNROLL
  for (int k = 0; k < WS_N; k++) whole = ws_take_pivot(whole, WS_HELD(team, k, k));
  ws_write_determinant(whole, WS_OPTIONS, team->a, team->b);
}

// The team solves for one column after another, with an element in each lane.
WS_FUNCTION void ws_solve_together(const ws_team_t* team, int origin) {
  const int own = ws_own_row(team);
  const WS_T diagonal = WS_HELD(team, own, own);
  WS_T row[WS_PADDED];
  ws_read_row(team, own, 0, WS_N, row);
  WS_NO_UNROLL
  for (int j = 0; j < team->k; j++) {
    WS_T x = WS_AT(team->b, origin, j);
    WS_FOR(k, 0, WS_N - 1) {
      const WS_T known = ws_from(team, x, k);
      if (own > k) x = ws_add_product(x, ws_minus(known), row[k]);
    }
    WS_FOR(step, 1, WS_N) {
      const int k = WS_N - step;
      const WS_T known = ws_from(team, ws_divide(x, diagonal), k);
      if (own < k) x = ws_add_product(x, ws_minus(known), row[k]);
    }
    if (ws_has_row(team)) WS_AT(team->a, own, j) = ws_divide(x, diagonal);
  }
}

// Each lane solves for a column of its own.
WS_FUNCTION void ws_solve_apart(const ws_team_t* team, int origin, int place) {
  const int j = team->lane < team->k ? team->lane : 0, own = team->lane;
  WS_T x[WS_N], row[WS_PADDED];
  WS_FOR(i, 0, WS_N) {
    x[i] = WS_OPTIONS & WS_INVERTS ? ws_number(i == place ? 1 : 0, 0)
                                   : WS_AT(team->b, (int)ws_real_from(team, (WS_R)origin, i), j);
  }
  WS_FOR(i, 1, WS_N) {
    ws_read_row(team, i, 0, i, row);
    WS_WITHIN(k, 0, i, WS_N) x[i] = ws_add_product(x[i], ws_minus(x[k]), row[k]);
  }
  WS_SYNC();
  if (team->lane < WS_N) WS_HELD(team, own, own) = ws_prepare_pivot(WS_HELD(team, own, own));
  WS_SYNC();
  WS_FOR(step, 0, WS_N) {
    const int i = WS_N - 1 - step;
    ws_read_row(team, i, i, WS_N, row);
    WS_WITHIN(k, 0, step, WS_N)
    x[i] = ws_add_product(x[i], ws_minus(x[WS_N - 1 - k]), row[WS_N - 1 - k]);
    x[i] = ws_over_pivot(x[i], row[i]);
  }
  if (team->lane < team->k && !team->is_spare) WS_FOR(i, 0, WS_N) WS_AT(team->a, i, j) = x[i];
}

// WS_K is 1 for a few columns, and else 0.
WS_FUNCTION void ws_solve(const ws_team_t* team) {
  const ws_pivots_t pivots = ws_factor(team);
  ws_fail(team, pivots.is_singular);
  int origin = ws_own_row(team);  // of the factors' row that has the lane's number
  if (!(WS_OPTIONS & WS_INVERTS)) {
    WS_FOR(step, 1, WS_N) {
      const int k = WS_N - 1 - step, other = (int)ws_real_from(team, (WS_R)pivots.exchange, k);
      origin = origin == k ? other : origin == other ? k : origin;
    }
  }
  if (WS_K)
    ws_solve_together(team, origin);
  else
    ws_solve_apart(team, origin, pivots.place < 0 ? 0 : pivots.place);
}
