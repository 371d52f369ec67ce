// What the kernels for one pass of a Fourier transform share.
//
// A signal of N points is transformed in Stockham's way, by passes whose lengths multiply to N. In
// a pass of length n, a signal has N / n lines, and line j holds the points j + i * N / n. Every
// pass is a forward transform: an inverse one conjugates its input and its result.
//
// The planner defines:
//   WS_R                   the real type
//   WS_SOURCE, WS_RESULT   each one of the forms below
//   WS_FOLLOWS             whether an earlier pass has run, so that the points need turning
//   WS_BEFORE, WS_AFTER    whether a table multiplies the input, and the result
//   WS_DENSE               whether a line is a whole signal, unpadded, with strides of one

#define WS_COMPLEX 0
#define WS_REAL 1
#define WS_HALF 2  // the first N / 2 + 1 points of a real signal's spectrum
// A real signal of 2 N points takes half the work as N complex points, each a pair of neighbours.
#define WS_PAIRS 3
#define WS_FOLDED 4  // the first N + 1 points of its spectrum, which give those of its pairs

#ifdef WS_CPU_KERNEL
typedef struct {
  WS_R real, imag;
} ws_point_t;
#else
typedef struct __attribute__((aligned(2 * sizeof(WS_R)))) {
  WS_R real, imag;
} ws_point_t;
#endif

// src/ops/fft/pass.c writes this. Offsets and strides count elements.
typedef struct {
  ws_i64 source_offset, source_stride, result_offset, result_stride;
  ws_i64 source_steps[3], result_steps[3];
  ws_i64 roots, coarse, fine, halves, before, after;  // where these start in the tables
  union {
    WS_R value;
    ws_i64 room;
  } scale;
  ws_u32 extents[3];       // of the batch's axes, fastest first
  ws_u32 signals, lines;   // lines counts those of all signals
  ws_u32 length, spacing;  // n, and N / n
  ws_u32 done;             // the product of the earlier passes' lengths
  ws_u32 turn, fine_bits;  // N / (done * n), and how the roots of N are split
  ws_u32 points;           // of the user's signal, which Bluestein's method pads to N
  ws_u32 given, wanted;    // points beyond these are zero, and are dropped
  ws_u32 signals_first;    // neighbouring lines belong to neighbouring signals
  ws_i32 signs[3];         // of imaginary parts: as loaded, before WS_AFTER, and as stored
  ws_u32 groups;           // on the host: how many groups of lines a block has
  ws_u8 radices[16];       // on the host: those of n, then 0
} ws_job_t;

#if WS_SOURCE == WS_REAL || WS_SOURCE == WS_PAIRS
typedef WS_R ws_source_t;
#else
typedef ws_point_t ws_source_t;
#endif
#if WS_RESULT == WS_REAL || WS_RESULT == WS_PAIRS
typedef WS_R ws_result_t;
#else
typedef ws_point_t ws_result_t;
#endif

#define WS_PARAMETERS                                                 \
  WS_GLOBAL const ws_source_t *source, WS_GLOBAL ws_result_t *result, \
      WS_GLOBAL const ws_point_t *tables, const ws_job_t job

typedef struct {
  ws_i64 source, result;  // where its signal starts
  ws_u32 first_in, first_out, turn;
} ws_line_t;

WS_FUNCTION ws_line_t ws_locate(const ws_job_t* job, ws_u32 number) {
  ws_line_t line = {job->source_offset, job->result_offset, 0, 0, 0};
  ws_u32 signal = number;
  if (!WS_DENSE && job->spacing > 1) {
    signal = job->signals_first ? number % job->signals : number / job->spacing;
    line.first_in = job->signals_first ? number / job->signals : number % job->spacing;
    const ws_u32 within = line.first_in % job->done;
    line.first_out = (line.first_in - within) * job->length + within;
    line.turn = within * job->turn;
  }
  WS_UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const ws_u32 rest = signal < job->extents[axis] ? 0 : signal / job->extents[axis];
    const ws_u32 index = signal - rest * job->extents[axis];
    line.source += index * job->source_steps[axis];
    line.result += index * job->result_steps[axis];
    signal = rest;
  }
  return line;
}

WS_FUNCTION ws_point_t ws_times(ws_point_t a, ws_point_t b) {
  const ws_point_t product = {WS_FMA(a.real, b.real, -(a.imag * b.imag)),
                              WS_FMA(a.real, b.imag, a.imag * b.real)};
  return product;
}

// (a + conj(b)) + sign * i * root * (a - conj(b))
WS_FUNCTION ws_point_t ws_mix(ws_point_t a, ws_point_t b, ws_point_t root, const WS_R sign) {
  const ws_point_t difference = {a.real - b.real, a.imag + b.imag};
  const ws_point_t turned = ws_times(difference, root);
  const ws_point_t mixed = {a.real + b.real - sign * turned.imag,
                            a.imag - b.imag + sign * turned.real};
  return mixed;
}

