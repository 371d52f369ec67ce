// Divides each row into the elements below its pivot, those equal to it, and those above. The first
// launch counts the first two kinds in each span. With WS_FINISHES, the second moves the elements,
// or with WS_POSITIONS writes where they come from. No place depends on timing.

// src/ops/sort/select.c writes this.
typedef struct {
  ws_i64 values_at, pivots_at, results_at;
  ws_i64 length, span, spans;  // of a row
} ws_task_t;

#if WS_POSITIONS
typedef ws_i64 ws_result_t;
#define WS_RESULT(i) (start + (i))
#else
typedef ws_key_t ws_result_t;
#define WS_RESULT(i) elements[i]
#endif

#define WS_PARAMETERS                                                                   \
  WS_GLOBAL const char *values, WS_GLOBAL const char *pivots, WS_GLOBAL ws_u32 *counts, \
      WS_GLOBAL char *results, const ws_task_t task
#define WS_TILE (WS_ITEMS * WS_THREADS)

// Three counts of 16 bits share a word.
#define WS_ONE(side) ((ws_u64)1 << 16 * (side))
#define WS_FIELD(word, side) ((int)((word) >> 16 * (side)) & 0xffff)

WS_FUNCTION int ws_side_of(ws_key_t element, ws_key_t pivot) {
  return (WS_KEY_OF(element) >= pivot) + (WS_KEY_OF(element) > pivot);
}

// `sums` becomes the block's totals of each thread's four numbers.
WS_FUNCTION void ws_add_up(WS_LOCAL ws_u32* sums, const ws_u32* own) {
  for (int i = ws_thread(); i < 4; i += WS_STEP) sums[i] = 0;
  ws_barrier();
  WS_UNROLL
  for (int i = 0; i < 4; i++)
    if (own[i]) ws_add_local(&sums[i], own[i]);
  ws_barrier();
}

WS_FUNCTION void ws_work(ws_i64 block, WS_LOCAL ws_u32* sums, WS_LOCAL ws_u64* scan,
                         WS_LOCAL ws_u16* sources, WS_PARAMETERS) {
  const ws_i64 row = block / task.spans, start = block % task.spans * task.span;
  const int size = (int)(task.length - start < task.span ? task.length - start : task.span);
  WS_GLOBAL const ws_key_t* elements =
      (WS_GLOBAL const ws_key_t*)(values + task.values_at) + row * task.length + start;
  const ws_key_t pivot = WS_KEY_OF(((WS_GLOBAL const ws_key_t*)(pivots + task.pivots_at))[row]);
  ws_u32 own[4] = {0, 0, 0, 0};
#if !WS_FINISHES
  for (int i = ws_thread(); i < size; i += WS_STEP) {
    own[0] += WS_KEY_OF(elements[i]) < pivot;
    own[1] += WS_KEY_OF(elements[i]) == pivot;
  }
  ws_add_up(sums, own);
  for (int i = ws_thread(); i < 2; i += WS_STEP) counts[2 * block + i] = sums[i];
#else
  for (ws_i64 other = row * task.spans + ws_thread(); other < (row + 1) * task.spans;
       other += WS_STEP) {
    own[0] += other < block ? counts[2 * other] : 0;
    own[1] += other < block ? counts[2 * other + 1] : 0;
    own[2] += counts[2 * other];
    own[3] += counts[2 * other + 1];
  }
  ws_add_up(sums, own);
  WS_GLOBAL ws_result_t* line =
      (WS_GLOBAL ws_result_t*)(results + task.results_at) + row * task.length;
  ws_i64 below = sums[0], equal = (ws_i64)sums[2] + sums[1];
  ws_i64 above = start + sums[2] + sums[3] - sums[0] - sums[1];
#ifdef WS_CPU_KERNEL
  for (int i = 0; i < size; i++) {
    const int side = ws_side_of(elements[i], pivot);
    line[(below & -(ws_i64)(side == 0)) | (equal & -(ws_i64)(side == 1)) |
         (above & -(ws_i64)(side == 2))] = WS_RESULT(i);
    below += side == 0;
    equal += side == 1;
    above += side == 2;
  }
#else
  for (int tile = 0; tile < size; tile += WS_TILE) {
    int sides[WS_ITEMS];  // 3 beyond the end
    ws_u64 counted = 0;
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      const int i = tile + k * WS_THREADS + ws_thread();
      const int side = ws_side_of(elements[i < size ? i : 0], pivot);
      sides[k] = i < size ? side : 3;
      counted += WS_ONE(sides[k]);
    }
    ws_u64 at = counted;
    for (int reach = 1; reach < WS_THREADS; reach *= 2) {
      scan[ws_thread()] = at;
      ws_barrier();
      if (ws_thread() >= reach) at += scan[ws_thread() - reach];
      ws_barrier();
    }
    scan[ws_thread()] = at;
    ws_barrier();
    const ws_u64 totals = scan[WS_THREADS - 1];
    const int first = WS_FIELD(totals, 0), second = first + WS_FIELD(totals, 1),
              end = second + WS_FIELD(totals, 2);
    at += first * WS_ONE(1) + second * WS_ONE(2) - counted;
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      if (sides[k] < 3) sources[WS_FIELD(at, sides[k])] = (ws_u16)(k * WS_THREADS + ws_thread());
      at += WS_ONE(sides[k]);
    }
    ws_barrier();
    for (int i = ws_thread(); i < end; i += WS_THREADS)
      line[i < first    ? below + i
           : i < second ? equal + i - first
                        : above + i - second] = WS_RESULT(tile + sources[i]);
    below += first;
    equal += second - first;
    above += end - second;
  }
#endif
#endif
}

#ifdef WS_CPU_KERNEL
static void ws_partition(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  ws_u32 sums[4];
  for (; block < last; block++) ws_work(block, sums, 0, 0, values, pivots, counts, results, task);
}

WS_CPU_KERNEL(ws_partition)
#else
WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_u32 sums[4];
  WS_SHARED ws_u64 scan[WS_THREADS];
  WS_SHARED ws_u16 sources[WS_TILE];
  ws_work(ws_block(), sums, scan, sources, values, pivots, counts, results, task);
}
#endif
