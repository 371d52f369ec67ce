// The two loops of a reduction: over the kept axes, with one result at each position, and over the
// reduced axes. Axis 0 of each is the fastest. src/ops/reduce/plan.h explains the words.
//
// The planner defines:
//   WS_KEPT_RANK, WS_REDUCED_RANK, WS_ACROSS, WS_WIDTH, WS_DEPTH, WS_ROWS, WS_THREADS
//   WS_WIDE                   whether positions or strides need 64 bits
//   WS_TURNED                 whether the reduced loop is out of index order, though that matters
//   WS_PACKED_RESULTS         whether a pack's results are dense and aligned
//   WS_INPUT_COUNT, WS_INPUTS(X)   X(n) for each input n
//   WS_ITEM_INPUTS(X)         the same for those that items follow from
// and for each input, before input.h:
//   WS_N, WS_T, WS_SIZE       its number, stored type and size
//   WS_DENSE, WS_FIXED        whether its stride within a pack is its size, or 0
//   WS_ALIGNMENT              what the addresses of its packs are multiples of; 0 if misaligned
//   WS_STREAMED               whether caches need not keep it

// A narrow stride is the low half of its word, as in elementwise/loop.h.
#if WS_WIDE
typedef ws_u64 ws_index_t;
typedef ws_i64 ws_stride_t;
#define WS_HALVES 1
#else
typedef ws_u32 ws_index_t;
typedef ws_i32 ws_stride_t;
#define WS_HALVES 2
#endif
#define WS_KEPT_STRIDE(loop, n, axis) (loop)->kept_strides[((n)*WS_KEPT_RANK + (axis)) * WS_HALVES]
#define WS_REDUCED_STRIDE(loop, n, axis) \
  (loop)->reduced_strides[((n)*WS_REDUCED_RANK + (axis)) * WS_HALVES]

#define WS_OUTPUT WS_INPUT_COUNT

// src/ops/reduce/launch.c writes this.
typedef struct {
  ws_i64 is_merging;  // whether it reads the states of an earlier pass, and not the inputs
  ws_i64 length;      // items or states for each result
  ws_i64 splits, span;
  ws_i64 groups, group_shift;
  ws_i64 results, units, units_in_row;
  ws_divisor_t divisor;
  ws_i64 turned_stride;  // of the reduced loop's axis 0, in index order
  ws_i64 kept_shape[WS_KEPT_RANK], reduced_shape[WS_REDUCED_RANK];
  ws_i64 offsets[WS_OUTPUT + 1];
  ws_stride_t kept_strides[(WS_OUTPUT + 1) * WS_KEPT_RANK * WS_HALVES];
  ws_stride_t reduced_strides[WS_INPUT_COUNT * WS_REDUCED_RANK * WS_HALVES];
  ws_scalars_t scalars;
} ws_loop_t;

// A byte offset into each input, then the output.
typedef struct {
  ws_i64 at[WS_OUTPUT + 1];
} ws_place_t;

WS_FUNCTION ws_index_t ws_least(ws_index_t a, ws_index_t b) { return a < b ? a : b; }

// A result, and its first item.
WS_FUNCTION ws_place_t ws_locate(const ws_loop_t* loop, ws_index_t result) {
  ws_place_t place;
  WS_UNROLL
  for (int n = 0; n <= WS_OUTPUT; n++) place.at[n] = loop->offsets[n];
  WS_UNROLL
  for (int axis = 0; axis < WS_KEPT_RANK; axis++) {
    const ws_index_t extent = (ws_index_t)loop->kept_shape[axis];
    const ws_index_t rest = axis + 1 < WS_KEPT_RANK ? result / extent : 0;
    WS_UNROLL
    for (int n = 0; n <= WS_OUTPUT; n++)
      place.at[n] += (ws_i64)(ws_stride_t)(result - rest * extent) * WS_KEPT_STRIDE(loop, n, axis);
    result = rest;
  }
  return place;
}

// From a result's first item to the one at `position`.
WS_FUNCTION ws_place_t ws_advance(const ws_loop_t* loop, ws_place_t place, ws_index_t position) {
  WS_UNROLL
  for (int axis = 0; axis < WS_REDUCED_RANK; axis++) {
    const ws_index_t extent = (ws_index_t)loop->reduced_shape[axis];
    const ws_index_t rest = axis + 1 < WS_REDUCED_RANK ? position / extent : 0;
    WS_UNROLL
    for (int n = 0; n < WS_INPUT_COUNT; n++)
      place.at[n] +=
          (ws_i64)(ws_stride_t)(position - rest * extent) * WS_REDUCED_STRIDE(loop, n, axis);
    position = rest;
  }
  return place;
}

// Where a pass with `splits` splits leaves a state.
WS_FUNCTION ws_i64 ws_state_index(const ws_loop_t* loop, ws_i64 result, ws_i64 split,
                                  ws_i64 splits) {
  return WS_ACROSS ? split * loop->results + result : result * splits + split;
}

// In a turned loop, a run stays within one row, where both orders agree.
WS_FUNCTION ws_state_t ws_end_run(const ws_loop_t* loop, ws_run_t run, int count, ws_i64 position) {
  ws_state_t state = ws_close(run, count, position);
#if WS_TURNED
  const ws_index_t extent = (ws_index_t)loop->reduced_shape[0],
                   apart = (ws_index_t)loop->turned_stride;
  const ws_index_t row = (ws_index_t)state.position / extent,
                   along = (ws_index_t)state.position - row * extent;
  state.position = (row / apart * extent + along) * apart + row % apart;
#endif
  return state;
}

WS_FUNCTION ws_item_t ws_item(ws_values_t* values, const ws_loop_t* loop) {
  ws_compute(values, &loop->scalars, 0);
  return WS_ITEM_OF(values);
}

#define WS_OWN(name) WS_PASTE(name, WS_N)

// `target` holds the results, or states if the pass has several splits.
#define WS_BUFFER_PARAMETER(n) WS_GLOBAL const char *buffer##n,
#define WS_BUFFER_ARGUMENT(n) buffer##n,
#define WS_BUFFERS WS_INPUTS(WS_BUFFER_PARAMETER)
#define WS_WITH_BUFFERS(next)   \
  WS_INPUTS(WS_BUFFER_ARGUMENT) \
  next
#define WS_PARAMETERS \
  WS_BUFFERS WS_GLOBAL const ws_state_t *earlier, WS_GLOBAL char *target, const ws_loop_t loop
