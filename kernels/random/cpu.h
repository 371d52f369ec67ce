// A draw on the CPU. A block is WS_DEPTH packs. Philox has a loop of its own, so that it vectorises
// even where the distribution does not.

enum { WS_RUN = 64 };

#ifdef __AVX2__
// Compilers shuffle in every round if they vectorise Philox themselves. Here each word stays in the
// low half of a 64-bit lane, where the multiplication wants it, and the high half is ignored.
typedef ws_u64 ws_lanes_t __attribute__((vector_size(32)));
typedef int ws_halves_t __attribute__((vector_size(32)));

WS_FUNCTION ws_lanes_t ws_times(ws_lanes_t a, ws_u64 b) {
  return (ws_lanes_t)__builtin_ia32_pmuludq256((ws_halves_t)a, (ws_halves_t)(ws_lanes_t{} + b));
}

WS_FUNCTION void ws_philox_run(ws_philox_t counter, ws_u64 key, ws_u32 (*words)[WS_RUN]) {
  for (int i = 0; i < WS_RUN; i += 8) {
    ws_lanes_t blocks[2][4];  // the even counters, and the odd ones
    for (int odd = 0; odd < 2; odd++) {
      blocks[odd][0] = ws_lanes_t{0, 2, 4, 6} + (counter.x + i + odd);
      blocks[odd][1] = ws_lanes_t{} + counter.y;
      blocks[odd][2] = ws_lanes_t{} + counter.z;
      blocks[odd][3] = ws_lanes_t{} + counter.w;
    }
    WS_UNROLL
    for (ws_u32 round = 0; round < 10; round++) {
      for (ws_lanes_t* block : blocks) {
        const ws_lanes_t first = ws_times(block[0], WS_DRAW_FIRST_FACTOR);
        const ws_lanes_t second = ws_times(block[2], WS_DRAW_SECOND_FACTOR);
        block[0] = second >> 32 ^ (block[1] ^ WS_DRAW_FIRST_KEY(key, round));
        block[1] = second;
        block[2] = first >> 32 ^ (block[3] ^ WS_DRAW_SECOND_KEY(key, round));
        block[3] = first;
      }
    }
    for (int k = 0; k < 4; k++) {
      const ws_lanes_t both = (blocks[0][k] & 0xffffffff) | blocks[1][k] << 32;
      __builtin_memcpy(&words[k][i], &both, sizeof both);
    }
  }
}
#else
WS_FUNCTION void ws_philox_run(ws_philox_t counter, ws_u64 key, ws_u32 (*words)[WS_RUN]) {
  for (int i = 0; i < WS_RUN; i++, counter.x++) {
    const ws_philox_t block = ws_philox(counter, key);
    words[0][i] = block.x;
    words[1][i] = block.y;
    words[2][i] = block.z;
    words[3][i] = block.w;
  }
}
#endif

static void ws_fill(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  WS_T* results = (WS_T*)(buffer + job.offset);
  for (ws_i64 first = first_block * WS_DEPTH;
       first < last_block * WS_DEPTH && first * WS_COUNT < job.size; first += WS_RUN) {
    ws_u32 words[4][WS_RUN];
    ws_philox_run(ws_counter(position, first, 0), job.key, words);
    const ws_i64 rest = job.size - first * WS_COUNT;
    WS_T last_run[WS_RUN * WS_COUNT];
    WS_T* run = rest < WS_RUN * WS_COUNT ? last_run : results + first * WS_COUNT;
    WS_INDEPENDENT
    for (int i = 0; i < WS_RUN; i++) {
      const ws_pack_parameters_t parameters = ws_read_parameters(WS_ARRAYS & job, first + i);
      const ws_philox_t block = {words[0][i], words[1][i], words[2][i], words[3][i]};
      const ws_pack_t pack = ws_draw(&job, ws_counter(position, first, i), block, &parameters);
      WS_UNROLL
      for (int k = 0; k < WS_COUNT; k++) run[i * WS_COUNT + k] = pack.elements[k];
    }
    if (run == last_run) __builtin_memcpy(results + first * WS_COUNT, run, rest * WS_SIZE);
  }
}

WS_CPU_KERNEL(ws_fill)
