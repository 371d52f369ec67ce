#include "array/index/selection.h"

#include "array/basics/call.h"

void ws_selection_init(ws_selection_t* selection, const ws_operand_t* view, ws_bounds_t bounds,
                       bool is_written) {
  selection->written = is_written ? view : NULL;
  selection->job = (ws_gather_job_t){
      .table = {view->buffer,
                .layout = ws_layout_in(&selection->axes, view->layout.dtype, view->layout.offset)},
      .lookups = selection->lookups,
      .bounds = bounds};
}

void ws_selection_release(ws_selection_t* selection) {
  for (int i = 0; i < selection->job.count; i++) ws_array_release(selection->held[i]);
}

void ws_selection_add_axes(ws_selection_t* selection, const ws_layout_t* shape) {
  ws_layout_t* table = &selection->job.table.layout;
  for (int axis = 0; axis < shape->ndim; axis++) {
    selection->job.axes |= UINT64_C(1) << table->ndim;
    ws_layout_add_axis(table, shape->shape[axis], 0);
  }
}

static ws_status_t copy_as(const ws_operand_t* from, const ws_dtype_t* dtype,
                           ws_array_t** out_copy) {
  ws_axes_t axes[2];
  ws_operand_t source = {from->buffer, .layout = ws_layout_copy(&from->layout, &axes[0])};
  ws_layout_t like = ws_layout_copy(&from->layout, &axes[1]);
  like.dtype = dtype;
  for (int axis = 0; axis < like.ndim; axis++)  // what is broadcast stays so
    if (!like.strides[axis]) like.shape[axis] = source.layout.shape[axis] = like.shape[axis] > 0;
  ws_array_t* copy;
  WS_TRY(ws_array_allocate(from->buffer->device, &like, WS_ROW_MAJOR, &copy));
  ws_status_t status = ws_elementwise_copy(&copy->operand, &source);
  if (!status) status = ws_array_broadcast_to(copy, like.ndim, from->layout.shape, out_copy);
  ws_array_release(copy);
  return status;
}

ws_status_t ws_selection_look_up(ws_selection_t* selection, ws_lookup_t lookup, int trailing) {
  ws_gather_job_t* job = &selection->job;
  if (job->count == WS_MAX_LOOKUPS)
    return WS_FAIL(WS_ERROR_INDEX, "arrays can index at most %d axes at once", WS_MAX_LOOKUPS);
  ws_axes_t axes;
  ws_operand_t positions = {lookup.positions.buffer,
                            .layout = ws_layout_copy(&lookup.positions.layout, &axes)};
  for (; trailing > 0; trailing--) ws_layout_add_axis(&positions.layout, 1, 0);
  ws_array_t** held = &selection->held[job->count];
  WS_TRY(selection->written && ws_operands_overlap(&positions, selection->written)
             ? copy_as(&positions, positions.layout.dtype, held)
             : ws_array_wrap(positions.buffer, &positions.layout, true, held));
  lookup.positions = (*held)->operand;
  selection->lookups[job->count++] = lookup;
  return WS_OK;
}

ws_status_t ws_selection_read(ws_selection_t* selection, ws_array_t** out_array) {
  ws_gather_job_t* job = &selection->job;
  ws_array_t* result;
  WS_TRY(ws_array_allocate(job->table.buffer->device, &job->table.layout, WS_ROW_MAJOR, &result));
  job->list = result->operand;
  return ws_array_finish(ws_gather_run(job), result, out_array);
}

ws_status_t ws_selection_values(const ws_selection_t* selection, ws_value_t source,
                                ws_array_t** out_values) {
  const ws_operand_t* table = &selection->job.table;
  ws_device_t* device = table->buffer->device;
  const ws_dtype_t* dtype = table->layout.dtype;
  if (source.kind != WS_VALUE_ARRAY) {
    ws_array_t* one;
    WS_TRY(ws_array_allocate(device, &(ws_layout_t){.dtype = dtype}, WS_ROW_MAJOR, &one));
    return ws_array_finish(ws_array_assign(one, source), one, out_values);
  }
  if (!source.as.array) return WS_FAIL(WS_ERROR_VALUE, "the values are a NULL array");
  WS_TRY(ws_call_share_device("an assignment", source.as.array, &device));
  ws_operand_t from = source.as.array->operand;
  for (; from.layout.ndim > table->layout.ndim && from.layout.shape[0] == 1; from.layout.ndim--)
    from.layout.shape++, from.layout.strides++;
  if (from.layout.dtype != dtype || ws_operands_overlap(&from, selection->written))
    return copy_as(&from, dtype, out_values);
  return ws_array_wrap(from.buffer, &from.layout, true, out_values);
}

ws_status_t ws_selection_check_values(const ws_layout_t* values, const ws_layout_t* selected) {
  if (ws_shape_broadcasts_to(values, selected)) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE,
                 "could not broadcast values of shape %s to the shape %s that the index selects",
                 WS_SHAPE_TEXT(values), WS_SHAPE_TEXT(selected));
}

ws_status_t ws_selection_write(ws_selection_t* selection, ws_value_t source) {
  ws_gather_job_t* job = &selection->job;
  const ws_layout_t* selected = &job->table.layout;
  WS_TRY(ws_shape_check(selected->ndim, selected->shape, selected->dtype));
  ws_array_t* values;
  WS_TRY(ws_selection_values(selection, source, &values));
  job->list = values->operand;
  ws_status_t status = ws_selection_check_values(&job->list.layout, selected);
  if (!status) status = ws_scatter_run(job);
  ws_array_release(values);
  return status;
}
