#include "array/basics/steps.h"

ws_array_t* ws_step_unary(ws_steps_t* steps, ws_op_t op, ws_array_t* a) {
  const ws_value_t input = ws_value_array(a);
  return WS_STEP(steps, ws_op_apply, op, 1, &input);
}

ws_array_t* ws_step_binary(ws_steps_t* steps, ws_op_t op, ws_array_t* a, ws_array_t* b) {
  const ws_value_t inputs[] = {ws_value_array(a), ws_value_array(b)};
  return WS_STEP(steps, ws_op_apply, op, 2, inputs);
}

ws_array_t* ws_step_slice(ws_steps_t* steps, ws_array_t* array, int64_t start, int64_t stop) {
  const ws_index_t slice = ws_index_slice(start, stop, 1);
  return WS_STEP(steps, ws_array_index, array, 1, &slice);
}

ws_array_t* ws_step_flat(ws_steps_t* steps, ws_array_t* array) {
  return WS_STEP(steps, ws_array_reshape, array, 1, &(int64_t){ws_array_size(array)}, WS_ROW_MAJOR,
                 WS_COPY_IF_NEEDED);
}

ws_array_t* ws_step_dense(ws_steps_t* steps, ws_array_t* array, const ws_dtype_t* dtype) {
  if (steps->status) return NULL;
  const bool is_aligned = array->operand.layout.offset % dtype->alignment == 0;
  return WS_STEP(steps, ws_array_convert, array, &WS_DESC(ws_array_desc_t, .dtype = dtype),
                 is_aligned ? WS_COPY_IF_NEEDED : WS_COPY_ALWAYS);
}

ws_array_t* ws_step_empty(ws_steps_t* steps, ws_device_t* device, const ws_dtype_t* dtype, int ndim,
                          const int64_t* shape) {
  const ws_layout_t like = {dtype, ndim, .shape = (int64_t*)shape};
  return WS_STEP(steps, ws_array_allocate, device, &like, WS_ROW_MAJOR);
}

void ws_steps_give(const ws_steps_t* steps, ws_array_t* array, ws_array_t** out_array) {
  if (steps->status || !out_array) return;
  ws_array_retain(array);
  *out_array = array;
}

ws_status_t ws_steps_end(ws_steps_t* steps) {
  while (steps->count) ws_array_release(steps->made[--steps->count]);
  return steps->status;
}
