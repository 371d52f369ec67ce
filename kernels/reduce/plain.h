// The rest of a reducer that needs no more than ws_identity and ws_merge.

typedef ws_state_t ws_run_t;

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) { return ws_identity(); }
WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  return ws_merge(run, item);
}
WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) { return run; }
WS_FUNCTION ws_result_t ws_finish(ws_state_t state, ws_divisor_t divisor) {
  return WS_AS_RESULT(state);
}
