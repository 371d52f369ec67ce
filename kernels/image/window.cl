// Sums, minima and maxima over any window, on a GPU. An item is WS_LANES results, which lie below
// each other and share their loads.

#define WS_FOR_LANES \
  WS_UNROLL          \
  for (int lane = 0; lane < WS_LANES; lane++)

// The last two extents of a small window are constants.
#if WS_HEIGHT
#define WS_UNROLL_SMALL WS_UNROLL
#else
#undef WS_HEIGHT
#undef WS_WIDTH
#define WS_HEIGHT ((ws_index_t)task.window[WS_Y])
#define WS_WIDTH ((ws_index_t)task.window[WS_X])
#define WS_UNROLL_SMALL
#endif

// Where an item's windows start in one plane of the image, whose offset is -1 if it is outside.
typedef struct {
  ws_index_t plane, y, x;
} ws_corner_t;

WS_FUNCTION WS_V ws_element(WS_GLOBAL const WS_T1* image, ws_corner_t corner, ws_index_t down,
                            ws_index_t across, int lane, bool is_inside, const ws_task_t task) {
  down += lane;
  if (is_inside) {
    image += corner.plane + (corner.y + down) * WS_EXTENT(WS_X) + corner.x;
    return WS_LOAD((ws_i64)across);
  }
  const ws_index_t y = ws_extend(corner.y + down, WS_EXTENT(WS_Y), task.pass.boundary);
  const ws_index_t x = ws_extend(corner.x + across, WS_EXTENT(WS_X), task.pass.boundary);
  return (corner.plane | y | x) < 0 ? WS_CONSTANT(task.pass.outside)
                                    : WS_LOAD(corner.plane + y * WS_EXTENT(WS_X) + x);
}

#define WS_AT(down, across) ws_element(image, corner, down, across, lane, is_inside, task)

// Takes in one position of the window.
WS_FUNCTION void ws_step(WS_V* totals, WS_GLOBAL const WS_T1* image, WS_GLOBAL const WS_T2* weights,
                         ws_corner_t corner, ws_index_t step, bool is_inside, ws_rule_t rule,
                         const ws_task_t task) {
  const ws_index_t tap = WS_TAP(rule, step, WS_HEIGHT * WS_WIDTH);
  const ws_index_t down = tap / WS_WIDTH, across = tap - down * WS_WIDTH;
  const WS_T2 weight = weights[tap];
  if (WS_IN_PAIRS(rule) && step) {
    WS_FOR_LANES {
      const WS_V x = WS_AT(down, across), y = WS_AT(WS_HEIGHT - 1 - down, WS_WIDTH - 1 - across);
      totals[lane] = ws_combine(rule, totals[lane], ws_pair(rule, x, y), weight);
    }
  } else if (!ws_is_left_out(rule, weight)) {
    WS_FOR_LANES totals[lane] = ws_combine(rule, totals[lane], WS_AT(down, across), weight);
  }
}

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL const WS_T1* image,
                         WS_GLOBAL const WS_T2* weights, const ws_task_t task) {
  const ws_rule_t rule = {WS_FILTER, WS_IS_FULL, WS_ADDS};
  ws_index_t at[WS_RANK], place = 0;
  ws_unravel(i, at, task);
  at[WS_Y] *= WS_LANES;
  ws_corner_t corner = {0, at[WS_Y] - (ws_index_t)task.before[WS_Y],
                        at[WS_X] - (ws_index_t)task.before[WS_X]};
  const bool is_inside = (corner.y | corner.x) >= 0 &&
                         corner.y + WS_HEIGHT + WS_LANES - 1 <= WS_EXTENT(WS_Y) &&
                         corner.x + WS_WIDTH <= WS_EXTENT(WS_X);
  const ws_index_t area = WS_HEIGHT * WS_WIDTH, steps = WS_STEPS(rule, area);
  const ws_index_t planes = WS_RANK > 2 ? (ws_index_t)task.taps / area : 1;
  WS_V totals[WS_LANES];
  WS_FOR_LANES totals[lane] = ws_empty_total(rule);
  for (ws_index_t plane = 0; plane < planes; plane++, weights += area) {
    corner.plane = ws_plane(at, plane, task);
    if (is_inside && corner.plane >= 0) {
      WS_UNROLL_SMALL
      for (ws_index_t step = 0; step < steps; step++)
        ws_step(totals, image, weights, corner, step, true, rule, task);
    } else {
      WS_NO_UNROLL
      for (ws_index_t step = 0; step < steps; step++)
        ws_step(totals, image, weights, corner, step, false, rule, task);
    }
  }
  WS_FOR_AXES(axis) place = place * (ws_index_t)task.result[axis] + at[axis];
  out += place;
  const ws_index_t room = (ws_index_t)task.result[WS_Y] - at[WS_Y];
  const ws_index_t stride = (ws_index_t)task.result[WS_X];
  WS_FOR_LANES {
    if (lane < room)
      out[lane * stride] =
          ws_result(WS_DIVIDES ? totals[lane] / WS_CONSTANT(task.pass.divisor) : totals[lane]);
  }
}
