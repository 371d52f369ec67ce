// One pass of a radix sort on a GPU. A block orders a tile by one digit in its own memory, and
// writes each digit's run to its place in the row. The first WS_DIGITS threads keep a digit each.

typedef struct {
  ws_count_t offsets[WS_DIGITS];  // from a place in the tile to one in the row
  ws_count_t sums[WS_SUMS];
  ws_u32 counters[WS_TEAMS * WS_COUNTER_PITCH];
  ws_u32 ticket;
#if WS_INDEX_SIZE
  ws_index_t indices[WS_TILE];
#endif
  ws_key_t keys[WS_TILE];
} ws_tile_t;

WS_RESIDENT_KERNEL ws_main(WS_PARAMETERS) {
  WS_BLOCK_MEMORY(ws_tile_t, shared);
  const ws_u32 own = ws_thread(), lane = own % WS_LANES, team = own / WS_LANES;
  const ws_u32 pass = (ws_u32)task.pass, digit = WS_DIGIT_AT(own);
  WS_LOCAL ws_u32* counters = ws_settled_local(shared->counters, team * WS_COUNTER_PITCH);
#ifdef __CUDACC_RTC__
  if (own == 0) shared->ticket = (ws_u32)atomicAdd(WS_TICKETS + pass, (ws_count_t)1);
  if (ws_is_idle(WS_VARIES, pass)) return;
#endif
  WS_UNROLL
  for (int i = 0; i < WS_DIGITS; i += WS_LANES) counters[i + lane] = 0;
  ws_barrier();
#ifdef __CUDACC_RTC__
  const ws_u32 ticket = shared->ticket;
#else
  const ws_u32 ticket = ws_block();
#endif
  const ws_u32 row = task.rows == 1 ? 0 : ticket / (ws_u32)task.tiles;
  const ws_u32 tile = ticket - row * (ws_u32)task.tiles;
  const ws_i64 row_start = row * task.length, tile_start = (ws_i64)tile * WS_TILE;
  const int size = (int)WS_LEAST(WS_TILE, task.length - tile_start);

  // A team takes neighbouring keys. Padding has the last digit, and so ends up past the real keys.
  const int first = team * (WS_LANES * WS_ITEMS) + lane, left = size - first;
  WS_GLOBAL const ws_key_t* from =
      WS_ARRAY(const ws_key_t, keys_in) + row_start + tile_start + first;
  ws_key_t keys[WS_ITEMS];
  if (size == WS_TILE) {
    WS_EACH_ITEM(k) keys[k] = from[k * WS_LANES];
  } else {
    WS_EACH_ITEM(k) keys[k] = k * WS_LANES < left ? from[k * WS_LANES] : (ws_key_t)task.padding;
  }
  WS_EACH_ITEM(k) ws_local_add(&counters[ws_digit(keys[k], pass)], WS_COUNTER_UNIT);
#if WS_INDEX_SIZE
  ws_index_t indices[WS_ITEMS];
  if (task.reads_indices) {
    WS_GLOBAL const ws_index_t* earlier =
        WS_ARRAY(const ws_index_t, indices_in) + row_start + tile_start + first;
    WS_EACH_ITEM(k) indices[k] = k * WS_LANES < left ? earlier[k * WS_LANES] : 0;
  } else {
    WS_EACH_ITEM(k) indices[k] = (ws_index_t)tile_start + first + k * WS_LANES;
  }
#endif
  ws_barrier();

  ws_u32 count = 0;
  if (own < WS_DIGITS) {
    WS_UNROLL
    for (int i = 0; i < WS_TEAMS; i++) count += shared->counters[i * WS_COUNTER_PITCH + digit];
    count /= WS_COUNTER_UNIT;
  }
  ws_count_t in_row = 0;
#ifdef __CUDACC_RTC__
  ws_count_t* progress = WS_PROGRESS(row, tile) + own;
  if (tile == 0) {
    in_row = ws_sum_before(own < WS_DIGITS ? WS_HISTOGRAM(row, pass)[digit] : 0, shared->sums);
    ws_barrier();
  }
  if (own < WS_DIGITS) ws_publish(progress, pass, tile ? WS_COUNTED : WS_PLACED, in_row + count);
#else
  in_row = WS_ROW_LINE(row)[own] + WS_SPAN_LINE(row, tile / (ws_u32)task.span)[own] +
           WS_TILE_LINE(row, tile)[own];
#endif
  const ws_u32 in_tile = (ws_u32)ws_sum_before(count, shared->sums);
  if (own < WS_DIGITS) {
    ws_u32 next = in_tile * WS_COUNTER_UNIT;
    WS_UNROLL
    for (int i = 0; i < WS_TEAMS; i++) {
      const ws_u32 held = shared->counters[i * WS_COUNTER_PITCH + digit];
      shared->counters[i * WS_COUNTER_PITCH + digit] = next;
      next += held;
    }
  }
  ws_barrier();

  WS_EACH_ITEM(k) {
    const ws_u32 place = ws_take_place(counters, ws_digit(keys[k], pass), lane);
    shared->keys[place] = keys[k];
#if WS_INDEX_SIZE
    shared->indices[place] = indices[k];
#endif
  }
  if (own < WS_DIGITS) {
#ifdef __CUDACC_RTC__
    if (tile) {
      in_row = ws_look_back(progress, pass, tile);
      ws_publish(progress, pass, WS_PLACED, in_row + count);
    }
#endif
    shared->offsets[digit] = in_row - in_tile;
  }
  ws_barrier();

  WS_GLOBAL ws_key_t* keys_to = ws_settled(WS_ARRAY(ws_key_t, keys_out) + row_start);
#if WS_INDEX_SIZE
  WS_GLOBAL ws_index_t* indices_to = ws_settled(WS_ARRAY(ws_index_t, indices_out) + row_start);
  WS_GLOBAL ws_u64* wide_to = ws_settled(WS_ARRAY(ws_u64, indices_out) + row_start);
  const bool writes_keys = task.writes_keys, widens = task.widens_indices;
#endif
  const int own_left = size - (int)own;
  WS_EACH_ITEM(k) {
    const ws_u32 place = k * WS_THREADS + own;
    const ws_key_t key = shared->keys[place];
    const ws_count_t at = shared->offsets[ws_digit(key, pass)] + place;
    const bool is_real = k * WS_THREADS < own_left;
#if WS_INDEX_SIZE
    const ws_index_t index = shared->indices[place];
    if (is_real & writes_keys) keys_to[at] = key;
    if (is_real & widens) wide_to[at] = index;
    if (is_real & !widens) indices_to[at] = index;
#else
    if (is_real) keys_to[at] = key;
#endif
  }
}
