// One pass of a reduction on a GPU. A block takes one split of a group of units. Neighbouring
// threads read neighbouring packs: they are the lanes of one unit, or across, neighbouring units.

#define WS_PACK_RESULT_BYTES (WS_WIDTH * WS_OUTPUT_SIZE)

WS_FUNCTION void ws_put_pack(WS_BUFFERS const ws_loop_t* loop, WS_GLOBAL char* target,
                             const ws_state_t* states, ws_index_t first) {
#if WS_PACKED_RESULTS
  WS_GLOBAL char* at = target + ws_locate(loop, first).at[WS_OUTPUT];
  union {
    ws_output_t results[WS_WIDTH];
    uint4 pieces[WS_PACK_RESULT_BYTES / 16];
  } pack;
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++)
    pack.results[i] = ws_output(WS_WITH_BUFFERS(loop), states[i], first + i);
  WS_UNROLL
  for (int i = 0; i < WS_PACK_RESULT_BYTES / 16; i++) ((WS_GLOBAL uint4*)at)[i] = pack.pieces[i];
#endif
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_state_t exchange[WS_EXCHANGE];
  const ws_u32 shift = (ws_u32)loop.group_shift, columns = 1u << shift, lanes = WS_THREADS >> shift;
  const ws_u32 column =
      WS_ACROSS ? ws_thread() & (columns - 1) : (ws_thread() << shift) / WS_THREADS;
  const ws_u32 lane = WS_ACROSS ? ws_thread() >> shift : ws_thread() & (lanes - 1);
  const bool is_split = WS_ROWS == 1 && loop.splits > 1,
             is_merging = WS_ROWS == 1 && loop.is_merging;
  const ws_u32 split = is_split ? ws_block() / (ws_u32)loop.groups : 0;
  const ws_index_t group = ws_block() - split * (ws_u32)loop.groups;
  const ws_index_t unit = (group * WS_ROWS << shift) + column, units = (ws_index_t)loop.units;

  ws_share_t share;
  const ws_index_t length = (ws_index_t)loop.length, span = (ws_index_t)loop.span;
  share.lanes = lanes;
  share.first = split * span + lane;
  share.end = ws_least((split + 1) * span, is_merging ? length : ws_pack_count(&loop));
#if WS_ACROSS
  // A row's last pack moves back until it fits, and leaves what it repeats to the one before.
  const ws_index_t extent = (ws_index_t)loop.kept_shape[0], in_row = (ws_index_t)loop.units_in_row;
  const ws_index_t row = WS_KEPT_RANK > 1 ? unit / in_row : 0, x = (unit - row * in_row) * WS_WIDTH;
  const int repeated = (int)(x - ws_least(x, extent - WS_WIDTH));
  share.results[0] = row * extent + x - repeated;
#else
  WS_UNROLL
  for (int row = 0; row < WS_ROWS; row++)
    share.results[row] = ws_least(unit + row * columns, units - 1);
#endif

  ws_state_t states[WS_SLOTS];
  WS_UNROLL
  for (int slot = 0; slot < WS_SLOTS; slot++) states[slot] = ws_identity();
  if (unit < units && is_merging) {
    ws_gather_states(earlier, &loop, &share, states);
  } else if (unit < units) {
    ws_gather_packs(WS_WITH_BUFFERS(&loop), &share, states);
    if (WS_ALONG_WIDTH > 1 && WS_ROWS == 1 && (WS_RAGGED || split == 0))
      ws_gather_tail(WS_WITH_BUFFERS(&loop), &share, split, lane, states);
  }
  ws_merge_block(states, exchange, WS_ACROSS ? columns : 1, WS_ACROSS ? WS_THREADS : lanes);
  if (lane > 0 || unit >= units) return;

  if (WS_PACKED_RESULTS && !is_split) {
    ws_put_pack(WS_WITH_BUFFERS(&loop), target, states, share.results[0]);
    return;
  }
  WS_UNROLL
  for (int slot = 0; slot < WS_SLOTS; slot++) {
#if WS_ACROSS
    if (slot < repeated) continue;
#else
    if (unit + slot * columns >= units) continue;
#endif
    const ws_index_t result = WS_RESULT_OF(&share, slot);
    if (is_split)
      ((WS_GLOBAL ws_state_t*)target)[ws_state_index(&loop, result, split, loop.splits)] =
          states[slot];
    else
      *(WS_GLOBAL ws_output_t*)(target + ws_locate(&loop, result).at[WS_OUTPUT]) =
          ws_output(WS_WITH_BUFFERS(&loop), states[slot], result);
  }
}
