#include "layout/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"

ws_layout_t ws_layout_copy(const ws_layout_t* layout, ws_axes_t* axes) {
  ws_layout_t copy = ws_layout_in(axes, layout->dtype, layout->offset);
  for (int axis = 0; axis < layout->ndim; axis++)
    ws_layout_add_axis(&copy, layout->shape[axis], layout->strides[axis]);
  return copy;
}

ws_status_t ws_shape_check(int ndim, const int64_t* shape, const ws_dtype_t* dtype) {
  if (ndim < 0 || ndim > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_VALUE, "an array has 0 to %d dimensions, not %d", WS_MAX_RANK, ndim);
  if (ndim && !shape) return WS_FAIL(WS_ERROR_VALUE, "the shape of %d dimensions is NULL", ndim);
  int64_t bytes = dtype->size;
  for (int axis = 0; axis < ndim; axis++) {
    if (shape[axis] < 0)
      return WS_FAIL(WS_ERROR_VALUE, "negative dimensions are not allowed: shape %s",
                     ws_tuple_text(ndim, shape).text);
    if (__builtin_mul_overflow(bytes, WS_MAX(shape[axis], 1), &bytes))
      return WS_FAIL(WS_ERROR_VALUE,
                     "a %s array of shape %s is too big: its size in bytes exceeds 2^63",
                     dtype->name, ws_tuple_text(ndim, shape).text);
  }
  return WS_OK;
}

// Lists the axes from the fastest to the slowest.
static void order_axes(const ws_layout_t* layout, ws_order_t order, int* axes) {
  for (int i = 0; i < layout->ndim; i++) {
    const int axis = order == WS_COLUMN_MAJOR ? i : layout->ndim - 1 - i;
    int at = i;
    for (; order == WS_KEEP_ORDER && at > 0 &&
           ws_abs(layout->strides[axes[at - 1]]) > ws_abs(layout->strides[axis]);
         at--)
      axes[at] = axes[at - 1];
    axes[at] = axis;
  }
}

void ws_layout_pack(ws_layout_t* layout, ws_order_t order) {
  int axes[WS_MAX_RANK];
  order_axes(layout, order, axes);
  int64_t stride = layout->dtype->size;
  for (int i = 0; i < layout->ndim; i++) {
    layout->strides[axes[i]] = stride;
    stride *= WS_MAX(layout->shape[axes[i]], 1);
  }
}

bool ws_layout_is_contiguous(const ws_layout_t* layout, ws_order_t order) {
  int axes[WS_MAX_RANK];
  order_axes(layout, order, axes);
  int64_t stride = layout->dtype->size;
  for (int i = 0; i < layout->ndim; i++) {
    if (layout->shape[axes[i]] != 1 && layout->strides[axes[i]] != stride)
      return ws_layout_size(layout) == 0;
    stride *= layout->shape[axes[i]];
  }
  return true;
}

bool ws_layout_repeats(const ws_layout_t* layout) {
  for (int axis = 0; axis < layout->ndim; axis++)
    if (layout->shape[axis] > 1 && layout->strides[axis] == 0) return true;
  return false;
}

bool ws_shape_equal(const ws_layout_t* a, const ws_layout_t* b) {
  if (a->ndim != b->ndim) return false;
  for (int axis = 0; axis < a->ndim; axis++)
    if (a->shape[axis] != b->shape[axis]) return false;
  return true;
}

bool ws_shape_broadcast(ws_layout_t* common, const ws_layout_t* other) {
  const int added = other->ndim - common->ndim;
  if (added > 0) {
    for (int axis = other->ndim - 1; axis >= 0; axis--)
      common->shape[axis] = axis < added ? 1 : common->shape[axis - added];
    common->ndim = other->ndim;
  }
  int64_t* tail = common->shape + (common->ndim - other->ndim);
  for (int axis = 0; axis < other->ndim; axis++) {
    if (tail[axis] == 1) tail[axis] = other->shape[axis];
    if (other->shape[axis] != 1 && other->shape[axis] != tail[axis]) return false;
  }
  return true;
}

bool ws_shape_broadcasts_to(const ws_layout_t* from, const ws_layout_t* to) {
  if (from->ndim > to->ndim) return false;
  for (int axis = 0; axis < from->ndim; axis++)
    if (from->shape[axis] != 1 && from->shape[axis] != to->shape[axis + to->ndim - from->ndim])
      return false;
  return true;
}

ws_status_t ws_axis_normalize(int64_t axis, int ndim, int* out_axis) {
  if (axis < -ndim || axis >= ndim)
    return WS_FAIL(WS_ERROR_AXIS, "axis %" PRId64 " is out of bounds for an array of dimension %d",
                   axis, ndim);
  *out_axis = (int)(axis < 0 ? axis + ndim : axis);
  return WS_OK;
}

ws_shape_text_t ws_tuple_text(int count, const int64_t* items) {
  enum { LONGEST_ITEM = 32 };
  ws_shape_text_t out = {"("};
  size_t length = 1;
  int i = 0;
  for (; i < count && length < sizeof out.text - LONGEST_ITEM; i++)
    length +=
        (size_t)snprintf(out.text + length, LONGEST_ITEM, "%s%" PRId64, i ? ", " : "", items[i]);
  snprintf(out.text + length, sizeof out.text - length, "%s%s)", i < count ? ", ..." : "",
           count == 1 ? "," : "");
  return out;
}
