// Shapes and strides, as pure arithmetic.
#ifndef WS_LAYOUT_LAYOUT_H
#define WS_LAYOUT_LAYOUT_H

#include "base/error.h"
#include "layout/dtype.h"
#include "warpsmith/array.h"

// Where an array's elements lie in some memory. It borrows its shape and strides.
typedef struct ws_layout_t {
  const ws_dtype_t* dtype;
  int ndim;
  int64_t* shape;
  int64_t* strides;
  int64_t offset;  // bytes before the element whose indices are all zero
} ws_layout_t;

// Room for the shape and strides of a layout under construction.
typedef struct ws_axes_t {
  int64_t shape[WS_MAX_RANK], strides[WS_MAX_RANK];
} ws_axes_t;

// A layout of rank 0 that keeps its axes in `axes`.
static inline ws_layout_t ws_layout_in(ws_axes_t* axes, const ws_dtype_t* dtype, int64_t offset) {
  return (ws_layout_t){dtype, 0, axes->shape, axes->strides, offset};
}

static inline void ws_layout_add_axis(ws_layout_t* layout, int64_t extent, int64_t stride) {
  layout->shape[layout->ndim] = extent;
  layout->strides[layout->ndim++] = stride;
}

// A copy that keeps its axes in `axes`.
ws_layout_t ws_layout_copy(const ws_layout_t* layout, ws_axes_t* axes);

// Refuses a bad rank, a negative extent, and more bytes than 63 bits can count.
WS_MUST_CHECK ws_status_t ws_shape_check(int ndim, const int64_t* shape, const ws_dtype_t* dtype);

static inline int64_t ws_layout_size(const ws_layout_t* layout) {
  int64_t size = 1;
  for (int axis = 0; axis < layout->ndim; axis++) size *= layout->shape[axis];
  return size;
}

static inline int64_t ws_layout_bytes(const ws_layout_t* layout) {
  return ws_layout_size(layout) * layout->dtype->size;
}

// Sets the strides so that the elements are contiguous. WS_KEEP_ORDER follows the present strides.
void ws_layout_pack(ws_layout_t* layout, ws_order_t order);
bool ws_layout_is_contiguous(const ws_layout_t* layout, ws_order_t order);
// Whether a zero stride makes several indices name one element.
bool ws_layout_repeats(const ws_layout_t* layout);

bool ws_shape_equal(const ws_layout_t* a, const ws_layout_t* b);
// Widens the shape of `common` to what it and `other` broadcast to. False if they do not.
bool ws_shape_broadcast(ws_layout_t* common, const ws_layout_t* other);
// Whether `from` broadcasts to exactly the shape of `to`.
bool ws_shape_broadcasts_to(const ws_layout_t* from, const ws_layout_t* to);

// The stride that `layout` has along `axis`, once broadcast to `ndim` axes.
static inline int64_t ws_layout_broadcast_stride(const ws_layout_t* layout, int ndim, int axis) {
  const int own = axis - (ndim - layout->ndim);
  return own < 0 || layout->shape[own] == 1 ? 0 : layout->strides[own];
}

// Turns an axis that may count from the end into one that does not.
WS_MUST_CHECK ws_status_t ws_axis_normalize(int64_t axis, int ndim, int* out_axis);

typedef struct ws_shape_text_t {
  char text[256];
} ws_shape_text_t;

// For messages: "(2, 3)", as Python writes it.
ws_shape_text_t ws_tuple_text(int count, const int64_t* items);
#define WS_SHAPE_TEXT(layout) (ws_tuple_text((layout)->ndim, (layout)->shape).text)

#endif
