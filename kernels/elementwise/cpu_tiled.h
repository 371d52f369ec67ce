// Elementwise work on the CPU where some inputs run along another axis than the output. A block is
// one tile. Those inputs' tiles are first copied out: rows a power of two apart would otherwise
// evict each other from the cache while the tile is read across them.

// A line of padding keeps the copy's own rows apart in the cache.
template <class T>
constexpr int ws_pitch = WS_TILE_Y + (WS_TILE_Y * sizeof(T) > 64 ? 64 / sizeof(T) : 0);

#define WS_DECLARE_TILE(n) \
  ws_element_##n tile##n[ws_stage_width_##n ? WS_TILE_X : 1][ws_pitch<ws_element_##n>];
#define WS_STAGE_TILE(n)  \
  if (ws_stage_width_##n) \
    ws_stage<ws_get_##n>(tile##n, WS_AT(n, place), loop.strides + n * WS_RANK, nx, ny);
#define WS_FIND_ROW(n) const auto row##n = WS_AT(n, place);
#define WS_READ(n) \
  values.a##n = ws_stage_width_##n ? tile##n[x][y] : ws_get_##n(row##n + x * ws_step_##n(&loop));
#define WS_WRITE(n) ws_put_##n(row##n + x * ws_step_##n(&loop), values.a##n);

template <auto get, class T, int pitch>
WS_FUNCTION void ws_stage(T (*tile)[pitch], const char* corner, const ws_i64* strides, ws_i64 nx,
                          ws_i64 ny) {
  const ws_i64 step = strides[1];
  for (ws_i64 x = 0; x < nx; x++) {
    const char* row = corner + x * strides[0];
    if (step == sizeof(T) && ny == WS_TILE_Y) {
      for (int line = 0; line < WS_TILE_Y * sizeof(T); line += 64)
        __builtin_prefetch(row + 8 * strides[0] + line);
      __builtin_memcpy(tile[x], row, WS_TILE_Y * sizeof(T));
    } else {
      for (ws_i64 y = 0; y < ny; y++) tile[x][y] = get(row + y * step);
    }
  }
}

static void ws_tiled(ws_i64 first, ws_i64 last, WS_PARAMETERS) {
  const ws_scalars_t scalars = loop.scalars;
  WS_INPUTS(WS_DECLARE_TILE)
  for (ws_i64 block = first; block < last; block++) {
    ws_place_t place = ws_locate(&loop, block);
    place.along[0] *= WS_TILE_X;
    place.along[1] *= WS_TILE_Y;
    const ws_i64 nx =
        loop.plane[0] - place.along[0] < WS_TILE_X ? loop.plane[0] - place.along[0] : WS_TILE_X;
    const ws_i64 ny =
        loop.plane[1] - place.along[1] < WS_TILE_Y ? loop.plane[1] - place.along[1] : WS_TILE_Y;
    WS_INPUTS(WS_STAGE_TILE)
    for (ws_i64 y = 0; y < ny; y++, place.along[1]++) {
      WS_INPUTS(WS_FIND_ROW)
      WS_OUTPUTS(WS_FIND_ROW)
      for (ws_i64 start = 0, stop; start < nx; start = stop) {
        stop = nx;
        WS_SEAMS(WS_STOP_AT_SEAM)
        WS_INDEPENDENT
        for (ws_i64 x = start; x < stop; x++) {
          ws_values_t values;
          WS_INPUTS(WS_READ)
          WS_SEAMS(WS_KEEP_POSITION)
          ws_compute(&values, &scalars, 0);
          WS_OUTPUTS(WS_WRITE)
        }
      }
    }
  }
}

WS_CPU_KERNEL(ws_tiled)
