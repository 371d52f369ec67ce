// Reducing a graph's output over some axes of its operands.
#ifndef WS_OPS_REDUCE_H
#define WS_OPS_REDUCE_H

#include "codegen/graph.h"
#include "ops/reducer.h"
#include "runtime/operand.h"

typedef struct ws_reduce_job_t {
  // It has at least one input and does not use the index. Its one output, the item, is not float16.
  ws_graph_t* graph;
  const ws_operand_t* const* inputs;
  const void* scalars;
  const ws_layout_t* whole;  // the shape to which the inputs broadcast
  uint64_t axes;             // a bit for each of its axes that is reduced
  ws_reducer_t reducer;
  // What the reducer gives: int64 for a position, any integer dtype for a sum or product of
  // integers, and otherwise the item's dtype. A variance is real, and float32 may become float16.
  const ws_dtype_t* result;
  double correction;  // of a variance
} ws_reduce_job_t;

static inline bool ws_reduce_job_reduces(const ws_reduce_job_t* job, int axis) {
  return job->axes >> axis & 1;
}

// `output` is on the inputs' device and may overlap them. It has the kept axes, and either all of
// the reduced ones, with extent 1, or none. The results are cast to its dtype.
WS_MUST_CHECK ws_status_t ws_reduce_run(const ws_reduce_job_t* job, const ws_operand_t* output);

#endif
