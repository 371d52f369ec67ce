#include "array/basics/call.h"

#include "array/reduce/builtin.h"

ws_status_t ws_reduce_desc_read(const ws_reduce_desc_t* desc, ws_reduce_desc_t* out_desc) {
  *out_desc = (ws_reduce_desc_t){0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof *out_desc, out_desc));
  if (out_desc->axis_count < 0 || (out_desc->axis_count && !out_desc->axes))
    return WS_FAIL(WS_ERROR_VALUE,
                   "axis_count is %d; it must be the length of axes, or 0 if that is NULL",
                   out_desc->axis_count);
  return WS_OK;
}

ws_status_t ws_reduce_choose_axes(const char* name, int ndim, const ws_reduce_desc_t* desc,
                                  uint64_t* out_axes) {
  *out_axes = desc->axes ? 0 : UINT64_MAX;
  for (int i = 0; desc->axes && i < desc->axis_count; i++) {
    int axis;
    WS_TRY(ws_axis_normalize(desc->axes[i], ndim, &axis));
    if (*out_axes >> axis & 1)
      return WS_FAIL(WS_ERROR_VALUE, "%s: duplicate value in axis %s", name,
                     ws_tuple_text(desc->axis_count, desc->axes).text);
    *out_axes |= UINT64_C(1) << axis;
  }
  return WS_OK;
}

ws_status_t ws_reduce_shape(const char* name, const ws_layout_t* whole, uint64_t axes,
                            bool keepdims, bool has_identity, ws_layout_t* result) {
  for (int axis = 0; axis < whole->ndim; axis++) {
    const int64_t extent = whole->shape[axis];
    const bool is_reduced = axes >> axis & 1;
    if (is_reduced && !extent && !has_identity)
      return WS_FAIL(WS_ERROR_VALUE, "%s has no identity, and axis %d of shape %s is empty", name,
                     axis, WS_SHAPE_TEXT(whole));
    if (!is_reduced || keepdims) ws_layout_add_axis(result, is_reduced ? 1 : extent, 0);
  }
  return WS_OK;
}

static ws_status_t check_output(const ws_array_t* output, const char* name, ws_device_t* device,
                                const ws_layout_t* result) {
  const ws_operand_t* operand = &output->operand;
  WS_TRY(ws_call_share_device(name, output, &device));
  if (!ws_shape_equal(&operand->layout, result))
    return WS_FAIL(WS_ERROR_VALUE, "%s: the output has shape %s, but the result has shape %s", name,
                   WS_SHAPE_TEXT(&operand->layout), WS_SHAPE_TEXT(result));
  return ws_array_check_writable(output);
}

ws_status_t ws_reduce_job_call(ws_reduce_job_t* job, const char* name, const ws_reduce_desc_t* desc,
                               bool has_identity, ws_array_t** output) {
  WS_TRY(ws_reduce_choose_axes(name, job->whole->ndim, desc, &job->axes));
  ws_axes_t axes;
  ws_layout_t result = ws_layout_in(&axes, job->result, 0);
  WS_TRY(ws_reduce_shape(name, job->whole, job->axes, desc->keepdims, has_identity, &result));
  ws_device_t* device = job->inputs[0]->buffer->device;
  if (*output) {
    WS_TRY(check_output(*output, name, device, &result));
    return ws_reduce_run(job, &(*output)->operand);
  }
  ws_array_t* made;
  WS_TRY(ws_array_allocate(device, &result, WS_ROW_MAJOR, &made));
  return ws_array_finish(ws_reduce_run(job, &made->operand), made, output);
}
