// What src/ops/reduce/rows.c writes a row's work with, on a GPU. A row has WS_LANES threads, which
// go along it in chunks. In each, a lane holds WS_DEPTH packs, a lane's count apart. Places past
// the end of the row repeat its last pack, and are neither folded nor stored.
#define WS_SPAN (WS_DEPTH * WS_WIDTH)
#define WS_APART (WS_LANES * WS_WIDTH)
#define WS_CHUNK (WS_DEPTH * WS_APART)
#define WS_OFFSET_UNIT 1

#if defined(__CUDACC_RTC__) || defined(__NV_CL_C_VERSION)
#define WS_WARP 32
#else
#define WS_WARP 1
#endif
// The lanes' states meet here. None has more than 48 bytes.
#define WS_EXCHANGE_WORDS (WS_LANES > WS_WARP ? WS_THREADS / WS_WARP * 6 : 1)

#define WS_ROW_PARAMETERS const int lane, const bool exists, WS_LOCAL ws_u64 *exchange
#define WS_IS_FIRST_LANE (exists && lane == 0)
#define WS_FIRST(pack) (start + (pack)*WS_APART + lane * WS_WIDTH)
#define WS_COUNT \
  (WS_WIDTH * (int)ws_clamp((length - WS_FIRST(0) + WS_APART - 1) / WS_APART, WS_DEPTH))
#define ws_clamp(x, most) ((x) < 0 ? 0 : (x) < (most) ? (x) : (most))
#define WS_EACH \
  WS_UNROLL     \
  for (int e = 0; e < WS_SPAN; e++)
#define WS_EACH_PACK \
  WS_UNROLL          \
  for (int pack = 0; pack < WS_DEPTH; pack++)

#define WS_DECLARE(n) ws_pack_##n packs##n[WS_DEPTH];
#define WS_FETCH(n)                                                                     \
  WS_EACH_PACK packs##n[pack] = ws_get_pack_##n(                                        \
      row##n + (ws_i64)(WS_FIRST(pack) < length ? WS_FIRST(pack) : length - WS_WIDTH) * \
                   ws_step_##n(loop),                                                   \
      loop);
#define WS_TAKE(n) values->a##n = packs##n[e / WS_WIDTH].elements[e % WS_WIDTH];
#define WS_GIVE(n, value) packs##n[e / WS_WIDTH].elements[e % WS_WIDTH] = value;
#define WS_STORE(n)                                   \
  WS_EACH_PACK if (exists && WS_FIRST(pack) < length) \
      ws_put_pack_##n(row##n + (ws_i64)WS_FIRST(pack) * ws_step_##n(loop), loop, packs##n[pack]);
#define WS_SHARE(n) ws_share_r##n(state##n, exchange)
