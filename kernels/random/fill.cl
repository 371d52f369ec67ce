// A draw on a GPU. A thread makes WS_DEPTH packs, and neighbouring threads make neighbouring ones.
// WS_ALIGNED says whether the results start at a multiple of a pack's size.

typedef struct __attribute__((aligned(WS_SIZE * WS_COUNT))) {
  ws_pack_t pack;
} ws_aligned_pack_t;

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const ws_i64 first = (ws_i64)ws_block() * (WS_THREADS * WS_DEPTH);
  const ws_i64 rest = job.size - first * WS_COUNT;
  const int span = WS_THREADS * WS_DEPTH * WS_COUNT, count = rest < span ? (int)rest : span;
  WS_GLOBAL WS_T* results = (WS_GLOBAL WS_T*)(buffer + job.offset) + first * WS_COUNT;
#if !WS_ALIGNED
  WS_SHARED ws_aligned_pack_t staged[WS_THREADS * WS_DEPTH];
#endif

  WS_NO_UNROLL
  for (int pass = 0; pass < WS_DEPTH; pass++) {
    const int step = pass * WS_THREADS + ws_thread();
    if (step * WS_COUNT >= count) break;
    const ws_philox_t counter = ws_counter(position, first, step);
    const ws_pack_parameters_t parameters = ws_read_parameters(WS_ARRAYS & job, first + step);
    ws_aligned_pack_t made;
    made.pack = ws_draw(&job, counter, ws_philox(counter, job.key), &parameters);
#if WS_ALIGNED
    if ((step + 1) * WS_COUNT <= count) {
      ((WS_GLOBAL ws_aligned_pack_t*)results)[step] = made;
    } else {
      WS_UNROLL
      for (int i = 0; i < WS_COUNT - 1; i++)
        if (step * WS_COUNT + i < count) results[step * WS_COUNT + i] = made.pack.elements[i];
    }
#else
    staged[step] = made;
#endif
  }

#if !WS_ALIGNED
  ws_barrier();
  WS_UNROLL
  for (int i = 0; i < WS_DEPTH * WS_COUNT; i++) {
    const int at = i * WS_THREADS + ws_thread();
    if (at < count) results[at] = ((WS_LOCAL const WS_T*)staged)[at];
  }
#endif
}
