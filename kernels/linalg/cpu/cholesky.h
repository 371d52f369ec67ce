// Cholesky's factorisation, a column at a time.

WS_FUNCTION void ws_cholesky(const ws_group_t* group) {
  ws_square_t a;
  ws_lanes_t conjugates[WS_N];
  ws_load(a, group->source, 0, WS_N);
  int has_failed = 0;
  WS_FOR(k, 0, WS_N) {
    WS_R shrink[WS_TEAM];
    WS_LANES(l) {
      const WS_R square = ws_real(a[k][k][l]), root = sqrt(square);
      has_failed |= !(square > 0);
      a[k][k][l] = ws_number(root, 0);
      shrink[l] = 1 / root;
    }
    WS_FOR(i, k + 1, WS_N) {
      WS_LANES(l) {
        a[i][k][l] = ws_scale(a[i][k][l], shrink[l]);
        a[k][i][l] = ws_number(0, 0);
        conjugates[i][l] = ws_conj(a[i][k][l]);
      }
      ws_subtract(a[i], a[i][k], conjugates, k + 1, i + 1);
    }
  }
  ws_fail(group, has_failed);
  ws_store(group->a, a, 0, WS_N);
}
