// The position of the first best item.

#if WS_ITEM_SIZE < 4
typedef ws_i32 ws_best_t;
#else
typedef ws_item_t ws_best_t;
#endif

// Members of one type spare the CPU moves between its integer and floating registers.
#if defined(WS_CPU_KERNEL) && WS_PARTS == 1
typedef ws_best_t ws_offset_t;
#else
typedef ws_i32 ws_offset_t;
#endif

typedef struct {
  ws_best_t best;
  ws_offset_t offset;
} ws_run_t;

typedef struct {
  ws_i64 position;
  ws_item_t best;
} ws_state_t;

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) {
  const ws_run_t run = {first, 0};
  return run;
}

WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  const bool wins = ws_beats(item, run.best);
  run.best = wins ? item : run.best;
  run.offset = wins ? (ws_offset_t)offset : run.offset;
  return run;
}

WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) {
  ws_state_t state;
  state.position = position + (int)run.offset;
  state.best = run.best;
  return state;
}

WS_FUNCTION ws_state_t ws_identity(void) {
  const ws_state_t state = {0x7fffffffffffffff, ws_worst()};
  return state;
}

WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) {
  const bool wins = b.position < a.position ? !ws_beats(a.best, b.best) : ws_beats(b.best, a.best);
  a.position = wins ? b.position : a.position;
  a.best = wins ? b.best : a.best;
  return a;
}

WS_FUNCTION ws_result_t ws_finish(ws_state_t state, ws_divisor_t divisor) { return state.position; }
