// A step of a gather or a scatter on the CPU, in the loop's order, a row at a time.

WS_FUNCTION bool ws_rows_have_one_entry(const ws_walk_t* walk) {
  for (int i = 0; i < WS_LOOKUP_COUNT; i++)
    if (walk->strides[(WS_FIRST_LOOKUP + i) * WS_RANK]) return false;
  return WS_STEP != WS_CHECK;
}

static void ws_gather(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  if (ws_is_called_off(flag)) return;
  const ws_i64 end = ws_least(last_block * job.share, job.size);
  for (ws_i64 position = first_block * job.share, count; position < end; position += count) {
    count = ws_least(end - position, ws_rest_of_row(&walk, position));
    const ws_place_t start = ws_advance(&walk, ws_origin(&walk), 0, WS_RANK, position, 0);
    if (ws_rows_have_one_entry(&walk)) {
      const ws_entry_t entry = ws_read_entry(WS_WITH_BUFFERS(start));
      if (!ws_is_valid(entry, &job)) return ws_complain(flag, entry, &job);
      const ws_i64 distance = ws_distance(entry, &job);
      WS_INDEPENDENT
      for (ws_i64 i = 0; i < count; i++) {
        const ws_place_t place = ws_move(&walk, start, 0, i);
        ws_deliver(target, place, distance, ws_fetch(source, place, distance));
      }
      continue;
    }
    for (ws_i64 i = 0; i < count; i++) {
      const ws_place_t place = ws_move(&walk, start, 0, i);
      const ws_entry_t entry = ws_read_entry(WS_WITH_BUFFERS(place));
      if (!ws_is_valid(entry, &job)) return ws_complain(flag, entry, &job);
      const ws_i64 distance = ws_distance(entry, &job);
      if (WS_STEP != WS_CHECK)
        ws_deliver(target, place, distance, ws_fetch(source, place, distance));
    }
  }
}

WS_CPU_KERNEL(ws_gather)
