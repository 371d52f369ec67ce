// Leg WS_N on the host. The lines' `values` are one of the two arrays.

// Whole lines are folded all at once, from one more element than they have points.
#define WS_FOLDS (WS_SOURCE == WS_FOLDED && !WS_SPLIT)

WS_FUNCTION ws_point_t WS_OWN(ws_take_)(const ws_job_t* job, const ws_line_t* line, int i) {
  if (!WS_FOLDS) return WS_OWN(ws_load_)(job, line, i, {});
  const ws_point_t point = WS_OWN(ws_padded_)(job, line, i, {});
  return {point.real, point.imag * WS_SIGN(0)};
}

WS_FUNCTION void WS_OWN(ws_enter_)(const ws_job_t* job, const ws_line_t* lines, int lanes,
                                   ws_value_t* __restrict points) {
  const int end = WS_LEG.length + WS_FOLDS;
  if (lanes < WS_LINES) __builtin_memset(points, 0, end * sizeof *points);
#if WS_READS_ACROSS
  for (int i = 0; i < end; i++)
    for (int lane = 0; lane < lanes; lane++)
      ws_set_lane(&points[i], lane, WS_OWN(ws_take_)(job, &lines[lane], i));
#else
  for (int start = 0; start < end; start += WS_RUN) {
    const int count = end - start < WS_RUN ? end - start : WS_RUN;
    for (int lane = 0; lane < lanes; lane++) {
      ws_point_t run[WS_RUN];
      WS_KEEP_LOOP
      for (int i = 0; i < count; i++) {
        const ws_point_t point = WS_OWN(ws_take_)(job, &lines[lane], start + i);
        run[i].real = point.real, run[i].imag = point.imag;
      }
      WS_KEEP_LOOP
      for (int i = 0; i < count; i++) ws_set_lane(&points[start + i], lane, run[i]);
    }
  }
#endif
  if (WS_FOLDS) {
    points[0].imag = points[end - 1].imag = ws_lanes_t{};
    ws_mix_all(points, end - 1, lines->tables[WS_N] + WS_LEG.halves, 1);
  }
  if (WS_FOLLOWS) ws_turn_lines(job, lines, lanes, points);
}

WS_FUNCTION void WS_OWN(ws_give_)(const ws_job_t* job, const ws_line_t* line, int i,
                                  ws_point_t point) {
  int at;
  if (!WS_OWN(ws_aim_)(job, line, i, &point, &at) && WS_SPLIT) return;
  const auto answer = [&](int e) __attribute__((always_inline)) {
    return WS_OWN(ws_answer_)(job, line, e, WS_OWN(ws_finish_)(job, line, e, point));
  };
  if (WS_RESULT != WS_PAIRS)
    WS_OWN(ws_store_)(job, line, at, answer(at));
  else if (WS_IS_WANTED(2 * at + 1))
    WS_OWN(ws_store_pair_)(job, line, at, answer(2 * at), answer(2 * at + 1));
  else
    WS_OWN(ws_store_)(job, line, 2 * at, answer(2 * at));
}

WS_FUNCTION void WS_OWN(ws_leave_)(const ws_job_t* job, const ws_line_t* lines, int lanes) {
  const int end = WS_SPLIT                ? WS_LEG.length
                  : WS_RESULT == WS_PAIRS ? (WS_LEG.wanted + 1) / 2
                                          : WS_LEG.wanted;
#if WS_WRITES_ACROSS
  for (int i = 0; i < end; i++)
    for (int lane = 0; lane < lanes; lane++)
      WS_OWN(ws_give_)(job, &lines[lane], i, ws_left(&lines[lane], i));
#else
  for (int start = 0; start < end; start += WS_RUN) {
    const int count = end - start < WS_RUN ? end - start : WS_RUN;
    for (int lane = 0; lane < lanes; lane++) {
      const ws_line_t line = lines[lane];
      ws_point_t run[WS_RUN];
      WS_KEEP_LOOP
      for (int i = 0; i < count; i++) run[i] = ws_left(&line, start + i);
      WS_INDEPENDENT
      WS_KEEP_LOOP
      for (int i = 0; i < count; i++)
        WS_OWN(ws_give_)(job, &line, start + i, {run[i].real, run[i].imag});
    }
  }
#endif
}

WS_FUNCTION void WS_OWN(ws_leg_)(const ws_job_t* job, ws_line_t* lines, int lanes,
                                 ws_value_t (*arrays)[WS_PITCH + 1]) {
  ws_value_t *const earlier = lines->values, *const points = arrays[earlier == arrays[0]];
  const ws_point_t* tables = lines->tables[WS_N];
  WS_OWN(ws_enter_)(job, lines, lanes, points);
  ws_value_t* const result = ws_stages(&WS_LEG, tables + WS_LEG.roots, points, earlier);
  if (WS_SOURCE == WS_PAIRS) {
    result[WS_LEG.length] = result[0];
    ws_mix_all(result, WS_LEG.length, tables + WS_LEG.halves, -1);
  }
  for (int lane = 0; lane < lanes; lane++) lines[lane].values = result;
  if (WS_HAS_STORES) WS_OWN(ws_leave_)(job, lines, lanes);
}
