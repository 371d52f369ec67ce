// Folding a row on a GPU. This follows each reducer.

// A lane's items of one chunk, of which the first is at `position`.
WS_FUNCTION ws_state_t ws_fold(const ws_item_t* items, int count, ws_i64 position) {
  ws_run_t run = ws_begin(items[0]);
  WS_EACH {
    const ws_run_t next = ws_step(run, items[e], e / WS_WIDTH * WS_APART + e % WS_WIDTH);
    if (e / WS_WIDTH * WS_WIDTH < count) run = next;
  }
  return count ? ws_close(run, count, position) : ws_identity();
}

#if WS_WARP > 1
// The state of another thread in the warp.
WS_FUNCTION ws_state_t ws_shuffle(ws_state_t state, ws_u32 from) {
  union {
    ws_state_t state;
    ws_u32 words[(sizeof(ws_state_t) + 3) / 4];
  } moved;
  moved.state = state;
  WS_UNROLL
  for (int i = 0; i < (sizeof(ws_state_t) + 3) / 4; i++)
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;"
                 : "+r"(moved.words[i])
                 : "r"(from));
  return moved.state;
}
#endif

// Gives every lane the state of the whole row. All of the block's threads must call it.
WS_FUNCTION ws_state_t ws_share(ws_state_t state, WS_LOCAL ws_u64* exchange) {
  const ws_u32 own = ws_thread(), first = own & -WS_LANES;
  WS_LOCAL ws_state_t* states = (WS_LOCAL ws_state_t*)exchange;
#if WS_WARP > 1
  WS_UNROLL
  for (int distance = (WS_LANES < WS_WARP ? WS_LANES : WS_WARP) / 2; distance; distance /= 2)
    state = ws_merge(state, ws_shuffle(state, own + distance));
  if (WS_LANES <= WS_WARP) return WS_LANES > 1 ? ws_shuffle(state, first) : state;
  if (own % WS_WARP == 0) states[own / WS_WARP] = state;
  ws_barrier();
  // Only the row's first warp merges those, which spares the others more than a barrier costs.
  if (own - first < WS_WARP) {
    if (own - first < WS_LANES / WS_WARP) state = states[first / WS_WARP + own - first];
    WS_UNROLL
    for (int distance = WS_LANES / WS_WARP / 2; distance; distance /= 2)
      state = ws_merge(state, ws_shuffle(state, own + distance));
    if (own == first) states[first / WS_WARP] = state;
  }
  ws_barrier();
  state = states[first / WS_WARP];
  ws_barrier();
#elif WS_LANES > 1
  states[own] = state;
  ws_barrier();
  for (int distance = WS_LANES / 2; distance; distance /= 2) {
    if (own - first < distance) states[own] = ws_merge(states[own], states[own + distance]);
    ws_barrier();
  }
  state = states[first];
  ws_barrier();
#endif
  return state;
}
