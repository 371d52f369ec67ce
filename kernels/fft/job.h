// What the kernels of Fourier transforms share.
//
// A signal of N points is transformed in Stockham's way, by *passes* whose lengths multiply to N.
// In a pass of length n, a signal has N / n *lines*, and line j holds the points j + i * N / n.
// Every pass is a forward transform: an inverse one conjugates its input and its result.
//
// A kernel takes each line through one or more passes, which are its *legs*. Elementwise work
// stands before, between and after them. The planner defines:
//   WS_R                  the real type
//   WS_LEGS, WS_OPERANDS  how many there are
//   WS_RANK               of the batch
//   WS_SPLIT              whether a signal has several lines; there is then one leg
//   WS_FOLLOWS            whether an earlier pass has run, so that the points need turning
//   WS_READS_ACROSS, WS_WRITES_ACROSS    whether neighbours in memory belong to different lines

// The forms of a leg's input and result.
#define WS_COMPLEX 0
#define WS_REAL 1
#define WS_HALF 2  // the first N / 2 + 1 points of a real signal's spectrum
// A real signal of 2 N points takes half the work as N complex points, each a pair of neighbours.
#define WS_PAIRS 3
#define WS_FOLDED 4  // the first N + 1 points of its spectrum, which give those of its pairs
// The last pass of a real signal takes only half of its lines, whose points give the others' too.
#define WS_THINNED 5  // the points of those lines

// A file that is included for each operand or leg has its number in WS_N.
#define WS_OWN(name) WS_PASTE(name, WS_N)

// Butterflies work on values: one line's points, or on the host those of WS_LINES lines together.
#ifdef WS_CPU_KERNEL
#define WS_LOCAL
#define WS_IS_HOST 1
typedef struct {
  WS_R real, imag;
} ws_point_t;
typedef WS_R ws_lanes_t __attribute__((vector_size(WS_LINES * sizeof(WS_R))));
typedef struct {
  ws_lanes_t real, imag;
} ws_value_t;
#else
#define WS_IS_HOST 0
typedef struct __attribute__((aligned(2 * sizeof(WS_R)))) {
  WS_R real, imag;
} ws_point_t;
typedef ws_point_t ws_value_t;
#endif

// src/ops/fft/kernel.c writes these two.
typedef struct {
  union {
    WS_R value;
    ws_i64 room;
  } scale;
  ws_u32 roots, halves, before, after;  // where these start in the tables
  int length;                           // n
  int points;                           // of the user's signal, which Bluestein's method pads to N
  int given, wanted;                    // elements beyond these are zero, and are dropped
  float signs[3];                       // of imaginary parts: as loaded, before WS_AFTER, as stored
  ws_u8 radices[12];                    // those of n, then 0
} ws_leg_t;

typedef struct {
  ws_u32 lines;                    // of all signals
  ws_u32 divisor, signals_first;   // lines are counted within each signal, or else across them all
  ws_u32 last_in;                  // a signal's lines after this one are surplus
  ws_u32 spacing, done;            // N / n, and the product of the earlier passes' lengths
  ws_u32 turn;                     // N / (done * n)
  ws_u32 coarse, fine, fine_bits;  // the two tables that give the roots of N
  ws_i64 groups;                   // on the host: how many groups of lines a block has
  ws_leg_t legs[WS_LEGS];
  ws_i64 extents[WS_RANK];  // fastest first
  struct {
    ws_i64 offset, stride, steps[WS_RANK];  // in bytes
  } places[WS_OPERANDS];
  ws_scalars_t scalars;
} ws_job_t;

// What a leg stores for an element has one of these for each operand.
#define WS_MEMBER(n) ws_element_##n a##n;

#define WS_INPUT_PARAMETER(n) WS_GLOBAL const char *operand##n,
#define WS_OUTPUT_PARAMETER(n) WS_GLOBAL char *operand##n,
#define WS_TABLES_PARAMETER(n) WS_GLOBAL const ws_point_t *tables##n,
#define WS_PARAMETERS             \
  WS_INPUTS(WS_INPUT_PARAMETER)   \
  WS_OUTPUTS(WS_OUTPUT_PARAMETER) \
  WS_EACH_LEG(WS_TABLES_PARAMETER) const ws_job_t job

