// What selecting and partitioning share.

#define WS_FLIP (WS_KEY_IS_SIGNED ? WS_KEY_SIGN : 0)
#define WS_KEY_OF(element) ((ws_key_t)(ws_ordered(element) ^ WS_FLIP))

// As task_t in src/ops/sort/select.c.
typedef struct {
  ws_i64 values_at, results_at, pivots_at;
  ws_i64 counts_at, sizes_at, kept_at;  // in the scratch memory
  ws_i64 rows, length, spans, span;     // a block takes one span of a row
  ws_i64 step, room;
  ws_i64 count, ranks[WS_MOST_RANKS];
  // A window is a range of keys that very likely holds the keys of some ranks. Its ends have these
  // ranks in a sample of the row; those beyond the sample mean no limit.
  ws_i64 windows, window_of[WS_MOST_RANKS], ends[2 * WS_MOST_WINDOWS];
} ws_task_t;

#define WS_PARAMETERS                                                                  \
  WS_GLOBAL const char *values, WS_GLOBAL const char *pivots, WS_GLOBAL char *scratch, \
      WS_GLOBAL char *results, const ws_task_t task
#define WS_ROW(row) ((WS_GLOBAL const ws_key_t*)(values + task.values_at) + (row)*task.length)

#if WS_POSITIONS
typedef ws_i64 ws_result_t;
#else
typedef ws_key_t ws_result_t;
#endif

// A position in the ith stretch of `step` elements. It is irregular, as data may have a period.
WS_FUNCTION ws_u64 ws_sampled(ws_u32 i, ws_u32 step) {
  const ws_u32 mixed = (i + 1) * 0x9e3779b1u;
  return (ws_u64)i * step + ((ws_u64)((mixed ^ mixed >> 15) * 0x85ebca6bu) * step >> 32);
}

#ifndef WS_CPU_KERNEL

#define WS_DIGITS WS_THREADS
typedef ws_u32 ws_count_t;
#ifdef __CUDACC_RTC__
#define ws_global_add atomicAdd
#else
#define ws_global_add atomic_add
#endif

// Reads a thread's items of the tile that starts at `first`. Beyond `size` they are `padding`.
#define WS_LOAD_TILE(items, elements, first, size, padding)                                \
  if ((size) - (first) >= WS_TILE) {                                                       \
    WS_EACH_ITEM(k) items[k] = ((elements) + (first) + ws_thread())[k * WS_THREADS];       \
  } else {                                                                                 \
    WS_EACH_ITEM(k) {                                                                      \
      const ws_u32 at = k * WS_THREADS + ws_thread();                                      \
      items[k] = at < (size) - (first) ? ((elements) + (first))[at] : (ws_key_t)(padding); \
    }                                                                                      \
  }

// An element whose key is the greatest. More of those change no element's rank.
#define WS_GREATEST (WS_KEY_ONES ^ WS_FLIP)

#endif
