// One GPU thread's share of a reduction. The planner defines WS_RAGGED: whether the reduced loop
// has many rows, each of which ends with a tail of items that fill no pack.

// A thread takes packs or states from `first` up to `end`, `lanes` apart.
typedef struct {
  ws_index_t first, end;
  ws_u32 lanes;
  ws_index_t results[WS_ROWS];  // across: the first of WS_WIDTH
} ws_share_t;

#define WS_RESULT_OF(share, slot) \
  (WS_ACROSS ? (share)->results[0] + (slot) : (share)->results[slot])

#define WS_PACK_MEMBER(n) ws_pack_##n a##n;
typedef struct {
  WS_ITEM_INPUTS(WS_PACK_MEMBER)
} ws_packs_t;

#define WS_READ_PACK(n) packs[row][deep].a##n = ws_get_pack_##n(buffer##n + place.at[n], loop);
#define WS_TAKE(n) values.a##n = packs[row][deep].a##n.elements[i];

#define WS_ALONG_WIDTH (WS_ACROSS ? 1 : WS_WIDTH)   // items that a pack gives to one result
#define WS_BATCHES (WS_ACROSS ? 16 / WS_DEPTH : 1)  // in a run

// How many whole packs a result has.
WS_FUNCTION ws_index_t ws_pack_count(const ws_loop_t* loop) {
  const ws_index_t length = (ws_index_t)loop->length, extent = (ws_index_t)loop->reduced_shape[0];
  return WS_RAGGED ? length / extent * (extent / WS_WIDTH) : length / WS_ALONG_WIDTH;
}

WS_FUNCTION ws_index_t ws_pack_position(const ws_loop_t* loop, ws_index_t pack) {
  const ws_index_t extent = (ws_index_t)loop->reduced_shape[0];
  return pack * WS_ALONG_WIDTH + (WS_RAGGED ? pack / (extent / WS_WIDTH) * (extent % WS_WIDTH) : 0);
}

// All loads of a batch are in flight at once. Those past the end read the last pack again.
WS_FUNCTION void ws_gather_packs(WS_BUFFERS const ws_loop_t* loop, const ws_share_t* share,
                                 ws_state_t* states) {
  ws_place_t starts[WS_ROWS];
  WS_UNROLL
  for (int row = 0; row < WS_ROWS; row++) starts[row] = ws_locate(loop, share->results[row]);

  for (ws_index_t next = share->first; next < share->end;) {
    const ws_index_t start = next;
    // NVIDIA's OpenCL compiler loses runs between batches unless they start out defined.
    const ws_values_t nothing = {0};
    ws_run_t runs[WS_SLOTS];
    WS_UNROLL
    for (int slot = 0; slot < WS_SLOTS; slot++) runs[slot] = ws_begin(WS_ITEM_OF(&nothing));
    int count = 0;
    WS_NO_UNROLL
    for (int batch = 0; batch < WS_BATCHES && next < share->end; batch++) {
      ws_packs_t packs[WS_ROWS][WS_DEPTH];
      WS_UNROLL
      for (int row = 0; row < WS_ROWS; row++) {
        WS_UNROLL
        for (int deep = 0; deep < WS_DEPTH; deep++) {
          const ws_index_t pack = ws_least(next + deep * share->lanes, share->end - 1);
          const ws_place_t place = ws_advance(loop, starts[row], ws_pack_position(loop, pack));
          WS_ITEM_INPUTS(WS_READ_PACK)
        }
      }
      WS_UNROLL
      for (int deep = 0; deep < WS_DEPTH; deep++, next += share->lanes) {
        // Choosing, where a branch would do, keeps the compiler from delaying the loads.
        const bool exists = deep == 0 || next < share->end;
        WS_UNROLL
        for (int slot = 0; slot < WS_SLOTS; slot++) {
          ws_run_t run = runs[slot];
          WS_UNROLL
          for (int within = 0; within < WS_ALONG_WIDTH; within++) {
            const int row = WS_ACROSS ? 0 : slot, i = WS_ACROSS ? slot : within;
            ws_values_t values = {0};
            WS_ITEM_INPUTS(WS_TAKE)
            const ws_item_t item = ws_item(&values, loop);
            if (batch == 0 && deep == 0 && within == 0) run = ws_begin(item);
            run = ws_step(run, item, (int)(next - start) * WS_ALONG_WIDTH + within);
          }
          if (exists) runs[slot] = run;
        }
        count += exists ? WS_ALONG_WIDTH : 0;
      }
    }
    WS_UNROLL
    for (int slot = 0; slot < WS_SLOTS; slot++) {
      const ws_state_t closed = ws_end_run(loop, runs[slot], count, start * WS_ALONG_WIDTH);
      states[slot] = WS_ROWS > 1 ? closed : ws_merge(states[slot], closed);
    }
    if (WS_ROWS > 1) break;  // such rows fit one batch
  }
}

// The items after each row's last whole pack. Every split takes some of a ragged loop's.
WS_FUNCTION void ws_gather_tail(WS_BUFFERS const ws_loop_t* loop, const ws_share_t* share,
                                ws_index_t split, ws_u32 lane, ws_state_t* state) {
  const ws_index_t length = (ws_index_t)loop->length;
  const ws_index_t extent = WS_RAGGED ? (ws_index_t)loop->reduced_shape[0] : length,
                   tail = extent % WS_WIDTH;
  const ws_index_t count = WS_RAGGED ? length / extent * tail : tail;
  const ws_index_t step = share->lanes * (WS_RAGGED ? (ws_index_t)loop->splits : 1);
  WS_NO_UNROLL
  for (ws_index_t next = split * share->lanes + lane; next < count; next += step) {
    const ws_index_t at = next + (WS_RAGGED ? next / tail + 1 : 1) * (extent - tail);
    const ws_place_t place = ws_advance(loop, ws_locate(loop, share->results[0]), at);
    ws_values_t values = {0};
    WS_ITEM_INPUTS(WS_READ_ONE)
    const ws_item_t item = ws_item(&values, loop);
    *state = ws_merge(*state, ws_end_run(loop, ws_step(ws_begin(item), item, 0), 1, at));
  }
}

// As many states at once as take about the registers that a batch of packs does.
#define WS_STATE_DEPTH \
  (WS_SLOTS * sizeof(ws_state_t) <= 8 ? 8 : WS_SLOTS * sizeof(ws_state_t) <= 16 ? 4 : 1)

WS_FUNCTION void ws_gather_states(WS_GLOBAL const ws_state_t* earlier, const ws_loop_t* loop,
                                  const ws_share_t* share, ws_state_t* states) {
  WS_NO_UNROLL
  for (ws_index_t next = share->first; next < share->end; next += WS_STATE_DEPTH * share->lanes) {
    WS_UNROLL
    for (int slot = 0; slot < WS_SLOTS; slot++) {
      ws_state_t read[WS_STATE_DEPTH];
      WS_UNROLL
      for (int deep = 0; deep < WS_STATE_DEPTH; deep++) {
        const ws_index_t split = next + deep * share->lanes;
        read[deep] = ws_identity();
        if (split < share->end)
          read[deep] =
              earlier[ws_state_index(loop, WS_RESULT_OF(share, slot), split, loop->length)];
      }
      WS_UNROLL
      for (int deep = 0; deep < WS_STATE_DEPTH; deep++)
        states[slot] = ws_merge(states[slot], read[deep]);
    }
  }
}
