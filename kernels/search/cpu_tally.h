// Each block counts a span of the elements into a row of sums of its own.

static void ws_tally(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  const ws_bins_t bins = ws_bins_of(edges, &task);
  for (; block < last; block++) {
    ws_sum_t* own = (ws_sum_t*)sums + block * task.bins;
    const ws_i64 end = (block + 1) * task.span < task.count ? (block + 1) * task.span : task.count;
    for (ws_i64 i = block * task.span; i < end; i++) {
      const WS_POSITION bin = ws_bin_of(&bins, WS_VALUE_AT(i));
      if (bin < bins.count) own[bin] += WS_WEIGHTED ? (ws_sum_t)WS_WEIGHT_AT(i) : 1;
    }
  }
}

WS_CPU_KERNEL(ws_tally)
