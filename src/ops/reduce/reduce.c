#include "ops/reduce/reduce.h"

#include "ops/defer.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "ops/reduce/plan.h"

// Each pass leaves states for the next, until one has a single split and writes the results.
static ws_status_t run_directly(const ws_reduce_job_t* job, const ws_operand_t* output) {
  ws_reduce_plan_t plan;
  ws_reduce_plan(job, output, &plan);
  ws_reduce_pass_t pass = plan.first_pass;
  ws_buffer_t* earlier = NULL;
  ws_status_t status;
  do {
    ws_buffer_t* states = NULL;
    status = pass.splits > 1
                 ? ws_buffer_allocate(plan.device, pass.splits * plan.kept.size * plan.state_size,
                                      &states)
                 : WS_OK;
    if (!status) status = ws_reduce_launch(&plan, &pass, earlier, states ? states : output->buffer);
    if (earlier) ws_buffer_release(earlier);
    earlier = states;
    if (states) pass = ws_reduce_plan_merge(&plan, pass.splits);
  } while (earlier && !status);
  if (earlier) ws_buffer_release(earlier);
  return status;
}

static bool can_write_directly(const ws_reduce_job_t* job, const ws_operand_t* output) {
  const ws_layout_t* layout = &output->layout;
  int64_t address_bits = layout->offset;
  for (int axis = 0; axis < layout->ndim; axis++) address_bits |= layout->strides[axis];
  if (layout->dtype != ws_reduce_job_output(job) || address_bits & (layout->dtype->alignment - 1))
    return false;
  for (int i = 0; i < ws_reduce_job_input_count(job); i++)
    if (ws_operands_overlap(job->inputs[i], output)) return false;
  return true;
}

ws_status_t ws_reduce_run(const ws_reduce_job_t* job, const ws_operand_t* output) {
  if (!ws_layout_size(&output->layout)) return WS_OK;
  WS_OFFER(ws_defer_reduce(job, output));
  if (can_write_directly(job, output)) return run_directly(job, output);
  ws_stand_in_t results;
  WS_TRY(ws_stand_in_allocate(output, ws_reduce_job_output(job), WS_KEEP_ORDER, &results));
  ws_status_t status = run_directly(job, &results.operand);
  if (!status) status = ws_elementwise_copy(output, &results.operand);
  ws_stand_in_free(&results);
  return status;
}
