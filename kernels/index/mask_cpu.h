// A step over a mask on the CPU. It lists the true elements of a chunk with no branch on their
// values, except to leap over a stretch that has none.

enum { WS_CHUNK = 2048, WS_LEAP = 32 };

WS_FUNCTION int ws_list_chunk(const char* bools, int size, ws_u16* list) {
  ws_i64 count = 0, at = 0;
  for (; at + WS_LEAP <= size; at += WS_LEAP) {
    const ws_u64* words = (const ws_u64*)(bools + at);
    if (!(words[0] | words[1] | words[2] | words[3])) continue;
    WS_UNROLL
    for (int i = 0; i < WS_LEAP; i++) list[count] = at + i, count += bools[at + i] != 0;
  }
  for (; at < size; at++) list[count] = at, count += bools[at] != 0;
  return count;
}

static void ws_visit(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  const char* bools = mask + job.mask_offset;
#if WS_STEP == WS_COUNT
  for (ws_i64 block = first_block; block < last_block; block++) {
    const ws_i64 end = ws_least((block + 1) * WS_TILE, job.size);
    ws_u32 count = 0;
    for (ws_i64 at = block * WS_TILE; at < end; at++) count += bools[at] != 0;
    ((ws_i64*)target)[block] = count;
  }
#else
  const ws_index_t end = ws_least(last_block * WS_TILE, job.size);
  const ws_i64 last_rank = ends[last_block - 1];
  ws_i64 rank = first_block ? ends[first_block - 1] : 0;
  for (ws_index_t start = first_block * WS_TILE; start < end; start += WS_CHUNK) {
    ws_u16 list[WS_CHUNK];
    const int found = ws_list_chunk(bools + start, (int)ws_least(end - start, WS_CHUNK), list);
    const int count = (int)ws_least(found, last_rank - rank);
    for (int i = 0; i < count; i++) {
      const ws_hit_t hit = {start, list[i], rank + i};
      if (WS_STEP == WS_LOCATE)
        ws_put_index(target, &walk, &job, hit);
      else
        ws_deliver(target, &walk, &job, hit, ws_fetch(source, &walk, &job, hit));
    }
    rank += count;
  }
#endif
}

WS_CPU_KERNEL(ws_visit)
