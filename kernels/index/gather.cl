// A step of a gather or a scatter on a GPU. A thread takes WS_BATCH words, a block apart, and has
// all of their positions in flight at once, and then all of the words.

WS_FUNCTION ws_place_t ws_place_of(const ws_walk_t* walk, ws_index_t first, int i) {
  return ws_advance(walk, ws_origin(walk), 0, WS_RANK, first, i * WS_THREADS);
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  if (ws_is_called_off(flag)) return;
  // Claims start from the end, so that an entry which cannot win needs no atomic operation.
  const ws_index_t share = WS_BATCH * WS_THREADS, last = ((ws_index_t)job.size - 1) / share;
  const ws_index_t first =
      (WS_STEP == WS_CLAIM ? last - ws_block() : ws_block()) * share + ws_thread();
  ws_entry_t entries[WS_BATCH];
  bool moves[WS_BATCH];
  WS_UNROLL
  for (int i = 0; i < WS_BATCH; i++) {
    moves[i] = first + i * WS_THREADS < (ws_index_t)job.size;
    if (moves[i]) entries[i] = ws_read_entry(WS_WITH_BUFFERS(ws_place_of(&walk, first, i)));
  }
  ws_i64 distances[WS_BATCH];
  WS_UNROLL
  for (int i = 0; i < WS_BATCH; i++) {
    if (moves[i] && !ws_is_valid(entries[i], &job)) {
      ws_complain(flag, entries[i], &job);
      moves[i] = false;
    }
    distances[i] = moves[i] ? ws_distance(entries[i], &job) : 0;
#if WS_STEP == WS_CLAIM
    if (moves[i])
      ws_claim(WS_WITH_BUFFERS(claims), &walk, &job, ws_place_of(&walk, first, i), distances[i]);
#elif WS_STEP == WS_SCATTER_CLAIMED
    moves[i] = moves[i] && ws_is_last(claims, &job, ws_place_of(&walk, first, i), distances[i]);
#endif
  }
  if (WS_STEP == WS_CHECK || WS_STEP == WS_CLAIM) return;
  WS_WORD words[WS_BATCH];
  WS_UNROLL
  for (int i = 0; i < WS_BATCH; i++)
    if (moves[i]) words[i] = ws_fetch(source, ws_place_of(&walk, first, i), distances[i]);
  WS_UNROLL
  for (int i = 0; i < WS_BATCH; i++)
    if (moves[i]) ws_deliver(target, ws_place_of(&walk, first, i), distances[i], words[i]);
}
