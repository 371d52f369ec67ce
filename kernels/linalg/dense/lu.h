// Gaussian elimination with partial pivoting, and what follows from it.

// Step k. Returns the row that it exchanged with row k.
WS_FUNCTION int ws_eliminate(const ws_unit_t* unit, int k) {
  const ws_matrix_t a = unit->first;
  WS_R best = -1;
  int row = k;
  WS_SHARE(i, k, unit->m) {
    const WS_R size = ws_size(WS_AT(a, i, k));
    if (size > best) best = size, row = i;
  }
#if WS_TEAM > 1
  const WS_R largest = ws_gather(unit, best, false);
  row = (int)-ws_gather(unit, (WS_R)(best == largest ? -row : -unit->m), false);
#endif
  ws_exchange(a, unit->m, unit->n, k, row);
  WS_SYNC();
  const WS_T pivot = WS_AT(a, k, k);
  const bool is_zero = ws_size(pivot) == 0;
  ws_fail(unit, is_zero);
  WS_SHARE(i, k + 1, unit->m) {
    const WS_T ratio = is_zero ? WS_AT(a, i, k) : ws_divide(WS_AT(a, i, k), pivot);
    WS_AT(a, i, k) = ratio;
    WS_FOR(j, k + 1, unit->n)
    WS_AT(a, i, j) = ws_add_product(WS_AT(a, i, j), ws_minus(ratio), WS_AT(a, k, j));
  }
  WS_SYNC();
  return row;
}

WS_FUNCTION void ws_lu(const ws_unit_t* unit) {
  ws_load(unit, unit->first, unit->source, unit->m, unit->n);
  WS_FOR(k, 0, unit->n) {
    const int row = ws_eliminate(unit, k);
    if (WS_LEADS(unit)) ((WS_GLOBAL ws_i32*)unit->vector)[k] = row + 1;
  }
  ws_store(unit, unit->a, unit->first, unit->m, unit->n);
}

// Solves for the column x, with a triangle of t, which may lie in any kind of memory.
#define WS_SUBSTITUTE(t, x, n, is_upper, is_unit)                                              \
  WS_FOR(step, 0, n) {                                                                         \
    const int k = (is_upper) ? (n)-1 - step : step;                                            \
    const WS_T known = (is_unit) ? WS_AT(x, k, 0) : ws_divide(WS_AT(x, k, 0), WS_AT(t, k, k)); \
    WS_SYNC();                                                                                 \
    if (WS_RANK == 0) WS_AT(x, k, 0) = known;                                                  \
    WS_SHARE(i, (is_upper) ? 0 : k + 1, (is_upper) ? k : (n))                                  \
    WS_AT(x, i, 0) = ws_add_product(WS_AT(x, i, 0), ws_minus(known), WS_AT(t, i, k));          \
    WS_SYNC();                                                                                 \
  }

// A unit is one column of a.
WS_FUNCTION void ws_substitute(const ws_unit_t* unit) {
  const int m = unit->m, options = unit->options;
  const ws_stored_t t = unit->source, column = {&WS_AT(unit->a, 0, unit->part), unit->a.row, 0};
  for (int k = 0; k < m && (options & WS_PIVOTED) && WS_RANK == 0; k++) {
    const int other = ((WS_GLOBAL const ws_i32*)unit->vector)[k] - 1;
    const WS_T upper = WS_AT(column, k, 0);
    WS_AT(column, k, 0) = WS_AT(column, other, 0);
    WS_AT(column, other, 0) = upper;
  }
  if ((options & WS_CHECKED) && unit->part == 0)
    for (int k = 0; k < m && WS_RANK == 0; k++) ws_fail(unit, ws_size(WS_AT(t, k, k)) == 0);
  WS_SYNC();
#if WS_M || WS_ROOM
  const ws_matrix_t x = unit->first;
  ws_load(unit, x, column, m, 1);
#else
  const ws_matrix_t x = column;
#endif
  if (options & WS_LOWER) WS_SUBSTITUTE(t, x, m, false, options & WS_UNIT_LOWER)
  if (options & WS_UPPER) WS_SUBSTITUTE(t, x, m, true, options & WS_UNIT_UPPER)
  ws_store(unit, column, x, m, 1);
}

#if WS_K
// Solves for column j of the result, from x, whose rows have been exchanged.
WS_FUNCTION void ws_solve_column(const ws_unit_t* unit, ws_matrix_t x, int j) {
  const ws_matrix_t a = unit->first;
  WS_SUBSTITUTE(a, x, WS_M, false, true)
  WS_FOR(step, 0, WS_N) {
    const int k = WS_N - 1 - step;
    const WS_T known = ws_over_pivot(WS_AT(x, k, 0), WS_AT(a, k, k));
    WS_OUT(unit, unit->a, k, j, WS_K) = known;
    WS_FOR(i, 0, k)
    WS_AT(x, i, 0) = ws_add_product(WS_AT(x, i, 0), ws_minus(known), WS_AT(a, i, k));
  }
}

WS_FUNCTION void ws_solve(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->first, x = unit->second;
  int rows[WS_M];
  ws_load(unit, a, unit->source, WS_M, WS_N);
  WS_FOR(k, 0, WS_N) rows[k] = ws_eliminate(unit, k);
  WS_FOR(k, 0, WS_N) WS_AT(a, k, k) = ws_prepare_pivot(WS_AT(a, k, k));
  if (WS_OPTIONS & WS_INVERTS) {
    // Rolled, it needs registers for only one column.
    WS_NO_UNROLL
    for (int j = 0; j < WS_K; j++) {
      int one = j;
      WS_FOR(k, 0, WS_N) one = one == k ? rows[k] : one == rows[k] ? k : one;
      WS_FOR(i, 0, WS_M) WS_AT(x, i, 0) = ws_number(i == one ? 1 : 0, 0);
      ws_solve_column(unit, x, j);
    }
  } else {
    ws_load(unit, x, unit->b, WS_M, WS_K);
    WS_FOR(k, 0, WS_N) ws_exchange(x, WS_M, WS_K, k, rows[k]);
    WS_FOR(j, 0, WS_K) {
      const ws_matrix_t column = {&WS_AT(x, 0, j), x.row, 0};
      ws_solve_column(unit, column, j);
    }
  }
  ws_finish(unit, unit->a, WS_M, WS_K);
}
#endif

WS_FUNCTION void ws_determinant(const ws_unit_t* unit) {
  ws_determinant_t whole = {ws_number(1, 0), 0};
#if WS_M
  ws_load(unit, unit->first, unit->source, WS_M, WS_N);
#endif
  WS_FOR(k, 0, unit->m) {
#if WS_M
    const int row = ws_eliminate(unit, k);
    const WS_T pivot = WS_AT(unit->first, k, k);
#else
    const int row = ((WS_GLOBAL const ws_i32*)unit->vector)[k] - 1;
    const WS_T pivot = WS_AT(unit->source, k, k);
#endif
    whole = ws_take_pivot(whole, row != k ? ws_minus(pivot) : pivot);
  }
  if (WS_LEADS(unit)) ws_write_determinant(whole, unit->options, unit->a, unit->b);
}
