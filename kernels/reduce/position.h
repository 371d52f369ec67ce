// The position of the first best item.

typedef struct {
  ws_i64 position;
  ws_item_t best;
} ws_state_t;

#if WS_ITEM_SIZE < 4 && !defined(WS_CPU_KERNEL)

// A run is the item above 16 bits of its offset, so that one comparison settles both.
typedef ws_u32 ws_run_t;

#define WS_BIAS ((ws_item_t)-1 < 0 ? 1 << (8 * WS_ITEM_SIZE - 1) : 0)

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) { return WS_VARIANT ? ~0u : 0; }

WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  const ws_u32 own = ((ws_u32)(item + WS_BIAS) << 16) + (WS_VARIANT ? offset : 0xffff - offset);
  return WS_VARIANT ? min(run, own) : max(run, own);
}

WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) {
  const ws_state_t state = {position + ((WS_VARIANT ? run : ~run) & 0xffff),
                            (ws_item_t)((run >> 16) - WS_BIAS)};
  return state;
}

#else

#define WS_RUN_PACKS 128  // on the CPU

#if defined(WS_CPU_KERNEL) && WS_PARTS == 1 && WS_FLOATING

// GCC vectorises a run only over integers, so real items compete as integers of the same order.
#if WS_ITEM_SIZE == 8
typedef ws_i64 ws_best_t;
#else
typedef ws_i32 ws_best_t;
#endif
typedef ws_best_t ws_offset_t;

#define WS_TOP ((ws_best_t)(~(ws_u64)0 >> (65 - 8 * WS_ITEM_SIZE)))

// With conditions in place of these masks, GCC would repeat the comparison for each case.
WS_FUNCTION ws_best_t ws_flip(ws_best_t bits) {
  return bits ^ (bits >> (8 * WS_ITEM_SIZE - 1) & WS_TOP);
}
WS_FUNCTION ws_best_t ws_as_best(ws_item_t item) {
  const ws_best_t bits = ws_bit_cast<ws_best_t>(item + 0);  // which has no negative zero
  const ws_best_t is_nan = -(ws_best_t)(item != item);
  return (ws_flip(bits) & ~is_nan) | ((WS_VARIANT ? ~WS_TOP : WS_TOP) & is_nan);
}
WS_FUNCTION ws_item_t ws_as_item(ws_best_t best) { return ws_bit_cast<ws_item_t>(ws_flip(best)); }
#define WS_BEATS(a, b) (WS_VARIANT ? (a) < (b) : (a) > (b))

#else

// On the CPU, members of one type vectorise best, and any type can count a run's packs.
#if defined(WS_CPU_KERNEL) && WS_PARTS == 1
typedef ws_item_t ws_best_t, ws_offset_t;
#else
typedef ws_item_t ws_best_t;
typedef ws_i32 ws_offset_t;
#endif

WS_FUNCTION ws_best_t ws_as_best(ws_item_t item) { return item; }
WS_FUNCTION ws_item_t ws_as_item(ws_best_t best) { return best; }
#define WS_BEATS ws_beats

#endif

typedef struct {
  ws_best_t best;
  ws_offset_t offset;
} ws_run_t;

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) {
  const ws_run_t run = {ws_as_best(first), 0};
  return run;
}

WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  const ws_best_t own = ws_as_best(item);
  const bool wins = WS_BEATS(own, run.best);
  run.best = wins ? own : run.best;
  run.offset = wins ? (ws_offset_t)offset : run.offset;
  return run;
}

WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) {
  ws_state_t state;
  state.position = position + (int)run.offset * WS_OFFSET_UNIT;
  state.best = ws_as_item(run.best);
  return state;
}

#endif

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
