// A scan on the CPU. A block takes one split of a strip, a row at a time, so that the loop over a
// row's columns vectorises.

// A stretch's own total stays apart from what precedes it, which might be large enough to swallow
// each item.
enum { WS_STRETCH = 4096, WS_STAGE = 128 };

struct ws_strip_t {
  ws_state_t before[WS_COLUMNS], own[WS_COLUMNS];
  ws_u8 has_head[WS_COLUMNS];
};

// Takes the next item of column i, and returns the state of its result.
WS_FUNCTION ws_state_t ws_take(ws_strip_t& strip, ws_i64 i, ws_state_t item, bool is_head) {
  if (is_head) {
    strip.before[i] = strip.own[i] = ws_identity();
    strip.has_head[i] = true;
  }
  const ws_state_t earlier = strip.own[i], own = ws_merge(earlier, item);
  strip.own[i] = own;
  return ws_merge(strip.before[i], WS_EXCLUSIVE ? earlier : own);
}

// Takes `rows` rows of one line, which lie one stride apart.
template <bool writes>
WS_FUNCTION void ws_sweep(WS_BUFFERS char* target, const ws_walk_t* walk, const ws_job_t* job,
                          ws_place_t top, ws_i64 rows, ws_i64 columns, ws_strip_t& strip) {
  for (ws_i64 i = 0; i < columns; i++) strip.own[i] = ws_identity();
#if WS_STAGED
  // The loop down one column cannot vectorise, so the work before and after it has loops of its
  // own.
  for (ws_i64 first = 0; first < rows; first += WS_STAGE) {
    const ws_i64 count = ws_least(rows - first, WS_STAGE);
    const ws_place_t start = ws_move(walk, top, 0, first);
    ws_state_t states[WS_STAGE];
    WS_INDEPENDENT
    for (ws_i64 row = 0; row < count; row++)
      states[row] = ws_state_of(ws_read(WS_WITH_BUFFERS(ws_move(walk, start, 0, row))), job);
    for (ws_i64 row = 0; row < count; row++)
      states[row] = ws_take(strip, 0, states[row],
                            ws_read(WS_WITH_BUFFERS(ws_move(walk, start, 0, row))).is_head);
    if (!writes) continue;
    WS_INDEPENDENT
    for (ws_i64 row = 0; row < count; row++)
      ws_write(WS_WITH_BUFFERS(job), target, ws_move(walk, start, 0, row),
               WS_AS_RESULT(states[row]));
  }
#else
  for (ws_i64 row = 0; row < rows; row++) {
    WS_INDEPENDENT
    for (ws_i64 i = 0; i < columns; i++) {
      const ws_place_t place = ws_move(walk, ws_move(walk, top, 0, row), WS_ALONG_RANK, i);
      const ws_raw_t raw = ws_read(WS_WITH_BUFFERS(place));
      const ws_state_t state = ws_take(strip, i, ws_state_of(raw, job), raw.is_head);
      if (writes) ws_write(WS_WITH_BUFFERS(job), target, place, WS_AS_RESULT(state));
    }
  }
#endif
  for (ws_i64 i = 0; i < columns; i++) strip.before[i] = ws_merge(strip.before[i], strip.own[i]);
}

static void ws_scan(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  for (ws_i64 block = first_block; block < last_block; block++) {
    const ws_i64 split = block / job.strips, first_column = block % job.strips * WS_COLUMNS;
    const ws_i64 columns = WS_COLUMNS == 1 ? 1 : ws_least(job.columns - first_column, WS_COLUMNS);
    const ws_i64 end = ws_least((split + 1) * job.span, job.rows);
    ws_piece_t* totals = (ws_piece_t*)scratch + first_column;
    ws_strip_t strip;
    for (ws_i64 i = 0; i < columns; i++) strip.before[i] = ws_identity(), strip.has_head[i] = false;
    for (ws_i64 earlier = 0; job.takes_totals && earlier < split; earlier++)
      for (ws_i64 i = 0; i < columns; i++)
        strip.before[i] = ws_carry(strip.before[i], totals[earlier * job.columns + i]);

    for (ws_i64 row = split * job.span, into_line = row % job.length; row < end;) {
      ws_i64 rows = ws_least(ws_least(end - row, job.length - into_line), WS_STRETCH);
      if (WS_ALONG_RANK > 1) rows = ws_least(rows, ws_rest_of_row(&walk, row));
      if (!into_line)
        for (ws_i64 i = 0; i < columns; i++)
          strip.before[i] = ws_identity(), strip.has_head[i] = true;
      const ws_place_t top = ws_locate(&walk, row, 0, first_column, 0);
      if (job.leaves_totals)
        ws_sweep<false>(WS_WITH_BUFFERS(target), &walk, &job, top, rows, columns, strip);
      else
        ws_sweep<true>(WS_WITH_BUFFERS(target), &walk, &job, top, rows, columns, strip);
      row += rows;
      into_line = into_line + rows == job.length ? 0 : into_line + rows;
    }
    for (ws_i64 i = 0; job.leaves_totals && i < columns; i++)
      totals[split * job.columns + i] = {strip.before[i], strip.has_head[i]};
  }
}

WS_CPU_KERNEL(ws_scan)
