// Views that add, drop, reverse or move axes, and views of a part of each element.
#include <inttypes.h>
#include <string.h>

#include "array/basics/array.h"
#include "layout/view.h"
#include "warpsmith/manipulate.h"

ws_status_t ws_array_expand_dims(ws_array_t* array, int count, const int64_t* axes,
                                 ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && (axes || !count));
  const ws_layout_t* source = &array->operand.layout;
  if (count < 0 || count > WS_MAX_RANK - source->ndim)
    return WS_FAIL(WS_ERROR_VALUE, "cannot add %d axes to %d: an array has at most %d dimensions",
                   count, source->ndim, WS_MAX_RANK);
  uint64_t added;
  WS_TRY(ws_axes_choose(count, axes, source->ndim + count, &added));
  ws_axes_t storage;
  ws_layout_t view = ws_layout_in(&storage, source->dtype, source->offset);
  for (int axis = 0; view.ndim < source->ndim + count;) {
    if (added >> view.ndim & 1) {
      ws_layout_add_axis(&view, 1, 0);
    } else {
      ws_layout_add_axis(&view, source->shape[axis], source->strides[axis]);
      axis++;
    }
  }
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_squeeze(ws_array_t* array, int count, const int64_t* axes,
                             ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  const ws_layout_t* source = &array->operand.layout;
  uint64_t dropped = UINT64_MAX;
  if (axes) WS_TRY(ws_axes_choose(count, axes, source->ndim, &dropped));
  ws_axes_t storage;
  ws_layout_t view = ws_layout_in(&storage, source->dtype, source->offset);
  for (int axis = 0; axis < source->ndim; axis++) {
    const bool is_chosen = dropped >> axis & 1;
    if (is_chosen && source->shape[axis] == 1) continue;
    if (is_chosen && axes)
      return WS_FAIL(WS_ERROR_VALUE, "cannot squeeze axis %d of shape %s: its extent is not 1",
                     axis, WS_SHAPE_TEXT(source));
    ws_layout_add_axis(&view, source->shape[axis], source->strides[axis]);
  }
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_flip(ws_array_t* array, int count, const int64_t* axes,
                          ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_axes_t storage;
  ws_layout_t view = ws_layout_copy(&array->operand.layout, &storage);
  uint64_t flipped = UINT64_MAX;
  if (axes) WS_TRY(ws_axes_choose(count, axes, view.ndim, &flipped));
  for (int axis = 0; axis < view.ndim; axis++)
    if (flipped >> axis & 1) ws_layout_reverse(&view, axis);
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_move_axes(ws_array_t* array, int count, const int64_t* sources,
                               const int64_t* destinations, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && ((sources && destinations) || !count));
  const int ndim = ws_array_ndim(array);
  uint64_t moved, taken;
  WS_TRY(ws_axes_choose(count, sources, ndim, &moved));
  WS_TRY(ws_axes_choose(count, destinations, ndim, &taken));
  int64_t order[WS_MAX_RANK];
  for (int i = 0; i < count; i++) order[(destinations[i] + ndim) % ndim] = sources[i];
  for (int to = 0, from = 0; to < ndim; to++) {
    if (taken >> to & 1) continue;
    while (moved >> from & 1) from++;
    order[to] = from++;
  }
  return ws_array_transpose(array, ndim, order, out_array);
}

static ws_status_t check_matrix(const ws_array_t* array, const char* name) {
  if (ws_array_ndim(array) >= 2) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "%s needs at least 2 dimensions, but the array has shape %s", name,
                 WS_SHAPE_TEXT(&array->operand.layout));
}

ws_status_t ws_array_matrix_transpose(ws_array_t* array, ws_array_t** out_array) {
  WS_REQUIRE(array);
  WS_TRY(check_matrix(array, "a matrix transpose"));
  return ws_array_move_axes(array, 1, (int64_t[]){-1}, (int64_t[]){-2}, out_array);
}

ws_status_t ws_array_diagonal(ws_array_t* array, int64_t diagonal, int64_t row_axis,
                              int64_t column_axis, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  WS_TRY(check_matrix(array, "a diagonal"));
  const ws_layout_t* source = &array->operand.layout;
  uint64_t replaced;
  WS_TRY(ws_axes_choose(2, (int64_t[]){row_axis, column_axis}, source->ndim, &replaced));
  ws_axes_t storage;
  ws_layout_t view = ws_layout_in(&storage, source->dtype, source->offset);
  for (int axis = 0; axis < source->ndim; axis++)
    if (!(replaced >> axis & 1))
      ws_layout_add_axis(&view, source->shape[axis], source->strides[axis]);
  const int64_t down = (row_axis + source->ndim) % source->ndim;
  const int64_t across = (column_axis + source->ndim) % source->ndim;
  int64_t length = 0;
  if (diagonal > -source->shape[down] && diagonal < source->shape[across]) {
    const int64_t row = WS_MAX(-diagonal, 0), column = WS_MAX(diagonal, 0);
    length = WS_MIN(source->shape[down] - row, source->shape[across] - column);
    view.offset += row * source->strides[down] + column * source->strides[across];
  }
  ws_layout_add_axis(&view, length,
                     length > 1 ? source->strides[down] + source->strides[across] : 0);
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_real(ws_array_t* array, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_layout_t view = array->operand.layout;
  view.dtype = ws_dtype_real(view.dtype);
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_imag(ws_array_t* array, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_layout_t view = array->operand.layout;
  if (view.dtype->kind == WS_KIND_COMPLEX) {
    view.dtype = ws_dtype_real(view.dtype);
    view.offset += view.dtype->size;
    return ws_array_view(array, &view, out_array);
  }
  ws_array_t* zero;
  WS_TRY(ws_array_full(
      &WS_DESC(ws_array_desc_t, .device = ws_array_device(array), .dtype = view.dtype),
      ws_value_int(0), &zero));
  const ws_status_t status = ws_array_broadcast_to(zero, view.ndim, view.shape, out_array);
  ws_array_release(zero);
  return status;
}

bool ws_array_overlaps(const ws_array_t* a, const ws_array_t* b) {
  return ws_array_size(a) && ws_array_size(b) && ws_operands_overlap(&a->operand, &b->operand);
}

ws_status_t ws_broadcast_shapes(int* ndim, int64_t* shape, int other_ndim, const int64_t* other) {
  WS_REQUIRE(ndim && shape);
  WS_TRY(ws_shape_check(*ndim, shape, WS_BOOL));
  WS_TRY(ws_shape_check(other_ndim, other, WS_BOOL));
  int64_t widened[WS_MAX_RANK];
  memcpy(widened, shape, (size_t)*ndim * sizeof *shape);
  ws_layout_t common = {.ndim = *ndim, .shape = widened};
  if (!ws_shape_broadcast(&common, &(ws_layout_t){.ndim = other_ndim, .shape = (int64_t*)other}))
    return WS_FAIL(WS_ERROR_VALUE, "shapes %s and %s cannot be broadcast together",
                   ws_tuple_text(*ndim, shape).text, ws_tuple_text(other_ndim, other).text);
  *ndim = common.ndim;
  memcpy(shape, widened, (size_t)*ndim * sizeof *shape);
  return WS_OK;
}
