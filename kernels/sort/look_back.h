// CUDA: how a tile learns where its digits go from the tiles before it, within one launch.
//
// `work` starts as zeros. Its first line has, for each pass, a ticket and whether any row's
// keys differ in that digit. Then each row has a histogram for each pass and a line for each tile.
// A tile's word for a digit is first its own
// count and then where the next tile starts, under two bits of state. Each pass moves the states on
// by two, so what one pass leaves means "not yet" to the next, and nothing is cleared between them.

#define WS_TICKETS WS_ARRAY(ws_count_t, work)
#define WS_VARIES (WS_TICKETS + WS_DIGITS / 2)
#define WS_HISTOGRAM(row, pass) \
  (WS_TICKETS + (1 + (row) * (WS_KEY_SIZE + task.tiles) + (pass)) * WS_DIGITS)
#define WS_PROGRESS(row, tile) WS_HISTOGRAM(row, WS_KEY_SIZE + (tile))

#define WS_STATE_UNIT ((ws_count_t)1 << (8 * sizeof(ws_count_t) - 2))
#define WS_COUNTED 1
#define WS_PLACED 2
#define WS_WINDOW 2  // words that are asked for at once

// Two passes in a row that would move nothing can be left out together: the keys and the states are
// then where the next pass expects them. The first pass always runs, and with indices the last.
WS_FUNCTION bool ws_is_idle(const ws_count_t* varies, ws_u32 pass) {
  const ws_u32 first = WS_INDEX_SIZE ? (pass - 1) | 1 : pass & ~1u;
  return first > 0 && first < WS_KEY_SIZE - 1 && !(varies[first] | varies[first + 1]);
}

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
