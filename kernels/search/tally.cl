// A block counts a span of the elements. Where the bins fit in its memory it counts there first, in
// several copies if there is room, so that its threads seldom meet at one word.

#if WS_WEIGHTED
typedef ws_sum_t ws_part_t;
#else
typedef ws_u32 ws_part_t;
#endif

#if defined(__CUDACC_RTC__) && (__CUDA_ARCH__ >= 600 || !WS_WEIGHTED)
#define ws_add_local(part, amount) atomicAdd(part, amount)
#define ws_add_global(sum, amount) atomicAdd(sum, (ws_sum_t)(amount))
#elif WS_WEIGHTED
#if defined(__CUDACC_RTC__)
typedef ws_u64 ws_word_t;
#define ws_swap_if atomicCAS
#elif WS_HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ws_u64 ws_word_t;
#define ws_swap_if atom_cmpxchg
#else
typedef ws_u32 ws_word_t;
#define ws_swap_if atomic_cmpxchg
#endif
typedef union {
  ws_word_t word;
  ws_sum_t sum;
} ws_bits_t;
#define WS_DEFINE_ADD(name, space)                                       \
  WS_FUNCTION void name(space ws_sum_t* sum, ws_sum_t amount) {          \
    space ws_word_t* word = (space ws_word_t*)sum;                       \
    ws_word_t seen = WS_MAY_LOOK ? *(volatile space ws_word_t*)word : 0; \
    for (ws_word_t expected = ~seen; seen != expected;) {                \
      ws_bits_t next = {expected = seen};                                \
      next.sum += amount;                                                \
      seen = ws_swap_if(word, expected, next.word);                      \
    }                                                                    \
  }
WS_DEFINE_ADD(ws_add_local, WS_LOCAL)
WS_DEFINE_ADD(ws_add_global, WS_GLOBAL)

#else

#define ws_add_local(part, amount) atomic_add(part, amount)

// 64-bit atomics are an extension, so this carries by hand.
WS_FUNCTION void ws_add_global(__global ws_u64* sum, uint amount) {
  __global uint* halves = (__global uint*)sum;
  if (atomic_add(halves, amount) > ~amount) atomic_inc(halves + 1);
}

#endif

#define WS_ITEMS (WS_RANK <= 4 ? 4 : 1)

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_part_t parts[WS_LOCAL_BYTES / sizeof(ws_part_t)];
  const ws_bins_t axes[] = {WS_AXES(WS_BINS_OF)};
  const ws_u32 copies = (ws_u32)task.copies, used = copies * (ws_u32)task.bins;
  const ws_u32 copy = ws_thread() & (copies - 1);
  for (ws_u32 i = ws_thread(); i < used; i += WS_THREADS) parts[i] = 0;
  ws_barrier();

  const ws_i64 start = ws_block() * task.span;
  const ws_u32 size = (ws_u32)(task.count - start < task.span ? task.count - start : task.span);
  for (ws_u32 first = ws_thread(); first < size; first += WS_ITEMS * WS_THREADS) {
    ws_point_t points[WS_ITEMS];
    ws_part_t amounts[WS_ITEMS];
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      const ws_u32 i = first + k * WS_THREADS < size ? first + k * WS_THREADS : first;
      points[k] = ws_point_at(axes, start + i);
      amounts[k] = WS_WEIGHTED ? (ws_part_t)WS_WEIGHT_AT(start + i) : 1;
    }
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      WS_POSITION bin;
      if (!ws_cell_of(axes, points[k], &bin) || first + k * WS_THREADS >= size) continue;
      if (copies)
        ws_add_local(&parts[(ws_u32)bin * copies + copy], amounts[k]);
      else
        ws_add_global((WS_GLOBAL ws_sum_t*)sums + bin, amounts[k]);
    }
  }
  ws_barrier();

  for (ws_u32 bin = ws_thread(); bin * copies < used && copies; bin += WS_THREADS) {
    ws_part_t total = 0;
    for (ws_u32 i = 0; i < copies; i++) total += parts[bin * copies + ((copy + i) & (copies - 1))];
    if (total != 0) ws_add_global((WS_GLOBAL ws_sum_t*)sums + bin, total);
  }
}
