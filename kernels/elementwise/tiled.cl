// Elementwise work where some inputs run along another axis than the output. A block does one tile
// of WS_TILE_X by WS_TILE_Y elements, and turns those inputs in its own memory.
//
// Two blocks that write parts of one sector of memory slow each other badly. So where the output's
// rows are not aligned, each row of a tile starts up to WS_HALO elements early, at a sector's
// start.

#define WS_TILE_PASSES ((WS_TILE_X * WS_TILE_Y / WS_WIDTH + WS_THREADS - 1) / WS_THREADS)
// The other inputs are read before the barrier, unless their elements are small. NVIDIA's OpenCL
// compiler would wait for each such pack at once, and hold every element in a register of its own.
#ifdef __OPENCL_VERSION__
#define WS_READS_LATE (WS_WIDTH >= (WS_HALO ? 8 : 16))
#else
#define WS_READS_LATE (WS_WIDTH == 16)
#endif

// The tiles are one variable, since PoCL 5 without its optimiser aborts over one that is not used.
#define WS_DECLARE_TILE(n) uint4 tile##n[(ws_tile_bytes_##n + 15) / 16];
#define WS_STAGE_TILE(n) \
  ws_stage_##n((WS_LOCAL char*)tiles.tile##n, WS_AT(n, corner), &loop, window);
#define WS_UNSTAGE(n) \
  ws_unstage_##n((WS_LOCAL const char*)tiles.tile##n, spot.x, spot.y, &packs[pass].a##n);
#define WS_READ(n) \
  if (!ws_stage_width_##n) packs[pass].a##n = ws_get_pack_##n(WS_AT(n, spot.place), &loop);
#define WS_WRITE(n) ws_put_pack_##n(WS_AT(n, spot.place), &loop, packs[pass].a##n);
#define WS_AT_ELEMENT(n) (WS_AT(n, spot.place) + (ws_i64)i * ws_step_##n(&loop))
#define WS_READ_ONE(n) \
  if (!ws_stage_width_##n) packs[pass].a##n.elements[i] = ws_get_##n(WS_AT_ELEMENT(n));
#define WS_TAKE_ONE(n) values.a##n = packs[pass].a##n.elements[i];
#define WS_WRITE_ONE(n) ws_put_##n(WS_AT_ELEMENT(n), values.a##n);
#define WS_ALIGN_ROW(n) \
  spot.x -= (ws_u32)ws_offset_##n(loop, &spot.place) / sizeof(ws_element_##n) % WS_HALO;

typedef struct {
  WS_INPUTS(WS_DECLARE_TILE)
} ws_tiles_t;

// Where a thread's pack lies, in the tile and in the loop.
typedef struct {
  int x, y;
  ws_place_t place;
} ws_spot_t;

WS_FUNCTION ws_spot_t ws_find_pack(int pass, ws_place_t corner, const ws_loop_t* loop) {
  const ws_u32 first = (pass * WS_THREADS + ws_thread()) * WS_WIDTH;
  ws_spot_t spot = {(int)(first % WS_TILE_X), (int)(first / WS_TILE_X), corner};
  spot.place.along[1] += spot.y;
#if WS_HALO
  WS_OUTPUTS(WS_ALIGN_ROW)  // there is only one
#endif
  spot.place.along[0] += spot.x;
  return spot;
}

WS_FUNCTION bool ws_columns_exist(ws_window_t window, int x, int count) {
  return WS_HALO ? x >= window.first_x && x + count <= window.end_x : x < window.end_x;
}

WS_FUNCTION int ws_at_most(ws_index_t count, int limit) {
  return count < limit ? (int)count : limit;
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_tiles_t tiles;
  ws_place_t corner = ws_locate(&loop, ws_block());
  corner.along[0] *= WS_TILE_X;
  corner.along[1] *= WS_TILE_Y;
  const ws_window_t window = {corner.along[0] ? -WS_HALO : 0,
                              ws_at_most((ws_index_t)loop.plane[0] - corner.along[0], WS_TILE_X),
                              ws_at_most((ws_index_t)loop.plane[1] - corner.along[1], WS_TILE_Y)};

  ws_packs_t packs[WS_TILE_PASSES];
  WS_UNROLL
  for (int pass = 0; pass < WS_TILE_PASSES; pass++) {
    const ws_spot_t spot = ws_find_pack(pass, corner, &loop);
    if (spot.y >= window.end_y || WS_READS_LATE) continue;
    if (ws_columns_exist(window, spot.x, WS_WIDTH)) {
      WS_INPUTS(WS_READ)
    } else if (WS_HALO) {
      WS_UNROLL
      for (int i = 0; i < WS_WIDTH; i++) {
        if (!ws_columns_exist(window, spot.x + i, 1)) continue;
        WS_INPUTS(WS_READ_ONE)
      }
    }
  }
  WS_INPUTS(WS_STAGE_TILE)
  ws_barrier();
  WS_UNROLL
  for (int pass = 0; pass < WS_TILE_PASSES; pass++) {
    const ws_spot_t spot = ws_find_pack(pass, corner, &loop);
    if (spot.y >= window.end_y || spot.x >= window.end_x) continue;
    const bool is_whole = ws_columns_exist(window, spot.x, WS_WIDTH);
    if (WS_READS_LATE && is_whole) {
      WS_INPUTS(WS_READ)
    }
    WS_INPUTS(WS_UNSTAGE)
    if (is_whole) {
      ws_compute_packs(&packs[pass], &loop.scalars, 0);
      WS_OUTPUTS(WS_WRITE)
    } else if (WS_HALO) {
      WS_UNROLL
      for (int i = 0; i < WS_WIDTH; i++) {
        if (!ws_columns_exist(window, spot.x + i, 1)) continue;
        if (WS_READS_LATE) {
          WS_INPUTS(WS_READ_ONE)
        }
        ws_values_t values;
        WS_INPUTS(WS_TAKE_ONE)
        ws_compute(&values, &loop.scalars, 0);
        WS_OUTPUTS(WS_WRITE_ONE)
      }
    }
  }
}
