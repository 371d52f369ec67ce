// The variance, in one pass; the variant is its square root. Everything is measured from an origin
// that is one of the items, so a large common offset cancels exactly. States merge as Chan, Golub
// and LeVeque describe.

typedef struct {
  ws_real_t origin[WS_PARTS], mean[WS_PARTS];
  ws_real_t count, squares;  // about the mean
} ws_state_t;

#if WS_FLOATING

typedef struct {
  ws_real_t origin[WS_PARTS], sum[WS_PARTS], squares;
} ws_run_t;

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) {
  ws_run_t run = {{0}, {0}, 0};
  WS_UNROLL
  for (int part = 0; part < WS_PARTS; part++) run.origin[part] = ws_part(first, part);
  return run;
}

WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  WS_UNROLL
  for (int part = 0; part < WS_PARTS; part++) {
    const ws_real_t distance = ws_part(item, part) - run.origin[part];
    run.sum[part] += distance;
    run.squares += distance * distance;
  }
  return run;
}

WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) {
  ws_state_t state;
  state.count = (ws_real_t)count;
  state.squares = run.squares;
  WS_UNROLL
  for (int part = 0; part < WS_PARTS; part++) {
    state.origin[part] = run.origin[part];
    state.mean[part] = run.sum[part] / state.count;
    // Squares that overflowed stay infinite, unless an item was.
    state.squares -= (run.squares < INFINITY ? run.sum[part] : 0) * state.mean[part];
  }
  return state;
}

#else

// Bytes are added exactly, and no run is long enough to overflow.
typedef struct {
  ws_i32 origin, sum, squares;
} ws_run_t;

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) {
  const ws_run_t run = {first, 0, 0};
  return run;
}

WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  run.sum += item;
  run.squares += item * item;
  return run;
}

WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) {
  const ws_i32 sum = run.sum - count * run.origin;
  const ws_real_t mean = (ws_real_t)sum / count;
  const ws_state_t state = {{(ws_real_t)run.origin},
                            {mean},
                            (ws_real_t)count,
                            (run.squares - run.origin * (run.sum + sum)) - sum * mean};
  return state;
}

#endif

WS_FUNCTION ws_state_t ws_identity(void) {
  const ws_state_t state = {{0}, {0}, 0, 0};
  return state;
}

WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) {
  const ws_real_t count = a.count + b.count, share = b.count / (count > 0 ? count : 1);
  WS_UNROLL
  for (int part = 0; part < WS_PARTS; part++) {
    a.origin[part] = a.count > 0 ? a.origin[part] : b.origin[part];
    const ws_real_t gap = (b.origin[part] - a.origin[part]) + (b.mean[part] - a.mean[part]);
    a.mean[part] += gap * share;
    b.squares += gap * (gap * (a.count * share));
  }
  a.count = count;
  a.squares += b.squares;
  return a;
}

WS_FUNCTION ws_result_t ws_finish(ws_state_t state, ws_divisor_t divisor) {
  const ws_real_t squares = state.squares < 0 ? 0 : state.squares;
  const ws_real_t variance = state.count > 0 ? squares / divisor.real : NAN;
  return WS_AS_RESULT(WS_VARIANT ? sqrt(variance) : variance);
}
