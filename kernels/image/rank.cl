// The element of a given rank in each window. A window of WS_TAPS elements is sorted in registers
// by WS_NETWORK, of which the compiler keeps what that rank needs. WS_TAPS is 0 for a large one.

WS_FUNCTION ws_index_t ws_window(int axis) {
  const ws_index_t extents[] = {WS_W0, WS_W1, WS_W2, WS_W3, WS_W4, WS_W5, WS_W6, WS_W7};
  return extents[axis];
}

WS_FUNCTION WS_V ws_element(WS_GLOBAL const WS_T1* image, const ws_index_t* corner, ws_count_t tap,
                            bool is_inside, const ws_task_t task) {
  ws_index_t offset = 0, stride = 1;
  WS_UNROLL
  for (int axis = WS_X; axis >= 0; axis--) {
    ws_index_t place = corner[axis] + (ws_index_t)(tap % ws_window(axis));
    if (!is_inside) place = ws_extend(place, WS_EXTENT(axis), task.boundary);
    if (!is_inside && place < 0) return WS_CONSTANT(task.outside);
    offset += place * stride;
    stride *= WS_EXTENT(axis);
    tap /= ws_window(axis);
  }
  return WS_LOAD(offset);
}

#define WS_COUNTS(tap) (WS_IS_FULL || weights[tap] == weights[tap])
#define WS_SELECT_PARAMETERS                                                              \
  WS_GLOBAL const WS_T1 *image, WS_GLOBAL const WS_T2 *weights, const ws_index_t *corner, \
      bool is_inside, const ws_task_t task

#if WS_TAPS

#define WS_ORDER(a, b)                                \
  {                                                   \
    const WS_V low = ws_lesser(values[a], values[b]); \
    values[b] = ws_greater(values[b], values[a]);     \
    values[a] = low;                                  \
  }

WS_FUNCTION WS_V ws_select(WS_SELECT_PARAMETERS) {
  WS_V values[WS_TAPS];
  if (is_inside) {
    WS_UNROLL
    for (int tap = 0; tap < WS_TAPS; tap++)
      values[tap] = ws_element(image, corner, tap, true, task);
  } else {
    WS_V gathered[WS_TAPS];  // indexing `values` in a loop would take it out of the registers
    WS_NO_UNROLL
    for (int tap = 0; tap < WS_TAPS; tap++)
      gathered[tap] = ws_element(image, corner, tap, false, task);
    WS_UNROLL
    for (int tap = 0; tap < WS_TAPS; tap++) values[tap] = gathered[tap];
  }
  WS_UNROLL
  for (int tap = 0; tap < WS_TAPS; tap++) values[tap] = WS_COUNTS(tap) ? values[tap] : WS_HIGHEST;
  WS_NETWORK
  return values[WS_WANTED];
}

#else

// Quickselect without moving anything. A pass counts the elements below the pivot, and draws one
// from each side of it, among those that are still in question.
WS_FUNCTION WS_V ws_select(WS_SELECT_PARAMETERS) {
  WS_V pivot = 0, low = WS_LOWEST, high = WS_HIGHEST;
  for (ws_index_t pass = 0; pass <= task.taps; pass++) {
    ws_index_t below = 0, equal = 0;
    ws_u32 lower_lot = 0, upper_lot = 0;
    WS_V lower = low, upper = high;
    for (ws_index_t tap = 0; tap < task.taps; tap++) {
      if (!WS_COUNTS(tap)) continue;
      const WS_V x = ws_element(image, corner, tap, is_inside, task);
      const ws_u32 lot = ((ws_u32)tap + 1) * (2654435761u + 81006u * (ws_u32)pass) | 1;
      below += x < pivot;
      equal += x == pivot;
      if (x < pivot && x > low && lot > lower_lot) lower = x, lower_lot = lot;
      if (x > pivot && x < high && lot > upper_lot) upper = x, upper_lot = lot;
    }
    if (task.rank < below) {
      if (!lower_lot) return low;
      high = pivot, pivot = lower;
    } else if (task.rank >= below + equal) {
      if (!upper_lot) return high;
      low = pivot, pivot = upper;
    } else {
      break;
    }
  }
  return pivot;
}

#endif

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL const WS_T1* image,
                         WS_GLOBAL const WS_T2* weights, const ws_task_t task) {
  ws_index_t corner[WS_RANK];
  bool is_inside = true;
  ws_unravel(i, corner, task);
  WS_FOR_AXES(axis) {
    corner[axis] -= (ws_index_t)task.before[axis];
    is_inside &= corner[axis] >= 0 && corner[axis] + ws_window(axis) <= WS_EXTENT(axis);
  }
  out[i] = ws_result(ws_select(image, weights, corner, is_inside, task));
}
