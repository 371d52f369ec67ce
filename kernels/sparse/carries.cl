// The last row that starts in a tile gets the carries of the later tiles that it reaches.

#define WS_AT_ONCE (WS_IS_VECTOR && WS_V_SIZE <= 8 ? 64 : 32)

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_V* out, WS_GLOBAL const WS_V* carries,
                         WS_GLOBAL const ws_i64* firsts, WS_GLOBAL const WS_T3* indptr,
                         const ws_task_t task) {
  const ws_index_t tile = (ws_count_t)i / WS_WIDTH, column = (ws_index_t)i - tile * WS_WIDTH;
  const ws_index_t row = (ws_index_t)firsts[tile + 1] - 1;
  if (row < firsts[tile]) return;
  const ws_index_t end = ws_at_most(WS_PLACE_OF(row + 1) / WS_TILE + 1, task.tiles);
  WS_V sum = out[row * WS_WIDTH + column];
  WS_NO_UNROLL
  for (ws_index_t next = tile + 1; next < end; next += WS_AT_ONCE) {
    WS_V parts[WS_AT_ONCE];
    WS_FOR(k, WS_AT_ONCE)
    parts[k] = next + k < end ? carries[(next + k) * WS_WIDTH + column] : ws_zero();
    WS_FOR(k, WS_AT_ONCE) sum = ws_plus(sum, parts[k]);
  }
  out[row * WS_WIDTH + column] = sum;
}
