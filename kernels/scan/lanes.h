// Scanning one piece from each thread of a block, in a fixed order. Threads that are WS_COLUMNS
// apart are the lanes of one column. WS_COLUMNS is a power of two up to 32.

#define WS_LANES (WS_THREADS / WS_COLUMNS)

WS_FUNCTION int ws_column(void) { return ws_thread() % WS_COLUMNS; }
WS_FUNCTION int ws_lane(void) { return ws_thread() / WS_COLUMNS; }

// ws_scan_lanes returns what the column's earlier lanes make, and gives what all of them make.
// Every thread must call it, and pass a barrier before it calls it again.

#ifdef __CUDACC_RTC__

#define WS_WARP 32
#define WS_EXCHANGE (WS_THREADS / WS_WARP * WS_COLUMNS)  // pieces in the block's memory
#define WS_STATE_WORDS ((sizeof(ws_state_t) + 3) / 4)

typedef union {
  ws_state_t state;
  ws_u32 words[WS_STATE_WORDS];
} ws_words_t;

WS_FUNCTION ws_piece_t ws_shuffle_up(ws_piece_t piece, int distance) {
  ws_words_t moved = {piece.state};
  WS_UNROLL
  for (int i = 0; i < WS_STATE_WORDS; i++)
    moved.words[i] = __shfl_up_sync(0xffffffff, moved.words[i], distance);
  piece.state = moved.state;
  piece.has_head = __shfl_up_sync(0xffffffff, piece.has_head, distance);
  return piece;
}

// What this lane and the earlier ones of its warp make.
WS_FUNCTION ws_piece_t ws_scan_warp(ws_piece_t own) {
  WS_UNROLL
  for (int distance = WS_COLUMNS; distance < WS_WARP; distance *= 2) {
    const ws_piece_t earlier = ws_shuffle_up(own, distance);
    if (ws_thread() % WS_WARP >= distance) own = ws_join(earlier, own);
  }
  return own;
}

WS_FUNCTION ws_piece_t ws_scan_lanes(ws_piece_t own, ws_piece_t* exchange, ws_piece_t* out_whole) {
  const int within = ws_thread() % WS_WARP, warp = ws_thread() / WS_WARP;
  own = ws_scan_warp(own);
  if (within >= WS_WARP - WS_COLUMNS) exchange[warp * WS_COLUMNS + ws_column()] = own;
  const ws_piece_t in_warp = ws_shuffle_up(own, WS_COLUMNS % WS_WARP);
  ws_barrier();
  ws_piece_t before = ws_no_piece(), whole = exchange[ws_column()];
  WS_UNROLL
  for (int other = 1; other < WS_THREADS / WS_WARP; other++) {
    if (other == warp) before = whole;
    whole = ws_join(whole, exchange[other * WS_COLUMNS + ws_column()]);
  }
  *out_whole = whole;
  return within >= WS_COLUMNS ? ws_join(before, in_warp) : before;
}

#else

#define WS_WARP 1
#define WS_GROUP (WS_LANES >= 64 ? 8 : WS_LANES >= 16 ? 4 : 2)  // lanes that one thread sums up
#define WS_EXCHANGE (WS_THREADS + WS_THREADS / WS_GROUP)

WS_FUNCTION ws_piece_t ws_scan_lanes(ws_piece_t own, WS_LOCAL ws_piece_t* exchange,
                                     ws_piece_t* out_whole) {
  WS_LOCAL ws_piece_t* lanes = exchange + ws_column();
  WS_LOCAL ws_piece_t* groups = lanes + WS_THREADS;
  const int lane = ws_lane(), group = lane / WS_GROUP;
  lanes[lane * WS_COLUMNS] = own;
  ws_barrier();
  ws_piece_t in_group = ws_no_piece();
  for (int other = group * WS_GROUP; other < lane; other++)
    in_group = ws_join(in_group, lanes[other * WS_COLUMNS]);
  if (lane % WS_GROUP == WS_GROUP - 1) groups[group * WS_COLUMNS] = ws_join(in_group, own);
  ws_barrier();
  ws_piece_t before = ws_no_piece(), whole = ws_no_piece();
  for (int other = 0; other < WS_LANES / WS_GROUP; other++) {
    if (other == group) before = whole;
    whole = ws_join(whole, groups[other * WS_COLUMNS]);
  }
  *out_whole = whole;
  return ws_join(before, in_group);
}

#endif
