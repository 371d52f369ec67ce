// A block takes WS_TILE entries, however the rows divide them. It stores its part of each row that
// starts there, and leaves as a carry its part of a row that started earlier.

#define WS_GROUP 16
// A gap after each group keeps the threads that sum them in different banks. It holds that sum.
#define WS_SHARED_VALUES (WS_TILE + WS_TILE / WS_GROUP)
#define WS_PLACE(k) ((k) + (k) / WS_GROUP)

WS_FUNCTION WS_V ws_sum_of(WS_LOCAL const WS_V* terms, int k, int end) {
  WS_V sum = ws_zero();
  while (k < end) {
    const bool is_whole = k % WS_GROUP == 0 && k + WS_GROUP <= end;
    sum = ws_plus(sum, terms[WS_PLACE(k) + (is_whole ? WS_GROUP : 0)]);
    k += is_whole ? WS_GROUP : 1;
  }
  return sum;
}

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_V* out, WS_GLOBAL WS_V* carries,
                         WS_GLOBAL const ws_i64* firsts, WS_GLOBAL const WS_T3* indptr,
                         WS_GLOBAL const WS_V* data, WS_GLOBAL const WS_T5* indices,
                         WS_GLOBAL const WS_V* dense, const ws_task_t task, WS_LOCAL WS_V* terms) {
  const int thread = ws_thread();
  const ws_i64 tile = ws_block(), base = tile * WS_TILE;
  const ws_i64 first = firsts[tile], last = firsts[tile + 1];
  WS_UNROLL
  for (int pass = 0; pass < WS_TILE / WS_THREADS; pass++) {
    const int k = pass * WS_THREADS + thread;
    const ws_i64 entry = base + k < task.entries ? base + k : base;
    terms[WS_PLACE(k)] = WS_TERM(entry, 0);
  }
  ws_barrier();
  if (thread < WS_TILE / WS_GROUP) {
    WS_V sum = ws_zero();
    for (int k = 0; k < WS_GROUP; k++) sum = ws_plus(sum, terms[thread * (WS_GROUP + 1) + k]);
    terms[thread * (WS_GROUP + 1) + WS_GROUP] = sum;
  }
  ws_barrier();
  for (ws_i64 row = first - 1 + thread; row < last; row += WS_THREADS) {
    const int start = row < first ? 0 : (int)ws_within(WS_START(row) - base, 0, WS_TILE);
    const WS_V sum = ws_sum_of(terms, start, (int)ws_within(WS_START(row + 1) - base, 0, WS_TILE));
    *(row < first ? carries + tile : out + row) = sum;
  }
}
