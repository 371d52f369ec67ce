// CUDA: counts the digits of every pass in one reading. A block takes a span of a row.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_u32 counts[WS_KEY_SIZE * WS_DIGITS];
  for (ws_u32 i = ws_thread(); i < WS_KEY_SIZE * WS_DIGITS; i += WS_THREADS) counts[i] = 0;
  ws_barrier();

  const ws_u32 row = ws_block() / (ws_u32)task.spans, span = ws_block() % (ws_u32)task.spans;
  const ws_i64 start = span * task.span * task.tile;
  const ws_u32 size = (ws_u32)WS_LEAST(task.span * task.tile, task.length - start);
  const ws_key_t* from = WS_ARRAY(const ws_key_t, keys_in) + row * task.length + start;
  for (ws_u32 first = ws_thread(); first < size; first += WS_TILE) {
    const ws_key_t* own = from + first;
    const ws_u32 left = size - first;
    ws_key_t keys[WS_ITEMS];
    WS_EACH_ITEM(k) keys[k] = k * WS_THREADS < left ? own[k * WS_THREADS] : 0;
    WS_EACH_ITEM(k) {
      if (k * WS_THREADS >= left) break;
      WS_UNROLL
      for (int pass = 0; pass < WS_KEY_SIZE; pass++)
        atomicAdd(&counts[pass * WS_DIGITS + ws_digit(keys[k], pass)], 1u);
    }
  }
  ws_barrier();
  for (ws_u32 i = ws_thread(); i < WS_KEY_SIZE * WS_DIGITS; i += WS_THREADS)
    if (counts[i]) atomicAdd(WS_HISTOGRAM(row, 0) + i, (ws_count_t)counts[i]);
  const ws_u32 pass = ws_thread();
  if (pass < WS_KEY_SIZE && counts[pass * WS_DIGITS + ws_digit(from[-start], pass)] != size)
    WS_VARIES[pass] = 1;
}
