// Views, and reshaping, which copies where no view will do.
#include "layout/view.h"

#include "array/basics/array.h"
#include "ops/elementwise/elementwise.h"

static ws_layout_t empty_view(const ws_array_t* array, ws_axes_t* axes) {
  return ws_layout_in(axes, array->operand.layout.dtype, array->operand.layout.offset);
}

ws_status_t ws_array_index(ws_array_t* array, size_t count, const ws_index_t* indices,
                           ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && (indices || !count));
  ws_axes_t axes;
  ws_layout_t view = empty_view(array, &axes);
  WS_TRY(ws_layout_index(&array->operand.layout, count, indices, &view));
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_transpose(ws_array_t* array, int count, const int64_t* axes,
                               ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_axes_t storage;
  ws_layout_t view = empty_view(array, &storage);
  WS_TRY(ws_layout_transpose(&array->operand.layout, count, axes, &view));
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_broadcast_to(ws_array_t* array, int ndim, const int64_t* shape,
                                  ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_axes_t axes;
  ws_layout_t view = empty_view(array, &axes);
  WS_TRY(ws_layout_broadcast(&array->operand.layout, ndim, shape, &view));
  return ws_array_wrap(array->operand.buffer, &view, true, out_array);
}

ws_status_t ws_array_reinterpret(ws_array_t* array, const ws_dtype_t* dtype,
                                 ws_array_t** out_array) {
  WS_REQUIRE(array && dtype && out_array);
  WS_TRY(ws_device_check_dtype(ws_array_device(array), dtype));
  ws_axes_t axes;
  ws_layout_t view = empty_view(array, &axes);
  WS_TRY(ws_layout_reinterpret(&array->operand.layout, dtype, &view));
  return ws_array_view(array, &view, out_array);
}

ws_status_t ws_array_reshape(ws_array_t* array, int ndim, const int64_t* shape, ws_order_t order,
                             ws_copy_mode_t copy, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  order = ws_order_following(&array->operand.layout, order);
  if (order != WS_ROW_MAJOR && order != WS_COLUMN_MAJOR)
    return WS_FAIL(WS_ERROR_VALUE, "reshape reads in row-major or column-major order only");
  const ws_layout_t* source = &array->operand.layout;
  ws_axes_t axes;
  ws_layout_t view = empty_view(array, &axes);
  WS_TRY(ws_layout_new_shape(source, ndim, shape, order, &view));
  if (copy != WS_COPY_ALWAYS && ws_layout_restride(source, order, &view))
    return ws_array_view(array, &view, out_array);
  if (copy == WS_COPY_NEVER)
    return WS_FAIL(WS_ERROR_VALUE, "reshaping shape %s with strides %s to %s needs a copy",
                   WS_SHAPE_TEXT(source), ws_tuple_text(source->ndim, source->strides).text,
                   WS_SHAPE_TEXT(&view));

  ws_array_t* result;
  WS_TRY(ws_array_allocate(ws_array_device(array), &view, order, &result));
  ws_operand_t as_source = {.buffer = result->operand.buffer,
                            .layout = ws_layout_copy(source, &axes)};
  as_source.layout.offset = 0;
  ws_layout_pack(&as_source.layout, order);
  return ws_array_finish(ws_elementwise_copy(&as_source, &array->operand), result, out_array);
}
