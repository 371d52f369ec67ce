// Filters of small windows over the last two axes, on a GPU. A block makes WS_LANES rows of
// WS_SPAN results. Each thread reads a column into the block's memory, so that an element is
// converted, and the boundary looked at, only once.
//
// With WS_IN_TWO_PASSES the thread first filters its column, and the window is then one row high.

#define WS_DEPTH (WS_LANES + WS_HEIGHT - 1)
#if WS_IN_TWO_PASSES
// Threads then take stretches of the rows. An odd pitch keeps them in different banks.
#define WS_PITCH (WS_THREADS + 1)
#define WS_SHARED_VALUES (WS_LANES * WS_PITCH + WS_LANES)
#else
#define WS_PITCH WS_THREADS
#define WS_SHARED_VALUES (WS_DEPTH * WS_PITCH)
#endif

// Filters WS_LANES windows of `taps` values, each of which starts `stride` after the last.
WS_FUNCTION void ws_filter(WS_V* totals, const WS_V* values, int taps, int stride, ws_rule_t rule,
                           WS_GLOBAL const WS_T2* weights) {
#ifdef WS_NETWORK
  WS_FOR(lane, WS_LANES) totals[lane] = ws_ranked(values + lane * stride, weights);
#else
  WS_FOR(lane, WS_LANES) totals[lane] = ws_empty_total(rule);
  WS_FOR(step, WS_STEPS(rule, taps)) {
    const int tap = WS_TAP(rule, step, taps);
    const WS_T2 weight = weights[tap];
    WS_FOR(lane, WS_LANES) {
      const WS_V* window = values + lane * stride;
      const WS_V x = WS_IN_PAIRS(rule) && step ? ws_pair(rule, window[tap], window[taps - 1 - tap])
                                               : window[tap];
      if (!ws_is_left_out(rule, weight)) totals[lane] = ws_combine(rule, totals[lane], x, weight);
    }
  }
#endif
}

// Reads WS_DEPTH elements from row `y` down. `x` is -1 for a column of the constant.
WS_FUNCTION void ws_read_column(WS_V* column, WS_GLOBAL const WS_T1* image, ws_index_t y,
                                ws_index_t x, const ws_task_t task) {
  const ws_index_t width = WS_EXTENT(WS_X);
  if ((x | y) >= 0 && y + WS_DEPTH <= WS_EXTENT(WS_Y)) {
    image += y * width + x;
    WS_FOR(row, WS_DEPTH) column[row] = WS_LOAD((ws_i64)row * width);
  } else {
    WS_FOR(row, WS_DEPTH) {
      const ws_index_t place = ws_extend(y + row, WS_EXTENT(WS_Y), task.down.boundary);
      column[row] = (place | x) < 0 ? WS_CONSTANT(task.down.outside) : WS_LOAD(place * width + x);
    }
  }
}

#define WS_DIVIDED(total, divides, pass) \
  ((divides) ? (total) / WS_CONSTANT((pass).divisor) : (total))

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL const WS_T1* image,
                         WS_GLOBAL const WS_T2* weights, WS_GLOBAL const WS_T2* down_weights,
                         const ws_task_t task, WS_LOCAL WS_V* tile) {
  const ws_rule_t rule = {WS_FILTER, WS_IS_FULL, WS_ADDS};
  const int thread = ws_thread();
  ws_index_t at[WS_RANK];
  ws_unravel(ws_block(), at, task);
  const ws_index_t plane = WS_RANK > 2 ? at[0] : 0;
  const ws_index_t top = at[WS_Y] * WS_LANES, left = at[WS_X] * WS_SPAN;
  const ws_index_t height = task.result[WS_Y], width = task.result[WS_X];
  const int span = (int)ws_within(width - left, 0, WS_SPAN);
  WS_V totals[WS_LANES];

  if (thread < span + WS_WIDTH - 1) {
    const ws_index_t x = ws_extend(left + thread - (ws_index_t)task.before[WS_X], WS_EXTENT(WS_X),
                                   task.pass.boundary);
    WS_V column[WS_DEPTH];
    ws_read_column(column, image + plane * WS_EXTENT(WS_Y) * WS_EXTENT(WS_X),
                   top - (ws_index_t)task.before[WS_Y], x, task);
#if WS_IN_TWO_PASSES
    const ws_rule_t down = {WS_DOWN_FILTER, true, false};
    if (WS_HEIGHT > 1) ws_filter(totals, column, WS_HEIGHT, 1, down, down_weights);
    WS_FOR(lane, WS_LANES) {
      const WS_V value = WS_HEIGHT > 1
                             ? (WS_V)ws_result(WS_DIVIDED(totals[lane], WS_DIVIDES, task.down))
                             : column[lane];
      tile[lane * WS_PITCH + thread] = x < 0 ? WS_CONSTANT(task.pass.outside) : value;
    }
#else
    WS_FOR(row, WS_DEPTH) tile[row * WS_PITCH + thread] = column[row];
#endif
  }
  ws_barrier();

#if WS_IN_TWO_PASSES
  const int start = thread / WS_LANES * WS_LANES;
  WS_LOCAL WS_V* stretch = tile + thread % WS_LANES * WS_PITCH + start;
  if (start < span) {
    WS_V line[WS_LANES + WS_WIDTH - 1];
    WS_FOR(k, WS_LANES + WS_WIDTH - 1) line[k] = stretch[k];
    ws_filter(totals, line, WS_WIDTH, 1, rule, weights);
  }
  ws_barrier();
  if (start < span) WS_FOR(lane, WS_LANES) stretch[lane] = totals[lane];
  ws_barrier();
  if (thread >= span) return;
  WS_FOR(lane, WS_LANES) totals[lane] = tile[lane * WS_PITCH + thread];
#else
  if (thread >= span) return;
  WS_V values[WS_DEPTH * WS_WIDTH];
  WS_FOR(row, WS_DEPTH)
  WS_FOR(k, WS_WIDTH) values[row * WS_WIDTH + k] = tile[row * WS_PITCH + thread + k];
  ws_filter(totals, values, WS_HEIGHT * WS_WIDTH, WS_WIDTH, rule, weights);
#endif
  out += (plane * height + top) * width + left + thread;
  WS_FOR(lane, WS_LANES) {
    if (lane < height - top)
      out[(ws_i64)lane * width] = ws_result(WS_DIVIDED(totals[lane], WS_DIVIDES, task.pass));
  }
}
