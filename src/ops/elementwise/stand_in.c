#include "ops/elementwise/stand_in.h"

#include "ops/elementwise/elementwise.h"

bool ws_operand_is_aligned_to(const ws_operand_t* operand, int64_t unit) {
  const ws_layout_t* layout = &operand->layout;
  int64_t bits = layout->offset;
  for (int axis = 0; axis < layout->ndim; axis++)
    if (layout->shape[axis] > 1) bits |= layout->strides[axis];
  return !(bits & (unit - 1));
}

ws_status_t ws_stand_in_allocate(const ws_operand_t* like, const ws_dtype_t* dtype,
                                 ws_order_t order, ws_stand_in_t* out_stand_in) {
  ws_operand_t* operand = &out_stand_in->operand;
  *operand = (ws_operand_t){.layout = ws_layout_copy(&like->layout, &out_stand_in->axes)};
  operand->layout.dtype = dtype;
  operand->layout.offset = 0;
  WS_TRY(ws_shape_check(operand->layout.ndim, operand->layout.shape, dtype));
  ws_layout_pack(&operand->layout, order);
  return ws_buffer_allocate(like->buffer->device, ws_layout_bytes(&operand->layout),
                            &operand->buffer);
}

ws_status_t ws_stand_in_copy(const ws_operand_t* source, const ws_dtype_t* dtype, int dense_axes,
                             ws_stand_in_t* out_stand_in) {
  ws_axes_t axes;
  ws_operand_t once = {.buffer = source->buffer, .layout = ws_layout_copy(&source->layout, &axes)};
  for (int axis = 0; axis < once.layout.ndim - dense_axes; axis++)
    if (!axes.strides[axis]) axes.shape[axis] = WS_MIN(axes.shape[axis], 1);
  WS_TRY(ws_stand_in_allocate(&once, dtype, WS_ROW_MAJOR, out_stand_in));
  WS_TRY(ws_elementwise_copy(&out_stand_in->operand, &once));
  for (int axis = 0; axis < once.layout.ndim - dense_axes; axis++) {
    out_stand_in->axes.shape[axis] = source->layout.shape[axis];
    if (!axes.strides[axis]) out_stand_in->axes.strides[axis] = 0;
  }
  return WS_OK;
}
