// Evaluates a B-spline at WS_LANES points for each item. Points are of the type WS_T2.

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

// The image's value at a point.
WS_FUNCTION WS_V ws_sample(WS_GLOBAL const WS_T1* image, const WS_T2* point, bool is_inside,
                           const ws_task_t task) {
  ws_index_t places[4 * WS_RANK];
  WS_V weights[4 * WS_RANK];
  int taps = 1;
  WS_FOR_AXES(axis) {
    WS_T2 x = point[axis];
    if (!is_inside) {
      if (WS_BOUNDARY == WS_CUT ? !(x >= 0 && x <= WS_EXTENT(axis) - 1)
                                : x != x || (isinf(x) && WS_BOUNDARY != WS_NEAREST))
        return WS_CONSTANT(task.pass.outside);
      if (WS_BOUNDARY != WS_CUT) x = ws_fold(x, WS_EXTENT(axis));
    }
    const WS_T2 whole = floor(WS_POINTS(axis) % 2 ? x + 0.5f : x);
    ws_spline_weights((WS_V)(x - whole), weights + 4 * axis);
    WS_UNROLL
    for (int k = 0; k < WS_POINTS(axis); k++) {
      const ws_index_t place = (ws_index_t)whole - (WS_POINTS(axis) - 1) / 2 + k;
      places[4 * axis + k] = is_inside ? place : ws_extend(place, WS_EXTENT(axis), WS_BOUNDARY);
    }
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
      is_outside |= !is_inside && WS_BOUNDARY == WS_CONSTANT_OUTSIDE && places[picks[axis]] < 0;
      // Inside, the last axis is added in 64 bits, which lets its taps share one address.
      offset =
          offset * WS_EXTENT(axis) + places[is_inside && axis == WS_X ? 4 * axis : picks[axis]];
    }
    WS_V term = is_outside ? WS_CONSTANT(task.pass.outside)
                           : WS_LOAD((ws_i64)offset + (is_inside ? picks[WS_X] % 4 : 0));
    WS_FOR_AXES(axis) term = WS_POINTS(axis) > 1 ? term * weights[picks[axis]] : term;
    sum += term;
  }
  return sum;
}

// Whether no tap of a point needs the boundary. Far out, float32 rounds too much to tell.
WS_FUNCTION bool ws_is_inside(const WS_T2* point, const ws_task_t task) {
  bool is_inside = true;
  WS_FOR_AXES(axis) {
    const int reach = WS_POINTS(axis) > 2;
    const WS_T2 x = point[axis], last = WS_EXTENT(axis) - 1 - reach;
    is_inside &= x >= reach && (WS_POINTS(axis) % 2 ? x <= last : x < last) &&
                 (WS_T2_SIZE == 8 || x < 0x1p22f);
  }
  return is_inside;
}

// The result is a matrix, whose rows are its first WS_SPLIT axes.
WS_FUNCTION void ws_locate(WS_T2* point, WS_GLOBAL const WS_T2* where, ws_count_t row,
                           ws_count_t column, const ws_task_t task) {
#if WS_TRANSFORMS
  WS_T2 at[WS_RANK];
  WS_UNROLL
  for (int axis = WS_X; axis >= 0; axis--) {
    const ws_count_t extent = task.result[axis], rest = axis < WS_SPLIT ? row : column;
    const ws_count_t more = axis == 0 || axis == WS_SPLIT ? 0 : rest / extent;
    at[axis] = (WS_T2)(rest - more * extent) + where[axis * (WS_RANK + 2) + WS_RANK];
    *(axis < WS_SPLIT ? &row : &column) = more;
  }
  WS_FOR_AXES(axis) {
    point[axis] = where[axis * (WS_RANK + 2) + WS_RANK + 1];
    WS_FOR_AXES(k) point[axis] += at[k] * where[axis * (WS_RANK + 2) + k];
  }
#else
  WS_FOR_AXES(axis) point[axis] = where[axis * task.taps + column];
#endif
}

// A block covers a patch of the result, in which each warp has one WS_ACROSS wide. Neighbours in
// both directions read the same lines of memory, however the transform turns them.
WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL const WS_T1* image,
                         WS_GLOBAL const WS_T2* where, const ws_task_t task) {
  const ws_count_t height = task.counts[0], width = task.counts[1], patches = task.counts[2];
  const ws_count_t patch = (ws_u64)i / WS_PATCH, thread = (ws_u64)i % WS_PATCH;
  const ws_count_t down = WS_PATCH / WS_SPAN, band = patch / patches;
  const ws_count_t top = band * (down * WS_LANES) + thread / WS_ACROSS % down;
  const ws_count_t column = (patch - band * patches) * WS_SPAN +
                            thread / (WS_ACROSS * down) * WS_ACROSS + thread % WS_ACROSS;
  if (column >= width || top >= height) return;
  WS_T2 points[WS_LANES][WS_RANK];
  bool is_inside = top + (WS_LANES - 1) * down < height;
  WS_UNROLL
  for (int lane = 0; lane < WS_LANES; lane++) {
    ws_locate(points[lane], where, top + lane * down, column, task);
    is_inside &= ws_is_inside(points[lane], task);
  }
  out += top * width + column;
  if (is_inside) {
    WS_V values[WS_LANES];
    WS_UNROLL
    for (int lane = 0; lane < WS_LANES; lane++)
      values[lane] = ws_sample(image, points[lane], true, task);
    WS_UNROLL
    for (int lane = 0; lane < WS_LANES; lane++) out[lane * down * width] = ws_rounded(values[lane]);
  } else {
    WS_NO_UNROLL
    for (int lane = 0; lane < WS_LANES && top + lane * down < height; lane++) {
      ws_locate(points[0], where, top + lane * down, column, task);
      out[lane * down * width] = ws_rounded(ws_sample(image, points[0], false, task));
    }
  }
}
