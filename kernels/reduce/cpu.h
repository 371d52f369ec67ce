// One pass of a reduction on the CPU. A pack is up to WS_WIDTH neighbours, each with its own run
// and state, so that the loops over a pack vectorise without changing the order of any arithmetic.

// Short runs keep sums accurate.
#ifndef WS_RUN_PACKS
#define WS_RUN_PACKS 32
#endif

typedef ws_array_of<ws_run_t, WS_WIDTH> ws_runs_t;
typedef ws_array_of<ws_state_t, WS_WIDTH> ws_states_t;

// `count` packs of `width` items. The first starts at `place`, which is at `position`.
struct ws_stretch_t {
  ws_place_t place;
  ws_i64 position, count, width;
#if WS_STAGE
  ws_stager_t* stager;
  ws_i64 first;  // the first pack's place in the stage
  ws_i64 mask;   // one less than the packs in a stage of packs, which are a power of two
#endif
};

#define WS_ALONG_WIDTH (WS_ACROSS ? 1 : WS_WIDTH)  // items that a pack gives to one result

#define WS_READ(n)                                              \
  values.a##n = ws_get_##n(                                     \
      buffer##n + stretch.place.at[n] + i * ws_step_##n(loop) + \
      pack * (WS_ACROSS ? WS_REDUCED_STRIDE(loop, n, 0) : WS_WIDTH * ws_step_##n(loop)));

WS_FUNCTION ws_item_t ws_read(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                              ws_i64 pack, ws_i64 i) {
#if WS_STAGE
  return stretch.stager->stage.get(stretch.first + (WS_STAGE == WS_STAGE_ALONG ? pack * WS_WIDTH + i
                                                    : WS_STAGE == WS_STAGE_PACKS
                                                        ? (pack & stretch.mask) * stretch.width + i
                                                        : pack + i * loop->reduced_shape[0]));
#else
  ws_values_t values = {0};
  WS_ITEM_INPUTS(WS_READ)
  return ws_item(&values, loop);
#endif
}

// Precedes the reads of a sweep.
WS_FUNCTION void ws_prepare(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                            ws_i64 pack) {
#if WS_STAGE && WS_STAGE == WS_STAGE_PACKS
  if (!(pack & stretch.mask))
    stretch.stager->fill(WS_WITH_BUFFERS(loop), &stretch.width, pack * stretch.width,
                         ws_least(stretch.mask + 1, stretch.count - pack) * stretch.width);
#endif
}

// Adds `depth` packs to the runs, from `pack` on. The runs started at `start`.
template <int depth>
WS_FUNCTION void ws_sweep(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                          ws_i64 start, ws_i64 pack, ws_runs_t& runs) {
  if (pack > start) ws_prepare(WS_WITH_BUFFERS(loop), stretch, pack);
  WS_INDEPENDENT
  for (ws_i64 i = 0; i < stretch.width; i++) {
    ws_run_t run = runs.get(i);
    WS_UNROLL
    for (int deep = 0; deep < depth; deep++)
      run = ws_step(run, ws_read(WS_WITH_BUFFERS(loop), stretch, pack + deep, i),
                    (int)(pack + deep - start));
    runs.put(i, run);
  }
}

// Merges the stretch into the states from `lane` on.
WS_FUNCTION void ws_fold(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                         ws_states_t& states, ws_i64 lane) {
  ws_runs_t runs;
  for (ws_i64 start = 0; start < stretch.count; start += WS_RUN_PACKS) {
    const ws_i64 end = ws_least(start + WS_RUN_PACKS, stretch.count);
    ws_prepare(WS_WITH_BUFFERS(loop), stretch, start);
    WS_INDEPENDENT
    for (ws_i64 i = 0; i < stretch.width; i++)
      runs.put(i, ws_begin(ws_read(WS_WITH_BUFFERS(loop), stretch, start, i)));
    ws_i64 pack = start;
    for (; pack + WS_DEPTH <= end; pack += WS_DEPTH)
      ws_sweep<WS_DEPTH>(WS_WITH_BUFFERS(loop), stretch, start, pack, runs);
    for (; pack < end; pack++) ws_sweep<1>(WS_WITH_BUFFERS(loop), stretch, start, pack, runs);
    const ws_i64 position = stretch.position + start * WS_ALONG_WIDTH;
    WS_INDEPENDENT
    for (ws_i64 i = 0; i < stretch.width; i++)
      states.put(lane + i,
                 ws_merge(states.get(lane + i), ws_end_run(loop, runs.get(i), (int)(end - start),
                                                           position + i * !WS_ACROSS)));
  }
}

// What is left of the reduced loop's row.
WS_FUNCTION ws_i64 ws_in_row(const ws_loop_t* loop, ws_i64 at, ws_i64 end) {
  const ws_i64 extent = loop->reduced_shape[0];
  return WS_REDUCED_RANK > 1 ? ws_least(end - at, extent - at % extent) : end - at;
}

// Folds the whole packs among `length` positions, or else all of those. Returns how many it took.
WS_FUNCTION ws_i64 ws_fold_some(WS_BUFFERS const ws_loop_t* loop, ws_stretch_t stretch,
                                ws_i64 length, ws_states_t& states, ws_i64 lane = 0) {
  stretch.count = WS_ACROSS ? length : length < WS_WIDTH ? 1 : length / WS_WIDTH;
  if (!WS_ACROSS) stretch.width = ws_least(length, WS_WIDTH);
  ws_fold(WS_WITH_BUFFERS(loop), stretch, states, lane);
  return WS_ACROSS ? length : stretch.count * stretch.width;
}

// Takes the items from `first` up to `end` of the `width` results at `start`.
WS_FUNCTION void ws_gather(WS_BUFFERS const ws_loop_t* loop, const ws_place_t& start, ws_i64 width,
                           ws_i64 first, ws_i64 end, ws_states_t& states) {
#if !WS_STAGE
  for (ws_i64 at = first; at < end;)
    at += ws_fold_some(WS_WITH_BUFFERS(loop), {ws_advance(loop, start, at), at, 0, width},
                       ws_in_row(loop, at, end), states);
#elif WS_STAGE == WS_STAGE_ALONG
  ws_stager_t stager;
  stager.start_at(start);
  for (ws_i64 at = first; at < end;) {
    // In a turned loop, a run stays within one row.
    const ws_i64 staged = at,
                 count = ws_least(WS_TURNED ? ws_in_row(loop, at, end) : end - at, WS_STAGE_ITEMS);
    stager.fill(WS_WITH_BUFFERS(loop), loop->reduced_shape, at, count);
    while (at < staged + count)
      at += ws_fold_some(WS_WITH_BUFFERS(loop), {start, at, 0, 0, &stager, at - staged},
                         staged + count - at, states);
  }
#elif WS_STAGE == WS_STAGE_PACKS
  ws_stager_t stager;
  const ws_i64 mask = ((ws_i64)1 << (63 - __builtin_clzll(WS_STAGE_ITEMS / width))) - 1;
  for (ws_i64 at = first; at < end;) {
    stager.start_at(ws_advance(loop, start, at));
    at += ws_fold_some(WS_WITH_BUFFERS(loop), {start, at, 0, width, &stager, 0, mask},
                       ws_in_row(loop, at, end), states);
  }
#else
  ws_stager_t stager;
  stager.start_at(start);
  const ws_i64 extent = loop->reduced_shape[0];
  const ws_i64 most = (ws_i64)1 << (63 - __builtin_clzll(WS_STAGE_ITEMS / extent));
  for (ws_i64 lane = 0; lane < width && first < end; lane += most) {
    const ws_i64 lanes = ws_least(width - lane, most);
    stager.fill(WS_WITH_BUFFERS(loop), &extent, lane * extent, lanes * extent);
    ws_fold_some(WS_WITH_BUFFERS(loop), {start, first, 0, lanes, &stager, first}, end - first,
                 states, lane);
  }
#endif
  WS_UNROLL
  for (int half = WS_ALONG_WIDTH / 2; half; half /= 2)
    for (int i = 0; i < half; i++) states.put(i, ws_merge(states.get(i), states.get(i + half)));
}

static void ws_reduce(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  for (ws_i64 block = first_block; block < last_block; block++) {
    const ws_i64 split = block / loop.groups, group = block % loop.groups;
    const ws_i64 first = split * loop.span, end = ws_least(first + loop.span, loop.length);
    const ws_i64 last_unit = ws_least((group + 1) << loop.group_shift, loop.units);
    for (ws_i64 unit = group << loop.group_shift; unit < last_unit; unit++) {
      const ws_i64 x = WS_ACROSS ? unit % loop.units_in_row * WS_WIDTH : 0;
      const ws_i64 result = WS_ACROSS ? unit / loop.units_in_row * loop.kept_shape[0] + x : unit;
      const ws_i64 width = WS_ACROSS ? ws_least(loop.kept_shape[0] - x, WS_WIDTH) : 1;
      const ws_place_t start = ws_locate(&loop, result);
      ws_states_t states;
      for (ws_i64 i = 0; i < (WS_ACROSS ? width : WS_WIDTH); i++) states.put(i, ws_identity());

      if (!loop.is_merging) ws_gather(WS_WITH_BUFFERS(&loop), start, width, first, end, states);
      for (ws_i64 at = first; loop.is_merging && at < end; at++)
        for (ws_i64 i = 0; i < width; i++)
          states.put(i, ws_merge(states.get(i),
                                 earlier[ws_state_index(&loop, result + i, at, loop.length)]));

      if (loop.splits > 1) {
        for (ws_i64 i = 0; i < width; i++)
          ((ws_state_t*)target)[ws_state_index(&loop, result + i, split, loop.splits)] =
              states.get(i);
        continue;
      }
      const ws_i64 stride =
          WS_PACKED_RESULTS ? WS_OUTPUT_SIZE : WS_KEPT_STRIDE(&loop, WS_OUTPUT, 0);
      for (ws_i64 i = 0; i < width; i++)
        *(ws_output_t*)(target + start.at[WS_OUTPUT] + i * stride) =
            ws_output(WS_WITH_BUFFERS(&loop), states.get(i), result + i);
    }
  }
}

WS_CPU_KERNEL(ws_reduce)
