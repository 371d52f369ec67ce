// Calling a fused function.
#include <stdlib.h>
#include <string.h>

#include "fusion/plan.h"

enum { LOCAL_WORDS = 512 };

typedef struct call_t {
  ws_fusion_t* fusion;
  const ws_value_t* arguments;
  ws_device_t* device;
  const ws_fused_plan_t* plan;
  ws_layout_t* shapes;
  ws_array_t** arrays;  // for each value that has one of the call's own
  char* scalars;
  void *memory, *scalar_memory;  // where those did not fit `local`
  int64_t local[LOCAL_WORDS], local_scalars[WS_MAX_SCALAR_BYTES / 8];
} call_t;

static ws_array_t* source_array(const call_t* call, int source) {
  return ws_fusion_source(call->fusion, call->arguments, source)->as.array;
}

static void describe(const ws_fused_parameter_t* parameter, ws_text_t* text) {
  const ws_argument_key_t* type = &parameter->type;
  if (type->is_number)
    ws_text_printf(text, "a %s%s number", type->is_weak ? "weak " : "", type->dtype->name);
  else
    ws_text_printf(text, "a %d-dimensional %s array", parameter->ndim, type->dtype->name);
}

static ws_status_t check_argument(const ws_fusion_t* fusion, int index, const ws_value_t* value) {
  const ws_fused_parameter_t* wanted = &fusion->parameters[index];
  ws_fused_parameter_t given;
  WS_TRY(ws_argument_key(value, &given.type));
  given.ndim = given.type.is_number ? 0 : value->as.array->operand.layout.ndim;
  if (given.ndim == wanted->ndim && !memcmp(&given.type, &wanted->type, sizeof given.type))
    return WS_OK;
  ws_text_t message = {0};
  ws_text_printf(&message, "argument %d of %s must be ", index + 1, fusion->name.data);
  describe(wanted, &message);
  ws_text_append(&message, ", not ");
  describe(&given, &message);
  return WS_FAIL_WITH_TEXT(WS_ERROR_TYPE, &message);
}

static ws_status_t check_arguments(call_t* call, size_t count) {
  const ws_fusion_t* fusion = call->fusion;
  const char* name = fusion->name.data;
  if (!fusion->is_finished)
    return WS_FAIL(WS_ERROR_VALUE, "%s cannot be called before ws_fusion_finish", name);
  if (count != (size_t)fusion->parameter_count)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes %d arguments, but got %zu", name,
                   fusion->parameter_count, count);
  for (int i = 0; i < fusion->parameter_count; i++)
    WS_TRY(check_argument(fusion, i, &call->arguments[i]));
  call->device = NULL;
  for (int i = 0; i < fusion->array_count; i++)
    WS_TRY(ws_call_share_device(name, source_array(call, fusion->arrays[i]), &call->device));
  for (int i = 0; i < fusion->exponent_count; i++)
    if (ws_number_real(ws_fusion_source(fusion, call->arguments, fusion->exponents[i])) < 0)
      return WS_FAIL(WS_ERROR_VALUE,
                     "integers to negative integer powers are not allowed; use a float exponent");
  for (int i = 0; i < fusion->target_count; i++)
    WS_TRY(ws_array_check_writable(source_array(call, fusion->values[fusion->targets[i]].number)));
  return ws_device_or_current(call->device, &call->device);
}

static bool writes_shared_memory(const call_t* call) {
  const ws_fusion_t* fusion = call->fusion;
  for (int i = 0; i < fusion->target_count; i++) {
    const int target = fusion->values[fusion->targets[i]].number;
    const ws_operand_t* written = &source_array(call, target)->operand;
    for (int k = 0; k < fusion->array_count; k++) {
      const ws_operand_t* other = &source_array(call, fusion->arrays[k])->operand;
      if (fusion->arrays[k] != target && ws_operands_overlap(other, written)) return true;
    }
  }
  return false;
}

