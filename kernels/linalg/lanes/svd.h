// Jacobi's one-sided method, with the results of dense/jacobi.h. A lane has a column of the matrix
// and of the right vectors' conjugates, and meets another lane in each round.

// Returns whether the lane's column turned.
WS_FUNCTION bool ws_play_round(const ws_team_t* team, int round, WS_R tolerance, WS_T* column,
                               WS_T* right) {
  const int own = team->lane, seat = ws_seated(own, WS_LAST - round);
  const int partner = own > WS_LAST ? own : ws_seated(WS_LAST - seat, round);
  const int p = own < partner ? own : partner, q = own + partner - p;
  WS_T other[WS_N], corner = ws_number(0, 0);
  WS_R square = 0;
  WS_FOR(i, 0, WS_N) {
    other[i] = ws_from(team, column[i], partner);
    square += ws_square(column[i]);
    corner = ws_add_product(corner, ws_conj(column[i]), other[i]);
  }
  const WS_R first = ws_real_from(team, square, p), second = ws_real_from(team, square, q);
  const ws_rotation_t by =
      ws_find_rotation(first, second, ws_from(team, corner, p), tolerance, false);
  const WS_T sine = own == p ? ws_minus(ws_conj(by.sine)) : by.sine;
  WS_FOR(i, 0, WS_N) column[i] = ws_turned(column[i], by.less, sine, other[i]);
  WS_FOR(i, 0, WS_OPTIONS & WS_VECTORS ? WS_N : 0)
  right[i] = ws_turned(right[i], by.less, ws_conj(sine), ws_from(team, right[i], partner));
  return by.turns;
}

WS_FUNCTION WS_R ws_largest_of(const WS_T* column) {
  WS_R largest = 0;
  WS_FOR(i, 0, WS_N) largest = ws_larger(largest, ws_size(column[i]));
  return largest;
}

WS_FUNCTION void ws_svd(const ws_team_t* team) {
  const int own = team->lane;
  WS_T column[WS_N], right[WS_N];
  bool is_finite = true;
  ws_hold_source(team);
  WS_FOR(i, 0, WS_N) {
    column[i] = own < WS_N ? WS_HELD(team, i, own) : ws_number(0, 0);
    right[i] = ws_number(i == own ? 1 : 0, 0);
    is_finite &= ws_is_finite(column[i]);
  }
  const WS_R units = ws_unit_near(ws_largest(team, ws_largest_of(column))), scale = 1 / units;
  WS_FOR(i, 0, WS_N) column[i] = ws_scale(column[i], scale);
  const bool has_faults = ws_anywhere(team, !is_finite);
  bool is_moving = !has_faults;
  WS_NO_UNROLL
  for (int sweep = 0; sweep < WS_MAX_SWEEPS && is_moving; sweep++) {
    const WS_R tolerance = ws_tolerance(sweep, WS_N, false);
    bool has_turned = false;
    WS_NO_UNROLL
    for (int round = 0; round < WS_LAST; round++)
      has_turned |= ws_play_round(team, round, tolerance, column, right);
    is_moving = ws_anywhere(team, has_turned);
  }
  ws_fail(team, has_faults || is_moving);
  if (has_faults) return;

  const WS_R own_units = ws_unit_near(ws_largest_of(column)), own_scale = 1 / own_units;
  WS_R sum = 0;
  WS_FOR(i, 0, WS_N) sum += ws_square(ws_scale(column[i], own_scale));
  const WS_R length = sqrt(sum) * own_units;
  const int rank = ws_rank(team, -length);
  if (ws_has_row(team)) ((WS_GLOBAL WS_R*)team->vector)[rank] = length * units;
  if (!(WS_OPTIONS & WS_VECTORS)) return;
  WS_SYNC();
  if (own < WS_N) WS_FOR(i, 0, WS_N) WS_HELD(team, i, rank) = column[i];
  ws_store_held(team, team->a);
  WS_SYNC();
  if (own < WS_N) WS_FOR(i, 0, WS_N) WS_HELD(team, rank, i) = right[i];
  ws_store_held(team, team->b);
}
