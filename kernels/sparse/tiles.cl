// A block takes a tile of a product with a vector. It stores its part of each row that
// starts there, and leaves as a carry its part of a row that started earlier.

// Loads start at a multiple of WS_ALIGN entries, so that no two warps fetch the same sector.
#define WS_SLOTS (WS_TILE + WS_ALIGN)
#define WS_GROUP 16
// A gap after each group keeps the threads that sum them in different banks. It holds that sum.
#define WS_SHARED_VALUES (WS_SLOTS + WS_SLOTS / WS_GROUP)
#define WS_PLACE(k) ((k) + (k) / WS_GROUP)

// Adds terms up to the start of a group, then whole groups, and then the rest.
WS_FUNCTION WS_V ws_sum_of(WS_LOCAL const WS_V* terms, ws_u32 k, ws_u32 end) {
  const ws_u32 head = (k + WS_GROUP - 1) / WS_GROUP, tail = end / WS_GROUP;
  WS_V sum = ws_zero();
  if (head < tail) {
    WS_NO_UNROLL
    for (; k < head * WS_GROUP; k++) sum = ws_plus(sum, terms[k + head - 1]);
#pragma unroll 8
    for (k = head; k < tail; k++) sum = ws_plus(sum, terms[k * (WS_GROUP + 1) + WS_GROUP]);
    k = tail * WS_GROUP;
  }
#pragma unroll 2
  for (; k < end; k++) sum = ws_plus(sum, terms[WS_PLACE(k)]);
  return sum;
}

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_V* out, WS_GLOBAL WS_V* carries,
                         WS_GLOBAL const ws_i64* firsts, WS_GLOBAL const WS_T3* indptr,
                         WS_GLOBAL const WS_V* data, WS_GLOBAL const WS_T5* indices,
                         WS_GLOBAL const WS_V* dense, const ws_task_t task, WS_LOCAL WS_V* terms) {
  const int thread = ws_thread();
  const ws_index_t tile = ws_block(), first = firsts[tile], last = firsts[tile + 1];
  const ws_index_t own = WS_FIRST_ENTRY(tile), base = own & -WS_ALIGN;
  const int count = (int)ws_within(WS_FIRST_ENTRY(tile + 1) - base, 0, WS_SLOTS);
  // A thread reads where its first row lies now, so that it need not wait for that at the end.
  ws_index_t row = first - 1 + thread;
  ws_index_t start = row >= first && row < last ? indptr[row] : own;
  ws_index_t end = row < last ? indptr[row + 1] : base;
  WS_V products[WS_SLOTS / WS_THREADS];
  WS_FOR(pass, WS_SLOTS / WS_THREADS) {
    const ws_index_t entry =
        pass * WS_THREADS + thread < count ? base + pass * WS_THREADS + thread : 0;
    products[pass] = WS_TIMES(WS_ONCE(data + entry), WS_ONCE(indices + entry), 0);
  }
  WS_FOR(pass, WS_SLOTS / WS_THREADS) terms[WS_PLACE(pass * WS_THREADS + thread)] = products[pass];
  ws_barrier();
  if (thread < WS_SLOTS / WS_GROUP) {
    WS_V sum = ws_zero();
    WS_FOR(k, WS_GROUP) sum = ws_plus(sum, terms[thread * (WS_GROUP + 1) + k]);
    terms[thread * (WS_GROUP + 1) + WS_GROUP] = sum;
  }
  ws_barrier();
  while (row < last) {
    *(row < first ? carries + tile : out + row) =
        ws_sum_of(terms, ws_at_most((ws_count_t)start - base, count),
                  ws_at_most((ws_count_t)end - base, count));
    row += WS_THREADS;
    if (row < last) start = indptr[row], end = indptr[row + 1];
  }
}
