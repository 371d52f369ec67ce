#include "array/index/subscript.h"

#include <inttypes.h>

#include "array/basics/call.h"
#include "layout/view.h"
#include "warpsmith/indexing.h"

// No valid index is longer, even with a slice for each axis of its masks.
enum { MAX_INDICES = 2 * WS_MAX_RANK + 1 };

ws_index_t ws_index_array(ws_array_t* array) {
  return (ws_index_t){.kind = WS_INDEX_ARRAY, .array = array};
}

// How many of the source's axes the index names.
static int named_axes(const ws_index_t* index) {
  if (index->kind != WS_INDEX_ARRAY)
    return index->kind == WS_INDEX_AT || index->kind == WS_INDEX_SLICE;
  return ws_array_dtype(index->array) == WS_BOOL ? ws_array_ndim(index->array) : 1;
}

static ws_status_t check_array(const ws_array_t* array, ws_device_t* device) {
  if (!array) return WS_FAIL(WS_ERROR_VALUE, "an index is a NULL array");
  if (ws_array_dtype(array) != WS_BOOL && !ws_dtype_is_integer(ws_array_dtype(array)))
    return WS_FAIL(WS_ERROR_INDEX,
                   "an array used as an index must hold integers or bools, not %s; convert it with "
                   "astype",
                   ws_array_dtype(array)->name);
  return ws_call_share_device("indexing", array, &device);
}

// As in NumPy, an empty mask fits anything.
static ws_status_t check_mask(const ws_picker_t* picker, const ws_layout_t* view) {
  const ws_layout_t* mask = &picker->array->operand.layout;
  for (int axis = 0; axis < mask->ndim; axis++)
    if (mask->shape[axis] && mask->shape[axis] != view->shape[picker->view_axis + axis])
      return WS_FAIL(WS_ERROR_INDEX,
                     "a mask of shape %s does not match the indexed array, whose axis %d has size "
                     "%" PRId64,
                     WS_SHAPE_TEXT(mask), picker->source_axis + axis,
                     view->shape[picker->view_axis + axis]);
  return WS_OK;
}

static ws_status_t refuse_length(size_t count) {
  return WS_FAIL(WS_ERROR_INDEX, "too many indices: %zu", count);
}

ws_status_t ws_subscript_parse(const ws_array_t* array, size_t count, const ws_index_t* indices,
                               ws_subscript_t* out_subscript) {
  ws_subscript_t* subscript = out_subscript;
  const ws_layout_t* source = &array->operand.layout;
  if (count > MAX_INDICES) return refuse_length(count);
  int unnamed = source->ndim;
  for (size_t i = 0; i < count; i++) {
    if (indices[i].kind == WS_INDEX_ARRAY)
      WS_TRY(check_array(indices[i].array, ws_array_device(array)));
    unnamed -= named_axes(&indices[i]);
  }

  // Each array gives way to whole slices. Integers count as arrays when it comes to the place.
  ws_index_t basic[MAX_INDICES];
  size_t basic_count = 0, after_latest = 0;
  int view_axis = 0, source_axis = 0;
  subscript->count = subscript->place = 0;
  for (size_t i = 0; i < count; i++) {
    const ws_index_t* index = &indices[i];
    const bool is_array = index->kind == WS_INDEX_ARRAY;
    const int named = index->kind == WS_INDEX_ELLIPSIS ? unnamed : named_axes(index);
    const int pieces = is_array ? WS_MAX(named, 1) : 1;
    if (basic_count + (size_t)pieces > MAX_INDICES || (is_array && subscript->count == WS_MAX_RANK))
      return refuse_length(count);
    if (is_array || index->kind == WS_INDEX_AT) {
      subscript->place = !after_latest ? view_axis : after_latest == i ? subscript->place : 0;
      after_latest = i + 1;
    }
    if (is_array)
      subscript->pickers[subscript->count++] =
          (ws_picker_t){index->array, view_axis, pieces, source_axis};
    for (int piece = 0; piece < pieces; piece++)
      basic[basic_count++] = !is_array ? *index
                             : named   ? ws_index_slice(WS_OMITTED, WS_OMITTED, 1)
                                       : (ws_index_t){.kind = WS_INDEX_NEW_AXIS};
    source_axis += named;
    if (index->kind != WS_INDEX_AT) view_axis += index->kind == WS_INDEX_ELLIPSIS ? named : pieces;
  }

  subscript->view = array->operand;
  ws_layout_t* view = &subscript->view.layout;
  *view = ws_layout_in(&subscript->axes, source->dtype, source->offset);
  WS_TRY(ws_layout_index(source, basic_count, basic, view));
  subscript->covered = 0;
  subscript->kept = view->ndim;
  for (const ws_picker_t* picker = subscript->pickers;
       picker < subscript->pickers + subscript->count; picker++) {
    if (ws_picker_is_mask(picker)) WS_TRY(check_mask(picker, view));
    for (int i = 0; i < picker->axis_count; i++)
      subscript->covered |= UINT64_C(1) << (picker->view_axis + i);
    subscript->kept -= picker->axis_count;
  }
  return WS_OK;
}
