// An item is a thread's columns of one row of the product, or on a CPU all of them.

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_V* out, WS_GLOBAL const WS_T1* indptr,
                         WS_GLOBAL const WS_V* data, WS_GLOBAL const WS_T3* indices,
                         WS_GLOBAL const WS_V* dense, const ws_task_t task) {
#if defined(WS_CPU_KERNEL) && !WS_IS_VECTOR
  out += i * WS_WIDTH;
  for (ws_index_t column = 0; column < WS_WIDTH; column++) out[column] = ws_zero();
  for (ws_index_t entry = WS_START(i), end = WS_START(i + 1); entry < end; entry++) {
    const WS_V value = data[entry],
               *line = dense + ws_at_most(indices[entry], task.depth - 1) * WS_WIDTH;
    WS_INDEPENDENT
    for (ws_index_t column = 0; column < WS_WIDTH; column++)
      out[column] = ws_plus(out[column], ws_times(value, line[column]));
  }
#else
  const ws_index_t row = (ws_count_t)i / WS_LANES, lane = (ws_index_t)i - row * WS_LANES;
  ws_add_up(out + row * WS_WIDTH, lane, WS_START(row), WS_START(row + 1), data, indices, dense,
            task);
#endif
}
