// The element of a given rank in each window. A small window goes through WS_NETWORK, in registers.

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
    if (!is_inside) place = ws_extend(place, WS_EXTENT(axis), task.pass.boundary);
    if (!is_inside && place < 0) return WS_CONSTANT(task.pass.outside);
    offset += place * stride;
    stride *= WS_EXTENT(axis);
    tap /= ws_window(axis);
  }
  return WS_LOAD(offset);
}

#define WS_AREA ((ws_i64)WS_W0 * WS_W1 * WS_W2 * WS_W3 * WS_W4 * WS_W5 * WS_W6 * WS_W7)

#ifndef WS_NETWORK

// The value whose place among all of its type is `key`.
WS_FUNCTION WS_V ws_value_of(ws_u64 key) {
  const ws_u64 top = (ws_u64)1 << (8 * WS_V_SIZE - 1);
#if WS_V_KIND == 'f'
  union {
#if WS_V_SIZE == 4
    ws_u32 bits;
#else
    ws_u64 bits;
#endif
    WS_V value;
  } both;
  both.bits = key & top ? key ^ top : ~key;
  return both.value;
#else
  return (WS_V)(WS_V_KIND == 'i' ? key ^ top : key);
#endif
}

#endif

#define WS_COUNTED(tap, is_inside)                                                              \
  (WS_IS_FULL || weights[tap] == weights[tap] ? ws_element(image, corner, tap, is_inside, task) \
                                              : WS_HIGHEST)

WS_FUNCTION WS_V ws_select(WS_GLOBAL const WS_T1* image, WS_GLOBAL const WS_T2* weights,
                           const ws_index_t* corner, bool is_inside, const ws_task_t task) {
#ifdef WS_NETWORK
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
  return ws_ranked(values, weights);
#else
  // Finds the greatest value that has at most `rank` elements below it, one bit at a time.
  WS_V values[WS_GATHERS ? WS_AREA : 1];
  WS_NO_UNROLL
  for (int tap = 0; WS_GATHERS && tap < WS_AREA; tap++) values[tap] = WS_COUNTED(tap, is_inside);
  ws_u64 key = 0;
  WS_NO_UNROLL
  for (int bit = 8 * WS_V_SIZE - 1; bit >= 0; bit--) {
    const ws_u64 next = key | (ws_u64)1 << bit;
    const WS_V pivot = ws_value_of(next);
    ws_index_t below = 0;
#if WS_GATHERS && !defined(WS_CPU_KERNEL)
    WS_UNROLL
#endif
    for (ws_index_t tap = 0; tap < WS_AREA; tap++)
      below += (WS_GATHERS ? values[tap] : WS_COUNTED(tap, is_inside)) < pivot;
    // The keys above that of infinity are NaNs.
    if (below <= task.rank && (pivot == pivot || !(next >> (8 * WS_V_SIZE - 1)))) key = next;
  }
  return ws_value_of(key);
#endif
}

// An item is WS_LANES results side by side, which fill a CPU's vectors.
WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL const WS_T1* image,
                         WS_GLOBAL const WS_T2* weights, const ws_task_t task) {
  ws_index_t corner[WS_RANK], place = 0;
  bool is_inside = true;
  ws_unravel(i, corner, task);
  corner[WS_X] *= WS_LANES;
  const ws_index_t room = (ws_index_t)task.result[WS_X] - corner[WS_X];
  WS_FOR_AXES(axis) {
    place = place * (ws_index_t)task.result[axis] + corner[axis];
    corner[axis] -= (ws_index_t)task.before[axis];
    const ws_index_t end = corner[axis] + ws_window(axis) + (axis == WS_X ? WS_LANES - 1 : 0);
    is_inside &= corner[axis] >= 0 && end <= WS_EXTENT(axis);
  }
  WS_V found[WS_LANES];
  if (is_inside) {
    WS_NO_UNROLL
    for (int lane = 0; lane < WS_LANES; lane++)
      found[lane] = ws_select(image + lane, weights, corner, true, task);
  } else {
    WS_NO_UNROLL
    for (int lane = 0; lane < WS_LANES && lane < room; lane++, corner[WS_X]++)
      found[lane] = ws_select(image, weights, corner, false, task);
  }
  for (int lane = 0; lane < WS_LANES && lane < room; lane++)
    out[place + lane] = ws_result(found[lane]);
}
