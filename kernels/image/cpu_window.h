// Sums, minima and maxima over a window, on a CPU. An item is a stretch of up to WS_LANES results,
// which takes in each position of the window with one loop that fills vectors.
//
// With WS_IS_COLUMN the window is one wide, and a stretch runs on from one row into the next.

#define WS_FOR_LANES WS_KEEP_LOOP for (int lane = 0; lane < count; lane++)

// What a stretch reads in one row of the window, for WS_LANES positions from `across` on.
typedef struct {
  ws_index_t down, across;
  WS_V values[2 * WS_LANES];
} ws_line_t;

WS_FUNCTION WS_V ws_element(const WS_T1* image, ws_index_t y, ws_index_t x, const ws_task_t& task) {
  y = ws_extend(y, WS_EXTENT(WS_Y), task.pass.boundary);
  x = ws_extend(x, WS_EXTENT(WS_X), task.pass.boundary);
  return !image || (y | x) < 0 ? WS_CONSTANT(task.pass.outside) : WS_LOAD(y * WS_EXTENT(WS_X) + x);
}

// The elements at one position of the stretch's windows. `image` is a plane, or NULL outside.
static const WS_V* ws_fetch(ws_line_t* line, const WS_T1* image, const ws_index_t* at,
                            ws_index_t down, ws_index_t across, int count, const ws_task_t& task) {
  const ws_index_t skipped = across % WS_LANES, width = WS_EXTENT(WS_X);
  if (line->down == down && line->across == across - skipped) return line->values + skipped;
  ws_index_t y = at[WS_Y] + down - (ws_index_t)task.before[WS_Y];
  const ws_index_t x = at[WS_X] + across - skipped - (ws_index_t)task.before[WS_X];
  if (!WS_IS_COLUMN) y = ws_extend(y, WS_EXTENT(WS_Y), task.pass.boundary);
  if (!WS_IS_COLUMN && y < 0) image = nullptr;
  const ws_i64 row = (ws_i64)y * width, length = WS_IS_COLUMN ? WS_EXTENT(WS_Y) * width : width;
  const ws_i64 start = WS_IS_COLUMN ? row + x : x;
  count += ws_within(task.window[WS_X] - (across - skipped), 1, WS_LANES) - 1;
  const int first = image ? ws_within(-start, 0, count) : count;
  const int end = ws_within(length - start, first, count);
  if (__is_same(WS_V, WS_T1) && WS_T1_KIND != 'b' && first == 0 && end == count)
    return (const WS_V*)image + (row + x + skipped);
  line->down = down, line->across = across - skipped;
  WS_V* __restrict values = line->values;
  for (int k = first; k < end; k++) values[k] = WS_LOAD(row + x + k);
  for (int k = first ? 0 : end; k < count; k = k + 1 == first ? end : k + 1)
    values[k] = WS_IS_COLUMN ? ws_element(image, y + (x + k) / width, (x + k) % width, task)
                             : ws_element(image, y, x + k, task);
  return values + skipped;
}

WS_FUNCTION void ws_item(ws_i64 i, WS_T0* out, const WS_T1* image, const WS_T2* weights,
                         const ws_task_t& task) {
  const ws_rule_t rule = {WS_FILTER, WS_IS_FULL, WS_ADDS};
  ws_index_t at[WS_RANK], place = 0;
  ws_unravel(i, at, task);
  at[WS_X] *= WS_LANES;
  const ws_i64 length = task.result[WS_X] * (WS_IS_COLUMN ? task.result[WS_Y] : 1);
  const int count = ws_within(length - at[WS_X], 0, WS_LANES);
  const ws_index_t height = task.window[WS_Y], width = task.window[WS_X], area = height * width;
  WS_V totals[WS_LANES];
  WS_FOR_LANES totals[lane] = ws_empty_total(rule);
  for (ws_index_t number = 0; number * area < task.taps; number++, weights += area) {
    const ws_index_t offset = ws_plane(at, number, task);
    const WS_T1* plane = offset < 0 ? nullptr : image + offset;
    ws_line_t lines[2];
    lines[0].down = lines[1].down = lines[0].across = lines[1].across = -1;
    for (ws_index_t step = 0; step < WS_STEPS(rule, area); step++) {
      const ws_index_t tap = WS_TAP(rule, step, area);
      const WS_T2 weight = weights[tap];
      if (ws_is_left_out(rule, weight)) continue;
      const ws_index_t down = height == 1 ? 0 : WS_IS_COLUMN ? tap : tap / width;
      const ws_index_t across = tap - down * width;
      const WS_V* x = ws_fetch(&lines[0], plane, at, down, across, count, task);
      if (WS_IN_PAIRS(rule) && step) {
        const WS_V* y =
            ws_fetch(&lines[1], plane, at, height - 1 - down, width - 1 - across, count, task);
        WS_INDEPENDENT
        WS_FOR_LANES
        totals[lane] = ws_combine(rule, totals[lane], ws_pair(rule, x[lane], y[lane]), weight);
      } else {
        WS_INDEPENDENT
        WS_FOR_LANES totals[lane] = ws_combine(rule, totals[lane], x[lane], weight);
      }
    }
  }
  WS_FOR_AXES(axis) place = place * (ws_index_t)task.result[axis] + at[axis];
  out += place;
  const WS_V divisor = WS_CONSTANT(task.pass.divisor);
  WS_FOR_LANES out[lane] = ws_result(WS_DIVIDES ? totals[lane] / divisor : totals[lane]);
}
