// The last row that starts in a tile gets the carries of the later tiles that it reaches.

WS_FUNCTION void ws_item(ws_i64 tile, WS_GLOBAL WS_V* out, WS_GLOBAL const WS_V* carries,
                         WS_GLOBAL const ws_i64* firsts, WS_GLOBAL const WS_T3* indptr,
                         const ws_task_t task) {
  const ws_i64 row = firsts[tile + 1] - 1;
  if (row < firsts[tile]) return;
  const ws_i64 end = (WS_START(row + 1) + WS_TILE - 1) / WS_TILE;
  WS_V sum = out[row];
  for (ws_i64 next = tile + 1; next < end; next++) sum = ws_plus(sum, carries[next]);
  out[row] = sum;
}
