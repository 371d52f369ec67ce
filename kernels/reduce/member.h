// Ends a reducer that is one of several in a kernel. The planner defines WS_CORRECTION, and
// WS_REAL_DIVISOR: whether it divides by a real number.
WS_FUNCTION ws_result_t ws_conclude(ws_state_t state, ws_i64 length) {
  ws_divisor_t divisor;
#if WS_REAL_DIVISOR
  divisor.real = (ws_real_t)(length - WS_CORRECTION);
#else
  divisor.whole = length;
#endif
  return ws_finish(state, divisor);
}
