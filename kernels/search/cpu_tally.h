// Each block counts a span of the elements into a row of sums of its own.

static void ws_tally(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  const ws_bins_t axes[] = {WS_AXES(WS_BINS_OF)};
  for (; block < last; block++) {
    ws_sum_t* own = (ws_sum_t*)sums + block * task.bins;
    const ws_i64 end = (block + 1) * task.span < task.count ? (block + 1) * task.span : task.count;
    for (ws_i64 i = block * task.span; i < end; i++) {
      WS_POSITION bin;
      if (ws_cell_of(axes, ws_point_at(axes, i), &bin))
        own[bin] += WS_WEIGHTED ? (ws_sum_t)WS_WEIGHT_AT(i) : 1;
    }
  }
}

WS_CPU_KERNEL(ws_tally)
