// Divides each row into classes: the elements below its first pivot, those equal to it, those
// between that and the next, and so on. WS_COUNT finds where each class would end in each span, and
// WS_MOVE moves the elements, or with WS_POSITIONS writes where they come from. No place depends on
// timing.

#define WS_ENDS (2 * WS_SEARCHES)
#define WS_CLASSES (WS_ENDS + 1)
// The classes of a pivot that equals the one before it are empty.
#define WS_IS_BELOW(key, p) ((key) < keys[p] || ((p) && (key) <= keys[(p) - ((p) > 0)]))

// `sums` becomes the block's totals of each thread's numbers.
WS_FUNCTION void ws_add_up(WS_LOCAL ws_u32* sums, const ws_u32* own) {
  if (ws_thread() < WS_ENDS) sums[ws_thread()] = 0;
  ws_barrier();
  WS_UNROLL
  for (int i = 0; i < WS_ENDS; i++)
    if (own[i]) ws_local_add(&sums[i], own[i]);
  ws_barrier();
}

#if WS_POSITIONS
typedef ws_u16 ws_staged_t;
#else
typedef ws_key_t ws_staged_t;
#endif

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_u32 totals[WS_ENDS];
  const ws_i64 row = ws_block() / (ws_u32)task.spans;
  const ws_i64 start = (ws_block() - row * task.spans) * task.span;
  const ws_u32 size = (ws_u32)(task.length - start < task.span ? task.length - start : task.span);
  WS_GLOBAL const ws_key_t* elements = WS_ROW(row) + start;
  WS_GLOBAL ws_u32* counts = (WS_GLOBAL ws_u32*)scratch;
  ws_key_t keys[WS_SEARCHES], items[WS_ITEMS];
  WS_UNROLL
  for (int p = 0; p < WS_SEARCHES; p++) {
    const ws_i64 at = row * task.count + (p < task.count ? p : 0);
    keys[p] = WS_KEY_OF(((WS_GLOBAL const ws_key_t*)(pivots + task.pivots_at))[at]);
  }
  WS_UNROLL
  for (int p = 1; p < WS_SEARCHES; p++) keys[p] = p < task.count ? keys[p] : keys[p - 1];
  ws_u32 own[WS_ENDS] = {0};

#if WS_STAGE == WS_COUNT
  for (ws_u32 first = 0; first < size; first += WS_TILE) {
    WS_LOAD_TILE(items, elements, first, size, WS_GREATEST)
    WS_EACH_ITEM(k) {
      const ws_key_t key = WS_KEY_OF(items[k]);
      WS_UNROLL
      for (int p = 0; p < WS_SEARCHES; p++) {
        if (WS_IS_BELOW(key, p)) own[2 * p]++;
        if (key <= keys[p]) own[2 * p + 1]++;
      }
    }
  }
  ws_add_up(totals, own);
  if (ws_thread() < WS_ENDS)
    counts[(ws_i64)ws_block() * WS_ENDS + ws_thread()] = min(totals[ws_thread()], size);
#else
  WS_SHARED ws_u32 earlier[WS_ENDS], sums[WS_SUMS];
  WS_SHARED ws_u16 places[WS_CLASSES * WS_THREADS];  // in the tile, by class and then by thread
  WS_SHARED ws_staged_t staged[WS_TILE];
  ws_u32 before[WS_ENDS] = {0};
  for (ws_i64 other = row * task.spans + ws_thread(); other < (row + 1) * task.spans;
       other += WS_THREADS) {
    WS_UNROLL
    for (int i = 0; i < WS_ENDS; i++) {
      own[i] += counts[other * WS_ENDS + i];
      before[i] += other < ws_block() ? counts[other * WS_ENDS + i] : 0;
    }
  }
  ws_add_up(totals, own);
  ws_add_up(earlier, before);
  ws_u32 next[WS_CLASSES];  // in the row
  WS_UNROLL
  for (int c = 0; c < WS_CLASSES; c++)
    next[c] = (c < WS_ENDS ? earlier[c] : (ws_u32)start) + (c ? totals[c - 1] - earlier[c - 1] : 0);
  WS_GLOBAL ws_result_t* line =
      (WS_GLOBAL ws_result_t*)(results + task.results_at) + row * task.length;

  for (ws_u32 first = 0; first < size; first += WS_TILE) {
    WS_LOAD_TILE(items, elements, first, size, WS_GREATEST)
    const ws_u32 filled = min(size - first, (ws_u32)WS_TILE);
    ws_u32 slots[WS_ITEMS];
    WS_UNROLL
    for (int c = 0; c < WS_CLASSES; c++) places[c * WS_THREADS + ws_thread()] = 0;
    WS_EACH_ITEM(k) {
      const ws_key_t key = WS_KEY_OF(items[k]);
      slots[k] = ws_thread();
      WS_UNROLL
      for (int p = 0; p < WS_SEARCHES; p++) {
        if (!WS_IS_BELOW(key, p)) slots[k] += WS_THREADS;
        if (key > keys[p]) slots[k] += WS_THREADS;
      }
      if (k * WS_THREADS + ws_thread() < filled) places[slots[k]]++;
    }
    ws_barrier();
    WS_LOCAL ws_u16* run = places + ws_thread() * WS_CLASSES;
    ws_u32 sum = 0;
    WS_UNROLL
    for (int c = 0; c < WS_CLASSES; c++) sum += run[c];
    sum += ws_sum_before(sum, sums);
    WS_UNROLL
    for (int c = WS_CLASSES - 1; c >= 0; c--) run[c] = (ws_u16)(sum -= run[c]);
    ws_barrier();
    WS_EACH_ITEM(k) {
      const ws_u32 i = k * WS_THREADS + ws_thread();
      if (i < filled) staged[places[slots[k]]++] = WS_POSITIONS ? (ws_staged_t)i : items[k];
    }
    ws_barrier();
    ws_u32 from = 0;
    WS_UNROLL
    for (int c = 0; c < WS_CLASSES; c++) {
      const ws_u32 end = places[c * WS_THREADS + WS_THREADS - 1];
      for (ws_u32 i = ws_thread(); i < end - from; i += WS_THREADS)
        line[next[c] + i] = (WS_POSITIONS ? start + first : 0) + staged[from + i];
      next[c] += end - from;
      from = end;
    }
    ws_barrier();
  }
#endif
}
