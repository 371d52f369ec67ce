// Positions in an image of WS_RANK axes, and past its ends.

#if defined(WS_IS_WIDE) && WS_IS_WIDE
typedef ws_i64 ws_index_t;
typedef ws_u64 ws_count_t;
#else
typedef ws_i32 ws_index_t;
typedef ws_u32 ws_count_t;
#endif

// As ws_boundary_t.
enum { WS_REFLECT, WS_MIRROR, WS_NEAREST, WS_WRAP, WS_CONSTANT_OUTSIDE, WS_CUT, WS_OVERLAP };

// As in src/ops/image/image.h.
typedef struct {
  ws_i64 boundary;
  ws_constant_t outside, divisor;
} ws_pass_t;

// As ws_grid_t there. `counts` is the shape of the items.
typedef struct {
  ws_i64 shape[8], result[8], counts[8], window[8], before[8], taps, rank;
  ws_pass_t pass, down;
} ws_task_t;

#define WS_X (WS_RANK - 1)
#define WS_Y (WS_RANK - 2)
#define WS_EXTENT(axis) ((ws_index_t)task.shape[axis])
#define WS_FOR_AXES(axis) \
  WS_UNROLL               \
  for (int axis = 0; axis < WS_RANK; axis++)

WS_FUNCTION void ws_unravel(ws_count_t i, ws_index_t* at, const ws_task_t task) {
  WS_UNROLL
  for (int axis = WS_X; axis > 0; axis--) {
    const ws_count_t rest = i / (ws_count_t)task.counts[axis];
    at[axis] = i - rest * (ws_count_t)task.counts[axis];
    i = rest;
  }
  at[0] = i;
}

// The element that stands at a position, or -1 for the constant.
WS_FUNCTION ws_index_t ws_extend(ws_index_t at, ws_index_t extent, int boundary) {
  if ((ws_count_t)at < (ws_count_t)extent) return at;
  if (boundary == WS_CONSTANT_OUTSIDE) return -1;
  if (boundary == WS_NEAREST || extent == 1) return at < 0 ? 0 : extent - 1;
  const ws_index_t period = boundary == WS_WRAP ? extent : 2 * (extent - (boundary != WS_REFLECT));
  if (at < -period || at >= period) at %= period;
  if (at < 0) at += period;
  return at < extent ? at : period - at - (boundary == WS_REFLECT);
}

// A float goes through int64, so that it wraps in a narrower integer on every device.
WS_FUNCTION WS_T0 ws_result(WS_V value) {
#if WS_T0_KIND == 'f' || WS_V_KIND != 'f'
  return WS_T0_KIND == 'b' ? value != 0 : (WS_T0)value;
#elif WS_T0_KIND == 'b'
  return (ws_u8)(ws_i64)value != 0;
#else
  return WS_T0_SIZE == 8 && value >= 0x1p63f ? (WS_T0)(ws_u64)value : (WS_T0)(ws_i64)value;
#endif
}

#define WS_LOAD(offset) (WS_T1_KIND == 'b' ? (WS_V)(image[offset] != 0) : (WS_V)image[offset])
