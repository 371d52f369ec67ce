// Each tap passes over a block's results, which stay in the cache.

static void ws_correlate(ws_i64 block, ws_i64 end, WS_PARAMETERS) {
  for (; block < end; block++) {
    const ws_i64 start = block * WS_SPAN, origin = start - task.lead;
    const ws_i64 size = ws_limited(task.count - start, WS_SPAN);
    const ws_i64 last = ws_limited(task.length - origin, task.taps);
    WS_T* results = WS_RESULTS + start;
    for (ws_i64 i = 0; i < size; i++) results[i] = ws_zero();
    for (ws_i64 tap = ws_limited(1 - origin - size, task.taps); tap < last;) {
      WS_T parts[WS_SPAN] = {};
      for (const ws_i64 stop = ws_limited(tap + WS_CHUNK, last); tap < stop; tap++) {
        const WS_T weight = WS_TAPS[tap];
        const ws_i64 high = ws_limited(task.length - origin - tap, size);
        for (ws_i64 i = ws_limited(-origin - tap, size); i < high; i++)
          parts[i] = ws_add_product(parts[i], WS_SIGNAL[origin + tap + i], weight);
      }
      for (ws_i64 i = 0; i < size; i++) results[i] = ws_plus(results[i], parts[i]);
    }
  }
}

WS_CPU_KERNEL(ws_correlate)
