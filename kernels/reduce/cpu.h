// One pass of a reduction on the CPU. A pack is up to WS_WIDTH neighbours, each with its own run
// and state, so that the loops over a pack vectorise without changing the order of any arithmetic.

// Short runs keep sums accurate.
#ifndef WS_RUN_PACKS
#define WS_RUN_PACKS 32
#endif

// `count` packs of `width` items. The first starts at `place`, which is at `position`.
struct ws_stretch_t {
  ws_place_t place;
  ws_i64 position, count, width;
#if WS_STAGED
  ws_stager_t* stager;
  ws_i64 first;  // along: the place in the stage
  ws_i64 mask;   // across: one less than the packs that it holds, which are a power of two
#endif
};

#define WS_ALONG_WIDTH (WS_ACROSS ? 1 : WS_WIDTH)  // items that a pack gives to one result

#define WS_READ(n)                                              \
  values.a##n = ws_get_##n(                                     \
      buffer##n + stretch.place.at[n] + i * ws_step_##n(loop) + \
      pack * (WS_ACROSS ? WS_REDUCED_STRIDE(loop, n, 0) : WS_WIDTH * ws_step_##n(loop)));

WS_FUNCTION ws_item_t ws_read(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                              ws_i64 pack, ws_i64 i) {
#if WS_STAGED
  return stretch.stager->stage.get(
      (WS_ACROSS ? (pack & stretch.mask) * stretch.width : stretch.first + pack * WS_WIDTH) + i);
#else
  ws_values_t values = {0};
  WS_ITEM_INPUTS(WS_READ)
  return ws_item(&values, loop);
#endif
}

// Precedes the reads of a sweep.
WS_FUNCTION void ws_prepare(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                            ws_i64 pack) {
#if WS_STAGED && WS_ACROSS
  if (!(pack & stretch.mask))
    stretch.stager->fill(WS_WITH_BUFFERS(loop), stretch.width, pack * stretch.width,
                         ws_least(stretch.mask + 1, stretch.count - pack) * stretch.width);
#endif
}

// Adds `depth` packs to the runs, from `pack` on. The runs started at `start`.
template <int depth>
WS_FUNCTION void ws_sweep(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                          ws_i64 start, ws_i64 pack, ws_run_t* runs) {
  if (pack > start) ws_prepare(WS_WITH_BUFFERS(loop), stretch, pack);
  WS_INDEPENDENT
  for (ws_i64 i = 0; i < stretch.width; i++) {
    ws_run_t run = runs[i];
    WS_UNROLL
    for (int deep = 0; deep < depth; deep++)
      run = ws_step(run, ws_read(WS_WITH_BUFFERS(loop), stretch, pack + deep, i),
                    (int)(pack + deep - start));
    runs[i] = run;
  }
}

WS_FUNCTION void ws_fold(WS_BUFFERS const ws_loop_t* loop, const ws_stretch_t& stretch,
                         ws_state_t* states) {
  ws_run_t runs[WS_WIDTH];
  for (ws_i64 start = 0; start < stretch.count; start += WS_RUN_PACKS) {
    const ws_i64 end = ws_least(start + WS_RUN_PACKS, stretch.count);
    ws_prepare(WS_WITH_BUFFERS(loop), stretch, start);
    WS_INDEPENDENT
    for (ws_i64 i = 0; i < stretch.width; i++)
      runs[i] = ws_begin(ws_read(WS_WITH_BUFFERS(loop), stretch, start, i));
    ws_i64 pack = start;
    for (; pack + WS_DEPTH <= end; pack += WS_DEPTH)
      ws_sweep<WS_DEPTH>(WS_WITH_BUFFERS(loop), stretch, start, pack, runs);
    for (; pack < end; pack++) ws_sweep<1>(WS_WITH_BUFFERS(loop), stretch, start, pack, runs);
    const ws_i64 position = stretch.position + start * WS_ALONG_WIDTH;
    WS_INDEPENDENT
    for (ws_i64 i = 0; i < stretch.width; i++)
      states[i] = ws_merge(
          states[i], ws_end_run(loop, runs[i], (int)(end - start), position + i * !WS_ACROSS));
  }
}

// Takes the items from `first` up to `end` of the `width` results at `start`.
WS_FUNCTION void ws_gather(WS_BUFFERS const ws_loop_t* loop, const ws_place_t& start, ws_i64 width,
                           ws_i64 first, ws_i64 end, ws_state_t* states) {
  const ws_i64 extent = loop->reduced_shape[0];
#if WS_STAGED
  ws_stager_t stager;
  stager.start_at(start);
  ws_i64 staged = first, staged_end = first;
#endif
  for (ws_i64 at = first; at < end;) {
    ws_i64 ahead = WS_REDUCED_RANK > 1 ? ws_least(end - at, extent - at % extent) : end - at;
    ws_stretch_t stretch = {ws_advance(loop, start, at), at, ahead, width};
#if WS_STAGED && WS_ACROSS
    stager.start_at(stretch.place);
    stretch.stager = &stager;
    stretch.mask = ((ws_i64)1 << (63 - __builtin_clzll(WS_STAGE_ITEMS / width))) - 1;
#elif WS_STAGED
    if (at == staged_end) {  // in a turned loop, a run stays within one row
      staged = at;
      staged_end += ws_least(WS_TURNED ? ahead : end - at, WS_STAGE_ITEMS);
      stager.fill(WS_WITH_BUFFERS(loop), width, staged, staged_end - staged);
    }
    ahead = staged_end - at;
    stretch.stager = &stager;
    stretch.first = at - staged;
#endif
    if (!WS_ACROSS) {
      stretch.width = ws_least(ahead, WS_WIDTH);
      stretch.count = ahead < WS_WIDTH ? 1 : ahead / WS_WIDTH;
    }
    ws_fold(WS_WITH_BUFFERS(loop), stretch, states);
    at += WS_ACROSS ? ahead : stretch.count * stretch.width;
  }
  WS_UNROLL
  for (int half = WS_ALONG_WIDTH / 2; half; half /= 2)
    for (int i = 0; i < half; i++) states[i] = ws_merge(states[i], states[i + half]);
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
      ws_state_t states[WS_WIDTH];
      for (ws_i64 i = 0; i < (WS_ACROSS ? width : WS_WIDTH); i++) states[i] = ws_identity();

      if (!loop.is_merging) ws_gather(WS_WITH_BUFFERS(&loop), start, width, first, end, states);
      for (ws_i64 at = first; loop.is_merging && at < end; at++)
        for (ws_i64 i = 0; i < width; i++)
          states[i] =
              ws_merge(states[i], earlier[ws_state_index(&loop, result + i, at, loop.length)]);

      if (loop.splits > 1) {
        for (ws_i64 i = 0; i < width; i++)
          ((ws_state_t*)target)[ws_state_index(&loop, result + i, split, loop.splits)] = states[i];
        continue;
      }
      const ws_i64 stride =
          WS_PACKED_RESULTS ? WS_OUTPUT_SIZE : WS_KEPT_STRIDE(&loop, WS_OUTPUT, 0);
      for (ws_i64 i = 0; i < width; i++)
        *(ws_output_t*)(target + start.at[WS_OUTPUT] + i * stride) =
            ws_output(WS_WITH_BUFFERS(&loop), states[i], result + i);
    }
  }
}

WS_CPU_KERNEL(ws_reduce)
