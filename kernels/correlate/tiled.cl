// A block holds a chunk of the taps, and the part of the signal that they meet. A thread slides a
// window of registers along it, for WS_ITEMS neighbouring results. That number is odd, so threads
// read different banks.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED WS_T tile[WS_SPAN + WS_CHUNK];
  WS_SHARED WS_T weights[WS_CHUNK];
  const ws_i64 start = (ws_i64)ws_block() * WS_SPAN, origin = start - task.lead;
  const ws_i64 last = ws_limited(task.length - origin, task.taps);
  const int own = ws_thread() * WS_ITEMS;
  WS_T totals[WS_ITEMS];
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) totals[k] = ws_zero();

  for (ws_i64 tap = ws_limited(1 - origin - WS_SPAN, task.taps); tap < last; tap += WS_CHUNK) {
    const int count = (int)ws_limited(last - tap, WS_CHUNK), size = WS_SPAN + count - 1;
    const int low = (int)ws_limited(-origin - tap, size);
    const int high = (int)ws_limited(task.length - origin - tap, size);
    for (int i = low + ws_thread(); i < high; i += WS_THREADS)
      tile[i] = WS_SIGNAL[origin + tap + i];
    for (int i = ws_thread(); i < count; i += WS_THREADS) weights[i] = WS_TAPS[tap + i];
    ws_barrier();

    WS_T parts[WS_ITEMS], window[WS_ITEMS];
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) parts[k] = ws_zero();
    if (own >= low && own + WS_ITEMS + count - 1 <= high) {
      WS_UNROLL
      for (int k = 0; k < WS_ITEMS - 1; k++) window[k] = tile[own + k];
      for (int j = 0; j < count; j += WS_ITEMS) {
        WS_UNROLL
        for (int turn = 0; turn < WS_ITEMS; turn++) {
          if (j + turn < count) {
            const WS_T weight = weights[j + turn];
            window[(turn + WS_ITEMS - 1) % WS_ITEMS] = tile[own + j + turn + WS_ITEMS - 1];
            WS_UNROLL
            for (int k = 0; k < WS_ITEMS; k++)
              parts[k] = ws_add_product(parts[k], window[(turn + k) % WS_ITEMS], weight);
          }
        }
      }
    } else {
      // What lies beyond the signal is left out. As zeros, it would turn an infinite tap into NaN.
      for (int j = 0; j < count; j++) {
        WS_UNROLL
        for (int k = 0; k < WS_ITEMS; k++)
          if (own + k + j >= low && own + k + j < high)
            parts[k] = ws_add_product(parts[k], tile[own + k + j], weights[j]);
      }
    }
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) totals[k] = ws_plus(totals[k], parts[k]);
    ws_barrier();
  }

  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) tile[own + k] = totals[k];
  ws_barrier();
  for (int i = ws_thread(); i < WS_SPAN && start + i < task.count; i += WS_THREADS)
    WS_RESULTS[start + i] = tile[i];
}
