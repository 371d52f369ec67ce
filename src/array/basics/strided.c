// Views with any strides.
#include <stdlib.h>

#include "array/basics/array.h"

bool ws_array_same_memory(const ws_array_t* a, const ws_array_t* b) {
  return a->operand.buffer == b->operand.buffer;
}

static bool stays_inside(const ws_layout_t* view, const ws_buffer_t* buffer) {
  int64_t ends[2] = {view->offset, view->offset + view->dtype->size};
  for (int axis = 0; axis < view->ndim; axis++) {
    int64_t reach, *end = &ends[view->strides[axis] > 0];
    if (__builtin_mul_overflow(view->shape[axis] - 1, view->strides[axis], &reach) ||
        __builtin_add_overflow(*end, reach, end))
      return false;
  }
  return ends[0] >= 0 && ends[1] <= buffer->size;
}

// Whether each stride passes over all that the shorter ones reach, so that no element repeats.
static bool is_nested(const ws_layout_t* view) {
  for (int axis = 0; axis < view->ndim; axis++) {
    const int64_t stride = llabs(view->strides[axis]);
    int64_t reach = view->dtype->size;
    for (int other = 0; other < view->ndim; other++)
      if (other != axis && llabs(view->strides[other]) <= stride)
        reach += (view->shape[other] - 1) * llabs(view->strides[other]);
    if (view->shape[axis] > 1 && stride < reach) return false;
  }
  return true;
}

ws_status_t ws_array_as_strided(ws_array_t* array, int ndim, const int64_t* shape,
                                const int64_t* strides, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && (!ndim || (shape && strides)));
  const ws_operand_t* own = &array->operand;
  const ws_dtype_t* dtype = own->layout.dtype;
  WS_TRY(ws_shape_check(ndim, shape, dtype));
  ws_axes_t axes;
  ws_layout_t view = ws_layout_in(&axes, dtype, own->layout.offset);
  for (int axis = 0; axis < ndim; axis++) {
    if (strides[axis] % dtype->size || strides[axis] == INT64_MIN)
      return WS_FAIL(WS_ERROR_VALUE, "strides %s are not multiples of an element's %d bytes",
                     ws_tuple_text(ndim, strides).text, dtype->size);
    ws_layout_add_axis(&view, shape[axis], strides[axis]);
  }
  const bool is_empty = !ws_layout_size(&view);
  if (is_empty)
    ws_layout_pack(&view, WS_ROW_MAJOR);
  else if (!stays_inside(&view, own->buffer))
    return WS_FAIL(WS_ERROR_VALUE, "shape %s with strides %s reaches beyond the array's memory",
                   WS_SHAPE_TEXT(&view), ws_tuple_text(ndim, strides).text);
  return ws_array_wrap(own->buffer, &view, own->is_read_only || (!is_empty && !is_nested(&view)),
                       out_array);
}
