// Combines values into a table at positions that may repeat. The planner defines WS_T, WS_SIZE,
// WS_POSITION, WS_COMBINE(a, b) and WS_IS_SUM.

// src/ops/index/combine.c writes this.
typedef struct {
  ws_i64 table_at, positions_at, values_at;
  ws_i64 extent, count, span;
  ws_i64 value_step;  // 1, or 0 if one value serves every position
} ws_task_t;

#define WS_PARAMETERS                                                                   \
  WS_GLOBAL char *table, WS_GLOBAL const char *positions, WS_GLOBAL const char *values, \
      const ws_task_t task

#if defined(WS_CPU_KERNEL)
WS_FUNCTION void ws_update(WS_T* element, WS_T value) { *element = WS_COMBINE(*element, value); }
#elif WS_IS_SUM && defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 600
#define ws_update atomicAdd
#else

#if WS_SIZE == 8
typedef ws_u64 ws_word_t;
#else
typedef ws_u32 ws_word_t;
#endif
#if defined(__CUDACC_RTC__)
#define ws_swap_if atomicCAS
#elif WS_SIZE == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ws_swap_if atom_cmpxchg
#else
#define ws_swap_if atomic_cmpxchg
#endif

typedef union {
  ws_word_t word;
  WS_T value;
} ws_bits_t;

WS_FUNCTION void ws_update(WS_GLOBAL WS_T* element, WS_T value) {
  WS_GLOBAL ws_word_t* word = (WS_GLOBAL ws_word_t*)element;
  ws_word_t seen = WS_MAY_LOOK ? *(volatile WS_GLOBAL ws_word_t*)word : 0;
  for (ws_word_t expected = ~seen; seen != expected;) {
    ws_bits_t next = {expected = seen};
    next.value = WS_COMBINE(next.value, value);
    if (WS_MAY_LOOK && next.word == seen) return;
    seen = ws_swap_if(word, expected, next.word);
  }
}
#endif

WS_FUNCTION void ws_combine(ws_i64 block, int first, int step, WS_PARAMETERS) {
  const ws_i64 end = (block + 1) * task.span < task.count ? (block + 1) * task.span : task.count;
  for (ws_i64 i = block * task.span + first; i < end; i += step) {
    const ws_i64 given = ((WS_GLOBAL const WS_POSITION*)(positions + task.positions_at))[i];
    const ws_i64 at = given < 0 ? given + task.extent : given;
    const WS_T value = ((WS_GLOBAL const WS_T*)(values + task.values_at))[i * task.value_step];
    if (at >= 0 && at < task.extent)
      ws_update((WS_GLOBAL WS_T*)(table + task.table_at) + at, value);
  }
}

#ifdef WS_CPU_KERNEL
static void ws_combine_blocks(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  for (; block < last; block++) ws_combine(block, 0, 1, table, positions, values, task);
}

WS_CPU_KERNEL(ws_combine_blocks)
#else
WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  ws_combine(ws_block(), ws_thread(), WS_THREADS, table, positions, values, task);
}
#endif
