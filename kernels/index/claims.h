// Making the last entry for a position the one that a parallel scatter writes.
//
// An entry's key is where it points, and its number is its place in the order of all entries. A
// first launch fills a hash table, which starts as zeros, with the highest number for each key,
// plus one. The table's head says whether any key came twice; if none did, the scatter skips the
// table.

enum { WS_KEY = WS_OPERANDS - 2, WS_NUMBER = WS_OPERANDS - 1, WS_HEAD_WORDS = 32 };

WS_FUNCTION ws_u32 ws_first_slot(ws_i64 key, const ws_job_t* job) {
  return (ws_u32)((ws_u64)key * job->scrambler >> (64 - job->claim_bits));
}

WS_FUNCTION ws_u32 ws_next_slot(ws_u32 slot, const ws_job_t* job) {
  return (slot + 1) & ((1u << job->claim_bits) - 1);
}

WS_FUNCTION bool ws_keys_share_slots(const ws_job_t* job) { return job->scrambler & 1; }

// The loop runs over the entries, so a number is a position in it.
WS_FUNCTION ws_i64 ws_key_of(WS_BUFFERS const ws_walk_t* walk, const ws_job_t* job, ws_u32 number) {
  const ws_place_t place = ws_advance(walk, ws_origin(walk), 0, WS_RANK, number, 0);
  return place.at[WS_KEY] + ws_distance(ws_read_entry(WS_WITH_BUFFERS(place)), job);
}

// There are more slots than entries, so the search ends.
WS_FUNCTION void ws_claim(WS_BUFFERS WS_GLOBAL ws_u32* claims, const ws_walk_t* walk,
                          const ws_job_t* job, ws_place_t place, ws_i64 distance) {
  const ws_i64 key = place.at[WS_KEY] + distance;
  const ws_u32 own = (ws_u32)place.at[WS_NUMBER] + 1;
  for (ws_u32 slot = ws_first_slot(key, job);; slot = ws_next_slot(slot, job)) {
    ws_u32 held = WS_MAY_LOOK ? claims[WS_HEAD_WORDS + slot] : 0;  // at worst, too low
    if (!held) held = ws_fill_if_zero(claims + WS_HEAD_WORDS + slot, own);
    if (!held) return;
    if (ws_keys_share_slots(job) && ws_key_of(WS_WITH_BUFFERS(walk), job, held - 1) != key)
      continue;
    if (held < own) ws_raise_to(claims + WS_HEAD_WORDS + slot, own);
#if WS_MAY_LOOK
    if (!claims[0]) claims[0] = 1;
#else
    ws_raise_to(claims, 1u);
#endif
    return;
  }
}

WS_FUNCTION bool ws_is_last(WS_GLOBAL const ws_u32* claims, const ws_job_t* job, ws_place_t place,
                            ws_i64 distance) {
  if (!claims[0]) return true;
  const ws_u32 own = (ws_u32)place.at[WS_NUMBER] + 1;
  for (ws_u32 slot = ws_first_slot(place.at[WS_KEY] + distance, job);;
       slot = ws_next_slot(slot, job)) {
    const ws_u32 held = claims[WS_HEAD_WORDS + slot];
    if (held == own || !held || !ws_keys_share_slots(job)) return held == own;
  }
}
