// results[i] is the sum over j of signal[i + j - lead] * taps[j], where the signal has that
// element. The planner defines WS_T, WS_IS_COMPLEX, WS_THREADS, WS_ITEMS and WS_SPAN, a block's
// results.

// src/ops/correlate/correlate.c writes this.
typedef struct {
  ws_i64 signal_at, taps_at, results_at;
  ws_i64 length, taps, count, lead;
} ws_task_t;

#define WS_PARAMETERS                                                  \
  WS_GLOBAL const char *signal_bytes, WS_GLOBAL const char *tap_bytes, \
      WS_GLOBAL char *result_bytes, const ws_task_t task
#define WS_SIGNAL ((WS_GLOBAL const WS_T*)(signal_bytes + task.signal_at))
#define WS_TAPS ((WS_GLOBAL const WS_T*)(tap_bytes + task.taps_at))
#define WS_RESULTS ((WS_GLOBAL WS_T*)(result_bytes + task.results_at))

// So many products are added up before they join the total, which keeps long sums accurate.
#define WS_CHUNK (36 * WS_ITEMS)

WS_FUNCTION WS_T ws_zero(void) {
  const WS_T zero = {0};
  return zero;
}

#if WS_IS_COMPLEX
WS_FUNCTION WS_T ws_plus(WS_T a, WS_T b) {
  const WS_T sum = {a.real + b.real, a.imag + b.imag};
  return sum;
}

WS_FUNCTION WS_T ws_add_product(WS_T sum, WS_T a, WS_T b) {
  const WS_T product = {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  return ws_plus(sum, product);
}
#else
#define ws_plus(a, b) ((a) + (b))
#if WS_IS_FLOAT && !defined(WS_CPU_KERNEL)
#define ws_add_product(sum, a, b) fma(a, b, sum)
#else
#define ws_add_product(sum, a, b) ((sum) + (a) * (b))
#endif
#endif

WS_FUNCTION ws_i64 ws_limited(ws_i64 x, ws_i64 most) { return x < 0 ? 0 : x < most ? x : most; }
