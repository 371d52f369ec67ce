// A GPU's kernel. See stages.cl. The planner lists its steps in WS_STEPS.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_DECLARE_SHARED;
  WS_DECLARE_BUFFERS
  buffers.values = shared;
  const ws_line_t reading = ws_join_team(&job, buffers, WS_READS_ACROSS);
  const ws_line_t writing = ws_join_team(&job, buffers, WS_WRITES_ACROSS);
  const ws_line_t* line = &reading;
  ws_point_t held[WS_HELD] = {{0, 0}};
  WS_STEPS
}
