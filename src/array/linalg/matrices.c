#include "array/linalg/matrices.h"

#include "array/basics/call.h"
#include "layout/elements.h"
#include "runtime/queue/flag.h"
#include "warpsmith/manipulate.h"

static ws_status_t admit(ws_matrices_t* batch, const ws_array_t* array, ws_layout_t* common) {
  ws_layout_t layout = array->operand.layout;
  WS_TRY(ws_call_share_device(batch->name, array, &batch->device));
  WS_TRY(ws_dtype_check_number(batch->name, layout.dtype));
  if (ws_dtype_is_half(layout.dtype))
    return WS_FAIL(WS_ERROR_TYPE, "%s does not take %s; convert it with astype", batch->name,
                   layout.dtype->name);
  if (layout.ndim < 2 ||
      WS_MAX(layout.shape[layout.ndim - 2], layout.shape[layout.ndim - 1]) > 1 << 30)
    return WS_FAIL(
        WS_ERROR_VALUE,
        "%s needs matrices: two axes or more, the last two of at most 2**30, not shape %s",
        batch->name, WS_SHAPE_TEXT(&layout));
  const ws_dtype_t* dtype = layout.dtype->kind < WS_KIND_FLOAT ? WS_FLOAT64 : layout.dtype;
  common->dtype = ws_dtype_promote(common->dtype, dtype);
  layout.ndim -= 2;
  if (ws_shape_broadcast(common, &layout)) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "%s: batches of shapes %s and %s do not broadcast", batch->name,
                 WS_SHAPE_TEXT(common), WS_SHAPE_TEXT(&layout));
}

ws_status_t ws_matrices_begin(ws_matrices_t* batch, const char* name, const ws_array_t* a,
                              const ws_array_t* other, int traits) {
  *batch = (ws_matrices_t){.name = name};
  int64_t strides[WS_MAX_RANK];
  ws_layout_t common = {WS_FLOAT32, 0, batch->shape, strides, 0};
  WS_TRY(admit(batch, a, &common));
  if (other) WS_TRY(admit(batch, other, &common));
  const int64_t* sides = ws_array_shape(a) + ws_array_ndim(a) - 2;
  if ((traits & WS_SQUARE) && sides[0] != sides[1])
    return WS_FAIL(WS_ERROR_VALUE, "%s needs square matrices, not shape %s", name,
                   WS_SHAPE_TEXT(&a->operand.layout));
  if (other && ws_array_shape(other)[ws_array_ndim(other) - 2] != sides[0])
    return WS_FAIL(WS_ERROR_VALUE, "%s: matrices of shapes %s and %s differ in their rows", name,
                   WS_SHAPE_TEXT(&a->operand.layout), WS_SHAPE_TEXT(&other->operand.layout));
  WS_TRY(ws_shape_check(common.ndim, common.shape, common.dtype));
  batch->dtype = ws_device_fit(batch->device, common.dtype);
  batch->ndim = common.ndim;
  batch->count = ws_layout_size(&common);
  // Kernels still store to a flag that nothing reads.
  return traits & WS_NEVER_FAILS ? ws_buffer_allocate(batch->device, sizeof(int64_t), &batch->flag)
                                 : ws_flag_borrow(batch->device, &batch->flag);
}

static ws_status_t explain(const int64_t* words, const void* context) {
  (void)words;
  return WS_FAIL(WS_ERROR_VALUE, "%s", *(const char* const*)context);
}

void ws_matrices_check(ws_matrices_t* batch, const char* message) {
  WS_STEP_DO(&batch->steps, ws_flag_check(batch->flag, explain, &message, sizeof message));
}

ws_status_t ws_matrices_end(ws_matrices_t* batch) {
  ws_flag_return(batch->flag, !batch->steps.status);
  return ws_steps_end(&batch->steps);
}

