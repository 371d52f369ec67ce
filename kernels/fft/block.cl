// A block transforms WS_LINES lines of WS_LENGTH points, each with WS_TEAM threads. The first stage
// reads global memory and the last writes it. In between, points pass through shared memory.
//   WS_STAGES(X)    X(radix, the product of the earlier radices, where its roots start)
//   WS_HELD         the most points that a thread holds
//   WS_READS_ACROSS, WS_WRITES_ACROSS    whether neighbouring threads take neighbouring lines

// Spare places keep both the lines and a stage's scattered writes in different banks.
#define WS_PITCH ((WS_LENGTH + WS_LENGTH / 16) | 1)
// The place of point `first + offset`. With `splits`, adding those carries nothing into the
// sixteens, so that the offset's part is a constant.
#define WS_PLACE(line, first, offset, splits) \
  ((line)*WS_PITCH + (first) + (offset) +     \
   ((splits) ? (first) / 16 + (offset) / 16 : ((first) + (offset)) / 16))

WS_FUNCTION void ws_stage(const ws_job_t* job, WS_GLOBAL const ws_source_t* source,
                          WS_GLOBAL ws_result_t* result, WS_GLOBAL const ws_point_t* tables,
                          WS_LOCAL ws_point_t* shared, const int radix, const int done,
                          const int roots) {
  const int count = WS_LENGTH / radix, rounds = (count + WS_TEAM - 1) / WS_TEAM;
  const bool is_first = done == 1, is_last = done == count && WS_SOURCE != WS_PAIRS;
  const bool is_across = is_first ? WS_READS_ACROSS : is_last && WS_WRITES_ACROSS;
  const ws_u32 own = is_across ? ws_thread() % WS_LINES : ws_thread() / WS_TEAM;
  const ws_u32 rank = is_across ? ws_thread() / WS_LINES : ws_thread() % WS_TEAM;
  const ws_u32 number = ws_block() * WS_LINES + own;
  const bool is_real = number < job->lines;
  const ws_line_t line = ws_locate(job, is_real ? number : job->lines - 1);
  ws_point_t held[WS_HELD];

  WS_UNROLL_INLINED
  for (int round = 0; round < rounds; round++) {
    const ws_u32 j = rank + round * WS_TEAM;
    if (count % WS_TEAM && j >= count) continue;
    ws_point_t* v = held + round * radix;
    WS_UNROLL_INLINED
    for (int i = 0; i < radix; i++) {
      if (is_first)
        v[i] = ws_load(job, source, tables, &line, (ws_i64)j + i * count);
      else
        v[i] = shared[WS_PLACE(own, j, i * count, count % 16 == 0)];
    }
    ws_butterfly(v, radix, done, j % done, tables + job->roots + roots);
  }
  // PoCL's time to compile doubles with each barrier that has a condition.
  if (!WS_UNROLLS || (!is_first && !is_last)) ws_barrier();
  WS_UNROLL_INLINED
  for (int round = 0; round < rounds; round++) {
    const ws_u32 j = rank + round * WS_TEAM, first = j / done * done * radix + j % done;
    if (count % WS_TEAM && j >= count) continue;
    WS_UNROLL_INLINED
    for (int i = 0; i < radix; i++) {
      if (!is_last)
        shared[WS_PLACE(own, first, i * done, 16 % done == 0 ? radix % 2 == 0 : done % 16 == 0)] =
            held[round * radix + i];
      else if (is_real)
        ws_store(job, result, tables, &line, (ws_i64)first + i * done, held[round * radix + i]);
    }
  }
  if (!WS_UNROLLS || !is_last) ws_barrier();
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_point_t shared[WS_LINES * WS_PITCH];
#define WS_RUN(radix, done, roots) \
  ws_stage(&job, source, result, tables, shared, radix, done, roots);
  WS_STAGES(WS_RUN)
#if WS_SOURCE == WS_PAIRS
  const ws_u32 own = WS_WRITES_ACROSS ? ws_thread() % WS_LINES : ws_thread() / WS_TEAM;
  const ws_u32 rank = WS_WRITES_ACROSS ? ws_thread() / WS_LINES : ws_thread() % WS_TEAM;
  const ws_u32 number = ws_block() * WS_LINES + own;
  const ws_line_t line = ws_locate(&job, number < job.lines ? number : 0);
  WS_UNROLL_INLINED
  for (int round = 0; round <= WS_LENGTH / 2 / WS_TEAM; round++) {
    const ws_u32 i = rank + round * WS_TEAM, opposite = WS_LENGTH - i;
    if (2 * i > WS_LENGTH || number >= job.lines) continue;
    const ws_point_t point = shared[WS_PLACE(own, i, 0, true)];
    const ws_point_t other = shared[WS_PLACE(own, i ? opposite : 0, 0, true)];
    ws_unfold(&job, result, tables, &line, i, point, other);
    if (i != opposite) ws_unfold(&job, result, tables, &line, opposite, other, point);
  }
#endif
}
