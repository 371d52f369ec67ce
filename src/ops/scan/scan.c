#include "ops/scan/scan.h"

#include "ops/defer.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "ops/scan/plan.h"

static ws_status_t run_directly(const ws_scan_job_t* job, const ws_operand_t* output) {
  ws_scan_plan_t plan;
  ws_scan_plan(job, output, &plan);
  if (plan.link == WS_SCAN_UNLINKED) return ws_scan_launch(&plan, NULL, false);
  ws_buffer_t* scratch;
  WS_TRY(ws_buffer_allocate(plan.device, plan.scratch_bytes, &scratch));
  ws_status_t status = plan.link == WS_SCAN_CHAINED ? ws_submit_zero(scratch, 0, plan.scratch_bytes)
                                                    : ws_scan_launch(&plan, scratch, true);
  if (!status) status = ws_scan_launch(&plan, scratch, false);
  ws_buffer_release(scratch);
  return status;
}

// An item is read before its own result is written, so a scan can work in place.
static bool is_hazard(const ws_operand_t* input, const ws_operand_t* output) {
  return input && !ws_operands_coincide(input, output) && ws_operands_overlap(input, output);
}

static bool can_write_directly(const ws_scan_job_t* job, const ws_operand_t* output) {
  const ws_layout_t* layout = &output->layout;
  int64_t address_bits = layout->offset;
  for (int axis = 0; axis < layout->ndim; axis++) address_bits |= layout->strides[axis];
  if (layout->dtype != ws_reduce_job_output(&job->items) ||
      address_bits & (layout->dtype->alignment - 1))
    return false;
  for (int i = 0; i < ws_reduce_job_input_count(&job->items); i++)
    if (is_hazard(job->items.inputs[i], output)) return false;
  return !is_hazard(job->segments, output);
}

ws_status_t ws_scan_run(const ws_scan_job_t* job, const ws_operand_t* output) {
  if (!ws_layout_size(&output->layout)) return WS_OK;
  WS_OFFER(ws_defer_scan(job, output));
  if (can_write_directly(job, output)) return run_directly(job, output);
  ws_stand_in_t results;
  WS_TRY(ws_stand_in_allocate(output, ws_reduce_job_output(&job->items), WS_KEEP_ORDER, &results));
  ws_status_t status = run_directly(job, &results.operand);
  if (!status) status = ws_elementwise_copy(output, &results.operand);
  ws_stand_in_free(&results);
  return status;
}
