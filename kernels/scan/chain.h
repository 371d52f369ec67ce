// CUDA's single pass: each tile learns what precedes it from the statuses of the tiles before.
//
// Tiles are handed out by ticket, so every tile that a block waits for has started, and publishes
// its piece without waiting. A strip's tiles form groups, as many as a warp has lanes. A block
// reads a window of the latest groups, sums up each in one warp, and joins the sums from left to
// right, until that takes in a head. The last tile of a group then publishes the state after the
// group, as a piece with a head. A later tile gets the same bits whether or not it sees that in
// time.
//
// The scratch starts as zeros: the ticket, then a status for each column of each tile. A status is
// a 64-bit word for each 32 bits of state. Each word carries the tag, so no fence is needed.

enum { WS_ABSENT, WS_WITHOUT_HEAD, WS_WITH_HEAD };
enum { WS_TICKET_BYTES = 128, WS_GROUP = WS_WARP / WS_COLUMNS };
enum { WS_GROUPS = WS_LOOKS * WS_LANES / WS_GROUP };
enum { WS_FEW_STRIPS = 32, WS_PATIENCE_NANOSECONDS = 1200 };

struct ws_window_t {
  ws_piece_t groups[WS_GROUPS][WS_COLUMNS];  // the last is the tile's own, up to and with the tile
  ws_piece_t in_group[WS_COLUMNS];           // and without it
  ws_u32 ticket;
};

WS_FUNCTION ws_u32 ws_take_ticket(char* scratch, ws_window_t* window) {
  if (ws_thread() == 0) window->ticket = atomicAdd((ws_u32*)scratch, 1);
  ws_barrier();
  return window->ticket;
}

WS_FUNCTION volatile ws_u64* ws_status(char* scratch, ws_u32 tile) {
  return (ws_u64*)(scratch + WS_TICKET_BYTES) +
         ((ws_u64)tile * WS_COLUMNS + ws_column()) * WS_STATE_WORDS;
}

WS_FUNCTION void ws_publish(volatile ws_u64* status, ws_piece_t piece) {
  const ws_words_t bits = {piece.state};
  const ws_u64 tag = piece.has_head ? WS_WITH_HEAD : WS_WITHOUT_HEAD;
  WS_UNROLL
  for (int i = 0; i < WS_STATE_WORDS; i++) status[i] = tag << 32 | bits.words[i];
}

// False if the status is absent, or if its words disagree because it is being replaced.
WS_FUNCTION bool ws_peek(const volatile ws_u64* status, ws_piece_t* out_piece) {
  ws_words_t bits;
  ws_u32 tag = WS_ABSENT;
  WS_UNROLL
  for (int i = 0; i < WS_STATE_WORDS; i++) {
    const ws_u64 word = status[i];
    bits.words[i] = (ws_u32)word;
    tag = i == 0 || tag == word >> 32 ? (ws_u32)(word >> 32) : WS_ABSENT;
  }
  out_piece->state = bits.state;
  out_piece->has_head = tag == WS_WITH_HEAD;
  return tag != WS_ABSENT;
}

// Waits until this warp's groups are there, and sums them up.
WS_FUNCTION void ws_fill_window(char* scratch, ws_window_t* window, ws_u32 tile, ws_u32 split,
                                ws_u32 strips, ws_piece_t whole) {
  const int farthest = (WS_GROUPS - 1) * WS_GROUP + split % WS_GROUP;
  ws_piece_t pieces[WS_LOOKS];
  for (bool is_there = false; !is_there;) {
    is_there = true;
    WS_UNROLL
    for (int look = 0; look < WS_LOOKS; look++) {
      const int back = farthest - look * WS_LANES - ws_lane();
      pieces[look] = back == 0 ? whole : ws_no_piece();
      if (back > 0 && back <= (int)split)
        is_there &= ws_peek(ws_status(scratch, tile - back * strips), &pieces[look]);
    }
  }
  WS_UNROLL
  for (int look = 0; look < WS_LOOKS; look++) {
    const int place = look * WS_LANES + ws_lane();
    const ws_piece_t sum = ws_scan_warp(pieces[look]);
    if (place % WS_GROUP == WS_GROUP - 1) window->groups[place / WS_GROUP][ws_column()] = sum;
    if (place == farthest - 1) window->in_group[ws_column()] = sum;
  }
}

// Publishes the tile's piece, and returns the state before the tile. Every thread must call this.
WS_FUNCTION ws_state_t ws_chain(char* scratch, ws_window_t* window, ws_u32 tile, ws_u32 split,
                                ws_u32 strips, bool starts_line, ws_piece_t whole) {
  const int column = ws_column(), member = split % WS_GROUP;
  if (ws_lane() == 0) ws_publish(ws_status(scratch, tile), whole);
  if (starts_line) return ws_identity();
#if __CUDA_ARCH__ >= 700
  // In a long, narrow scan the neighbours are seldom ready yet, and looking too soon only delays
  // them.
  if (strips <= WS_FEW_STRIPS && tile >= WS_THREADS) __nanosleep(WS_PATIENCE_NANOSECONDS);
#endif
  ws_piece_t before_group, before;
  do {
    ws_fill_window(scratch, window, tile, split, strips, whole);
    ws_barrier();
    before_group = window->groups[0][column];
    WS_UNROLL
    for (int group = 1; group < WS_GROUPS - 1; group++)
      before_group = ws_join(before_group, window->groups[group][column]);
    before = member ? ws_join(before_group, window->in_group[column]) : before_group;
  } while (__syncthreads_or(!before.has_head));
  if (ws_lane() == 0 && member == WS_GROUP - 1 && !whole.has_head)
    ws_publish(ws_status(scratch, tile),
               ws_join(before_group, window->groups[WS_GROUPS - 1][column]));
  return before.state;
}
