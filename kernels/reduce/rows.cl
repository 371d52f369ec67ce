// Rows on a GPU. Threads past the last row repeat it, since all must reach the barriers.
#define WS_PASS_ROW(n) WS_AT(n, place),

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_u64 exchange[WS_EXCHANGE_WORDS];
  const ws_index_t row = (ws_index_t)ws_block() * (WS_THREADS / WS_LANES) + ws_thread() / WS_LANES;
  const ws_index_t rows = (ws_index_t)loop.head, length = (ws_index_t)loop.plane[0];
  const ws_place_t place = ws_locate(&loop, (row < rows ? row : rows - 1) * length);
  ws_row(WS_INPUTS(WS_PASS_ROW) WS_OUTPUTS(WS_PASS_ROW) & loop, length, ws_thread() % WS_LANES,
         row < rows, exchange);
}
