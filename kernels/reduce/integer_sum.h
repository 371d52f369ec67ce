// Sums of integers, which wrap as the result's type does; the variant is the truncated mean.

#if WS_ITEM_SIZE < 4
typedef ws_i32 ws_run_t;  // no run is long enough to overflow it
#else
typedef ws_u64 ws_run_t;
#endif
typedef ws_u64 ws_state_t;

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) { return 0; }
WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) { return run + item; }
WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) { return run; }
WS_FUNCTION ws_state_t ws_identity(void) { return 0; }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return a + b; }

WS_FUNCTION ws_result_t ws_finish(ws_state_t state, ws_divisor_t divisor) {
  const ws_result_t sum = (ws_result_t)state;
  return WS_VARIANT && divisor.whole ? (ws_result_t)(sum / divisor.whole) : sum;
}
