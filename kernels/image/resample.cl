// Evaluates a B-spline at one point for each item. Points are of the type WS_T2.

#define WS_POINTS(axis) (WS_WHOLE_AXES >> (axis)&1 ? 1 : WS_ORDER + 1)

WS_FUNCTION WS_T2 ws_modulo(WS_T2 x, WS_T2 period) {
  const WS_T2 rest = fmod(x, period);
  return rest < 0 ? rest + period : rest;
}

// Brings a point to within a few elements of the image.
WS_FUNCTION WS_T2 ws_fold(WS_T2 x, WS_T2 extent) {
  const WS_T2 last = extent - 1;
  if (x >= 0 && x <= last) return x;
  if (WS_BOUNDARY == WS_CONSTANT_OUTSIDE || WS_BOUNDARY == WS_NEAREST)
    return x < -4 ? -4 : x > last + 4 ? last + 4 : x;
  if (last == 0) return 0;
  if (WS_BOUNDARY == WS_WRAP) return ws_modulo(x, extent);
  if (WS_BOUNDARY == WS_OVERLAP) {
    const WS_T2 rest = ws_modulo(x, last);
    return x < 0 && rest == 0 ? last : rest;
  }
  const WS_T2 period = WS_BOUNDARY == WS_REFLECT ? 2 * extent : 2 * last,
              rest = ws_modulo(x, period);
  if (WS_BOUNDARY == WS_MIRROR) return rest >= (x < 0 ? last : extent) ? period - rest : rest;
  return rest >= extent ? period - rest - 1 : rest;
}

// `t` is the point's distance past the element at or nearest to it.
WS_FUNCTION void ws_spline_weights(WS_V t, WS_V* weights) {
  const WS_V u = 1 - t, middle = (WS_V)0.5f;
  if (WS_ORDER == 1) weights[0] = u;
  if (WS_ORDER == 2) {
    weights[0] = middle * (middle - t) * (middle - t);
    weights[1] = (WS_V)0.75f - t * t;
  }
  if (WS_ORDER == 3) {
    weights[0] = u * u * u / 6;
    weights[1] = (t * t * (t - 2) * 3 + 4) / 6;
    weights[2] = (u * u * (u - 2) * 3 + 4) / 6;
  }
  weights[WS_ORDER] = 1;
  WS_UNROLL
  for (int k = 0; k < WS_ORDER; k++) weights[WS_ORDER] -= weights[k];
}

WS_FUNCTION WS_T0 ws_rounded(WS_V x) {
#if WS_T0_KIND == 'f' || WS_T0_KIND == 'b'
  return ws_result(x);
#else
  const WS_T0 highest = (WS_T0)(~(ws_u64)0 >> (64 - 8 * WS_T0_SIZE + (WS_T0_KIND == 'i')));
  const WS_T0 lowest = (WS_T0)~highest;
  x += x > 0 ? 0.5f : -0.5f;
  return x >= (WS_V)highest ? highest : x > (WS_V)lowest ? (WS_T0)x : lowest;
#endif
}

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL const WS_T1* image,
                         WS_GLOBAL const WS_T2* where, const ws_task_t task) {
  ws_index_t at[WS_RANK], places[4 * WS_RANK];
  WS_V weights[4 * WS_RANK];
  int taps = 1;
  if (WS_TRANSFORMS) ws_unravel(i, at, task);
  WS_FOR_AXES(axis) {
    WS_T2 x =
        WS_TRANSFORMS ? where[axis * (WS_RANK + 2) + WS_RANK + 1] : where[axis * task.taps + i];
    if (WS_TRANSFORMS) {
      WS_FOR_AXES(k)
      x += (at[k] + where[k * (WS_RANK + 2) + WS_RANK]) * where[axis * (WS_RANK + 2) + k];
    }
    if (WS_BOUNDARY == WS_CUT ? !(x >= 0 && x <= WS_EXTENT(axis) - 1)
                              : x != x || (isinf(x) && WS_BOUNDARY != WS_NEAREST)) {
      out[i] = ws_rounded(WS_CONSTANT(task.outside));
      return;
    }
    if (WS_BOUNDARY != WS_CUT) x = ws_fold(x, WS_EXTENT(axis));
    const WS_T2 whole = floor(WS_POINTS(axis) % 2 ? x + 0.5f : x);
    ws_spline_weights((WS_V)(x - whole), weights + 4 * axis);
    WS_UNROLL
    for (int k = 0; k < WS_POINTS(axis); k++)
      places[4 * axis + k] = ws_extend((ws_index_t)whole - (WS_POINTS(axis) - 1) / 2 + k,
                                       WS_EXTENT(axis), WS_BOUNDARY);
    taps *= WS_POINTS(axis);
  }
  WS_V sum = 0;
#if WS_RANK <= 3
  WS_UNROLL
#endif
  for (int tap = 0; tap < taps; tap++) {
    ws_index_t offset = 0;
    int picks[WS_RANK], rest = taps;
    bool is_outside = false;
    WS_FOR_AXES(axis) {
      rest /= WS_POINTS(axis);
      picks[axis] = 4 * axis + tap / rest % WS_POINTS(axis);
      is_outside |= WS_BOUNDARY == WS_CONSTANT_OUTSIDE && places[picks[axis]] < 0;
      offset = offset * WS_EXTENT(axis) + places[picks[axis]];
    }
    WS_V term = is_outside ? WS_CONSTANT(task.outside) : WS_LOAD(offset);
    WS_FOR_AXES(axis) term = WS_POINTS(axis) > 1 ? term * weights[picks[axis]] : term;
    sum += term;
  }
  out[i] = ws_rounded(sum);
}
