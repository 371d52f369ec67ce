// OpenCL: counts one pass's digits. A block takes a span of a row, tile by tile.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_u32 counts[WS_DIGITS];
  const ws_u32 row = ws_block() / (ws_u32)task.spans, span = ws_block() % (ws_u32)task.spans;
  const ws_u32 own = ws_thread(), digit = WS_DIGIT_AT(own);
  const ws_i64 end = WS_LEAST((span + 1) * task.span, task.tiles);
  counts[digit] = 0;
  for (ws_i64 tile = span * task.span; tile < end; tile++) {
    WS_GLOBAL const ws_key_t* from =
        WS_ARRAY(const ws_key_t, keys_in) + row * task.length + tile * WS_TILE + own;
    const int left = (int)WS_LEAST(WS_TILE, task.length - tile * WS_TILE) - (int)own;
    ws_key_t keys[WS_ITEMS];
    WS_EACH_ITEM(k) keys[k] = k * WS_THREADS < left ? from[k * WS_THREADS] : 0;
    WS_TILE_LINE(row, tile)[own] = counts[digit];
    ws_barrier();
    WS_EACH_ITEM(k) {
      if (k * WS_THREADS < left) atomic_inc(&counts[ws_digit(keys[k], (ws_u32)task.pass)]);
    }
    ws_barrier();
  }
  WS_SPAN_LINE(row, span)[own] = counts[digit];
}
