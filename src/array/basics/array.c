// An array's life and properties.
#include "array/basics/array.h"

#include <stdlib.h>

// Takes over a reference to the buffer, and drops it on failure.
static ws_status_t adopt(ws_buffer_t* buffer, const ws_layout_t* layout, bool is_read_only,
                         ws_array_t** out_array) {
  ws_array_t* array = ws_malloc(sizeof *array + 2 * (size_t)layout->ndim * sizeof array->axes[0]);
  if (!array) {
    ws_buffer_release(buffer);
    return WS_FAIL_HOST_MEMORY();
  }
  atomic_init(&array->references, 1);
  array->operand =
      (ws_operand_t){buffer,
                     {layout->dtype, 0, array->axes, array->axes + layout->ndim, layout->offset},
                     is_read_only};
  for (int axis = 0; axis < layout->ndim; axis++)
    ws_layout_add_axis(&array->operand.layout, layout->shape[axis], layout->strides[axis]);
  *out_array = array;
  return WS_OK;
}

ws_status_t ws_array_wrap(ws_buffer_t* buffer, const ws_layout_t* layout, bool is_read_only,
                          ws_array_t** out_array) {
  ws_buffer_retain(buffer);
  return adopt(buffer, layout, is_read_only, out_array);
}

static ws_status_t allocate(ws_device_t* device, const ws_layout_t* like, ws_order_t order,
                            bool is_apart, ws_array_t** out_array) {
  WS_TRY(ws_shape_check(like->ndim, like->shape, like->dtype));
  WS_TRY(ws_device_check_dtype(device, like->dtype));
  ws_axes_t axes;
  ws_layout_t layout = ws_layout_in(&axes, like->dtype, 0);
  for (int axis = 0; axis < like->ndim; axis++)
    ws_layout_add_axis(&layout, like->shape[axis],
                       order == WS_KEEP_ORDER ? like->strides[axis] : 0);
  ws_layout_pack(&layout, order);
  ws_buffer_t* buffer;
  WS_TRY((is_apart ? ws_buffer_allocate_apart : ws_buffer_create)(device, ws_layout_bytes(&layout),
                                                                  &buffer));
  return adopt(buffer, &layout, false, out_array);
}

ws_status_t ws_array_allocate(ws_device_t* device, const ws_layout_t* like, ws_order_t order,
                              ws_array_t** out_array) {
  return allocate(device, like, order, false, out_array);
}

ws_status_t ws_array_allocate_apart(ws_device_t* device, const ws_layout_t* like, ws_order_t order,
                                    ws_array_t** out_array) {
  return allocate(device, like, order, true, out_array);
}

ws_status_t ws_order_check(ws_order_t order) {
  return (unsigned)order <= WS_EITHER_ORDER
             ? WS_OK
             : WS_FAIL(WS_ERROR_VALUE, "%d is no order of axes", (int)order);
}

ws_status_t ws_array_desc_read(const ws_array_desc_t* desc, ws_device_t* device,
                               const ws_dtype_t* dtype, ws_array_desc_t* out_desc) {
  WS_TRY(ws_desc_read(desc, sizeof *out_desc, out_desc));
  WS_TRY(ws_order_check(out_desc->order));
  if (!out_desc->dtype) out_desc->dtype = dtype ? dtype : WS_FLOAT64;
  return ws_device_or_current(out_desc->device ? out_desc->device : device, &out_desc->device);
}

ws_status_t ws_array_check_writable(const ws_array_t* array) {
  if (!array->operand.is_read_only) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE,
                 "the destination is read-only, as a broadcast view and the value x[0] are; write "
                 "to a copy, or to the array that it came from, as in x[0, ...]");
}

void ws_array_retain(ws_array_t* array) {
  if (array) ws_refcount_retain(&array->references);
}

void ws_array_release(ws_array_t* array) {
  if (!array || !ws_refcount_release(&array->references)) return;
  ws_buffer_release(array->operand.buffer);
  free(array);
}

ws_device_t* ws_array_device(const ws_array_t* array) { return array->operand.buffer->device; }
const ws_dtype_t* ws_array_dtype(const ws_array_t* array) { return array->operand.layout.dtype; }
int ws_array_ndim(const ws_array_t* array) { return array->operand.layout.ndim; }
const int64_t* ws_array_shape(const ws_array_t* array) { return array->operand.layout.shape; }
const int64_t* ws_array_strides(const ws_array_t* array) { return array->operand.layout.strides; }
int64_t ws_array_size(const ws_array_t* array) { return ws_layout_size(&array->operand.layout); }
bool ws_array_is_contiguous(const ws_array_t* array, ws_order_t order) {
  return ws_layout_is_contiguous(&array->operand.layout,
                                 ws_order_following(&array->operand.layout, order));
}
bool ws_array_is_writable(const ws_array_t* array) { return !array->operand.is_read_only; }

ws_status_t ws_array_set_writable(ws_array_t* array, bool is_writable) {
  WS_REQUIRE(array);
  ws_operand_t* operand = &array->operand;
  if (is_writable && operand->is_read_only &&
      (ws_buffer_is_foreign(operand->buffer) || ws_layout_repeats(&operand->layout)))
    return WS_FAIL(WS_ERROR_VALUE, "this view cannot be made writable; write to a copy");
  operand->is_read_only = !is_writable;
  return WS_OK;
}
