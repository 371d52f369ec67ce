#include "array/index/nonzero.h"

#include "ops/index/mask.h"
#include "warpsmith/indexing.h"

ws_status_t ws_nonzero_indices(const ws_array_t* array, int ndim, const int64_t* shape,
                               ws_order_t order, ws_array_t** out_indices) {
  WS_TRY(ws_dtype_check_number("nonzero", ws_array_dtype(array)));
  ws_census_t census;
  WS_TRY(ws_census_take(&array->operand, NULL, &census));
  const ws_layout_t like = {WS_INT64, 2, .shape = (int64_t[]){census.count, ndim}};
  ws_array_t* indices;
  ws_status_t status = ws_array_allocate(ws_array_device(array), &like, order, &indices);
  if (!status)
    status = ws_array_finish(ws_census_locate(&census, ndim, shape, &indices->operand), indices,
                             out_indices);
  ws_census_release(&census);
  return status;
}

static ws_status_t find_columns(const ws_array_t* array, int ndim, const int64_t* shape,
                                ws_array_t** out_arrays) {
  ws_array_t *indices, *columns[WS_MAX_RANK] = {NULL};
  WS_TRY(ws_nonzero_indices(array, ndim, shape, WS_COLUMN_MAJOR, &indices));
  ws_status_t status = WS_OK;
  for (int axis = 0; axis < ndim && !status; axis++) {
    const ws_operand_t column = ws_nonzero_column(indices, axis);
    status = ws_array_wrap(column.buffer, &column.layout, false, &columns[axis]);
  }
  for (int axis = 0; axis < ndim; axis++) ws_array_finish(status, columns[axis], &out_arrays[axis]);
  ws_array_release(indices);
  return status;
}

ws_status_t ws_nonzero(ws_array_t* array, ws_array_t** out_arrays) {
  WS_REQUIRE(array && out_arrays);
  if (!ws_array_ndim(array))
    return WS_FAIL(WS_ERROR_VALUE, "nonzero needs an array with an axis; reshape it to (1,)");
  return find_columns(array, ws_array_ndim(array), ws_array_shape(array), out_arrays);
}

ws_status_t ws_flatnonzero(ws_array_t* array, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  return find_columns(array, 1, (int64_t[]){ws_array_size(array)}, out_array);
}

ws_status_t ws_argwhere(ws_array_t* array, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  return ws_nonzero_indices(array, ws_array_ndim(array), ws_array_shape(array), WS_ROW_MAJOR,
                            out_array);
}
