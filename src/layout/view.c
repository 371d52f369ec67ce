#include "layout/view.h"

#include <inttypes.h>

ws_index_t ws_index_at(int64_t position) {
  return (ws_index_t){.kind = WS_INDEX_AT, .start = position};
}

ws_index_t ws_index_slice(int64_t start, int64_t stop, int64_t step) {
  return (ws_index_t){.kind = WS_INDEX_SLICE, .start = start, .stop = stop, .step = step};
}

static int64_t clamp_bound(int64_t bound, int64_t extent, bool backwards, int64_t omitted) {
  if (bound == WS_OMITTED) return omitted;
  if (bound < 0) return WS_MAX(bound + extent, backwards ? -1 : 0);
  return WS_MIN(bound, backwards ? extent - 1 : extent);
}

static ws_status_t add_slice(const ws_index_t* slice, int64_t extent, int64_t stride,
                             ws_layout_t* view) {
  if (slice->step == 0) return WS_FAIL(WS_ERROR_VALUE, "slice step cannot be zero");
  const int64_t step = slice->step == WS_OMITTED ? 1 : slice->step;
  const bool backwards = step < 0;
  const int64_t start = clamp_bound(slice->start, extent, backwards, backwards ? extent - 1 : 0);
  const int64_t stop = clamp_bound(slice->stop, extent, backwards, backwards ? -1 : extent);
  const int64_t distance = backwards ? start - stop : stop - start;
  const int64_t count = distance > 0 ? (distance - 1) / (backwards ? -step : step) + 1 : 0;
  if (count) view->offset += start * stride;
  int64_t stepped;  // overflows only for a step that leaves one element, whose stride is unused
  ws_layout_add_axis(view, count,
                     !count || __builtin_mul_overflow(stride, step, &stepped) ? stride : stepped);
  return WS_OK;
}

// Checks the indices as a whole, and counts the source's axes that none of them names.
static ws_status_t count_unnamed_axes(const ws_layout_t* source, size_t count,
                                      const ws_index_t* indices, int* out_unnamed) {
  size_t kinds[WS_INDEX_ELLIPSIS + 1] = {0};
  for (size_t i = 0; i < count; i++) {
    if ((size_t)indices[i].kind >= WS_COUNT_OF(kinds))
      return WS_FAIL(WS_ERROR_INDEX, "index %zu has the unknown kind %d", i, (int)indices[i].kind);
    kinds[indices[i].kind]++;
  }
  const size_t named = kinds[WS_INDEX_AT] + kinds[WS_INDEX_SLICE];
  if (kinds[WS_INDEX_ELLIPSIS] > 1)
    return WS_FAIL(WS_ERROR_INDEX, "an index can only have a single ellipsis");
  if (named > (size_t)source->ndim)
    return WS_FAIL(WS_ERROR_INDEX,
                   "too many indices: the array has shape %s, but %zu axes were indexed",
                   WS_SHAPE_TEXT(source), named);
  if ((size_t)source->ndim - kinds[WS_INDEX_AT] + kinds[WS_INDEX_NEW_AXIS] > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_INDEX, "the result would have more than %d dimensions", WS_MAX_RANK);
  *out_unnamed = source->ndim - (int)named;
  return WS_OK;
}

ws_status_t ws_layout_index(const ws_layout_t* source, size_t count, const ws_index_t* indices,
                            ws_layout_t* view) {
  int unnamed, axis = 0;
  WS_TRY(count_unnamed_axes(source, count, indices, &unnamed));
  for (const ws_index_t* index = indices; count > 0; count--, index++) {
    if (index->kind == WS_INDEX_NEW_AXIS) {
      ws_layout_add_axis(view, 1, 0);
    } else if (index->kind == WS_INDEX_ELLIPSIS) {
      for (; unnamed > 0; unnamed--, axis++)
        ws_layout_add_axis(view, source->shape[axis], source->strides[axis]);
    } else if (index->kind == WS_INDEX_SLICE) {
      WS_TRY(add_slice(index, source->shape[axis], source->strides[axis], view));
      axis++;
    } else {
      const int64_t extent = source->shape[axis];
      if (index->start < -extent || index->start >= extent)
        return WS_FAIL(WS_ERROR_INDEX,
                       "index %" PRId64 " is out of bounds for axis %d with size %" PRId64,
                       index->start, axis, extent);
      view->offset +=
          (index->start < 0 ? index->start + extent : index->start) * source->strides[axis++];
    }
  }
  for (; axis < source->ndim; axis++)
    ws_layout_add_axis(view, source->shape[axis], source->strides[axis]);
  return WS_OK;
}

void ws_layout_narrow(ws_layout_t* layout, int axis, int64_t start, int64_t count) {
  if (count) layout->offset += start * layout->strides[axis];
  layout->shape[axis] = count;
}

void ws_layout_reverse(ws_layout_t* layout, int axis) {
  if (layout->shape[axis] < 2) return;
  layout->offset += (layout->shape[axis] - 1) * layout->strides[axis];
  layout->strides[axis] = -layout->strides[axis];
}