// Point i of a line.
WS_FUNCTION ws_point_t ws_load(const ws_job_t* job, WS_GLOBAL const ws_source_t* source,
                               WS_GLOBAL const ws_point_t* tables, const ws_line_t* line,
                               ws_i64 i) {
  const ws_i64 position = WS_DENSE ? i : line->first_in + (ws_u32)i * job->spacing;
  const ws_i64 stride = WS_DENSE ? 1 : job->source_stride;
  ws_point_t point = {0, 0};
#if WS_SOURCE == WS_HALF
  const bool is_mirrored = 2 * position > job->points;
  const ws_u32 stored = (ws_u32)(is_mirrored ? job->points - position : position);
  if (WS_DENSE || (stored < job->given && position < job->points))
    point = source[line->source + stored * stride];
  if (is_mirrored) point.imag = -point.imag;
  if (position == 0 || 2 * position == job->points) point.imag = 0;
#elif WS_SOURCE == WS_PAIRS && WS_DENSE
  point = ((WS_GLOBAL const ws_point_t*)(source + line->source))[position];
#elif WS_SOURCE == WS_PAIRS
  if (2 * position < job->given) point.real = source[line->source + 2 * position * stride];
  if (2 * position + 1 < job->given)
    point.imag = source[line->source + (2 * position + 1) * stride];
#elif WS_SOURCE == WS_FOLDED
  const ws_i64 opposite = job->points - position;
  ws_point_t other = {0, 0};
  if (WS_DENSE || position < job->given) point = source[line->source + position * stride];
  if (WS_DENSE || opposite < job->given) other = source[line->source + opposite * stride];
  point.imag = position ? point.imag * (WS_R)job->signs[0] : 0;
  other.imag = position ? other.imag * (WS_R)job->signs[0] : 0;
  point = ws_mix(point, other, tables[job->halves + position], 1);
#elif WS_SOURCE == WS_REAL
  if (WS_DENSE || position < job->given) point.real = source[line->source + position * stride];
#else
  if (WS_DENSE || position < job->given) point = source[line->source + position * stride];
#endif
#if WS_SOURCE == WS_COMPLEX || WS_SOURCE == WS_HALF
  point.imag *= (WS_R)job->signs[0];
#endif
#if WS_BEFORE
  if (position < job->points) point = ws_times(point, tables[job->before + position]);
#endif
#if WS_FOLLOWS
  // The fine table holds each root less one, so that the product rounds as one root would.
  const ws_u32 turn = line->turn * (ws_u32)i;
  ws_point_t root = tables[job->coarse + (turn >> job->fine_bits)];
  const ws_point_t change =
      ws_times(root, tables[job->fine + (turn & ((1u << job->fine_bits) - 1))]);
  root.real += change.real;
  root.imag += change.imag;
  point = ws_times(point, root);
#endif
  return point;
}

WS_FUNCTION void ws_store(const ws_job_t* job, WS_GLOBAL ws_result_t* result,
                          WS_GLOBAL const ws_point_t* tables, const ws_line_t* line, ws_i64 i,
                          ws_point_t point) {
  const ws_i64 position = WS_DENSE ? i : line->first_out + (ws_u32)i * job->done;
  const ws_i64 stride = WS_DENSE ? 1 : job->result_stride;
  if ((!WS_DENSE || WS_SOURCE == WS_REAL) && position >= job->wanted) return;
#if WS_AFTER
  point.imag *= (WS_R)job->signs[1];
  point = ws_times(point, tables[job->after + position]);
#endif
  point.real *= job->scale.value;
  point.imag *= job->scale.value * (WS_RESULT == WS_PAIRS ? 1 : (WS_R)job->signs[2]);
#if WS_RESULT == WS_REAL
  result[line->result + position * stride] = point.real;
#elif WS_RESULT == WS_PAIRS && WS_DENSE
  ((WS_GLOBAL ws_point_t*)(result + line->result))[position] = point;
#elif WS_RESULT == WS_PAIRS
  result[line->result + 2 * position * stride] = point.real;
  result[line->result + (2 * position + 1) * stride] = point.imag;
#else
  result[line->result + position * stride] = point;
#endif
}

// Stores twice point i, from 0 to N, of a real signal's spectrum. It takes points i and N - i,
// modulo N, of the spectrum of its pairs.
WS_FUNCTION void ws_unfold(const ws_job_t* job, WS_GLOBAL ws_result_t* result,
                           WS_GLOBAL const ws_point_t* tables, const ws_line_t* line, ws_i64 i,
                           ws_point_t point, ws_point_t other) {
  ws_store(job, result, tables, line, i, ws_mix(point, other, tables[job->halves + i], -1));
}
