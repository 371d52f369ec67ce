// The two ends of leg WS_N on a GPU. WS_FIRST and WS_LAST are the radices there.

WS_FUNCTION void WS_OWN(ws_enter_)(const ws_job_t* job, const ws_line_t* line, ws_point_t* held) {
  const int count = WS_LENGTH / WS_FIRST;
  WS_EACH_BUTTERFLY(count) {
    WS_EACH_POINT(WS_FIRST) {
      ws_point_t* point = &held[WS_HELD_AT(count)];
      *point = WS_OWN(ws_load_)(job, line, j + i * count, *point);
    }
  }
#if WS_FOLLOWS
  // The root of point j + i * count is the product of one for j and one for i.
  WS_EACH_BUTTERFLY(count) {
    const ws_point_t root = ws_root(job, line, j);
    WS_EACH_POINT(WS_FIRST) held[WS_HELD_AT(count)] = ws_times(held[WS_HELD_AT(count)], root);
    ws_turn(held + round, WS_ROUNDS(count), WS_FIRST, job->done, line->within,
            &WS_TABLE(roots, WS_LENGTH - WS_FIRST));
  }
#endif
}

// All answers come before any store, which later loads could not pass.
#if WS_SOURCE == WS_PAIRS
WS_FUNCTION void WS_OWN(ws_leave_)(const ws_job_t* job, const ws_line_t* line,
                                   const ws_point_t* held) {
  const int count = WS_LENGTH / 2 + 1;
  WS_OWN(ws_answer_t_) lower[WS_ROUNDS(WS_LENGTH / 2 + 1)], upper[WS_ROUNDS(WS_LENGTH / 2 + 1)];
  if (!line->is_real) return;
  WS_EACH_BUTTERFLY(count) {
    const int k = WS_LENGTH - j;
    if (WS_IS_WANTED(j))
      lower[round] = WS_OWN(ws_answer_)(job, line, j, WS_OWN(ws_result_)(job, line, j));
    if (WS_IS_WANTED(k) && j != k)
      upper[round] = WS_OWN(ws_answer_)(job, line, k, WS_OWN(ws_result_)(job, line, k));
  }
  WS_EACH_BUTTERFLY(count) {
    const int k = WS_LENGTH - j;
    if (WS_IS_WANTED(j)) WS_OWN(ws_store_)(job, line, j, lower[round]);
    if (WS_IS_WANTED(k) && j != k) WS_OWN(ws_store_)(job, line, k, upper[round]);
  }
}
#else
WS_FUNCTION void WS_OWN(ws_leave_)(const ws_job_t* job, const ws_line_t* line,
                                   const ws_point_t* held) {
  const int count = WS_LENGTH / WS_LAST, width = WS_RESULT == WS_PAIRS ? 2 : 1;
  WS_OWN(ws_answer_t_) answers[WS_HELD][2];
  int at;
  if (!line->is_real) return;
  WS_EACH_BUTTERFLY(count) WS_EACH_POINT(WS_LAST) {
    ws_point_t point = held[WS_HELD_AT(count)];
    if (!WS_OWN(ws_aim_)(job, line, j + i * count, &point, &at)) continue;
    WS_UNROLL_INLINED
    for (int half_way = 0; half_way < width; half_way++) {
      const int e = width * at + half_way;
      if (WS_IS_WANTED(e))
        answers[WS_HELD_AT(count)][half_way] =
            WS_OWN(ws_answer_)(job, line, e, WS_OWN(ws_finish_)(job, line, e, point));
    }
  }
  WS_EACH_BUTTERFLY(count) WS_EACH_POINT(WS_LAST) {
    ws_point_t point = {0, 0};
    const WS_OWN(ws_answer_t_)* own = answers[WS_HELD_AT(count)];
    if (!WS_OWN(ws_aim_)(job, line, j + i * count, &point, &at)) continue;
    if (width == 2 && WS_IS_WANTED(2 * at + 1))
      WS_OWN(ws_store_pair_)(job, line, at, own[0], own[1]);
    else
      WS_OWN(ws_store_)(job, line, width * at, own[0]);
  }
}
#endif
