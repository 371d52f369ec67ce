// Joining arrays: each is copied into its part of the result.
#include <stdlib.h>

#include "array/basics/array.h"
#include "layout/view.h"
#include "ops/elementwise/elementwise.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/ops.h"

static ws_status_t check_arrays(const char* name, size_t count, ws_array_t* const* arrays) {
  if (!count) return WS_FAIL(WS_ERROR_VALUE, "%s needs at least one array", name);
  for (size_t i = 0; i < count; i++) {
    if (!arrays || !arrays[i]) return WS_FAIL(WS_ERROR_VALUE, "%s: array %zu is NULL", name, i);
    if (ws_array_device(arrays[i]) != ws_array_device(arrays[0]))
      return WS_FAIL(WS_ERROR_VALUE, "%s got arrays on %s and on %s; move one with to_device", name,
                     ws_array_device(arrays[0])->id, ws_array_device(arrays[i])->id);
  }
  return WS_OK;
}

static ws_status_t find_common_dtype(size_t count, ws_array_t* const* arrays,
                                     const ws_dtype_t** out_dtype) {
  size_t alike = 1;
  while (alike < count && ws_array_dtype(arrays[alike]) == ws_array_dtype(arrays[0])) alike++;
  *out_dtype = ws_array_dtype(arrays[0]);
  if (alike >= count) return WS_OK;
  ws_value_t* values = ws_calloc(count, sizeof *values);
  if (!values) return WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < count; i++) values[i] = ws_value_array(arrays[i]);
  const ws_status_t status = ws_result_type(count, values, out_dtype);
  free(values);
  return status;
}

// `whole` has the result's shape. If `is_new`, the arrays lack its axis `axis`.
static ws_status_t join(size_t count, ws_array_t* const* arrays, ws_layout_t* whole, int axis,
                        bool is_new, ws_array_t** out_array) {
  if (!whole->dtype) WS_TRY(find_common_dtype(count, arrays, &whole->dtype));
  ws_array_t* result;
  WS_TRY(ws_array_allocate(ws_array_device(arrays[0]), whole, WS_ROW_MAJOR, &result));
  const int64_t* strides = ws_array_strides(result);
  ws_axes_t storage;
  ws_operand_t part = {.buffer = result->operand.buffer,
                       .layout = ws_layout_in(&storage, whole->dtype, 0)};
  for (int i = 0; i < whole->ndim; i++)
    if (i != axis || !is_new) ws_layout_add_axis(&part.layout, whole->shape[i], strides[i]);
  ws_status_t status = WS_OK;
  for (size_t i = 0; i < count && !status; i++) {
    const int64_t extent = is_new ? 1 : ws_array_shape(arrays[i])[axis];
    if (!is_new) part.layout.shape[axis] = extent;
    if (ws_array_size(arrays[i])) status = ws_elementwise_copy(&part, &arrays[i]->operand);
    part.layout.offset += extent * strides[axis];
  }
  return ws_array_finish(status, result, out_array);
}

ws_status_t ws_array_concat(size_t count, ws_array_t* const* arrays, int64_t axis,
                            const ws_dtype_t* dtype, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  WS_TRY(check_arrays("concat", count, arrays));
  const ws_layout_t* first = &arrays[0]->operand.layout;
  if (!first->ndim)
    return WS_FAIL(WS_ERROR_VALUE, "arrays of no dimensions cannot be concatenated; use stack");
  int along;
  WS_TRY(ws_axis_normalize(axis, first->ndim, &along));
  ws_axes_t storage;
  ws_layout_t whole = ws_layout_copy(first, &storage);
  int64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    const ws_layout_t* own = &arrays[i]->operand.layout;
    if (own->ndim == whole.ndim) whole.shape[along] = own->shape[along];
    if (!ws_shape_equal(own, &whole))
      return WS_FAIL(WS_ERROR_VALUE,
                     "concat: shapes may differ only along axis %d, but array 0 has shape %s and "
                     "array %zu has shape %s",
                     along, WS_SHAPE_TEXT(first), i, WS_SHAPE_TEXT(own));
    if (__builtin_add_overflow(total, own->shape[along], &total))
      return WS_FAIL(WS_ERROR_VALUE, "concat: the extent of axis %d would exceed 2^63", along);
  }
  whole.shape[along] = total;
  whole.dtype = dtype;
  return join(count, arrays, &whole, along, false, out_array);
}

ws_status_t ws_array_stack(size_t count, ws_array_t* const* arrays, int64_t axis,
                           const ws_dtype_t* dtype, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  WS_TRY(check_arrays("stack", count, arrays));
  const ws_layout_t* first = &arrays[0]->operand.layout;
  for (size_t i = 1; i < count; i++)
    if (!ws_shape_equal(&arrays[i]->operand.layout, first))
      return WS_FAIL(WS_ERROR_VALUE,
                     "stack needs one shape, but array 0 has shape %s and array %zu has shape %s",
                     WS_SHAPE_TEXT(first), i, WS_SHAPE_TEXT(&arrays[i]->operand.layout));
  if (first->ndim == WS_MAX_RANK) return ws_shape_check(WS_MAX_RANK + 1, NULL, first->dtype);
  int along;
  WS_TRY(ws_axis_normalize(axis, first->ndim + 1, &along));
  ws_axes_t storage;
  ws_layout_t whole = ws_layout_in(&storage, dtype, 0);
  for (int i = 0; i <= first->ndim; i++)
    ws_layout_add_axis(&whole, i == along ? (int64_t)count : first->shape[i - (i > along)], 0);
  return join(count, arrays, &whole, along, true, out_array);
}