static ws_status_t find_plan(call_t* call, int32_t* key) {
  ws_fusion_t* fusion = call->fusion;
  key[WS_KEY_DEVICE] = call->device->number;
  key[WS_KEY_IS_CAREFUL] = writes_shared_memory(call);
  for (int i = 0; i < fusion->compared_count; i++) {
    int first = 0;
    while (first < i && !ws_shape_equal(&call->shapes[fusion->compared[first]],
                                        &call->shapes[fusion->compared[i]]))
      first++;
    key[WS_KEY_SHAPES + i] = first;
  }
  const size_t size = (size_t)(WS_KEY_SHAPES + fusion->compared_count) * sizeof *key;
  ws_fused_plan_t* plan = ws_map_find(&fusion->plans, key, size);
  if (!plan) {
    WS_TRY(ws_fused_plan_create(fusion, call->device, key, &plan));
    WS_TRY(ws_map_add(&fusion->plans, key, size, ws_fused_plan_free, (void**)&plan));
  }
  call->plan = plan;
  return WS_OK;
}

// Does all that may refuse the arguments. The call needs end_call even if this fails.
static ws_status_t begin_call(call_t* call, ws_fusion_t* fusion, size_t count,
                              const ws_value_t* arguments) {
  call->fusion = fusion;
  call->arguments = arguments;
  call->memory = call->scalar_memory = NULL;
  WS_TRY(check_arguments(call, count));
  const size_t shape_words = (size_t)fusion->shape_count * (sizeof(ws_layout_t) / 8);
  const size_t words = shape_words + (size_t)fusion->value_count + (size_t)fusion->axis_count +
                       (size_t)fusion->compared_count + WS_KEY_SHAPES;
  if (words > LOCAL_WORDS && !(call->memory = ws_malloc(8 * words))) return WS_FAIL_HOST_MEMORY();
  int64_t* memory = call->memory ? call->memory : call->local;
  int64_t* extents = memory + shape_words + fusion->value_count;
  call->shapes = (ws_layout_t*)memory;
  call->arrays = memset(memory + shape_words, 0, (size_t)fusion->value_count * 8);
  WS_TRY(ws_fusion_find_shapes(fusion, arguments, call->shapes, extents));
  WS_TRY(find_plan(call, (int32_t*)(extents + fusion->axis_count)));

  const ws_fused_plan_t* plan = call->plan;
  if (plan->scalar_bytes > WS_MAX_SCALAR_BYTES &&
      !(call->scalar_memory = ws_malloc((size_t)plan->scalar_bytes)))
    return WS_FAIL_HOST_MEMORY();
  call->scalars = call->scalar_memory ? call->scalar_memory : call->local_scalars;
  for (const ws_fused_scalar_t* at = plan->scalars; at < plan->scalars + plan->scalar_count; at++)
    WS_TRY(ws_number_store(ws_fusion_source(fusion, arguments, at->source), at->dtype,
                           call->scalars + at->offset));
  return WS_OK;
}

static ws_status_t end_call(call_t* call, ws_status_t status) {
  free(call->memory);
  free(call->scalar_memory);
  return status;
}

// NULL for a value that has no array yet.
static ws_array_t* array_of(const call_t* call, int position) {
  const ws_fused_value_t* value = &call->fusion->values[position];
  return value->kind == WS_FUSED_ARRAY || value->kind == WS_FUSED_STORE
             ? source_array(call, value->number)
             : call->arrays[position];
}

// An array that broadcasts to a reduction's result, as one that broadcasts to what is reduced.
static ws_operand_t spread(const ws_operand_t* array, const ws_reduce_job_t* job, int result_ndim,
                           ws_axes_t* axes) {
  ws_operand_t out = {array->buffer, ws_layout_in(axes, array->layout.dtype, array->layout.offset),
                      true};
  for (int axis = 0, kept = 0; axis < job->whole->ndim; axis++) {
    const bool is_reduced = ws_reduce_job_reduces(job, axis);
    ws_layout_add_axis(
        &out.layout, is_reduced ? 1 : job->whole->shape[axis],
        is_reduced ? 0 : ws_layout_broadcast_stride(&array->layout, result_ndim, kept));
    kept += !is_reduced || result_ndim == job->whole->ndim;
  }
  return out;
}

