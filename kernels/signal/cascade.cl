// An item is one line, which goes through WS_SECTIONS filters of order WS_ORDER.

// As task_t in src/ops/signal/cascade.c.
typedef struct {
  ws_i64 length, inner;
} ws_task_t;

#define WS_STATE (WS_SECTIONS * WS_ORDER)
#define WS_COEFFICIENTS (2 * WS_SECTIONS * (WS_ORDER + 1))
#define WS_BATCH 8  // samples whose loads are under way together

WS_FUNCTION WS_V ws_advance(WS_V x, WS_V* state, const WS_V* b) {
  WS_UNROLL
  for (int section = 0; section < WS_SECTIONS; section++) {
    const WS_V* a = b + WS_ORDER + 1;
    const WS_V y = ws_plus(state[0], ws_times(b[0], x));
    WS_UNROLL
    for (int k = 1; k <= WS_ORDER; k++)
      state[k - 1] = ws_minus(ws_plus(k < WS_ORDER ? state[k] : ws_zero(), ws_times(b[k], x)),
                              ws_times(a[k], y));
    x = y;
    state += WS_ORDER;
    b += 2 * (WS_ORDER + 1);
  }
  return x;
}

WS_FUNCTION void ws_item(ws_i64 line, WS_GLOBAL WS_V* out, WS_GLOBAL WS_V* last_state,
                         WS_GLOBAL const WS_V* signal, WS_GLOBAL const WS_V* sections,
                         WS_GLOBAL const WS_V* first_state, const ws_task_t task) {
  const ws_i64 outer = line / task.inner, inner = line % task.inner;
  const ws_i64 start = outer * task.length * task.inner + inner;
  const ws_i64 state_start = outer * WS_STATE * task.inner + inner;
  WS_V state[WS_STATE], coefficients[WS_COEFFICIENTS];
  WS_UNROLL
  for (int k = 0; k < WS_COEFFICIENTS; k++) coefficients[k] = sections[k];
  WS_UNROLL
  for (int k = 0; k < WS_STATE; k++) state[k] = first_state[state_start + k * task.inner];
  ws_i64 t = 0;
#if !defined(WS_CPU_KERNEL) && WS_STATE <= 32
  for (; t + WS_BATCH <= task.length; t += WS_BATCH) {
    WS_V samples[WS_BATCH];
    WS_UNROLL
    for (int k = 0; k < WS_BATCH; k++) samples[k] = signal[start + (t + k) * task.inner];
    WS_UNROLL
    for (int k = 0; k < WS_BATCH; k++)
      out[start + (t + k) * task.inner] = ws_advance(samples[k], state, coefficients);
  }
#endif
  for (; t < task.length; t++)
    out[start + t * task.inner] = ws_advance(signal[start + t * task.inner], state, coefficients);
  WS_UNROLL
  for (int k = 0; k < WS_STATE; k++) last_state[state_start + k * task.inner] = state[k];
}
