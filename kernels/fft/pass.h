// What the kernels for one pass of a Fourier transform share.
//
// A signal of N points is transformed in Stockham's way, by passes whose lengths multiply to N. In
// a pass of length n, a signal has N / n lines, and line j holds the points j + i * N / n. Every
// pass is a forward transform: an inverse one conjugates its input and its result.
//
// The planner defines:
//   WS_R                   the real type
//   WS_SOURCE, WS_RESULT   each one of the three forms below
//   WS_FOLLOWS             whether an earlier pass has run, so that the points need turning
//   WS_BEFORE, WS_AFTER    whether a table multiplies the input, and the result

#define WS_COMPLEX 0
#define WS_REAL 1
#define WS_HALF 2  // the first N / 2 + 1 points of a real signal's spectrum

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
  ws_i64 roots, coarse, fine, before, after;  // where these start in the tables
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

#if WS_SOURCE == WS_REAL
typedef WS_R ws_source_t;
#else
typedef ws_point_t ws_source_t;
#endif
#if WS_RESULT == WS_REAL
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
  if (job->spacing > 1) {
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

// Point i of a line.
WS_FUNCTION ws_point_t ws_load(const ws_job_t* job, WS_GLOBAL const ws_source_t* source,
                               WS_GLOBAL const ws_point_t* tables, const ws_line_t* line,
                               ws_u32 i) {
  const ws_u32 position = line->first_in + i * job->spacing;
  ws_point_t point = {0, 0};
#if WS_SOURCE == WS_HALF
  const bool is_mirrored = 2 * position > job->points;
  const ws_u32 stored = is_mirrored ? job->points - position : position;
  if (stored < job->given && position < job->points)
    point = source[line->source + stored * job->source_stride];
  if (is_mirrored) point.imag = -point.imag;
  if (position == 0 || 2 * position == job->points) point.imag = 0;
#elif WS_SOURCE == WS_REAL
  if (position < job->given) point.real = source[line->source + position * job->source_stride];
#else
  if (position < job->given) point = source[line->source + position * job->source_stride];
#endif
  point.imag *= (WS_R)job->signs[0];
#if WS_BEFORE
  if (position < job->points) point = ws_times(point, tables[job->before + position]);
#endif
#if WS_FOLLOWS
  // The fine table holds each root less one, so that the product rounds as one root would.
  const ws_u32 turn = line->turn * i;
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
                          WS_GLOBAL const ws_point_t* tables, const ws_line_t* line, ws_u32 i,
                          ws_point_t point) {
  const ws_u32 position = line->first_out + i * job->done;
  if (position >= job->wanted) return;
#if WS_AFTER
  point.imag *= (WS_R)job->signs[1];
  point = ws_times(point, tables[job->after + position]);
#endif
  point.real *= job->scale.value;
  point.imag *= job->scale.value * (WS_R)job->signs[2];
#if WS_RESULT == WS_REAL
  result[line->result + position * job->result_stride] = point.real;
#else
  result[line->result + position * job->result_stride] = point;
#endif
}
