// A step over a mask on a GPU. Each thread turns 32 bools into bits, and lists the true ones in the
// block's memory. Then neighbouring threads take neighbours of that list, whatever its density.

#define WS_BATCH (sizeof(WS_WORD) > 8 ? 4 : 8)

#ifdef __CUDACC_RTC__
#define popcount __popc
#define clz __clz
#endif

// A bit for each byte that is not zero.
WS_FUNCTION ws_u32 ws_nibble(ws_u32 bytes) {
  const ws_u32 tops = (((bytes & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes) & 0x80808080;
  return tops * 0x00204081 >> 28;
}

WS_FUNCTION ws_u32 ws_sixteen_bits(uint4 bytes) {
  return ws_nibble(bytes.x) | ws_nibble(bytes.y) << 4 | ws_nibble(bytes.z) << 8 |
         ws_nibble(bytes.w) << 12;
}

WS_FUNCTION ws_u32 ws_read_bits(WS_GLOBAL const char* mask, ws_index_t first, ws_index_t size) {
  if (first >= size) return 0;
  const ws_index_t left = size - first;
  WS_GLOBAL const uint4* packs = (WS_GLOBAL const uint4*)(mask + first);
  const uint4 low = packs[0], high = packs[left > 16];
  const ws_u32 bits = ws_sixteen_bits(low) | ws_sixteen_bits(high) << 16;
  return left < 32 ? bits & ((1u << left) - 1) : bits;
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_piece_t exchange[WS_EXCHANGE];
  const ws_index_t start = (ws_index_t)ws_block() * WS_TILE;
#if WS_STEP != WS_COUNT
  WS_SHARED ws_u16 list[WS_TILE];
  const ws_i64 first_rank = ws_block() ? ends[ws_block() - 1] : 0, last_rank = ends[ws_block()];
#endif
  ws_u32 bits =
      ws_read_bits(mask + job.mask_offset, start + 32 * ws_thread(), (ws_index_t)job.size);
  const ws_piece_t own = {(ws_u32)popcount(bits), 0};
  ws_piece_t whole;
  ws_u32 slot = ws_scan_lanes(own, exchange, &whole).state + own.state;

#if WS_STEP == WS_COUNT
  if (ws_thread() == 0) ((WS_GLOBAL ws_i64*)target)[ws_block()] = whole.state;
#else
  while (bits) {
    const ws_u32 highest = 31 - clz(bits);
    list[--slot] = (ws_u16)(32 * ws_thread() + highest);
    bits ^= 1u << highest;
  }
  ws_barrier();

  const ws_u32 count = (ws_u32)ws_least(whole.state, (ws_index_t)(last_rank - first_rank));
  WS_NO_UNROLL
  for (ws_u32 first = ws_thread(); first < count; first += WS_BATCH * WS_THREADS) {
    ws_hit_t hits[WS_BATCH];
    WS_WORD words[WS_BATCH];
    WS_UNROLL
    for (int i = 0; i < WS_BATCH; i++) {
      if (first + i * WS_THREADS >= count) continue;
      const ws_hit_t hit = {start, list[first + i * WS_THREADS],
                            first_rank + first + i * WS_THREADS};
      hits[i] = hit;
      if (WS_STEP == WS_LOCATE)
        ws_put_index(target, &walk, &job, hit);
      else
        words[i] = ws_fetch(source, &walk, &job, hit);
    }
    WS_UNROLL
    for (int i = 0; i < WS_BATCH; i++)
      if (WS_STEP != WS_LOCATE && first + i * WS_THREADS < count)
        ws_deliver(target, &walk, &job, hits[i], words[i]);
  }
#endif
}
