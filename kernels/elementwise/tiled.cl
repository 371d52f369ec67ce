// Elementwise work where some inputs run along another axis than the output. A block does one tile
// of WS_TILE_X by WS_TILE_Y elements, and turns those inputs in its own memory.

#define WS_TILE_PASSES ((WS_TILE_X * WS_TILE_Y / WS_WIDTH + WS_THREADS - 1) / WS_THREADS)

#define WS_DECLARE_TILE(n) WS_SHARED uint4 tile##n[(ws_tile_bytes_##n + 15) / 16];
#define WS_READ(n) \
  if (!ws_stage_width_##n) packs[pass].a##n = ws_get_pack_##n(WS_AT(n, place), &loop);
#define WS_STAGE_TILE(n) ws_stage_##n((WS_LOCAL char*)tile##n, WS_AT(n, corner), &loop, nx, ny);
#define WS_UNSTAGE(n) ws_unstage_##n((WS_LOCAL const char*)tile##n, x, y, &packs[pass].a##n);
#define WS_WRITE(n) ws_put_pack_##n(WS_AT(n, place), &loop, packs[pass].a##n);

WS_FUNCTION ws_u32 ws_pack_x(int pass) {
  return (pass * WS_THREADS + ws_thread()) * WS_WIDTH % WS_TILE_X;
}
WS_FUNCTION ws_u32 ws_pack_y(int pass) {
  return (pass * WS_THREADS + ws_thread()) * WS_WIDTH / WS_TILE_X;
}

WS_FUNCTION ws_place_t ws_move(ws_place_t place, ws_u32 x, ws_u32 y) {
  place.along[0] += x;
  place.along[1] += y;
  return place;
}

WS_FUNCTION ws_u32 ws_at_most(ws_index_t count, int limit) {
  return count < limit ? (ws_u32)count : limit;
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_INPUTS(WS_DECLARE_TILE)
  ws_place_t corner = ws_locate(&loop, ws_block());
  corner.along[0] *= WS_TILE_X;
  corner.along[1] *= WS_TILE_Y;
  const ws_u32 nx = ws_at_most((ws_index_t)loop.plane[0] - corner.along[0], WS_TILE_X);
  const ws_u32 ny = ws_at_most((ws_index_t)loop.plane[1] - corner.along[1], WS_TILE_Y);

  ws_packs_t packs[WS_TILE_PASSES];
  WS_UNROLL
  for (int pass = 0; pass < WS_TILE_PASSES; pass++) {
    const ws_u32 x = ws_pack_x(pass), y = ws_pack_y(pass);
    if (x >= nx || y >= ny) continue;
    const ws_place_t place = ws_move(corner, x, y);
    WS_INPUTS(WS_READ)
  }
  WS_INPUTS(WS_STAGE_TILE)
  ws_barrier();
  WS_UNROLL
  for (int pass = 0; pass < WS_TILE_PASSES; pass++) {
    const ws_u32 x = ws_pack_x(pass), y = ws_pack_y(pass);
    if (x >= nx || y >= ny) continue;
    const ws_place_t place = ws_move(corner, x, y);
    WS_INPUTS(WS_UNSTAGE)
    ws_compute_packs(&packs[pass], &loop, 0);
    WS_OUTPUTS(WS_WRITE)
  }
}
