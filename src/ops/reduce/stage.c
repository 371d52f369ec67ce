// Whether a CPU computes a reduction's items ahead of folding them. See kernels/reduce/cpu_stage.h.

#include "ops/elementwise/join.h"
#include "ops/elementwise/seams.h"
#include "ops/reduce/plan.h"

enum {
  MAX_ITEM_BYTES = 48,  // of all its folds, since the stage is on the stack
  MIN_ITEMS = 128,
};

static const ws_dtype_t* input_dtype(const ws_reduce_plan_t* plan, int i) {
  return plan->job->inputs[i]->layout.dtype;
}

static int item_bytes(const ws_reduce_job_t* job) {
  int bytes = 0;
  for (int i = 0; i < WS_MAX(job->fold_count, 1); i++)
    bytes += ws_graph_output_dtype(job->graph, i)->size;
  return bytes;
}

// The loop whose first axis runs along the stage's rows.
static const ws_loop_t* row_loop(const ws_reduce_plan_t* plan, ws_reduce_stage_t stage) {
  return stage == WS_REDUCE_STAGE_PACKS ? &plan->kept : &plan->reduced;
}

// In a plan that goes across, the loop whose first axis leads from row to row.
static const ws_loop_t* other_loop(const ws_reduce_plan_t* plan, ws_reduce_stage_t stage) {
  return stage == WS_REDUCE_STAGE_PACKS ? &plan->reduced : &plan->kept;
}

static ws_rows_lie_t rows_lie(const ws_reduce_plan_t* plan, ws_reduce_stage_t stage, int i) {
  const ws_loop_t* row = row_loop(plan, stage);
  if (stage == WS_REDUCE_STAGE_ALONG) return ws_rows_lie(row, i);
  const int64_t step = row->strides[i][0], pitch = other_loop(plan, stage)->strides[i][0];
  if (pitch == step * row->shape[0] && (!step || step == input_dtype(plan, i)->size))
    return WS_ROWS_FOLLOW;
  return pitch ? WS_ROWS_APART : WS_ROWS_REPEAT;
}

// Arithmetic on float32 or float64 is quick enough although its elements load one by one.
static bool is_quick_apart(const ws_reduce_plan_t* plan) {
  if (plan->job->graph->function_weight) return false;
  for (int i = 0; i < ws_reduce_job_item_inputs(plan->job); i++)
    if (input_dtype(plan, i) != WS_FLOAT32 && input_dtype(plan, i) != WS_FLOAT64) return false;
  return true;
}

static bool joining_pays(const ws_reduce_plan_t* plan, ws_reduce_stage_t stage) {
  const ws_graph_t* graph = plan->job->graph;
  const int64_t length = row_loop(plan, stage)->shape[0];
  ws_join_t join = {0};
  for (int i = 0; i < ws_reduce_job_item_inputs(plan->job); i++)
    ws_join_add(&join, input_dtype(plan, i), rows_lie(plan, stage, i));
  if (stage == WS_REDUCE_STAGE_ALONG)
    return plan->reduced.rank > 1 && !plan->kind.is_turned &&
           ws_join_pays(&join, graph, length, plan->reduced.size / length);
  // Going across, the fold is no faster, so only the work before it gains.
  const int64_t rows = other_loop(plan, stage)->shape[0];
  if (stage == WS_REDUCE_STAGE_RESULTS)
    return plan->reduced.rank == 1 && graph->weight && !is_quick_apart(plan) &&
           ws_join_is_possible(&join, length, rows);
  join.copied_bytes += 2 * item_bytes(plan->job);
  return graph->weight > 1 && length <= plan->kind.width &&
         ws_join_pays(&join, graph, length, rows);
}

static void join_rows(ws_reduce_plan_t* plan, ws_reduce_stage_t stage) {
  for (int i = 0; i < ws_reduce_job_item_inputs(plan->job); i++) {
    ws_reduce_input_kind_t* input = &plan->kind.inputs[i];
    const int64_t step = row_loop(plan, stage)->strides[i][0];
    input->is_joined = rows_lie(plan, stage, i) != WS_ROWS_FOLLOW;
    input->is_dense = input->is_joined || step == input_dtype(plan, i)->size;
    input->is_fixed = !input->is_joined && !step;
  }
}

// Without a stage, a roll's elements load one by one, and runs merge at the end of each row.
static bool pays_row_by_row(const ws_reduce_plan_t* plan, ws_reduce_stage_t stage) {
  const ws_loop_t* reduced = &plan->reduced;
  if (stage == WS_REDUCE_STAGE_RESULTS) return false;
  return ws_seams_exist(plan->job->graph, ws_reduce_job_item_inputs(plan->job)) ||
         (stage == WS_REDUCE_STAGE_ALONG && !plan->kind.is_turned && reduced->rank > 1 &&
          reduced->shape[0] < WS_JOINED_ELEMENTS && reduced->size >= MIN_ITEMS);
}

void ws_reduce_plan_stage(ws_reduce_plan_t* plan, bool results_lie_closer) {
  ws_reduce_kind_t* kind = &plan->kind;
  if (item_bytes(plan->job) > MAX_ITEM_BYTES) return;
  const ws_reduce_stage_t stage = !kind->is_across     ? WS_REDUCE_STAGE_ALONG
                                  : results_lie_closer ? WS_REDUCE_STAGE_PACKS
                                                       : WS_REDUCE_STAGE_RESULTS;
  kind->joins_rows = joining_pays(plan, stage);
  if (!kind->joins_rows && !pays_row_by_row(plan, stage)) return;
  kind->stage = (uint8_t)stage;
  if (kind->joins_rows) join_rows(plan, stage);
  for (int i = 0; i < ws_reduce_job_item_inputs(plan->job); i++) {
    kind->inputs[i].pitch =
        ws_address_pitch(input_dtype(plan, i), row_loop(plan, stage)->strides[i][0]);
    kind->inputs[i].is_dense |= kind->inputs[i].pitch != 0;
  }
  if (stage == WS_REDUCE_STAGE_PACKS && plan->kept.shape[0] * kind->depth > WS_JOINED_ELEMENTS)
    kind->depth = 1;  // a sweep's packs are all in the stage
}
