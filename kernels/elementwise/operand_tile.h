// Staging a tile of operand WS_N, whose memory runs along axis 1, in the block's memory, where it
// then runs along axis 0 as the output does. x counts along axis 0, and y along axis 1.

#if WS_STAGE

// A thread stores WS_STAGE rows' worth, so each group of that many rows starts a few banks on.
#undef WS_SKEW
#define WS_SKEW (WS_PACK_BYTES > 4 ? WS_PACK_BYTES : 4)
enum {
  WS_OWN(ws_tile_bytes_) = WS_TILE_X * WS_TILE_Y * WS_SIZE + (WS_TILE_Y / WS_STAGE + 1) * WS_SKEW
};

WS_FUNCTION int WS_OWN(ws_tile_offset_)(ws_u32 x, ws_u32 y) {
  return (y * WS_TILE_X + x) * WS_SIZE + y / WS_STAGE * WS_SKEW;
}

typedef union {
#if WS_STAGE > 1
  uint4 bits;
#endif
  WS_T elements[WS_STAGE];
} WS_OWN(ws_strip_);

#undef WS_STRIPS
#define WS_STRIPS ((WS_TILE_X * WS_TILE_Y / WS_STAGE + WS_THREADS - 1) / WS_THREADS)

// `corner` is the tile's first element, and nx by ny of them exist.
WS_FUNCTION void WS_OWN(ws_stage_)(WS_LOCAL char* tile, WS_GLOBAL const char* corner,
                                   const ws_loop_t* loop, ws_u32 nx, ws_u32 ny) {
  WS_OWN(ws_strip_) strips[WS_STRIPS];
  WS_UNROLL
  for (int pass = 0; pass < WS_STRIPS; pass++) {
    const ws_u32 first = (pass * WS_THREADS + ws_thread()) * WS_STAGE;
#if WS_STAGE_RUN
    if (first >= nx * ny) continue;
    WS_GLOBAL const char* at = corner + first * WS_SIZE;
#else
    const ws_u32 x = first / WS_TILE_Y, y = first % WS_TILE_Y;
    if (x >= nx || y >= ny) continue;
    WS_GLOBAL const char* at = corner + (ws_i64)(ws_index_t)x * (ws_index_t)loop->strides[WS_N][0] +
                               (ws_i64)(ws_index_t)y * (ws_index_t)loop->strides[WS_N][1];
#endif
#if WS_STAGE > 1
    strips[pass].bits = *(WS_GLOBAL const uint4*)at;
#else
    strips[pass].elements[0] = WS_OWN(ws_get_)(at);
#endif
  }
  WS_UNROLL
  for (int pass = 0; pass < WS_STRIPS; pass++) {
    const ws_u32 first = (pass * WS_THREADS + ws_thread()) * WS_STAGE;
#if WS_STAGE_RUN
    if (first >= nx * ny) continue;
    ws_u32 x = first / ny, y = first % ny;
#else
    ws_u32 x = first / WS_TILE_Y, y = first % WS_TILE_Y;
    if (x >= nx || y >= ny) continue;
#endif
    WS_UNROLL
    for (int i = 0; i < WS_STAGE; i++) {
      *(WS_LOCAL WS_T*)(tile + WS_OWN(ws_tile_offset_)(x, y)) = strips[pass].elements[i];
      y++;
      if (WS_STAGE_RUN && y == ny) x++, y = 0;
    }
  }
}

WS_FUNCTION void WS_OWN(ws_unstage_)(WS_LOCAL const char* tile, ws_u32 x, ws_u32 y,
                                     WS_OWN(ws_pack_) * pack) {
  pack->bits = *(WS_LOCAL const WS_PACK_BITS*)(tile + WS_OWN(ws_tile_offset_)(x, y));
}

#else

enum { WS_OWN(ws_tile_bytes_) = 1 };
WS_FUNCTION void WS_OWN(ws_stage_)(WS_LOCAL char* tile, WS_GLOBAL const char* corner,
                                   const ws_loop_t* loop, ws_u32 nx, ws_u32 ny) {}
WS_FUNCTION void WS_OWN(ws_unstage_)(WS_LOCAL const char* tile, ws_u32 x, ws_u32 y,
                                     WS_OWN(ws_pack_) * pack) {}

#endif
