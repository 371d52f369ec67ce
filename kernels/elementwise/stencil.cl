// Elementwise work on an array's neighbours. A thread does one column of WS_PASSES rows in
// WS_PLANES planes, and the loop counts such tiles. Its `head` has the true extents of axes 1
// and 2. The first WS_HALO and the last WS_TAIL places of each row are idle.
//
// WS_NEIGHBOURS(X) is X(n, like, dx, dy, dz) for each input n, which is input `like` moved by so
// many elements. Equal addresses are then equal expressions, and the compiler loads each once.
#define WS_FIND(n) WS_GLOBAL const char* corner##n = WS_AT(n, place);
#define WS_FIND_OUTPUT(n) WS_GLOBAL char* corner##n = WS_AT(n, place);
#define WS_ALONG(n, axis) (axis < WS_RANK ? (ws_i64)WS_STRIDE(loop, n, axis % WS_RANK) : 0)
#define WS_NEAR(n, dx, dy, dz)                                         \
  (corner##n + (z + dz) * WS_ALONG(n, 2) + (y + dy) * WS_ALONG(n, 1) + \
   dx * (ws_i64)ws_step_##n(&loop))
#define WS_READ(n, like, dx, dy, dz) values[z][y].a##n = ws_get_##n(WS_NEAR(like, dx, dy, dz));
#define WS_WRITE(n) ws_put_##n(WS_NEAR(n, 0, 0, 0), values[z][y].a##n);

// The last tile along an axis moves back until it fits. Returns how much it then repeats.
WS_FUNCTION int ws_fit_tile(ws_index_t* along, int size, ws_index_t extent) {
  const ws_index_t first = *along * size;
  *along = first + size > extent ? extent - size : first;
  return first - *along;
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const ws_index_t position = (ws_index_t)ws_block() * WS_THREADS + ws_thread();
  if (position >= (ws_index_t)loop.size) return;
  ws_place_t place = ws_locate(&loop, position);
  if (place.along[0] < WS_HALO || place.along[0] >= (ws_index_t)loop.plane[0] - WS_TAIL) return;
  const int old_rows = ws_fit_tile(&place.along[1], WS_PASSES, (ws_index_t)loop.head);
#if WS_PLANES > 1
  const int old_planes = ws_fit_tile(&place.along[2], WS_PLANES, (ws_index_t)(loop.head >> 32));
#else
  const int old_planes = 0;
#endif
  WS_INPUTS(WS_FIND)
  WS_OUTPUTS(WS_FIND_OUTPUT)
  ws_values_t values[WS_PLANES][WS_PASSES];
  WS_UNROLL
  for (int z = 0; z < WS_PLANES; z++) {
    WS_UNROLL
    for (int y = 0; y < WS_PASSES; y++) {
      WS_NEIGHBOURS(WS_READ)
    }
  }
  WS_UNROLL
  for (int z = 0; z < WS_PLANES; z++) {
    WS_UNROLL
    for (int y = 0; y < WS_PASSES; y++) ws_compute(&values[z][y], &loop.scalars, 0);
  }
  if (old_rows | old_planes) {
    WS_UNROLL
    for (int i = 0; i < WS_PLANES * WS_PASSES; i++) {
      const int z = i / WS_PASSES, y = i % WS_PASSES;
      if (y >= old_rows && z >= old_planes) {
        WS_OUTPUTS(WS_WRITE)
      }
    }
    return;
  }
  WS_UNROLL
  for (int i = 0; i < WS_PLANES * WS_PASSES; i++) {
    const int z = i / WS_PASSES, y = i % WS_PASSES;
    WS_OUTPUTS(WS_WRITE)
  }
}
