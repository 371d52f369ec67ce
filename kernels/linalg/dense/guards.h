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
