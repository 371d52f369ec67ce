// Elementwise work whose WS_COUNT outputs take turns in memory. A block puts them in that order in
// shared memory, and stores them as one run.
//
// WS_TURNS(X) is X(n, turn) for each output n, and WS_FIRST(X) is X(n) for the one with turn 0.
#define WS_READ(n) values[pass].a##n = ws_get_##n(WS_AT(n, place));
#define WS_KEEP(n, turn) results[own * WS_COUNT + turn] = values[pass].a##n;
#define WS_ELEMENT(n) ws_element_##n
#define WS_START(n) WS_AT(n, start)
#define WS_POSITION (first + own < size ? first + own : size - 1)

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED WS_FIRST(WS_ELEMENT) results[WS_TILE_X * WS_COUNT];
  const ws_index_t size = (ws_index_t)loop.size, first = (ws_index_t)ws_block() * WS_TILE_X;
  ws_values_t values[WS_PASSES];
  WS_UNROLL
  for (int pass = 0; pass < WS_PASSES; pass++) {
    const int own = pass * WS_THREADS + ws_thread();
    const ws_place_t place = ws_locate(&loop, WS_POSITION);
    WS_INPUTS(WS_READ)
  }
  WS_UNROLL
  for (int pass = 0; pass < WS_PASSES; pass++) {
    const int own = pass * WS_THREADS + ws_thread();
    ws_compute(&values[pass], &loop.scalars, WS_POSITION);
    WS_TURNS(WS_KEEP)
  }
  ws_barrier();
  const ws_place_t start = ws_locate(&loop, first);
  WS_GLOBAL WS_FIRST(WS_ELEMENT)* run = (WS_GLOBAL WS_FIRST(WS_ELEMENT)*)WS_FIRST(WS_START);
  const int length = (size - first < WS_TILE_X ? (int)(size - first) : WS_TILE_X) * WS_COUNT;
  WS_UNROLL
  for (int i = 0; i < WS_PASSES * WS_COUNT; i++) {
    const int own = i * WS_THREADS + ws_thread();
    if (own < length) run[own] = results[own];
  }
}
