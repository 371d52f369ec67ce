// Differences of neighbours.
#include <inttypes.h>

#include "array/basics/array.h"
#include "layout/view.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/ops.h"

// The axis is not empty.
static ws_status_t diff_once(ws_array_t* array, int axis, ws_array_t** out_array) {
  ws_array_t* sides[2] = {NULL, NULL};
  ws_status_t status = WS_OK;
  for (int start = 0; start < 2 && !status; start++) {
    ws_axes_t storage;
    ws_layout_t side = ws_layout_copy(&array->operand.layout, &storage);
    ws_layout_narrow(&side, axis, start, side.shape[axis] - 1);
    status = ws_array_view(array, &side, &sides[start]);
  }
  if (!status)
    status =
        ws_op_apply(ws_array_dtype(array) == WS_BOOL ? WS_OP_NOT_EQUAL : WS_OP_SUBTRACT, 2,
                    (ws_value_t[]){ws_value_array(sides[1]), ws_value_array(sides[0])}, out_array);
  ws_array_release(sides[0]);
  ws_array_release(sides[1]);
  return status;
}

ws_status_t ws_array_diff(ws_array_t* array, int64_t times, int64_t axis, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  if (times < 0)
    return WS_FAIL(WS_ERROR_VALUE, "the order of diff, %" PRId64 ", must not be negative", times);
  if (!ws_array_ndim(array))
    return WS_FAIL(WS_ERROR_VALUE, "diff needs an array with at least one axis");
  int along;
  WS_TRY(ws_axis_normalize(axis, ws_array_ndim(array), &along));
  times = WS_MIN(times, ws_array_shape(array)[along]);
  if (!times)
    return ws_array_convert(array, &WS_DESC(ws_array_desc_t, .order = WS_ROW_MAJOR), WS_COPY_ALWAYS,
                            out_array);
  ws_array_t* result = NULL;
  ws_status_t status = diff_once(array, along, &result);
  while (!status && --times) {
    ws_array_t* next = NULL;
    status = diff_once(result, along, &next);
    ws_array_release(result);
    result = next;
  }
  return ws_array_finish(status, result, out_array);
}
