// A scan on a GPU of columns that are many or short: each thread goes down one whole line.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const ws_index_t column = (ws_index_t)ws_block() * WS_THREADS + ws_thread();
  const ws_index_t length = (ws_index_t)job.length;
  if (column >= (ws_index_t)job.columns) return;
  ws_place_t place = ws_locate(&walk, 0, 0, column, 0);
  ws_state_t state = ws_identity();
  WS_NO_UNROLL
  for (ws_index_t first = 0; first < length; first += WS_BATCH) {
    ws_raw_t raws[WS_BATCH];
    WS_UNROLL
    for (int i = 0; i < WS_BATCH; i++)
      if (first + i < length) raws[i] = ws_read(WS_WITH_BUFFERS(ws_move(&walk, place, 0, i)));
    WS_UNROLL
    for (int i = 0; i < WS_BATCH; i++) {
      if (first + i >= length) break;
      const ws_state_t before = raws[i].is_head ? ws_identity() : state;
      state = ws_merge(before, ws_state_of(raws[i], &job));
      ws_write(WS_WITH_BUFFERS(&job), target, place, WS_AS_RESULT(WS_EXCLUSIVE ? before : state));
      place = ws_move(&walk, place, 0, 1);
    }
  }
}
