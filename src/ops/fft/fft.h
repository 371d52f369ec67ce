// Fourier transforms along one axis, with the elementwise work before, between and after them.
#ifndef WS_OPS_FFT_FFT_H
#define WS_OPS_FFT_FFT_H

#include <math.h>
#include <warpsmith/fft.h>

#include "graph/graph.h"
#include "runtime/memory/operand.h"

enum {
  WS_FFT_MAX_POINTS = 1 << 29,
  WS_FFT_MAX_CHAIN = 4,         // transforms in one job
  WS_FFT_ARGUMENT_BYTES = 144,  // the most that each adds to a kernel's arguments
};

// With its dtypes, this decides all of a transform's arithmetic, whatever is fused with it. It has
// no padding.
typedef struct ws_transform_t {
  int32_t points;
  uint8_t kind, norm;  // a ws_fft_kind_t and a ws_fft_norm_t
  uint8_t is_inverse : 1;
  uint8_t is_across : 1;  // neighbours in memory are of different signals
  uint8_t is_whole : 6;   // a block holds a signal, so that a job can have other such transforms
  uint8_t axis;
} ws_transform_t;

// The result's extent along the axis.
static inline int64_t ws_transform_extent(const ws_transform_t* transform) {
  return transform->kind == WS_FFT_FROM_REAL ? transform->points / 2 + 1 : transform->points;
}

static inline double ws_transform_scale(const ws_transform_t* transform) {
  const double points = transform->points;
  const bool is_divided = transform->is_inverse == (transform->norm == WS_FFT_BACKWARD);
  return transform->norm == WS_FFT_ORTHO ? 1 / sqrt(points) : is_divided ? 1 / points : 1;
}

// Sets `is_across` and `is_whole` itself. The source has any dtype, and no more elements along the
// axis than the transform takes. The result is a new row-major array. Neither is empty.
WS_MUST_CHECK ws_status_t ws_fft_run(ws_transform_t transform, const ws_operand_t* source,
                                     const ws_operand_t* result);

// The same at once, for a transform that has been offered.
WS_MUST_CHECK ws_status_t ws_fft_run_directly(const ws_transform_t* transform,
                                              const ws_operand_t* source,
                                              const ws_operand_t* result);

// Transforms along one axis, each of which is given what follows from the result of the one
// before. The graph's last inputs are their results, and its first outputs are what they are given.
// Its other inputs and outputs are the operands. An output is a result as it is, or else follows
// from no result but the last.
typedef struct ws_fft_job_t {
  ws_graph_t* graph;
  const ws_operand_t* const* operands;  // of which the shapes are ignored
  const void* scalars;
  int ndim;
  const int64_t* shape;  // of what the first transform is given
  int count;
  ws_transform_t transforms[WS_FFT_MAX_CHAIN];
  int64_t extents[WS_FFT_MAX_CHAIN];  // how much of each result is used, from its start
} ws_fft_job_t;

WS_MUST_CHECK ws_status_t ws_fft_run_job(const ws_fft_job_t* job);

#endif