ws_status_t ws_axes_choose(int count, const int64_t* axes, int ndim, uint64_t* out_chosen) {
  if (count < 0) return WS_FAIL(WS_ERROR_VALUE, "the count of axes, %d, is negative", count);
  uint64_t chosen = 0;
  for (int i = 0; i < count; i++) {
    int axis;
    WS_TRY(ws_axis_normalize(axes[i], ndim, &axis));
    if (chosen >> axis & 1)
      return WS_FAIL(WS_ERROR_VALUE, "axis %d is repeated in %s", axis,
                     ws_tuple_text(count, axes).text);
    chosen |= UINT64_C(1) << axis;
  }
  *out_chosen = chosen;
  return WS_OK;
}

ws_status_t ws_layout_transpose(const ws_layout_t* source, int count, const int64_t* axes,
                                ws_layout_t* view) {
  if (axes && count != source->ndim)
    return WS_FAIL(WS_ERROR_VALUE, "%d axes do not match an array of shape %s", count,
                   WS_SHAPE_TEXT(source));
  uint64_t chosen;
  if (axes) WS_TRY(ws_axes_choose(count, axes, source->ndim, &chosen));
  for (int i = 0; i < source->ndim; i++) {
    const int64_t axis = axes ? (axes[i] + source->ndim) % source->ndim : source->ndim - 1 - i;
    ws_layout_add_axis(view, source->shape[axis], source->strides[axis]);
  }
  return WS_OK;
}

ws_status_t ws_layout_broadcast(const ws_layout_t* source, int ndim, const int64_t* shape,
                                ws_layout_t* view) {
  WS_TRY(ws_shape_check(ndim, shape, source->dtype));
  for (int axis = 0; axis < ndim; axis++)
    ws_layout_add_axis(view, shape[axis], ws_layout_broadcast_stride(source, ndim, axis));
  if (!ws_shape_broadcasts_to(source, view))
    return WS_FAIL(WS_ERROR_VALUE, "cannot broadcast shape %s to shape %s", WS_SHAPE_TEXT(source),
                   WS_SHAPE_TEXT(view));
  return WS_OK;
}

ws_status_t ws_layout_reinterpret(const ws_layout_t* source, const ws_dtype_t* dtype,
                                  ws_layout_t* view) {
  view->dtype = dtype;
  for (int axis = 0; axis < source->ndim; axis++)
    ws_layout_add_axis(view, source->shape[axis], source->strides[axis]);
  const int size = source->dtype->size, last = source->ndim - 1;
  if (dtype->size == size) return WS_OK;
  if (last < 0 ||
      (source->shape[last] != 1 && source->strides[last] != size && ws_layout_size(source)))
    return WS_FAIL(
        WS_ERROR_VALUE,
        "viewing %s as %s needs a contiguous last axis, but the array has shape %s and strides %s",
        source->dtype->name, dtype->name, WS_SHAPE_TEXT(source),
        ws_tuple_text(source->ndim, source->strides).text);
  const int64_t bytes = source->shape[last] * size;
  if (bytes % dtype->size)
    return WS_FAIL(WS_ERROR_VALUE,
                   "the last axis has %" PRId64 " bytes, which is no whole number of %s", bytes,
                   dtype->name);
  view->shape[last] = bytes / dtype->size;
  view->strides[last] = dtype->size;
  return WS_OK;
}

ws_status_t ws_layout_new_shape(const ws_layout_t* source, int ndim, const int64_t* shape,
                                ws_order_t order, ws_layout_t* view) {
  WS_REQUIRE(shape || ndim <= 0);
  if (ndim < 0 || ndim > WS_MAX_RANK) return ws_shape_check(ndim, shape, source->dtype);
  int unknown = -1;
  for (int axis = 0; axis < ndim; axis++) {
    if (shape[axis] == -1 && unknown >= 0)
      return WS_FAIL(WS_ERROR_VALUE, "only one dimension of shape %s can be -1",
                     ws_tuple_text(ndim, shape).text);
    if (shape[axis] == -1) unknown = axis;
    ws_layout_add_axis(view, shape[axis] == -1 ? 1 : shape[axis], 0);
  }
  WS_TRY(ws_shape_check(ndim, view->shape, source->dtype));
  const int64_t size = ws_layout_size(source), known = ws_layout_size(view);
  if (unknown < 0 ? known != size : known == 0 || size % known != 0)
    return WS_FAIL(WS_ERROR_VALUE, "cannot reshape an array of shape %s into shape %s",
                   WS_SHAPE_TEXT(source), ws_tuple_text(ndim, shape).text);
  if (unknown >= 0) view->shape[unknown] = size / known;
  ws_layout_pack(view, order);
  return WS_OK;
}

// The axis that is i-th fastest in `order`.
static int nth_axis(const ws_layout_t* layout, ws_order_t order, int i) {
  return order == WS_COLUMN_MAJOR ? i : layout->ndim - 1 - i;
}

// Each new axis is cut from a run of the source: elements that lie one stride apart.
bool ws_layout_restride(const ws_layout_t* source, ws_order_t order, ws_layout_t* view) {
  if (ws_layout_is_contiguous(source, order)) return true;
  int64_t run = 1, stride = source->dtype->size;
  for (int i = 0, taken = 0; i < view->ndim; i++) {
    const int axis = nth_axis(view, order, i);
    while (run % view->shape[axis]) {
      const int next = nth_axis(source, order, taken++);
      if (source->shape[next] == 1) continue;
      if (run == 1) stride = source->strides[next];
      if (source->strides[next] != stride * run) return false;
      run *= source->shape[next];
    }
    view->strides[axis] = stride;
    stride *= view->shape[axis];
    run /= view->shape[axis];
  }
  return true;
}
