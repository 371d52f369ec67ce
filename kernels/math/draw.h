// One element of a draw, with the bits that kernels/random/ gives it. Neighbours share a block of
// Philox, which the compiler computes once where it can see that they do.
WS_FUNCTION WS_T WS_OF(ws_drawn)(int distribution, ws_i64 index, ws_u64 key, ws_u64 position,
                                 WS_T first, WS_T second) {
  enum { UNIFORM, NORMAL, EXPONENTIAL, COUNT = 16 / WS_PART_SIZE };
  const ws_u64 pack = (ws_u64)index / COUNT;
  const int i = (int)index & (COUNT - 1);
  const ws_philox_t counter = {(ws_u32)pack, 0, (ws_u32)position,
                               (ws_u32)(position >> 32) << 16 | (ws_u32)(pack >> 32)};
  const ws_philox_t block = ws_philox(counter, key);
  const ws_u32 low = i < COUNT / 2 ? block.x : block.z, high = i < COUNT / 2 ? block.y : block.w;
  WS_T normals[2];
#if WS_PART_SIZE == 8
  if (distribution == EXPONENTIAL) return first * ws_draw_exponential_double(low, high);
  if (distribution == NORMAL) ws_draw_normals_double(block, normals);
  const WS_T unit = ws_draw_uniform_double(low, high);
#else
  if (distribution == EXPONENTIAL) return first * ws_draw_exponential(i & 1 ? high : low);
  if (distribution == NORMAL) ws_draw_normals(low, high, normals);
  const WS_T unit = ws_draw_uniform(i & 1 ? high : low);
#endif
  if (distribution == NORMAL) return fma(i & 1 ? normals[1] : normals[0], second, first);
  const WS_T value = fma(unit, second - first, first);
  return value < second ? value : first;
}
