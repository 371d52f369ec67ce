// Householder's QR, in LAPACK's form: reflector k is 1 - tau v v*, where v is one in row k, and
// below that is column k.

WS_FUNCTION void ws_reflect_later_columns(const ws_unit_t* unit, int k, int end, WS_T tau) {
  const ws_matrix_t a = unit->first;
  WS_FOR(j, k + 1, end) {
    WS_T sum = WS_RANK == 0 ? WS_AT(a, k, j) : ws_number(0, 0);
    WS_SHARE(i, k + 1, unit->m) sum = ws_add_product(sum, ws_conj(WS_AT(a, i, k)), WS_AT(a, i, j));
    const WS_T change = ws_minus(ws_times(tau, ws_gather_sum(unit, sum)));
    if (WS_RANK == 0) WS_AT(a, k, j) = ws_add_product(WS_AT(a, k, j), change, ws_number(1, 0));
    WS_SHARE(i, k + 1, unit->m)
    WS_AT(a, i, j) = ws_add_product(WS_AT(a, i, j), change, WS_AT(a, i, k));
  }
  WS_SYNC();
}

WS_FUNCTION void ws_qr(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->first;
  const int m = unit->m;
  ws_load(unit, a, unit->source, m, unit->n);
  WS_FOR(k, 0, m < unit->n ? m : unit->n) {
    // In these units, squares neither overflow nor vanish.
    WS_R largest = 0, below = 0;
    WS_SHARE(i, k, m) largest = ws_larger(largest, ws_size(WS_AT(a, i, k)));
    const WS_R units = ws_unit_near(ws_gather(unit, largest, false)), scale = 1 / units;
    const WS_T head = ws_scale(WS_AT(a, k, k), scale);
    WS_SHARE(i, k + 1, m) below += ws_square(ws_scale(WS_AT(a, i, k), scale));
    below = ws_gather(unit, below, true);

    const bool is_done = below == 0 && ws_imag(head) == 0;
    const WS_R length = -copysign(sqrt(below + ws_square(head)), ws_real(head));
    const WS_T gap = ws_number(ws_real(head) - length, ws_imag(head));
    const WS_T tau = is_done ? ws_number(0, 0) : ws_shrink(gap, -length);
    const WS_T ratio = is_done ? ws_number(0, 0) : ws_divide(ws_number(1, 0), gap);
    WS_SHARE(i, k + 1, m) WS_AT(a, i, k) = ws_times(ws_scale(WS_AT(a, i, k), scale), ratio);
    if (WS_RANK == 0) {
      if (!is_done) WS_AT(a, k, k) = ws_number(length * units, 0);
      if (WS_LEADS(unit)) ((WS_GLOBAL WS_T*)unit->vector)[k] = tau;
    }
    ws_reflect_later_columns(unit, k, unit->n, ws_conj(tau));
  }
  ws_store(unit, unit->a, a, m, unit->n);
}

// Builds Q from the last reflector to the first. Columns from k on have none.
WS_FUNCTION void ws_expand(const ws_unit_t* unit) {
  const ws_matrix_t a = unit->first;
  ws_load(unit, a, unit->source, unit->m, unit->n);
  WS_FOR(step, 0, unit->n) {
    const int k = unit->n - 1 - step;
    const bool is_given = k < unit->k;
    const WS_T tau = is_given ? ((WS_GLOBAL const WS_T*)unit->vector)[k] : ws_number(0, 0);
    const WS_R sign = (unit->options & WS_POSITIVE) && ws_real(WS_AT(a, k, k)) < 0 ? -1 : 1;
    WS_SYNC();
    // A team skips by the loop's bound, since PoCL is slow to compile a barrier with a condition.
    if (WS_TEAM > 1 || is_given)
      ws_reflect_later_columns(unit, k, WS_TEAM == 1 || is_given ? unit->n : 0, tau);
    WS_SHARE(i, 0, unit->m) {
      WS_T element = ws_number(0, 0);
      if (i == k) element = ws_number(1 - ws_real(tau), -ws_imag(tau));
      if (i > k && is_given) element = ws_times(ws_minus(tau), WS_AT(a, i, k));
      WS_AT(a, i, k) = ws_scale(element, sign);
    }
    WS_SYNC();
  }
  ws_store(unit, unit->a, a, unit->m, unit->n);
}