static ws_status_t reduce(const call_t* call, const ws_fused_step_t* step,
                          const ws_operand_t** operands) {
  const ws_fused_value_t* value = &call->fusion->values[step->reduced];
  const ws_fused_reduction_t* reduction = &call->fusion->reductions[value->number];
  const ws_reduce_job_t job = {
      .graph = step->graph,
      .inputs = operands,
      .scalars = call->scalars + step->first_scalar_byte,
      .whole = &call->shapes[call->fusion->values[value->arguments[0]].shape],
      .axes = reduction->axes,
      .reducer = reduction->types.reducer,
      .result = reduction->types.result,
      .correction = reduction->correction,
      .after_count = step->after_count};
  const ws_operand_t* output = operands[step->input_count];
  struct {
    ws_operand_t operand;
    ws_axes_t axes;
  }* after = step->after_count ? ws_malloc((size_t)step->after_count * sizeof *after) : NULL;
  if (step->after_count && !after) return WS_FAIL_HOST_MEMORY();
  for (int i = 0; i < step->after_count; i++) {
    const ws_operand_t** input = &operands[step->input_count - 1 - i];
    after[i].operand = spread(*input, &job, output->layout.ndim, &after[i].axes);
    *input = &after[i].operand;
  }
  const ws_status_t status = ws_reduce_run(&job, output);
  free(after);
  return status;
}

static ws_status_t run_step(call_t* call, const ws_fused_step_t* step) {
  const ws_operand_t* operands[WS_MAX_OPERANDS];
  for (int i = 0; i < step->input_count + step->output_count; i++) {
    const int position = step->operands[i];
    if (!array_of(call, position)) {
      const ws_fused_value_t* value = &call->fusion->values[position];
      ws_layout_t like = call->shapes[value->shape];
      like.dtype = value->dtype;
      WS_TRY(ws_array_allocate(call->device, &like, WS_ROW_MAJOR, &call->arrays[position]));
    }
    operands[i] = &array_of(call, position)->operand;
  }
  WS_TRY(step->reduced >= 0
             ? reduce(call, step, operands)
             : ws_elementwise_run(step->graph, operands, call->scalars + step->first_scalar_byte));
  for (int i = 0; i < step->input_count; i++) {
    if (!(step->last_reads >> i & 1) || !call->arrays[step->operands[i]]) continue;
    ws_array_release(call->arrays[step->operands[i]]);
    call->arrays[step->operands[i]] = NULL;
  }
  return WS_OK;
}

ws_status_t ws_fusion_call(ws_fusion_t* fusion, size_t count, const ws_value_t* arguments,
                           size_t result_count, ws_array_t** out_results) {
  WS_REQUIRE(fusion && (arguments || !count) && (out_results || !result_count));
  if (fusion->is_finished && result_count != (size_t)fusion->result_count)
    return WS_FAIL(WS_ERROR_TYPE, "%s has %d results, not %zu", fusion->name.data,
                   fusion->result_count, result_count);
  call_t call;
  ws_status_t status = begin_call(&call, fusion, count, arguments);
  if (status) return end_call(&call, status);
  const ws_fused_step_t *first = call.plan->steps, *end = first + call.plan->step_count;
  for (const ws_fused_step_t* step = first; step < end && !status; step++)
    status = run_step(&call, step);
  for (size_t i = 0; i < result_count && !status; i++) {
    out_results[i] = array_of(&call, fusion->results[i]);
    ws_array_retain(out_results[i]);
  }
  for (const ws_fused_step_t* step = first; step < end; step++)
    for (int i = 0; i < step->output_count; i++)
      ws_array_release(call.arrays[step->operands[step->input_count + i]]);
  return end_call(&call, status);
}

ws_status_t ws_fusion_count_steps(ws_fusion_t* fusion, size_t count, const ws_value_t* arguments,
                                  size_t* out_steps) {
  WS_REQUIRE(fusion && (arguments || !count) && out_steps);
  call_t call;
  const ws_status_t status = begin_call(&call, fusion, count, arguments);
  if (!status) *out_steps = (size_t)call.plan->step_count;
  return end_call(&call, status);
}
