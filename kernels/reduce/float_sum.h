// Sums of real and complex items; the variant is the mean. A state keeps what its additions
// rounded away, so the error is that of one run, whatever the length.

typedef struct {
  ws_real_t sum[WS_PARTS];
} ws_run_t;

typedef struct {
  ws_real_t sum[WS_PARTS], lost[WS_PARTS];
} ws_state_t;

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) {
  const ws_run_t run = {{0}};
  return run;
}

WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  WS_UNROLL
  for (int part = 0; part < WS_PARTS; part++) run.sum[part] += ws_part(item, part);
  return run;
}

WS_FUNCTION ws_state_t ws_identity(void) {
  const ws_state_t state = {{0}, {0}};
  return state;
}

WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) {
  ws_state_t state = ws_identity();
  WS_UNROLL
  for (int part = 0; part < WS_PARTS; part++) state.sum[part] = run.sum[part];
  return state;
}

// Knuth's two-sum.
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) {
  WS_UNROLL
  for (int part = 0; part < WS_PARTS; part++) {
    const ws_real_t sum = a.sum[part] + b.sum[part], of_b = sum - a.sum[part];
    a.lost[part] += b.lost[part] + ((a.sum[part] - (sum - of_b)) + (b.sum[part] - of_b));
    a.sum[part] = sum;
  }
  return a;
}

WS_FUNCTION ws_real_t ws_total(ws_real_t sum, ws_real_t lost, ws_real_t count) {
  const ws_real_t total = sum + (lost == lost ? lost : 0);  // an infinity makes `lost` NaN
  return WS_VARIANT ? total / count : total;
}

WS_FUNCTION ws_result_t ws_finish(ws_state_t state, ws_divisor_t divisor) {
  const ws_real_t real = ws_total(state.sum[0], state.lost[0], divisor.real);
#if WS_PARTS == 2
  return WS_OF(ws_make)(real, ws_total(state.sum[1], state.lost[1], divisor.real));
#else
  return WS_AS_RESULT(real);
#endif
}
