// Taking and putting along one axis.
#include "array/index/take.h"

#include "array/basics/call.h"
#include "array/index/selection.h"

ws_status_t ws_array_along(ws_array_t* array, const int64_t* axis, ws_array_t** out_array,
                           int* out_axis) {
  *out_axis = 0;
  if (axis) WS_TRY(ws_axis_normalize(*axis, WS_MAX(ws_array_ndim(array), 1), out_axis));
  if (!axis || !ws_array_ndim(array))
    return ws_array_reshape(array, 1, (int64_t[]){ws_array_size(array)}, WS_ROW_MAJOR,
                            WS_COPY_IF_NEEDED, out_array);
  ws_array_retain(*out_array = array);
  return WS_OK;
}

static ws_lookup_t lookup_along(const ws_array_t* array, const ws_array_t* positions, int axis) {
  return (ws_lookup_t){positions->operand, ws_array_shape(array)[axis],
                       ws_array_strides(array)[axis], axis};
}

static ws_status_t select_slices(const char* name, const ws_array_t* array,
                                 const ws_array_t* positions, int axis, ws_selection_t* selection) {
  const ws_layout_t *source = &array->operand.layout, *given = &positions->operand.layout;
  if (given->dtype != WS_BOOL && !ws_dtype_is_integer(given->dtype))
    return WS_FAIL(WS_ERROR_TYPE, "%s needs integer positions, not %s; convert them with astype",
                   name, given->dtype->name);
  if (source->ndim - 1 + given->ndim > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_VALUE, "the result would have more than %d dimensions", WS_MAX_RANK);
  for (int i = 0; i < source->ndim; i++) {
    if (i == axis)
      ws_selection_add_axes(selection, given);
    else
      ws_selection_keep_axis(selection, source, i);
  }
  return ws_selection_look_up(selection, lookup_along(array, positions, axis),
                              source->ndim - 1 - axis);
}

static ws_status_t select_in_lines(const char* name, const ws_array_t* array,
                                   const ws_array_t* positions, int axis,
                                   ws_selection_t* selection) {
  const ws_layout_t *source = &array->operand.layout, *given = &positions->operand.layout;
  if (!ws_dtype_is_integer(given->dtype))
    return WS_FAIL(WS_ERROR_INDEX, "%s needs integer positions, not %s; convert them with astype",
                   name, given->dtype->name);
  if (given->ndim != source->ndim)
    return WS_FAIL(WS_ERROR_VALUE,
                   "%s: positions of shape %s must have as many dimensions as shape %s", name,
                   WS_SHAPE_TEXT(given), WS_SHAPE_TEXT(source));
  ws_gather_job_t* job = &selection->job;
  for (int i = 0; i < source->ndim; i++) {
    const bool is_spanned = i == axis || given->shape[i] != 1;
    if (i != axis && is_spanned && source->shape[i] != 1 && source->shape[i] != given->shape[i])
      return WS_FAIL(WS_ERROR_INDEX,
                     "%s: positions of shape %s and an array of shape %s do not broadcast along "
                     "axis %d",
                     name, WS_SHAPE_TEXT(given), WS_SHAPE_TEXT(source), i);
    ws_layout_add_axis(&job->table.layout, (is_spanned ? given : source)->shape[i],
                       i == axis ? 0 : ws_layout_broadcast_stride(source, source->ndim, i));
    // Where there are no lines, no position is out of range.
    job->axes |= (uint64_t)(is_spanned || !source->shape[i]) << i;
  }
  return ws_selection_look_up(selection, lookup_along(array, positions, axis), 0);
}

typedef struct call_t {
  const char* name;
  ws_status_t (*select)(const char* name, const ws_array_t* array, const ws_array_t* positions,
                        int axis, ws_selection_t* selection);
  const ws_value_t* source;  // NULL to read
} call_t;

// Flattening may have copied the elements that were assigned to.
static ws_status_t write_back(ws_array_t* array, ws_array_t* flat) {
  if (flat->operand.buffer == array->operand.buffer) return WS_OK;
  ws_array_t* shaped;
  WS_TRY(ws_array_reshape(flat, ws_array_ndim(array), ws_array_shape(array), WS_ROW_MAJOR,
                          WS_COPY_NEVER, &shaped));
  const ws_status_t status = ws_array_assign(array, ws_value_array(shaped));
  ws_array_release(shaped);
  return status;
}

static ws_status_t run(call_t call, ws_array_t* array, const ws_array_t* positions,
                       const int64_t* axis, ws_bounds_t bounds, ws_array_t** out_array) {
  ws_device_t* device = ws_array_device(array);
  WS_TRY(ws_call_share_device(call.name, positions, &device));
  if ((unsigned)bounds > WS_BOUNDS_CLIP)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no way to treat bounds", (int)bounds);
  ws_array_t* along;
  int own_axis;
  WS_TRY(ws_array_along(array, axis, &along, &own_axis));
  ws_selection_t selection;
  ws_selection_init(&selection, &along->operand, bounds, call.source != NULL);
  ws_status_t status = call.select(call.name, along, positions, own_axis, &selection);
  if (!status)
    status = call.source ? ws_selection_write(&selection, *call.source)
                         : ws_selection_read(&selection, out_array);
  if (!status && call.source) status = write_back(array, along);
  ws_selection_release(&selection);
  ws_array_release(along);
  return status;
}

ws_status_t ws_take(ws_array_t* array, ws_array_t* positions, const int64_t* axis,
                    ws_bounds_t bounds, ws_array_t** out_array) {
  WS_REQUIRE(array && positions && out_array);
  return run((call_t){"take", select_slices, NULL}, array, positions, axis, bounds, out_array);
}

ws_status_t ws_take_along_axis(ws_array_t* array, ws_array_t* positions, const int64_t* axis,
                               ws_bounds_t bounds, ws_array_t** out_array) {
  WS_REQUIRE(array && positions && out_array);
  return run((call_t){"take_along_axis", select_in_lines, NULL}, array, positions, axis, bounds,
             out_array);
}

ws_status_t ws_put_along_axis(ws_array_t* array, ws_array_t* positions, ws_value_t source,
                              const int64_t* axis, ws_bounds_t bounds) {
  WS_REQUIRE(array && positions);
  WS_TRY(ws_array_check_writable(array));
  return run((call_t){"put_along_axis", select_in_lines, &source}, array, positions, axis, bounds,
             NULL);
}
