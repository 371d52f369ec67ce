// Finds the first row that starts in each tile, or after it. A round of the search waits for memory
// once, however many places it looks at.

#define WS_WAYS 8

WS_FUNCTION void ws_item(ws_i64 tile, WS_GLOBAL ws_i64* firsts, WS_GLOBAL const WS_T1* indptr,
                         const ws_task_t task) {
  ws_index_t low = tile < task.tiles ? 0 : task.rows, high = task.rows;
  while (low < high) {
    const ws_index_t step = (high - low) / WS_WAYS + 1;
    int passed = 0;
    WS_FOR(k, WS_WAYS - 1) {
      const ws_index_t row = low + (k + 1) * step - 1;
      passed += (row < high) & (WS_PLACE_OF(row < high ? row : low) < tile * WS_TILE);
    }
    low += passed * step;
    if (low + step - 1 < high) high = low + step - 1;
  }
  firsts[tile] = low;
}
