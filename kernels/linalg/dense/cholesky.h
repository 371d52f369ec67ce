// Cholesky's factorisation, a column at a time. Rows below the square get their part of it too.

WS_FUNCTION void ws_cholesky(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->first;
  ws_load(unit, a, unit->source, unit->m, unit->n);
  WS_FOR(k, 0, unit->n) {
    WS_SHARE(i, k, unit->m) {
      WS_T rest = WS_AT(a, i, k);
      WS_FOR(j, 0, k)
      rest = ws_add_product(rest, ws_minus(WS_AT(a, i, j)), ws_conj(WS_AT(a, k, j)));
      WS_AT(a, i, k) = rest;
    }
    WS_SYNC();
    const WS_R square = ws_real(WS_AT(a, k, k)), root = sqrt(square);
    ws_fail(unit, !(square > 0));
    WS_SYNC();
    WS_SHARE(i, 0, unit->m)
    WS_AT(a, i, k) = i > k ? ws_shrink(WS_AT(a, i, k), root) : ws_number(i == k ? root : 0, 0);
    WS_SYNC();
  }
  ws_store(unit, unit->a, a, unit->m, unit->n);
}