ws_array_t* ws_matrices_take(ws_matrices_t* batch, ws_array_t* array) {
  ws_steps_t* steps = &batch->steps;
  if (steps->status) return NULL;
  const ws_layout_t* layout = &array->operand.layout;
  const int64_t m = layout->shape[layout->ndim - 2], n = layout->shape[layout->ndim - 1];
  if (layout->dtype != batch->dtype || !ws_has_whole_elements(layout))
    array = WS_STEP(steps, ws_array_convert, array,
                    &WS_DESC(ws_array_desc_t, .dtype = batch->dtype), WS_COPY_ALWAYS);
  batch->shape[batch->ndim] = m;
  batch->shape[batch->ndim + 1] = n;
  array = WS_STEP(steps, ws_array_broadcast_to, array, batch->ndim + 2, batch->shape);
  const int64_t shape[] = {batch->count, m, n};
  return WS_STEP(steps, ws_array_reshape, array, 3, shape, WS_ROW_MAJOR, WS_COPY_IF_NEEDED);
}

ws_array_t* ws_matrices_result(ws_matrices_t* batch, ws_array_t* array, int core) {
  if (batch->steps.status) return NULL;
  for (int axis = 0; axis < core; axis++)
    batch->shape[batch->ndim + axis] = ws_array_shape(array)[1 + axis];
  array = ws_step_dense(&batch->steps, array, ws_array_dtype(array));
  return WS_STEP(&batch->steps, ws_array_reshape, array, batch->ndim + core, batch->shape,
                 WS_ROW_MAJOR, WS_COPY_IF_NEEDED);
}

ws_method_t ws_matrices_method(ws_matrices_t* batch, ws_routine_t routine, int64_t m, int64_t n) {
  ws_method_t method = WS_METHOD_SMALL;
  const ws_layout_t like = {batch->dtype, 3, .shape = (int64_t[]){batch->count, m, n}};
  WS_STEP_DO(&batch->steps, ws_routine_method(batch->device, routine, &like, &method));
  return method;
}

ws_array_t* ws_matrices_new(ws_matrices_t* batch, ws_method_t method, const ws_dtype_t* dtype,
                            int64_t m, int64_t n) {
  const bool by_rows = method == WS_METHOD_SMALL;
  const int64_t shape[] = {batch->count, by_rows ? m : n, by_rows ? n : m};
  WS_STEP_DO(&batch->steps, ws_shape_check(3, shape, dtype));
  ws_array_t* array = ws_step_empty(&batch->steps, batch->device, dtype, 3, shape);
  return by_rows ? array : WS_STEP(&batch->steps, ws_array_matrix_transpose, array);
}

ws_array_t* ws_matrices_new_vectors(ws_matrices_t* batch, const ws_dtype_t* dtype, int64_t length) {
  return ws_step_empty(&batch->steps, batch->device, dtype, 2, (int64_t[]){batch->count, length});
}

ws_array_t* ws_matrices_identity(ws_matrices_t* batch, int64_t m, int64_t n) {
  const int64_t shape[] = {batch->count, m, n};
  const ws_array_desc_t desc = WS_DESC(ws_array_desc_t, .device = batch->device,
                                       .dtype = batch->dtype, .ndim = 2, .shape = shape + 1);
  ws_array_t* identity = WS_STEP(&batch->steps, ws_array_eye, &desc, 0);
  return WS_STEP(&batch->steps, ws_array_broadcast_to, identity, 3, shape);
}

ws_array_t* ws_matrices_block(ws_matrices_t* batch, ws_array_t* array, int64_t i, int64_t m,
                              int64_t j, int64_t n) {
  if (batch->steps.status) return NULL;
  const ws_index_t slices[] = {ws_index_slice(0, batch->count, 1), ws_index_slice(i, i + m, 1),
                               ws_index_slice(j, j + n, 1)};
  return WS_STEP(&batch->steps, ws_array_index, array, (size_t)ws_array_ndim(array), slices);
}

void ws_matrices_assign(ws_matrices_t* batch, ws_array_t* to, ws_array_t* from) {
  if (to != from) WS_STEP_DO(&batch->steps, ws_array_assign(to, ws_value_array(from)));
}
