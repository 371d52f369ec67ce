// CUDA's single pass: each tile learns what precedes it from the statuses of the tiles before.
//
// Tiles are handed out by ticket, so every tile that a block waits for has started, and publishes
// its own piece without waiting. A tile finds the nearest complete status and folds the partial
// ones after it from left to right. That gives the same bits whichever status it happened to find.
//
// The scratch starts as zeros: the ticket, then a status for each column of each tile. A status is
// a 64-bit word for each 32 bits of state. Each word carries the tag, so no fence is needed.

enum { WS_ABSENT, WS_PARTIAL, WS_COMPLETE };
enum { WS_TICKET_BYTES = 128, WS_WINDOW = WS_LOOKS * WS_LANES };

struct ws_window_t {
  ws_state_t states[WS_WINDOW][WS_COLUMNS];  // from the nearest tile backwards
  ws_state_t before[WS_COLUMNS];
  ws_u32 nearest[WS_COLUMNS];  // complete status
  ws_u32 ticket;
};

WS_FUNCTION ws_u32 ws_take_ticket(char* scratch, ws_window_t* window) {
  if (ws_thread() == 0) window->ticket = atomicAdd((ws_u32*)scratch, 1);
  if (ws_lane() == 0) window->nearest[ws_column()] = WS_WINDOW;
  ws_barrier();
  return window->ticket;
}

WS_FUNCTION volatile ws_u64* ws_status(char* scratch, ws_u32 tile) {
  return (ws_u64*)(scratch + WS_TICKET_BYTES) +
         ((ws_u64)tile * WS_COLUMNS + ws_column()) * WS_STATE_WORDS;
}

WS_FUNCTION void ws_publish(volatile ws_u64* status, ws_state_t state, ws_u64 tag) {
  const ws_words_t bits = {state};
  WS_UNROLL
  for (int i = 0; i < WS_STATE_WORDS; i++) status[i] = tag << 32 | bits.words[i];
}

// A status whose words disagree is being replaced, and counts as absent.
WS_FUNCTION ws_u32 ws_peek(const volatile ws_u64* status, ws_state_t* out_state) {
  ws_words_t bits;
  ws_u32 tag = WS_ABSENT;
  WS_UNROLL
  for (int i = 0; i < WS_STATE_WORDS; i++) {
    const ws_u64 word = status[i];
    bits.words[i] = (ws_u32)word;
    tag = i == 0 || tag == word >> 32 ? (ws_u32)(word >> 32) : WS_ABSENT;
  }
  *out_state = bits.state;
  return tag;
}

// Waits until this thread's part of the window is there, and notes the nearest complete status.
WS_FUNCTION void ws_fill_window(char* scratch, ws_window_t* window, ws_u32 tile, ws_u32 split,
                                ws_u32 strips) {
  ws_state_t states[WS_LOOKS];
  ws_u32 nearest;
  for (bool is_waiting = true; is_waiting;) {
    is_waiting = false;
    nearest = WS_WINDOW;
    WS_UNROLL
    for (int look = WS_LOOKS - 1; look >= 0; look--) {
      const ws_u32 back = look * WS_LANES + ws_lane();
      // Beyond the first tile, which is always complete, it is read again.
      const ws_u32 tag =
          ws_peek(ws_status(scratch, tile - min(back + 1, split) * strips), &states[look]);
      is_waiting |= tag == WS_ABSENT;
      if (tag == WS_COMPLETE) nearest = back;
    }
  }
  WS_UNROLL
  for (int look = 0; look < WS_LOOKS; look++)
    window->states[look * WS_LANES + ws_lane()][ws_column()] = states[look];
  const ws_u32 neighbour = __shfl_up_sync(0xffffffff, nearest, WS_COLUMNS % WS_WARP);
  if (nearest < (ws_thread() % WS_WARP < WS_COLUMNS ? (ws_u32)WS_WINDOW : neighbour))
    atomicMin(&window->nearest[ws_column()], nearest);
}

// Publishes the tile's piece, and returns the state before the tile. Every thread must call this.
WS_FUNCTION ws_state_t ws_chain(char* scratch, ws_window_t* window, ws_u32 tile, ws_u32 split,
                                ws_u32 strips, bool starts_line, ws_piece_t whole) {
  const int column = ws_column();
  if (ws_lane() == 0)
    ws_publish(ws_status(scratch, tile), whole.state, whole.has_head ? WS_COMPLETE : WS_PARTIAL);
  if (starts_line) return ws_identity();
  do {
    ws_fill_window(scratch, window, tile, split, strips);
    ws_barrier();
  } while (__syncthreads_or(window->nearest[column] == WS_WINDOW));
  if (ws_lane() == 0) {
    int back = window->nearest[column];
    ws_state_t before = window->states[back][column];
#pragma unroll 8
    for (back--; back >= 0; back--) before = ws_merge(before, window->states[back][column]);
    if (!whole.has_head)
      ws_publish(ws_status(scratch, tile), ws_merge(before, whole.state), WS_COMPLETE);
    window->before[column] = before;
  }
  ws_barrier();
  return window->before[column];
}
