// Gaussian elimination with partial pivoting.

typedef int ws_pivots_t[WS_N][WS_TEAM];

// Exchanges row k of each matrix with a row of its own choice.
WS_FUNCTION void ws_exchange(ws_square_t a, int columns, int k, const int* others) {
  WS_FOR(l, 0, WS_TEAM) {
    const int other = others[l];
    if (other == k) continue;
    for (int j = 0; j < columns; j++) {
      const WS_T upper = a[k][j][l];
      a[k][j][l] = a[other][j][l];
      a[other][j][l] = upper;
    }
  }
}

WS_FUNCTION void ws_factor(const ws_group_t* group, ws_square_t a, ws_pivots_t pivots) {
  ws_load(a, group->source, 0, WS_N);
  int is_singular = 0;
  WS_FOR(k, 0, WS_N) {
    WS_R best[WS_TEAM], rows[WS_TEAM];
    WS_LANES(l) best[l] = -1, rows[l] = k;
    WS_FOR(i, k, WS_N) WS_LANES(l) {
      const WS_R size = ws_size(a[i][k][l]), row = rows[l], so_far = best[l];
      rows[l] = size > so_far ? (WS_R)i : row;
      best[l] = ws_larger(so_far, size);
    }
    WS_LANES(l) pivots[k][l] = (int)rows[l];
    ws_exchange(a, WS_N, k, pivots[k]);
    ws_lanes_t pivot;
    WS_LANES(l) {
      const bool is_zero = ws_size(a[k][k][l]) == 0;
      is_singular |= is_zero;
      pivot[l] = ws_number(is_zero ? 1 : ws_real(a[k][k][l]), ws_imag(a[k][k][l]));
    }
    WS_FOR(i, k + 1, WS_N) {
      WS_LANES(l) a[i][k][l] = ws_divide(a[i][k][l], pivot[l]);
      ws_subtract(a[i], a[i][k], a[k], k + 1, WS_N);
    }
  }
  ws_fail(group, is_singular);
}

WS_FUNCTION void ws_lu(const ws_group_t* group) {
  ws_square_t a;
  ws_pivots_t pivots;
  ws_factor(group, a, pivots);
  ws_store(group->a, a, 0, WS_N);
  WS_FOR(l, 0, group->present) WS_FOR(k, 0, WS_N)((ws_i32*)group->vector[l])[k] = pivots[k][l] + 1;
}

WS_FUNCTION void ws_determinant(const ws_group_t* group) {
  ws_square_t a;
  ws_pivots_t pivots;
  ws_factor(group, a, pivots);
  WS_FOR(l, 0, group->present) {
    ws_determinant_t whole = {ws_number(1, 0), 0};
    WS_FOR(k, 0, WS_N)
    whole = ws_take_pivot(whole, ws_scale(a[k][k][l], pivots[k][l] != k ? -1 : 1));
    ws_write_determinant(whole, WS_OPTIONS, group->a[l], group->b[l]);
  }
}

// WS_K is 1 for one column, and else 0.
WS_FUNCTION void ws_solve(const ws_group_t* group) {
  const int all = WS_OPTIONS & WS_INVERTS ? WS_N : WS_K ? 1 : group->k;
  ws_square_t a, x;
  ws_pivots_t pivots;
  ws_factor(group, a, pivots);
  WS_FOR(k, 0, WS_N) WS_LANES(l) a[k][k][l] = ws_prepare_pivot(a[k][k][l]);
  for (int first = 0; first < all; first += WS_N) {
    const int columns = all - first < WS_N ? all - first : WS_N;
    if (WS_OPTIONS & WS_INVERTS)
      ws_set_identity(x);
    else
      ws_load(x, group->b, first, columns);
    WS_FOR(k, 0, WS_N) ws_exchange(x, columns, k, pivots[k]);
    WS_FOR(k, 0, WS_N) WS_FOR(i, k + 1, WS_N) ws_subtract(x[i], a[i][k], x[k], 0, columns);
    WS_FOR(step, 0, WS_N) {
      const int k = WS_N - 1 - step;
      WS_FOR(j, 0, columns) WS_LANES(l) x[k][j][l] = ws_over_pivot(x[k][j][l], a[k][k][l]);
      WS_FOR(i, 0, k) ws_subtract(x[i], a[i][k], x[k], 0, columns);
    }
    ws_store(group->a, x, first, columns);
  }
}
