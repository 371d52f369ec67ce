#include "array/basics/call.h"

#include "array/scan/builtin.h"

ws_status_t ws_scan_desc_read(const ws_scan_desc_t* desc, ws_scan_desc_t* out_desc) {
  *out_desc = (ws_scan_desc_t){0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof *out_desc, out_desc));
  if (out_desc->include_initial && (out_desc->exclusive || out_desc->segments))
    return WS_FAIL(WS_ERROR_VALUE, "include_initial goes with neither exclusive nor segments");
  return WS_OK;
}

static ws_status_t check_segments(const ws_scan_job_t* job, const char* name) {
  const ws_layout_t* layout = &job->segments->layout;
  if (layout->dtype != WS_BOOL)
    return WS_FAIL(WS_ERROR_TYPE, "%s: segments must be bools, true where one starts, not %s", name,
                   layout->dtype->name);
  if (!ws_shape_broadcasts_to(layout, job->items.whole))
    return WS_FAIL(WS_ERROR_VALUE, "%s: segments of shape %s do not broadcast to shape %s", name,
                   WS_SHAPE_TEXT(layout), WS_SHAPE_TEXT(job->items.whole));
  return WS_OK;
}

static ws_status_t fill_initial(const ws_scan_job_t* job, const ws_operand_t* output, int axis) {
  ws_axes_t axes;
  ws_operand_t first = {.buffer = output->buffer, .layout = ws_layout_copy(&output->layout, &axes)};
  first.layout.shape[axis] = 1;
  const ws_reducer_t reducer = job->items.reducer;  // the minimum stands for a product of bools
  const ws_value_t identity =
      ws_value_int(reducer == WS_REDUCER_PRODUCT || reducer == WS_REDUCER_MINIMUM);
  char element[WS_MAX_NUMBER_SIZE];
  WS_TRY(ws_number_store(&identity, first.layout.dtype, element));
  return ws_elementwise_fill(&first, element);
}

// `axis` is the output's. Without `is_flat`, it is the items' too.
static ws_status_t run(const ws_scan_job_t* job, const ws_operand_t* output, int axis, bool is_flat,
                       bool has_initial) {
  const ws_layout_t* whole = job->items.whole;
  ws_axes_t axes;
  ws_operand_t results = {.buffer = output->buffer, .layout = ws_layout_copy(whole, &axes)};
  results.layout.dtype = output->layout.dtype;
  int64_t stride = output->layout.strides[axis];
  results.layout.offset = output->layout.offset + has_initial * stride;
  for (int i = whole->ndim - 1; i >= 0; i--) {
    results.layout.strides[i] = is_flat ? stride : output->layout.strides[i];
    if (is_flat) stride *= whole->shape[i];
  }
  WS_TRY(ws_scan_run(job, &results));
  return has_initial ? fill_initial(job, output, axis) : WS_OK;
}

ws_status_t ws_scan_items(const ws_reduce_job_t* items, const char* name,
                          const ws_scan_desc_t* desc, ws_array_t** output) {
  ws_scan_job_t job = {*items, desc->segments ? &desc->segments->operand : NULL, desc->exclusive};
  const ws_layout_t* whole = items->whole;
  ws_device_t* device = items->inputs[0]->buffer->device;
  if (items->graph->input_count + 2 > WS_MAX_OPERANDS)
    return WS_FAIL(WS_ERROR_VALUE, "%s takes at most %d arrays", name, WS_MAX_OPERANDS - 2);
  if (job.segments) {
    WS_TRY(ws_call_share_device(name, desc->segments, &device));
    WS_TRY(check_segments(&job, name));
  }
  int axis = 0;
  if (desc->axis) WS_TRY(ws_axis_normalize(*desc->axis, WS_MAX(whole->ndim, 1), &axis));
  const bool is_flat = !desc->axis || !whole->ndim;
  job.items.axes = is_flat ? UINT64_MAX : UINT64_C(1) << axis;

  ws_axes_t axes;
  ws_layout_t result = ws_layout_in(&axes, items->result, 0);
  for (int i = 0; i < (is_flat ? 1 : whole->ndim); i++)
    ws_layout_add_axis(&result, is_flat ? ws_layout_size(whole) : whole->shape[i], 0);
  if (__builtin_add_overflow(result.shape[axis], desc->include_initial, &result.shape[axis]))
    return WS_FAIL(WS_ERROR_VALUE, "%s: shape %s cannot grow", name, WS_SHAPE_TEXT(whole));
  if (!*output) {
    ws_array_t* made;
    WS_TRY(ws_array_allocate(device, &result, WS_ROW_MAJOR, &made));
    return ws_array_finish(run(&job, &made->operand, axis, is_flat, desc->include_initial), made,
                           output);
  }
  const ws_operand_t* given = &(*output)->operand;
  WS_TRY(ws_call_share_device(name, *output, &device));
  if (!ws_shape_equal(&given->layout, &result))
    return WS_FAIL(WS_ERROR_VALUE, "%s: the output has shape %s, but the result has shape %s", name,
                   WS_SHAPE_TEXT(&given->layout), WS_SHAPE_TEXT(&result));
  WS_TRY(ws_array_check_writable(*output));
  return run(&job, given, axis, is_flat, desc->include_initial);
}
