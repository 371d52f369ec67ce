// Reducing a graph's output over some axes of its operands.
#ifndef WS_OPS_REDUCE_REDUCE_H
#define WS_OPS_REDUCE_REDUCE_H

#include "graph/graph.h"
#include "ops/reduce/reducer.h"
#include "runtime/memory/operand.h"

typedef struct ws_reduce_job_t {
  // It does not use the index. Its first output, the item, is not float16 and reads an input.
  // A second output is stored in place of each result. It follows from the graph's last input,
  // which is that result and has no operand, and from the `after_count` inputs before it, which do
  // not move along the reduced axes.
  ws_graph_t* graph;
  const ws_operand_t* const* inputs;
  const void* scalars;
  const ws_layout_t* whole;  // the shape to which the inputs broadcast
  uint64_t axes;             // a bit for each of its axes that is reduced
  ws_reducer_t reducer;
  // What the reducer gives: int64 for a position, any integer dtype for a sum or product of
  // integers, and otherwise the item's dtype. A variance is real, and float32 may become float16;
  // its items are floating, or bytes, which give float64.
  const ws_dtype_t* result;
  double correction;  // of a variance
  int after_count;
  // With these, the graph has an item for each, the reducer is a sum in name only, and the result
  // is ws_fold_results(fold_count). None of them finds a position or is a user's.
  int fold_count;
  const ws_fold_t* folds;
} ws_reduce_job_t;

static inline bool ws_reduce_job_reduces(const ws_reduce_job_t* job, int axis) {
  return job->axes >> axis & 1;
}

static inline bool ws_reduce_job_goes_on(const ws_reduce_job_t* job) {
  return job->graph->output_count > 1 && !job->fold_count;
}
static inline int ws_reduce_job_input_count(const ws_reduce_job_t* job) {
  return job->graph->input_count - ws_reduce_job_goes_on(job);
}
// The inputs that items follow from come first.
static inline int ws_reduce_job_item_inputs(const ws_reduce_job_t* job) {
  return ws_reduce_job_input_count(job) - job->after_count;
}
static inline const ws_dtype_t* ws_reduce_job_output(const ws_reduce_job_t* job) {
  return ws_reduce_job_goes_on(job) ? ws_graph_output_dtype(job->graph, 1) : job->result;
}

// Defines the macros that kernels/reduce/output.h describes.
void ws_reduce_job_emit_output(const ws_reduce_job_t* job, ws_text_t* source);

// `output` is on the inputs' device and may overlap them. It has the kept axes, and either all of
// the reduced ones, with extent 1, or none. The results are cast to its dtype.
WS_MUST_CHECK ws_status_t ws_reduce_run(const ws_reduce_job_t* job, const ws_operand_t* output);

// Runs a graph whose nodes may be folds along the last axis, as ws_elementwise_run_directly would.
// An output that does not move along that axis is written once for each row. If anything that moves
// depends on a fold, rows have at most WS_MAX_HELD_ROW elements.
enum { WS_MAX_HELD_ROW = 8192 };
WS_MUST_CHECK ws_status_t ws_rows_run(ws_graph_t* graph, const ws_operand_t* const* operands,
                                      const void* scalars);

#endif
