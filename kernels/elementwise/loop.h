// The loop that every elementwise kernel walks. Axis 0 is the fastest.
//
// The planner defines:
//   WS_RANK, WS_OPERANDS
//   WS_WIDE                  whether positions or strides need 64 bits
//   WS_WIDTH                 elements in a pack: the neighbours that a thread moves at once
//   WS_INPUTS(X), WS_OUTPUTS(X)  X(n) for each operand n
// and for each operand, before the files that are instantiated for it:
//   WS_N, WS_T, WS_SIZE      its number, stored type and size
//   WS_STEP                  how it moves along axis 0: WS_DENSE, WS_FIXED or WS_STRIDED
//   WS_FLAT                  whether its offset is its position times that stride
//   WS_ALIGNED               what its addresses are aligned to: WS_PACKS, WS_ELEMENTS, WS_BYTES,
//                            or WS_WORDS: the widest that divide a record
//   WS_STAGE                 in a tiled kernel: 0, or how many elements a thread stages at once;
//                            in a CPU's linear kernel: whether its rows are joined
//   WS_STAGE_AS              how its tiles lie: WS_ALIGNED_ROWS, WS_SHIFTED_ROWS or WS_ONE_RUN

#define WS_DENSE 0
#define WS_FIXED 1
#define WS_STRIDED 2

#define WS_PACKS 0
#define WS_ELEMENTS 1
#define WS_BYTES 2
#define WS_WORDS 3

#define WS_ALIGNED_ROWS 0
#define WS_SHIFTED_ROWS 1
#define WS_ONE_RUN 2

#if WS_WIDE
typedef ws_i64 ws_index_t;
#else
typedef ws_i32 ws_index_t;
#endif

// n / extent is (high half of n * multiplier, plus n) >> shift.
typedef struct {
  ws_i64 extent, multiplier, shift;
} ws_divisor_t;

// src/ops/elementwise/launch.c writes this.
typedef struct {
  ws_i64 size;
  ws_i64 head;  // places in the first pack that lie before the first element
  ws_i64 offsets[WS_OPERANDS];
  // Flat, because Mesa's rusticl mis-sizes an array of arrays. Read them with WS_STRIDE.
  ws_index_t strides[WS_OPERANDS * WS_RANK * (WS_WIDE ? 1 : 2)];
#if WS_RANK > 1
  ws_i64 plane[2];                     // the extents of axes 0 and 1
  ws_divisor_t divisors[WS_RANK - 1];  // by each extent; in a tiled kernel, counted in tiles
#endif
  ws_scalars_t scalars;
} ws_loop_t;

// A narrow stride is the low half of its word. Reading only that half lets the compiler multiply
// with one instruction instead of four.
#define WS_STRIDE(loop, n, axis) ((loop).strides[((n)*WS_RANK + (axis)) * (WS_WIDE ? 1 : 2)])

// An element, by its position in the loop and along each axis.
typedef struct {
  ws_index_t position;
  ws_index_t along[WS_RANK];
} ws_place_t;

// The part of a tile that exists, counted from its corner.
typedef struct {
  int first_x, end_x, end_y;
} ws_window_t;

WS_FUNCTION ws_index_t ws_divide(ws_index_t n, ws_divisor_t divisor) {
#ifdef WS_CPU_KERNEL
  return n / divisor.extent;
#elif WS_WIDE
  return (ws_multiply_high_64(n, divisor.multiplier) + n) >> divisor.shift;
#else
  return (ws_multiply_high_32(n, (ws_u32)divisor.multiplier) + n) >> (ws_u32)divisor.shift;
#endif
}

WS_FUNCTION ws_place_t ws_locate(const ws_loop_t* loop, ws_index_t position) {
  ws_place_t place;
  place.position = position;
#if WS_RANK > 1
  WS_UNROLL
  for (int axis = 0; axis < WS_RANK - 1; axis++) {
    const ws_index_t quotient = ws_divide(position, loop->divisors[axis]);
    place.along[axis] = position - quotient * (ws_index_t)loop->divisors[axis].extent;
    position = quotient;
  }
#endif
  place.along[WS_RANK - 1] = position;
  return place;
}

#define WS_OWN(name) WS_PASTE(name, WS_N)

// A kernel's parameters are each operand's buffer, then the loop.
#define WS_INPUT_PARAMETER(n) WS_GLOBAL const char *buffer##n,
#define WS_OUTPUT_PARAMETER(n) WS_GLOBAL char *buffer##n,
#define WS_PARAMETERS             \
  WS_INPUTS(WS_INPUT_PARAMETER)   \
  WS_OUTPUTS(WS_OUTPUT_PARAMETER) \
  const ws_loop_t loop

#define WS_AT(n, place) (buffer##n + ws_offset_##n(&loop, &(place)))
