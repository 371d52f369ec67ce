// The two ends of leg WS_N where a line's threads would use little of each sector that they touch.
// The whole block then moves its lines between global and shared memory.

WS_FUNCTION void WS_OWN(ws_enter_together_)(const ws_job_t* job, ws_line_t buffers,
                                            ws_point_t* held) {
  WS_EACH_PLACE(WS_LENGTH) {
    const ws_line_t line = ws_seat(job, buffers, at / WS_LENGTH, at % WS_LENGTH);
    held[round] = WS_OWN(ws_load_)(job, &line, line.rank, held[round]);
  }
  WS_EACH_PLACE(WS_LENGTH) buffers.values[at / WS_LENGTH * WS_PITCH + at % WS_LENGTH] = held[round];
}

#undef WS_EXTENT
#define WS_EXTENT (WS_RESULT == WS_PAIRS ? 2 * WS_LENGTH : WS_LENGTH + (WS_SOURCE == WS_PAIRS))

WS_FUNCTION void WS_OWN(ws_leave_together_)(const ws_job_t* job, ws_line_t buffers) {
  WS_OWN(ws_answer_t_) answers[WS_ROUNDS(WS_EXTENT)];
  WS_EACH_PLACE(WS_EXTENT) {
    const ws_line_t line = ws_seat(job, buffers, at / WS_EXTENT, at % WS_EXTENT);
    const int e = line.rank;
    if (line.is_real && WS_IS_WANTED(e))
      answers[round] = WS_OWN(ws_answer_)(job, &line, e, WS_OWN(ws_result_)(job, &line, e));
  }
  WS_EACH_PLACE(WS_EXTENT) {
    const ws_line_t line = ws_seat(job, buffers, at / WS_EXTENT, at % WS_EXTENT);
    if (line.is_real && WS_IS_WANTED(line.rank))
      WS_OWN(ws_store_)(job, &line, line.rank, answers[round]);
  }
}
