// Staging a tile of operand WS_N, whose memory runs along axis 1, in the block's memory, where it
// then runs along axis 0 as the output does. x counts along axis 0, and y along axis 1. The staged
// tile starts WS_HALO columns before the block's corner.

#if WS_STAGE

#undef WS_SKEW
#undef WS_ROW_STRIPS
#undef WS_STRIPS
// A thread stores WS_STAGE rows' worth, so each group of that many rows starts a few banks on.
#define WS_SKEW (!WS_HALO && WS_PACK_BYTES > 4 ? WS_PACK_BYTES : WS_SIZE > 4 ? WS_SIZE : 4)
// A strip is what a thread loads at once.
#define WS_ROW_STRIPS (WS_TILE_Y / WS_STAGE + (WS_STAGE_AS == WS_SHIFTED_ROWS))
#define WS_STRIPS                                                                                  \
  (((WS_TILE_X + WS_HALO) * (WS_TILE_Y + (WS_STAGE_AS == WS_SHIFTED_ROWS) * WS_STAGE) / WS_STAGE + \
    WS_THREADS - 1) /                                                                              \
   WS_THREADS)

enum {
  WS_OWN(ws_tile_bytes_) =
      (WS_TILE_X + WS_HALO) * WS_TILE_Y * WS_SIZE + (WS_TILE_Y / WS_STAGE + 1) * WS_SKEW
};

WS_FUNCTION int WS_OWN(ws_tile_offset_)(int x, ws_u32 y) {
  return (y * (WS_TILE_X + WS_HALO) + x + WS_HALO) * WS_SIZE + y / WS_STAGE * WS_SKEW;
}

typedef union {
#if WS_STAGE > 1
  uint4 bits;
#endif
  WS_T elements[WS_STAGE];
} WS_OWN(ws_strip_);

// Finds where this thread's strip of a pass starts. False if none of its elements exists.
WS_FUNCTION bool WS_OWN(ws_find_strip_)(int pass, WS_GLOBAL const char* corner,
                                        const ws_loop_t* loop, ws_window_t window, int* x, int* y) {
  const ws_u32 strip = pass * WS_THREADS + ws_thread();
#if WS_STAGE_AS == WS_ONE_RUN
  *x = strip * WS_STAGE / (ws_u32)window.end_y;
  *y = strip * WS_STAGE - *x * window.end_y;
#else
  *x = (int)(strip / WS_ROW_STRIPS) - WS_HALO;
  *y = strip % WS_ROW_STRIPS * WS_STAGE;
#endif
#if WS_STAGE_AS == WS_SHIFTED_ROWS
  *y -= ((ws_u32)(size_t)corner + (ws_u32)*x * (ws_u32)WS_STRIDE(*loop, WS_N, 0)) % 16 / WS_SIZE;
#endif
  return (!WS_HALO || *x >= window.first_x) && *x < window.end_x && *y < window.end_y;
}

WS_FUNCTION void WS_OWN(ws_stage_)(WS_LOCAL char* tile, WS_GLOBAL const char* corner,
                                   const ws_loop_t* loop, ws_window_t window) {
  WS_OWN(ws_strip_) strips[WS_STRIPS];
  int x, y;
  WS_UNROLL
  for (int pass = 0; pass < WS_STRIPS; pass++) {
    if (!WS_OWN(ws_find_strip_)(pass, corner, loop, window, &x, &y)) continue;
    WS_GLOBAL const char* row = corner + (ws_i64)x * WS_STRIDE(*loop, WS_N, 0);
#if WS_STAGE > 1
    strips[pass].bits = *(WS_GLOBAL const uint4*)(row + y * WS_SIZE);
#else
    strips[pass].elements[0] = WS_OWN(ws_get_)(row + (ws_i64)y * WS_STRIDE(*loop, WS_N, 1));
#endif
  }
  WS_UNROLL
  for (int pass = 0; pass < WS_STRIPS; pass++) {
    if (!WS_OWN(ws_find_strip_)(pass, corner, loop, window, &x, &y)) continue;
    WS_UNROLL
    for (int i = 0; i < WS_STAGE; i++) {
      if (WS_STAGE_AS != WS_SHIFTED_ROWS || (ws_u32)y < WS_TILE_Y)
        *(WS_LOCAL WS_T*)(tile + WS_OWN(ws_tile_offset_)(x, y)) = strips[pass].elements[i];
      y++;
      if (WS_STAGE_AS == WS_ONE_RUN && y == window.end_y) x++, y = 0;
    }
  }
}

WS_FUNCTION void WS_OWN(ws_unstage_)(WS_LOCAL const char* tile, int x, int y,
                                     WS_OWN(ws_pack_) * pack) {
  WS_LOCAL const char* at = tile + WS_OWN(ws_tile_offset_)(x, y);
#if WS_HALO
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++) pack->elements[i] = ((WS_LOCAL const WS_T*)at)[i];
#else
  pack->bits = *(WS_LOCAL const WS_PACK_BITS*)at;
#endif
}

#else

enum { WS_OWN(ws_tile_bytes_) = 1 };
WS_FUNCTION void WS_OWN(ws_stage_)(WS_LOCAL char* tile, WS_GLOBAL const char* corner,
                                   const ws_loop_t* loop, ws_window_t window) {}
WS_FUNCTION void WS_OWN(ws_unstage_)(WS_LOCAL const char* tile, int x, int y,
                                     WS_OWN(ws_pack_) * pack) {}

#endif
