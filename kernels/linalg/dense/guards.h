// What comes before and after a library's routine.

// A unit is one column. It fails on what is not finite, and clears that.
WS_FUNCTION void ws_screen(const ws_unit_t* unit) {
  const int first = unit->options & WS_LOWER ? (int)unit->part : 0;
  WS_SHARE(i, first, unit->m) {
    if (ws_is_finite(WS_AT(unit->a, i, unit->part))) continue;
    WS_AT(unit->a, i, unit->part) = ws_number(0, 0);
    *unit->flag = 1;
  }
}

WS_FUNCTION void ws_report(const ws_unit_t* unit) {
  ws_fail(unit, *(WS_GLOBAL const ws_i32*)unit->vector != 0);
}

// A unit is one column. Of two conjugate eigenvalues, the first's column holds their vectors' real
// part, and the second's the first vector's imaginary part.
WS_FUNCTION void ws_unpack_vector(const ws_unit_t* unit) {
  const WS_R turn = ws_imag(((WS_GLOBAL const WS_T*)unit->vector)[unit->part]);
  const ws_i64 first = turn < 0 && unit->part ? unit->part - 1 : unit->part;
  WS_GLOBAL const WS_R* real = (WS_GLOBAL const WS_R*)unit->source.at + first * unit->source.column;
  WS_SHARE(i, 0, unit->m) {
    const WS_R imag = turn != 0 && first + 1 < unit->n ? real[i + unit->source.column] : 0;
    WS_AT(unit->a, i, unit->part) = ws_number(real[i], turn < 0 ? -imag : imag);
  }
}
