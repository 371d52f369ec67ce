// CUDA: how a tile learns where its digits go from the tiles before it, within one launch.
//
// `work` starts as zeros. It holds a line of tickets, one for each pass; then for each row, a
// histogram for each pass and a line for each tile. A tile's word for a digit is first its own
// count and then where the next tile starts, under two bits of state. Each pass moves the states on
// by two, so what one pass leaves means "not yet" to the next, and nothing is cleared between them.

#define WS_TICKETS WS_ARRAY(ws_count_t, work)
#define WS_HISTOGRAM(row, pass) \
  (WS_TICKETS + (1 + (row) * (WS_KEY_SIZE + task.tiles) + (pass)) * WS_DIGITS)
#define WS_PROGRESS(row, tile) WS_HISTOGRAM(row, WS_KEY_SIZE + (tile))

#define WS_STATE_UNIT ((ws_count_t)1 << (8 * sizeof(ws_count_t) - 2))
#define WS_COUNTED 1
#define WS_PLACED 2
#define WS_WINDOW 4  // words that are asked for at once

WS_FUNCTION void ws_publish(ws_count_t* word, ws_u32 pass, ws_u32 state, ws_count_t value) {
  *(volatile ws_count_t*)word = (2 * pass + state) * WS_STATE_UNIT + value;
}

// Where the tile that owns `word` starts. The row's first tile is never merely counted. Tiles are
// dealt by ticket, so every earlier one is running or done.
WS_FUNCTION ws_count_t ws_look_back(const ws_count_t* word, ws_u32 pass, ws_u32 tile) {
  const volatile ws_count_t* at = word;
  const ws_count_t not_yet = 2 * pass * WS_STATE_UNIT;
  ws_count_t sum = 0;
  for (;; at -= WS_WINDOW * WS_DIGITS, tile -= WS_WINDOW) {
    ws_count_t seen[WS_WINDOW];
    WS_UNROLL
    for (int i = 0; i < WS_WINDOW; i++) seen[i] = i < tile ? at[-(i + 1) * WS_DIGITS] - not_yet : 0;
    WS_UNROLL
    for (int i = 0; i < WS_WINDOW; i++) {
      while (seen[i] < WS_COUNTED * WS_STATE_UNIT) seen[i] = at[-(i + 1) * WS_DIGITS] - not_yet;
      sum += seen[i] % WS_STATE_UNIT;
      if (seen[i] >= WS_PLACED * WS_STATE_UNIT) return sum;
    }
  }
}
