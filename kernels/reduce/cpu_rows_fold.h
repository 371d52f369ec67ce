// Folding a chunk of a row on the CPU. This follows each reducer. As in cpu.h, neighbours have runs
// of their own, so that the loops vectorise, and runs are short, so that sums stay accurate.
WS_FUNCTION ws_state_t ws_fold(const ws_item_t* items, int count, ws_i64 position) {
#if defined(WS_RUN_PACKS) && WS_ITEM_SIZE == 1
  enum { MOST = 7 };  // a position's offset is a byte too
#else
  enum { MOST = 32 };
#endif
  enum { LANES = 16, FEWEST = 3 };
  // Runs of several members have to be shuffled into vectors, so they take many packs each time.
  enum { DEPTH = __is_class(ws_run_t) && sizeof(ws_run_t) > sizeof(ws_real_t) ? 8 : 1 };
  ws_state_t state = ws_identity();
  int at = 0;
  if (count >= FEWEST * LANES) {
    ws_state_t states[LANES];
    for (int i = 0; i < LANES; i++) states[i] = ws_identity();
    while (count - at >= LANES) {
      const int packs = (count - at) / LANES < MOST ? (count - at) / LANES : MOST;
      ws_run_t runs[LANES];
      for (int i = 0; i < LANES; i++) runs[i] = ws_begin(items[at + i]);
      int pack = 0;
      for (; DEPTH > 1 && pack + DEPTH <= packs; pack += DEPTH) {
        WS_KEEP_LOOP
        for (int i = 0; i < LANES; i++) {
          ws_run_t run = runs[i];
          WS_UNROLL
          for (int deep = 0; deep < DEPTH; deep++)
            run = ws_step(run, items[at + (pack + deep) * LANES + i], (pack + deep) * LANES);
          runs[i] = run;
        }
      }
      for (; pack < packs; pack++) {
        WS_KEEP_LOOP
        for (int i = 0; i < LANES; i++)
          runs[i] = ws_step(runs[i], items[at + pack * LANES + i], pack * LANES);
      }
      WS_KEEP_LOOP
      for (int i = 0; i < LANES; i++)
        states[i] = ws_merge(states[i], ws_close(runs[i], packs, position + at + i));
      at += packs * LANES;
    }
    WS_UNROLL
    for (int half = LANES / 2; half; half /= 2)
      for (int i = 0; i < half; i++) states[i] = ws_merge(states[i], states[i + half]);
    state = states[0];
  }
  if (at == count) return state;
  ws_run_t run = ws_begin(items[at]);
  for (int i = 0; i < count - at; i++) run = ws_step(run, items[at + i], i);
  const ws_state_t rest = ws_close(run, count - at, position + at);
  return at ? ws_merge(state, rest) : rest;
}
