// Finds the first row that starts in each tile of entries, or after it.

WS_FUNCTION void ws_item(ws_i64 tile, WS_GLOBAL ws_i64* firsts, WS_GLOBAL const WS_T1* indptr,
                         const ws_task_t task) {
  ws_i64 low = tile < task.tiles ? 0 : task.rows, high = task.rows;
  while (low < high) {
    const ws_i64 middle = low + (high - low) / 2;
    if (indptr[middle] < tile * WS_TILE)
      low = middle + 1;
    else
      high = middle;
  }
  firsts[tile] = low;
}
