// Sums, minima and maxima over a window. An item is WS_LANES results: on a GPU they lie below each
// other and share their loads, and on a CPU they lie side by side and fill vectors.

// As ws_window_op_t.
enum { WS_CORRELATE, WS_SPARSE, WS_EVEN, WS_ODD, WS_MINIMUM, WS_MAXIMUM };

#ifdef WS_CPU_KERNEL
#define WS_DOWN 0
#define WS_FOR_LANES WS_KEEP_LOOP for (int lane = 0; lane < WS_LANES; lane++)
#else
#define WS_DOWN 1
#define WS_FOR_LANES \
  WS_UNROLL          \
  for (int lane = 0; lane < WS_LANES; lane++)
#endif
#define WS_ACROSS (1 - WS_DOWN)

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

#define WS_IN_PAIRS (WS_FILTER == WS_EVEN || WS_FILTER == WS_ODD)

// Where an item's windows start in one plane of the image, whose offset is -1 if it is outside.
typedef struct {
  ws_index_t plane, y, x;
} ws_corner_t;

WS_FUNCTION WS_V ws_element(WS_GLOBAL const WS_T1* image, ws_corner_t corner, ws_index_t down,
                            ws_index_t across, int lane, bool is_inside, const ws_task_t task) {
  down += lane * WS_DOWN;
  if (is_inside) {
    image += corner.plane + (corner.y + down) * WS_EXTENT(WS_X) + corner.x;
    return WS_LOAD((ws_i64)across + lane * WS_ACROSS);
  }
  const ws_index_t y = ws_extend(corner.y + down, WS_EXTENT(WS_Y), task.boundary);
  const ws_index_t x =
      ws_extend(corner.x + across + lane * WS_ACROSS, WS_EXTENT(WS_X), task.boundary);
  return (corner.plane | y | x) < 0 ? WS_CONSTANT(task.outside)
                                    : WS_LOAD(corner.plane + y * WS_EXTENT(WS_X) + x);
}

// Sums in float64 round as SciPy's do, so that they truncate to the same integers.
WS_FUNCTION WS_V ws_add_product(WS_V sum, WS_V a, WS_V b) {
#if WS_V_KIND == 'f' && WS_V_SIZE == 4 && (!defined(WS_CPU_KERNEL) || defined(__FMA__))
  return fma(a, b, sum);
#else
  return ws_plus(sum, ws_times(a, b));
#endif
}

#define WS_AT(down, across) ws_element(image, corner, down, across, lane, is_inside, task)

// Takes in one position of the window.
WS_FUNCTION void ws_step(WS_V* totals, WS_GLOBAL const WS_T1* image, WS_GLOBAL const WS_T2* weights,
                         ws_corner_t corner, ws_index_t step, bool is_inside,
                         const ws_task_t task) {
  const ws_index_t centre = WS_HEIGHT * WS_WIDTH / 2;
  const ws_index_t tap = !WS_IN_PAIRS ? step : step ? step - 1 : centre;
  const ws_index_t down = tap / WS_WIDTH, across = tap - down * WS_WIDTH;
  const WS_T2 weight = weights[tap];
  if (WS_FILTER >= WS_MINIMUM) {
    if (!WS_IS_FULL && weight != weight) return;
    WS_FOR_LANES {
      const WS_V x = WS_ADDS ? ws_plus(WS_AT(down, across), (WS_V)weight) : WS_AT(down, across);
      totals[lane] =
          WS_FILTER == WS_MINIMUM ? ws_lesser(totals[lane], x) : ws_greater(totals[lane], x);
    }
  } else if (WS_IN_PAIRS && step) {
    WS_FOR_LANES {
      const WS_V x = WS_AT(down, across), y = WS_AT(WS_HEIGHT - 1 - down, WS_WIDTH - 1 - across);
      totals[lane] = ws_add_product(
          totals[lane], WS_FILTER == WS_EVEN ? ws_plus(x, y) : ws_minus(x, y), (WS_V)weight);
    }
  } else {
    WS_FOR_LANES {
      const WS_V total = ws_add_product(totals[lane], WS_AT(down, across), (WS_V)weight);
      totals[lane] = WS_FILTER == WS_SPARSE && weight == 0 ? totals[lane] : total;
    }
  }
}

WS_FUNCTION ws_index_t ws_plane(const ws_index_t* at, ws_count_t number, const ws_task_t task) {
  ws_index_t offset = 0, stride = WS_EXTENT(WS_Y) * WS_EXTENT(WS_X);
  WS_UNROLL
  for (int axis = WS_Y - 1; axis >= 0; axis--) {
    const ws_count_t extent = task.window[axis];
    const ws_index_t place =
        ws_extend(at[axis] - (ws_index_t)task.before[axis] + (ws_index_t)(number % extent),
                  WS_EXTENT(axis), task.boundary);
    offset = (offset | place) < 0 ? -1 : offset + place * stride;
    stride *= WS_EXTENT(axis);
    number /= extent;
  }
  return offset;
}

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL const WS_T1* image,
                         WS_GLOBAL const WS_T2* weights, const ws_task_t task) {
  ws_index_t at[WS_RANK], place = 0;
  ws_unravel(i, at, task);
  at[WS_X - WS_DOWN] *= WS_LANES;
  ws_corner_t corner = {0, at[WS_Y] - (ws_index_t)task.before[WS_Y],
                        at[WS_X] - (ws_index_t)task.before[WS_X]};
  const bool is_inside = (corner.y | corner.x) >= 0 &&
                         corner.y + WS_HEIGHT + (WS_LANES - 1) * WS_DOWN <= WS_EXTENT(WS_Y) &&
                         corner.x + WS_WIDTH + (WS_LANES - 1) * WS_ACROSS <= WS_EXTENT(WS_X);
  const ws_index_t area = WS_HEIGHT * WS_WIDTH, steps = WS_IN_PAIRS ? area / 2 + 1 : area;
  const ws_index_t planes = WS_RANK > 2 ? (ws_index_t)task.taps / area : 1;
  WS_V totals[WS_LANES];
  WS_FOR_LANES totals[lane] = WS_FILTER == WS_MINIMUM   ? WS_HIGHEST
                              : WS_FILTER == WS_MAXIMUM ? WS_LOWEST
                                                        : 0;
  for (ws_index_t plane = 0; plane < planes; plane++, weights += area) {
    corner.plane = ws_plane(at, plane, task);
    if (is_inside && corner.plane >= 0) {
      WS_UNROLL_SMALL
      for (ws_index_t step = 0; step < steps; step++)
        ws_step(totals, image, weights, corner, step, true, task);
    } else {
      WS_NO_UNROLL
      for (ws_index_t step = 0; step < steps; step++)
        ws_step(totals, image, weights, corner, step, false, task);
    }
  }
  WS_FOR_AXES(axis) place = place * (ws_index_t)task.result[axis] + at[axis];
  out += place;
  const ws_index_t room = (ws_index_t)task.result[WS_X - WS_DOWN] - at[WS_X - WS_DOWN];
  const ws_index_t stride = WS_DOWN ? (ws_index_t)task.result[WS_X] : 1;
  WS_FOR_LANES {
    if (lane < room)
      out[lane * stride] =
          ws_result(WS_DIVIDES ? totals[lane] / WS_CONSTANT(task.divisor) : totals[lane]);
  }
}
