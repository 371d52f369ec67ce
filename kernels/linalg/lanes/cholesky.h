// Cholesky's factorisation. Each finished column is held as a row, from which all lanes read it.

WS_FUNCTION void ws_cholesky(const ws_team_t* team) {
  const int own = team->lane;
  WS_T row[WS_PADDED], column[WS_PADDED];
  ws_hold_source(team);
  ws_read_row(team, ws_own_row(team), 0, WS_N, row);
  WS_SYNC();
  bool is_positive = true;
  WS_FOR(k, 0, WS_N) {
    const WS_R square = ws_real_from(team, ws_real(row[k]), k), root = sqrt(square);
    is_positive &= square > 0;
    row[k] = own > k ? ws_scale(row[k], 1 / root) : ws_number(own == k ? root : 0, 0);
    if (own < WS_N) WS_HELD(team, k, own) = row[k];
    WS_SYNC();
    ws_read_row(team, k, k + 1, WS_N, column);
    WS_WITHIN(j, k + 1, WS_N, WS_N)
    row[j] = ws_add_product(row[j], ws_minus(row[k]), ws_conj(column[j]));
  }
  ws_fail(team, !is_positive);
  WS_SYNC();
  if (own < WS_N) ws_write_row(team, own, 0, row);
  ws_store_held(team, team->a);
}
