// The three steps of a pass over rows that the CPU's threads share. A block is a tile, which is
// also a span; for the offsets it is a row.

WS_FUNCTION ws_source_t ws_tile_source(const char* keys_in, const char* indices_in,
                                       const ws_task_t& task, ws_i64 row, ws_i64 tile) {
  const ws_i64 first = tile * task.tile, start = row * task.length + first;
  return {WS_ARRAY(const ws_key_t, keys_in) + start,
          task.reads_indices ? WS_ARRAY(const ws_index_t, indices_in) + start : nullptr, first,
          WS_LEAST(task.tile, task.length - first)};
}

static void ws_count(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  for (; block < last; block++) {
    const ws_i64 row = block / task.tiles, tile = block % task.tiles;
    const ws_source_t from = ws_tile_source(keys_in, indices_in, task, row, tile);
    // Several tallies, so that a run of one digit does not wait on one word.
    ws_count_t counts[4][WS_DIGITS + 8] = {};
    ws_i64 i = 0;
    for (; i + 4 <= from.size; i += 4)
      for (int k = 0; k < 4; k++) counts[k][ws_digit(from.keys[i + k], task.pass)]++;
    for (; i < from.size; i++) counts[0][ws_digit(from.keys[i], task.pass)]++;
    for (ws_u32 place = 0; place < WS_DIGITS; place++) {
      const ws_u32 digit = WS_DIGIT_AT(place);
      WS_SPAN_LINE(row, tile)
      [place] = counts[0][digit] + counts[1][digit] + counts[2][digit] + counts[3][digit];
    }
  }
}

static void ws_offsets(ws_i64 row, ws_i64 last, WS_PARAMETERS) {
  for (; row < last; row++) {
    ws_count_t start = 0;
    for (ws_u32 place = 0; place < WS_DIGITS; place++) {
      ws_count_t total = 0;
      for (ws_i64 tile = 0; tile < task.tiles; tile++) {
        const ws_count_t count = WS_SPAN_LINE(row, tile)[place];
        WS_SPAN_LINE(row, tile)[place] = total;
        total += count;
      }
      WS_ROW_LINE(row)[place] = start;
      start += total;
    }
  }
}

static void ws_move(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  for (; block < last; block++) {
    const ws_i64 row = block / task.tiles, tile = block % task.tiles;
    const ws_source_t from = ws_tile_source(keys_in, indices_in, task, row, tile);
    ws_count_t next[WS_DIGITS];
    bool has_one_digit = true;
    for (ws_u32 place = 0; place < WS_DIGITS; place++) {
      const ws_count_t start = WS_ROW_LINE(row)[place];
      has_one_digit &= start == 0 || start == task.length;
      next[WS_DIGIT_AT(place)] = start + WS_SPAN_LINE(row, tile)[place];
    }
    if (has_one_digit)
      ws_pass_on(from, ws_target_of(keys_out, indices_out, task, row * task.length + from.first));
    else
      ws_scatter(from, ws_target_of(keys_out, indices_out, task, row * task.length), task.pass,
                 next);
  }
}

// One program serves for all three: each is short, and a compile is not.
static void ws_step(ws_i64 first, ws_i64 last, WS_PARAMETERS) {
  (task.step == 0   ? ws_count
   : task.step == 1 ? ws_offsets
                    : ws_move)(first, last, keys_in, keys_out, indices_in, indices_out, work, task);
}

WS_CPU_KERNEL(ws_step)
