// Computing a reduction's items ahead of folding them, on the CPU. The loop that computes can then
// stop at each seam and at the end of each row, while the one that folds takes whole packs.
//
// The planner defines:
//   WS_STAGE           what the stage's rows are; see ws_reduce_stage_t in src/ops/reduce/plan.h
//   WS_STAGE_ITEMS     how many items it holds
//   ws_joined_size_n   for each input n: the size of its elements if its rows are joined, or 0
#define WS_STAGE_ALONG 1
#define WS_STAGE_PACKS 2
#define WS_STAGE_RESULTS 3

typedef ws_array_of<ws_item_t, WS_STAGE_ITEMS> ws_stage_t;

#define WS_READ_ROW(n) values.a##n = ws_get_##n(row##n + i * ws_step_##n(&loop));
#define WS_ROW_PARAMETER(n) const char *row##n,

// Puts `count` neighbours into the stage, from `to` on.
WS_FUNCTION void ws_stage_row(WS_ITEM_INPUTS(WS_ROW_PARAMETER) const ws_loop_t& loop, ws_i64 count,
                              ws_stage_t* stage, ws_i64 to) {
  const ws_scalars_t scalars = loop.scalars;
  for (ws_i64 start = 0, stop; start < count; start = stop) {
    stop = count;
    WS_SEAMS(WS_STOP_AT_SEAM)
    WS_INDEPENDENT
    for (ws_i64 i = start; i < stop; i++) {
      ws_values_t values = {0};
      WS_ITEM_INPUTS(WS_READ_ROW)
      WS_SEAMS(WS_KEEP_POSITION)
      ws_compute(&values, &scalars, 0);
      stage->put(to + i, WS_ITEM_OF(&values));
    }
  }
}

#define WS_STAGE_RANK (WS_STAGE == WS_STAGE_ALONG ? WS_REDUCED_RANK : 2)
#define WS_DECLARE_JOINED(n) ws_joined_t<ws_joined_size_##n, WS_STAGE_RANK> joined##n;
#define WS_FORGET_JOINED(n) joined##n.repeated = 0;
#define WS_FIND_JOINED(n)                                                               \
  const ws_i64 turns##n[] = {WS_KEPT_STRIDE(loop, n, 0), WS_REDUCED_STRIDE(loop, n, 0), \
                             WS_KEPT_STRIDE(loop, n, 0)};                               \
  const ws_i64* strides##n = WS_STAGE == WS_STAGE_ALONG                                 \
                                 ? &WS_REDUCED_STRIDE(loop, n, 0)                       \
                                 : turns##n + (WS_STAGE == WS_STAGE_RESULTS);           \
  const char* row##n = buffer##n + origin.at[n];                                        \
  row##n = ws_joined_size_##n ? joined##n.take(row##n, shape, strides##n, first, count) \
                              : row##n + first * ws_step_##n(loop);
#define WS_FIND_ROW(n) const char* row##n = buffer##n + place.at[n];
#define WS_PASS_ROW(n) row##n,

// The items that follow from one place in the inputs, in rows of `shape[0]`.
struct ws_stager_t {
  alignas(64) ws_stage_t stage;
  ws_place_t origin;
#ifdef WS_JOINED
  WS_ITEM_INPUTS(WS_DECLARE_JOINED)
#endif

  void start_at(const ws_place_t& place) {
    origin = place;
#ifdef WS_JOINED
    WS_ITEM_INPUTS(WS_FORGET_JOINED)
#endif
  }

  __attribute__((noinline)) void fill(WS_BUFFERS const ws_loop_t* loop, const ws_i64* shape,
                                      ws_i64 first, ws_i64 count) {
#ifdef WS_JOINED
    WS_ITEM_INPUTS(WS_FIND_JOINED)
    ws_stage_row(WS_ITEM_INPUTS(WS_PASS_ROW) loop[0], count, &stage, 0);
#else
    for (ws_i64 done = 0, left = *shape - first % *shape; done < count;
         done += left, left = *shape) {
      const ws_place_t place = ws_advance(loop, origin, (first + done) / (WS_ACROSS ? *shape : 1));
      WS_ITEM_INPUTS(WS_FIND_ROW)
      ws_stage_row(WS_ITEM_INPUTS(WS_PASS_ROW) loop[0], ws_least(count - done, left), &stage, done);
    }
#endif
  }
};