typedef struct {
  WS_GLOBAL char* starts[WS_OPERANDS];  // of its signal
  WS_GLOBAL const ws_point_t* tables[WS_LEGS];
  WS_LOCAL ws_value_t* values;  // where its points lie between stages
  int rank;                     // among the line's threads; on the host, its lane
  int first_in, first_out, within;
  bool is_real;  // and not a block's surplus
} ws_line_t;

// A line whose `starts` are those of the buffers.
#define WS_TAKE_OPERAND(n) buffers.starts[n] = (WS_GLOBAL char*)operand##n;
#define WS_TAKE_TABLES(n) buffers.tables[n] = tables##n;
#define WS_DECLARE_BUFFERS    \
  ws_line_t buffers;          \
  WS_INPUTS(WS_TAKE_OPERAND)  \
  WS_OUTPUTS(WS_TAKE_OPERAND) \
  WS_EACH_LEG(WS_TAKE_TABLES)

WS_FUNCTION ws_line_t ws_locate(const ws_job_t* job, ws_line_t line, ws_u32 number) {
  line.is_real = number < job->lines;
  ws_u32 signal = line.is_real ? number : job->lines - 1;
#if WS_SPLIT
  const ws_u32 first = job->signals_first ? signal / job->divisor : signal % job->divisor;
  signal = job->signals_first ? signal % job->divisor : signal / job->divisor;
  line.is_real &= first <= job->last_in;
  line.first_in = first <= job->last_in ? first : job->last_in;
  line.within = WS_FOLLOWS ? (ws_u32)line.first_in % job->done : 0;
  line.first_out = (line.first_in - line.within) * job->legs[0].length + line.within;
#endif
  WS_UNROLL
  for (int axis = 0; axis < WS_RANK; axis++) {
    const ws_u32 rest = axis == WS_RANK - 1 ? 0 : signal / (ws_u32)job->extents[axis];
    const ws_u32 index = signal - rest * (ws_u32)job->extents[axis];
    WS_UNROLL
    for (int n = 0; n < WS_OPERANDS; n++)
      line.starts[n] += index * job->places[n].steps[axis] + (axis ? 0 : job->places[n].offset);
    signal = rest;
  }
  return line;
}

// Point i of a line, as the last leg left it.
WS_FUNCTION ws_point_t ws_left(const ws_line_t* line, int i) {
#if WS_IS_HOST
  const ws_value_t* value = &line->values[i];
  return {((const WS_R*)&value->real)[line->rank], ((const WS_R*)&value->imag)[line->rank]};
#else
  return line->values[i];
#endif
}

WS_FUNCTION ws_point_t ws_point(WS_R real, WS_R imag) {
  const ws_point_t point = {real, imag};
  return point;
}

// It has no subtraction, for the reason given in kernels/math/complex.h.
WS_FUNCTION ws_point_t ws_times(ws_point_t a, ws_point_t b) {
  return ws_point(WS_FMA(a.real, b.real, -a.imag * b.imag),
                  WS_FMA(a.real, b.imag, a.imag * b.real));
}

// (a + conj(b)) + sign * i * root * (a - conj(b))
WS_FUNCTION ws_point_t ws_mix(ws_point_t a, ws_point_t b, ws_point_t root, const WS_R sign) {
  const ws_point_t turned = ws_times(ws_point(a.real - b.real, a.imag + b.imag), root);
  return ws_point(a.real + b.real - sign * turned.imag, a.imag - b.imag + sign * turned.real);
}

// What turns point i of a line that follows other passes. The fine table holds each root less one,
// so that the product rounds as one root would.
WS_FUNCTION ws_point_t ws_root(const ws_job_t* job, const ws_line_t* line, int i) {
  const ws_u32 turn = (ws_u32)line->within * job->turn * (ws_u32)i;
  const ws_point_t root = line->tables[0][job->coarse + (turn >> job->fine_bits)];
  const ws_point_t change =
      ws_times(root, line->tables[0][job->fine + (turn & ((1u << job->fine_bits) - 1))]);
  return ws_point(root.real + change.real, root.imag + change.imag);
}
