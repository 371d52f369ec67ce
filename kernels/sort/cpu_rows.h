// Sorts whole rows on the CPU, each on one thread. `work` and `indices_in` are spare room for one
// copy of the keys and two of the indices, and `keys_in` may be `work`.

// A key's place is the number of keys that come before it. That takes no branch, and vectorises.
// This finds the places of `count` vectors of keys from `first` on; a true comparison is -1.
template <int count>
WS_FUNCTION void ws_find_places(const ws_lane_t* ordered, int first, int size, ws_lane_t* out) {
  const int end = WS_LEAST(first + count * WS_LANES, size);
  ws_lanes_t own[count], places[count], lanes;
  for (int lane = 0; lane < WS_LANES; lane++) lanes[lane] = lane;
  WS_UNROLL
  for (int v = 0; v < count; v++) {
    const int start = first + v * WS_LANES, stop = WS_LEAST(start + WS_LANES, size);
    own[v] = *(const ws_lanes_t*)(ordered + start);
    places[v] = ws_lanes_t{} + start;
    for (int i = first; i < start; i++) places[v] += own[v] < ordered[i];
    for (int i = start; i < stop; i++)
      places[v] -= (own[v] > ordered[i]) | ((own[v] == ordered[i]) & (lanes > i - start));
    for (int i = stop; i < end; i++) places[v] -= own[v] > ordered[i];
  }
  for (int i = 0; i < first; i++)
    for (int v = 0; v < count; v++) places[v] += own[v] < ordered[i];
  for (int i = end; i < size; i++)
    for (int v = 0; v < count; v++) places[v] -= own[v] > ordered[i];
  for (int v = 0; v < count; v++) ((ws_lanes_t*)(out + first))[v] = places[v];
}

WS_FUNCTION void ws_sort_by_ranks(const ws_key_t* keys, int size, ws_key_t flip, ws_target_t to) {
  alignas(ws_lanes_t) ws_lane_t ordered[WS_ITEMS + WS_LANES], places[WS_ITEMS + WS_LANES];
  const ws_lane_t sign = (ws_lane_t)1 << (8 * sizeof(ws_lane_t) - 1);
  for (int i = 0; i < size; i++) ordered[i] = (ws_key_t)(ws_ordered(keys[i]) ^ flip) ^ sign;
  __builtin_memset(ordered + size, 0, sizeof(ws_lanes_t));
  int first = 0;
  for (; first + 4 * WS_LANES <= size; first += 4 * WS_LANES)
    ws_find_places<4>(ordered, first, size, places);
  for (; first < size; first += WS_LANES) ws_find_places<1>(ordered, first, size, places);
  for (int i = 0; i < size; i++) to.put(places[i], keys[i], i);
}

// Passes alternate between the two spare targets so that the last but one writes the second.
WS_FUNCTION void ws_sort_by_digits(ws_source_t from, ws_key_t flip, const ws_target_t* spare,
                                   ws_target_t to) {
  ws_count_t counts[WS_KEY_SIZE][WS_DIGITS] = {};
  for (ws_i64 i = 0; i < from.size; i++) {
    const ws_key_t key = from.keys[i];
    WS_UNROLL
    for (int pass = 0; pass < WS_KEY_SIZE; pass++) counts[pass][ws_digit(key, pass)]++;
  }
  int passes[WS_KEY_SIZE], count = 0;
  for (int pass = 0; pass < WS_KEY_SIZE; pass++)
    if (counts[pass][ws_digit(from.keys[0], pass)] != from.size) passes[count++] = pass;
  if (!count) return ws_pass_on(from, to);
  if (count % 2 == 0 && from.keys == spare[1].keys)
    from.keys = (ws_key_t*)__builtin_memcpy(spare[0].keys, from.keys, from.size * sizeof(ws_key_t));
  for (int i = 0; i < count; i++) {
    ws_count_t *next = counts[passes[i]], start = 0;
    const ws_u32 flipped = flip >> 8 * passes[i] & 255;
    _Pragma("GCC unroll 4") for (ws_u32 place = 0; place < WS_DIGITS; place++) {
      const ws_count_t held = next[place ^ flipped];
      next[place ^ flipped] = start;
      start += held;
    }
    const ws_target_t& target = i == count - 1 ? to : spare[(count - 1 - i) % 2];
    ws_scatter(from, target, passes[i], next);
    from.keys = target.keys;
    from.indices = target.indices;
  }
}

static void ws_sort_rows(ws_i64 first, ws_i64 last, WS_PARAMETERS) {
  const ws_i64 length = task.length, first_row = first * task.rows_in_block;
  const ws_i64 end = WS_LEAST(last * task.rows_in_block, task.rows);
  for (ws_i64 row = first_row; row < end; row++) {
    const ws_key_t* keys = WS_ARRAY(const ws_key_t, keys_in) + row * length;
    const ws_target_t to = ws_target_of(keys_out, indices_out, task, row * length);
    if (!WS_INDEX_SIZE && length <= WS_LONGEST_NETWORK && row % WS_LANES == 0 &&
        row + WS_LANES <= end && ws_sort_by_network(keys, length, task.flip, to.keys)) {
      row += WS_LANES - 1;
      continue;
    }
    if (length <= WS_ITEMS) {
      ws_sort_by_ranks(keys, length, task.flip, to);
      continue;
    }
    // Every row uses the first one's spare room, which stays in the cache. Where the keys are not
    // wanted, the row's wide indices lend theirs.
    ws_index_t* indices = WS_ARRAY(ws_index_t, indices_in) + 2 * first_row * length;
    const ws_target_t spare[] = {{to.keys ? to.keys : (ws_key_t*)to.wide_indices, indices},
                                 {WS_ARRAY(ws_key_t, work) + first_row * length, indices + length}};
    ws_sort_by_digits({keys, nullptr, 0, length}, task.flip, spare, to);
  }
}

WS_CPU_KERNEL(ws_sort_rows)
