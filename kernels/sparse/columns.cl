// An item is a thread's columns of what a tile adds to the product. It stores its part of each row
// that starts there, and leaves as a carry its part of a row that started earlier.

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_V* out, WS_GLOBAL WS_V* carries,
                         WS_GLOBAL const ws_i64* firsts, WS_GLOBAL const WS_T3* indptr,
                         WS_GLOBAL const WS_V* data, WS_GLOBAL const WS_T5* indices,
                         WS_GLOBAL const WS_V* dense, const ws_task_t task) {
  const ws_index_t tile = (ws_count_t)i / WS_LANES, lane = (ws_index_t)i - tile * WS_LANES;
  const ws_index_t top = firsts[tile], last = firsts[tile + 1], stop = WS_FIRST_ENTRY(tile + 1);
  ws_index_t start = WS_FIRST_ENTRY(tile);
  for (ws_index_t row = top - 1; row < last; row++) {
    const ws_index_t end = ws_at_most(indptr[row + 1], stop);
    ws_add_up(row < top ? carries + tile * WS_WIDTH : out + row * WS_WIDTH, lane, start, end, data,
              indices, dense, task);
    start = end;
  }
}
