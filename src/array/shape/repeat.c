// Repeating each element along an axis.
#include <inttypes.h>

#include "array/basics/call.h"
#include "array/index/selection.h"
#include "array/index/take.h"
#include "warpsmith/reduce.h"
#include "warpsmith/scan.h"

static ws_status_t check_count(int64_t count) {
  return count >= 0
             ? WS_OK
             : WS_FAIL(WS_ERROR_VALUE, "repeat needs counts of 0 or more, not %" PRId64, count);
}

static ws_status_t refuse_size(const ws_array_t* array) {
  return WS_FAIL(WS_ERROR_VALUE, "repeating an array of shape %s that often makes it too large",
                 WS_SHAPE_TEXT(&array->operand.layout));
}

// A copy with one more axis, along which the source stands still.
static ws_status_t repeat_evenly(const ws_array_t* array, int axis, int64_t count,
                                 ws_array_t** out_array) {
  const ws_layout_t* source = &array->operand.layout;
  WS_TRY(check_count(count));
  ws_axes_t axes[3];
  ws_layout_t like = ws_layout_copy(source, &axes[0]);
  if (__builtin_mul_overflow(source->shape[axis], count, &like.shape[axis]))
    return refuse_size(array);
  ws_array_t* result;
  WS_TRY(ws_array_allocate(ws_array_device(array), &like, WS_ROW_MAJOR, &result));
  if (!ws_array_size(result)) return ws_array_finish(WS_OK, result, out_array);
  ws_operand_t from = {array->operand.buffer,
                       .layout = ws_layout_in(&axes[1], like.dtype, source->offset)};
  for (int i = 0; i < source->ndim; i++) {
    if (source->shape[i] > 1)
      ws_layout_add_axis(&from.layout, source->shape[i], source->strides[i]);
    if (i == axis) ws_layout_add_axis(&from.layout, count, 0);
  }
  ws_operand_t to = {result->operand.buffer, .layout = ws_layout_copy(&from.layout, &axes[2])};
  to.layout.offset = 0;
  ws_layout_pack(&to.layout, WS_ROW_MAJOR);
  return ws_array_finish(ws_elementwise_copy(&to, &from), result, out_array);
}

static ws_status_t read_integer(const ws_array_t* array, int64_t* out_integer) {
  ws_value_t value;
  WS_TRY(ws_array_item(array, &value));
  return ws_number_store(&value, WS_INT64, out_integer);
}

typedef enum temporary_t {
  LEAST,
  MOST,
  TOTAL,
  STARTS,
  NUMBERS,
  OWNERS,
  USED,
  TEMPORARIES
} temporary_t;

// Finds the sum of the counts, having checked that none is negative and that it cannot overflow.
static ws_status_t add_counts(const ws_array_t* array, ws_array_t* counts, ws_array_t** held,
                              int64_t* out_total) {
  int64_t least, most;
  WS_TRY(ws_reduce(WS_REDUCE_MIN, counts, NULL, &held[LEAST]));
  WS_TRY(ws_reduce(WS_REDUCE_MAX, counts, NULL, &held[MOST]));
  WS_TRY(ws_reduce(WS_REDUCE_SUM, counts, NULL, &held[TOTAL]));
  WS_TRY(read_integer(held[LEAST], &least));
  WS_TRY(check_count(least));
  WS_TRY(read_integer(held[MOST], &most));
  if (most >= INT64_MAX / ws_array_size(counts)) return refuse_size(array);
  return read_integer(held[TOTAL], out_total);
}

// Each element writes its number where its copies start, and a running maximum spreads that over
// them. One with no copies starts where the next does, which replaces it.
static ws_status_t repeat_unevenly(ws_array_t* array, int axis, ws_array_t* counts,
                                   ws_array_t** held, ws_array_t** out_array) {
  int64_t total;
  WS_TRY(add_counts(array, counts, held, &total));
  const ws_array_desc_t desc =
      WS_DESC(ws_array_desc_t, .device = ws_array_device(array), .ndim = 1,
              .dtype = ws_array_size(counts) > INT32_MAX ? WS_INT64 : WS_INT32,
              .shape = (int64_t[]){total + 1});
  WS_TRY(ws_scan(WS_SCAN_SUM, counts,
                 &WS_DESC(ws_scan_desc_t, .exclusive = true, .dtype = WS_INT64), &held[STARTS]));
  WS_TRY(ws_array_arange(&desc, ws_value_int(0), ws_value_int(ws_array_size(counts)),
                         ws_value_int(1), &held[NUMBERS]));
  WS_TRY(ws_array_full(&desc, ws_value_int(0), &held[OWNERS]));
  WS_TRY(ws_put_along_axis(held[OWNERS], held[STARTS], ws_value_array(held[NUMBERS]), NULL,
                           WS_BOUNDS_CLIP));
  WS_TRY(ws_array_index(held[OWNERS], 1, (ws_index_t[]){ws_index_slice(0, total, 1)}, &held[USED]));
  WS_TRY(ws_scan_into(WS_SCAN_MAX, held[USED], NULL, held[USED]));
  return ws_take(array, held[USED], (int64_t[]){axis}, WS_BOUNDS_CLIP, out_array);
}

static ws_status_t repeat(ws_array_t* array, int axis, const ws_value_t* counts,
                          ws_array_t** out_array) {
  ws_argument_key_t key;
  WS_TRY(ws_argument_key(counts, &key));
  if (key.dtype != WS_BOOL && !ws_dtype_is_integer(key.dtype))
    return WS_FAIL(WS_ERROR_TYPE, "repeat needs integer counts, not %s", key.dtype->name);
  int64_t count = 0;
  if (key.is_number) {
    WS_TRY(ws_number_store(counts, WS_INT64, &count));
    return repeat_evenly(array, axis, count, out_array);
  }
  ws_array_t* given = counts->as.array;
  ws_device_t* device = ws_array_device(array);
  WS_TRY(ws_call_share_device("repeat", given, &device));
  const int64_t size = ws_array_size(given), extent = ws_array_shape(array)[axis];
  if (ws_array_ndim(given) > 1 || (size != 1 && size != extent))
    return WS_FAIL(WS_ERROR_VALUE, "repeat: counts of shape %s do not broadcast to (%" PRId64 ",)",
                   WS_SHAPE_TEXT(&given->operand.layout), extent);
  if (size == 1) WS_TRY(read_integer(given, &count));
  if (size <= 1) return repeat_evenly(array, axis, count, out_array);
  ws_array_t* held[TEMPORARIES] = {NULL};
  const ws_status_t status = repeat_unevenly(array, axis, given, held, out_array);
  for (int i = 0; i < TEMPORARIES; i++) ws_array_release(held[i]);
  return status;
}

ws_status_t ws_repeat(ws_array_t* array, ws_value_t counts, const int64_t* axis,
                      ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_array_t* along;
  int own_axis;
  WS_TRY(ws_array_along(array, axis, &along, &own_axis));
  const ws_status_t status = repeat(along, own_axis, &counts, out_array);
  ws_array_release(along);
  return status;
}
