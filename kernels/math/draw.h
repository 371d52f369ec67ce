// One element of a draw, with the bits that kernels/random/ gives it. Neighbours share a block of
// Philox and a pair of normals, which the compiler computes once where it can see that they do.

// NVIDIA's OpenCL builds one program at a time, and takes twice as long if it must inline these
// before it merges them. Under CUDA, calls would make the kernel slower.
#ifdef __NV_CL_C_VERSION
#define WS_DRAWN_PART static __attribute__((noinline, const))
#else
#define WS_DRAWN_PART WS_FUNCTION
#endif

WS_DRAWN_PART ws_philox_t WS_OF(ws_drawn_block)(ws_u64 pack, ws_u64 key, ws_u64 position) {
  const ws_philox_t counter = {(ws_u32)pack, 0, (ws_u32)position,
                               (ws_u32)(position >> 32) << 16 | (ws_u32)(pack >> 32)};
  return ws_philox(counter, key);
}

typedef struct {
  WS_T even, odd;
} WS_OF(ws_normals);

// A pair of floats takes only the first two words.
WS_DRAWN_PART WS_OF(ws_normals) WS_OF(ws_drawn_normals)(ws_u32 x, ws_u32 y, ws_u32 z, ws_u32 w) {
  WS_T pair[2];
#if WS_PART_SIZE == 8
  const ws_philox_t block = {x, y, z, w};
  ws_draw_normals_double(block, pair);
#else
  ws_draw_normals(x, y, pair);
#endif
  const WS_OF(ws_normals) normals = {pair[0], pair[1]};
  return normals;
}

WS_FUNCTION WS_T WS_OF(ws_drawn)(int distribution, ws_i64 index, ws_u64 key, ws_u64 position,
                                 WS_T first, WS_T second) {
  enum { UNIFORM, NORMAL, EXPONENTIAL, COUNT = 16 / WS_PART_SIZE };
  const int i = (int)index & (COUNT - 1);
  const ws_philox_t block = WS_OF(ws_drawn_block)((ws_u64)index / COUNT, key, position);
  const ws_u32 low = i < COUNT / 2 ? block.x : block.z, high = i < COUNT / 2 ? block.y : block.w;
  if (distribution == NORMAL) {
    const WS_OF(ws_normals) normals =
        WS_PART_SIZE == 8 ? WS_OF(ws_drawn_normals)(block.x, block.y, block.z, block.w)
                          : WS_OF(ws_drawn_normals)(low, high, 0, 0);
    return fma(i & 1 ? normals.odd : normals.even, second, first);
  }
#if WS_PART_SIZE == 8
  if (distribution == EXPONENTIAL) return first * ws_draw_exponential_double(low, high);
  const WS_T unit = ws_draw_uniform_double(low, high);
#else
  if (distribution == EXPONENTIAL) return first * ws_draw_exponential(i & 1 ? high : low);
  const WS_T unit = ws_draw_uniform(i & 1 ? high : low);
#endif
  const WS_T value = fma(unit, second - first, first);
  return value < second ? value : first;
}
