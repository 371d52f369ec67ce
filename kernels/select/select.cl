// Finds the elements of some ranks in each row, a digit of their keys at a time from the top. A
// pass is two launches. The first counts the next digits of the keys that start as a wanted one
// does. With WS_FINISHES, the second finds in those counts the digit of each wanted key.

#define WS_BINS (1 << WS_DIGIT_BITS)

// src/ops/sort/select.c writes this.
typedef struct {
  ws_i64 values_at, results_at, counts_at;
  ws_i64 length, span, spans;  // of a row
  ws_i64 shift, wanted, result_step;
  ws_i64 ranks[WS_RANKS];
} ws_task_t;

// It starts as zeros.
typedef struct {
  ws_u64 prefix;  // the digits so far
  ws_i64 passed;  // how many keys start with lesser ones
} ws_search_t;

#define WS_PARAMETERS                                                             \
  WS_GLOBAL const char *values, WS_GLOBAL char *scratch, WS_GLOBAL char *results, \
      const ws_task_t task
#define WS_SEARCHES(row) ((WS_GLOBAL ws_search_t*)scratch + (row)*WS_RANKS)
#define WS_COUNTS(row) \
  ((WS_GLOBAL ws_u32*)(scratch + task.counts_at) + (row) * (WS_RANKS * WS_BINS))

// Searches with one prefix share the counts of the first of them.
WS_FUNCTION int ws_search_of(const ws_key_t* prefixes, ws_key_t prefix) {
  int found = WS_RANKS;
  WS_UNROLL
  for (int i = WS_RANKS - 1; i >= 0; i--) found = prefixes[i] == prefix ? i : found;
  return found;
}

WS_FUNCTION ws_key_t ws_element_of(ws_key_t key) {
#if WS_KEY_IS_FLOAT
  if (key == WS_KEY_ONES) return WS_KEY_INFINITY | WS_KEY_INFINITY >> 1;
  return key < WS_KEY_INFINITY ? WS_KEY_SIGN | (WS_KEY_INFINITY - key) : key - WS_KEY_INFINITY;
#else
  return key ^ WS_FLIP;
#endif
}

#if WS_FINISHES
#define WS_GROUPS (WS_BINS / WS_ITEMS)
#define WS_WORDS (WS_RANKS * WS_GROUPS)

WS_FUNCTION void ws_work(ws_i64 row, WS_LOCAL ws_u32* sums, WS_PARAMETERS) {
  WS_GLOBAL const ws_u32* counts = WS_COUNTS(row);
  for (int group = ws_thread(); group < WS_WORDS; group += WS_STEP) {
    ws_u32 sum = 0;
    for (int k = 0; k < WS_ITEMS; k++) sum += counts[group * WS_ITEMS + k];
    sums[group] = sum;
  }
  ws_barrier();
  if (ws_thread()) return;
  ws_key_t prefixes[WS_RANKS];
  for (int i = 0; i < WS_RANKS; i++) prefixes[i] = (ws_key_t)WS_SEARCHES(row)[i].prefix;
  for (int i = 0; i < WS_RANKS; i++) {
    ws_search_t search = WS_SEARCHES(row)[i];
    int group = ws_search_of(prefixes, prefixes[i]) * WS_GROUPS;
    for (int k = 1; k < WS_GROUPS && search.passed + sums[group] <= task.ranks[i]; k++)
      search.passed += sums[group++];
    int bin = group * WS_ITEMS;
    for (int k = 1; k < WS_ITEMS && search.passed + counts[bin] <= task.ranks[i]; k++)
      search.passed += counts[bin++];
    search.prefix = search.prefix << WS_DIGIT_BITS | bin % WS_BINS;
    WS_SEARCHES(row)[i] = search;
    if (!task.shift && i < task.wanted)
      ((WS_GLOBAL ws_key_t*)(results + task.results_at))[row * task.result_step + i] =
          ws_element_of((ws_key_t)search.prefix);
  }
}
#else
#define WS_WORDS (WS_RANKS * WS_BINS)

WS_FUNCTION void ws_work(ws_i64 block, WS_LOCAL ws_u32* bins, WS_PARAMETERS) {
  const ws_i64 row = block / task.spans, start = block % task.spans * task.span;
  const int size = (int)(task.length - start < task.span ? task.length - start : task.span);
  WS_GLOBAL const ws_key_t* elements =
      (WS_GLOBAL const ws_key_t*)(values + task.values_at) + row * task.length + start;
  ws_key_t prefixes[WS_RANKS];
  WS_UNROLL
  for (int i = 0; i < WS_RANKS; i++) prefixes[i] = (ws_key_t)WS_SEARCHES(row)[i].prefix;
  for (int i = ws_thread(); i < WS_WORDS; i += WS_STEP) bins[i] = 0;
  ws_barrier();
  for (int first = ws_thread(); first < size; first += WS_ITEMS * WS_STEP) {
    ws_key_t loaded[WS_ITEMS];
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++)
      loaded[k] = elements[first + k * WS_STEP < size ? first + k * WS_STEP : first];
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      const ws_key_t digits = WS_KEY_OF(loaded[k]) >> (int)task.shift;
      const int search = ws_search_of(prefixes, digits >> WS_DIGIT_BITS);
      if (search < WS_RANKS && first + k * WS_STEP < size)
        ws_add_local(&bins[search * WS_BINS + (int)(digits & (WS_BINS - 1))], 1u);
    }
  }
  ws_barrier();
  for (int i = ws_thread(); i < WS_WORDS; i += WS_STEP)
    if (bins[i]) ws_add_global(WS_COUNTS(row) + i, bins[i]);
}
#endif

#ifdef WS_CPU_KERNEL
static void ws_select(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  ws_u32 words[WS_WORDS];
  for (; block < last; block++) ws_work(block, words, values, scratch, results, task);
}

WS_CPU_KERNEL(ws_select)
#else
WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_u32 words[WS_WORDS];
  ws_work(ws_block(), words, values, scratch, results, task);
}
#endif
