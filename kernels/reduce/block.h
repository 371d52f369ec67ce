// Merging the states of a block's threads, in a fixed order.

#define WS_SLOTS (WS_ACROSS ? WS_WIDTH : WS_ROWS)  // results that a thread works on
#define WS_EXCHANGE (WS_SLOTS * WS_THREADS / 2)    // states in the block's memory

#ifdef __CUDACC_RTC__

#define WS_WARP 32

WS_FUNCTION ws_state_t ws_shuffle_down(ws_state_t state, ws_u32 distance) {
  union {
    ws_state_t state;
    ws_u32 words[(sizeof(ws_state_t) + 3) / 4];
  } moved = {state};
  WS_UNROLL
  for (int i = 0; i < (sizeof(ws_state_t) + 3) / 4; i++)
    moved.words[i] = __shfl_down_sync(0xffffffff, moved.words[i], distance);
  return moved.state;
}

#else
#define WS_WARP 1
#endif

// Within each `reach` neighbouring threads, merges those that are a multiple of `apart` apart into
// the first of them. Both are powers of two. Every thread of the block must call this.
WS_FUNCTION void ws_merge_block(ws_state_t* states, WS_LOCAL ws_state_t* exchange, ws_u32 apart,
                                ws_u32 reach) {
  const ws_u32 own = ws_thread() & (reach - 1), base = (ws_thread() - own) / 2;
  ws_u32 distance = reach / 2;
  for (; distance >= apart && distance >= WS_WARP; distance /= 2) {
    if (own >= distance && own < 2 * distance) {
      WS_UNROLL
      for (int slot = 0; slot < WS_SLOTS; slot++)
        exchange[slot * (WS_THREADS / 2) + base + own - distance] = states[slot];
    }
    ws_barrier();
    if (own < distance) {
      WS_UNROLL
      for (int slot = 0; slot < WS_SLOTS; slot++)
        states[slot] = ws_merge(states[slot], exchange[slot * (WS_THREADS / 2) + base + own]);
    }
    ws_barrier();
  }
#if WS_WARP > 1
  for (; distance >= apart; distance /= 2) {
    WS_UNROLL
    for (int slot = 0; slot < WS_SLOTS; slot++)
      states[slot] = ws_merge(states[slot], ws_shuffle_down(states[slot], distance));
  }
#endif
}
