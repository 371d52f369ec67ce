// Finding elements by their position in a loop, whose axis 0 is the fastest.
//
// src/ops/walk.c defines:
//   WS_RANK, WS_OPERANDS
//   WS_WIDE                whether positions need 64 bits
//   WS_DENSE_STRIDE(n)     operand n's stride along WS_FAST_AXIS if it is dense there, else 0

#if WS_WIDE
typedef ws_u64 ws_index_t;
#else
typedef ws_u32 ws_index_t;
#endif

#ifdef WS_CPU_KERNEL
struct ws_wide_word_t {
  ws_u64 halves[2];
};
#else
typedef uint4 ws_wide_word_t;
#endif

// n / extent is (high half of n * multiplier, plus n) >> shift.
typedef struct {
  ws_i64 extent, multiplier, shift;
} ws_axis_t;

typedef struct {
  ws_axis_t axes[WS_RANK];
  ws_i64 offsets[WS_OPERANDS];
  ws_i64 strides[WS_OPERANDS * WS_RANK];
} ws_walk_t;

// A byte offset into each operand.
typedef struct {
  ws_i64 at[WS_OPERANDS];
} ws_place_t;

WS_FUNCTION ws_index_t ws_least(ws_index_t a, ws_index_t b) { return a < b ? a : b; }

WS_FUNCTION ws_index_t ws_quotient(ws_index_t n, ws_axis_t axis) {
#ifdef WS_CPU_KERNEL
  return (ws_u64)(((unsigned __int128)n * (ws_u64)axis.multiplier >> 64) + n) >> axis.shift;
#elif WS_WIDE
  return (ws_multiply_high_64(n, axis.multiplier) + n) >> axis.shift;
#else
  return (ws_multiply_high_32(n, (ws_u32)axis.multiplier) + n) >> (ws_u32)axis.shift;
#endif
}

// How many positions there are from this one to the end of its row along axis 0.
WS_FUNCTION ws_index_t ws_rest_of_row(const ws_walk_t* walk, ws_index_t position) {
  return (ws_quotient(position, walk->axes[0]) + 1) * (ws_index_t)walk->axes[0].extent - position;
}

WS_FUNCTION ws_place_t ws_origin(const ws_walk_t* walk) {
  ws_place_t place;
  WS_UNROLL
  for (int n = 0; n < WS_OPERANDS; n++) place.at[n] = walk->offsets[n];
  return place;
}

WS_FUNCTION ws_place_t ws_move(const ws_walk_t* walk, ws_place_t place, int axis, ws_i64 steps) {
  WS_UNROLL
  for (int n = 0; n < WS_OPERANDS; n++) {
    const int known = axis == WS_FAST_AXIS ? WS_DENSE_STRIDE(n) : 0;
    place.at[n] += steps * (known ? known : walk->strides[n * WS_RANK + axis]);
  }
  return place;
}

// Moves to position `start + ahead` in the loop over the axes from `first` up to `end`. With one
// axis, `ahead` can become a constant part of an address.
WS_FUNCTION ws_place_t ws_advance(const ws_walk_t* walk, ws_place_t place, int first, int end,
                                  ws_index_t start, int ahead) {
  if (end == first + 1) return ws_move(walk, ws_move(walk, place, first, start), first, ahead);
  ws_index_t position = start + ahead;
  WS_UNROLL
  for (int axis = 0; axis < WS_RANK; axis++) {
    if (axis < first || axis >= end) continue;
    const ws_index_t rest = axis + 1 < end ? ws_quotient(position, walk->axes[axis]) : 0;
    place = ws_move(walk, place, axis, position - rest * (ws_index_t)walk->axes[axis].extent);
    position = rest;
  }
  return place;
}

#define WS_BUFFER_PARAMETER(n) WS_GLOBAL const char *buffer##n,
#define WS_BUFFER_ARGUMENT(n) buffer##n,
