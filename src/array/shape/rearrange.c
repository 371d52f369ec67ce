// Rolling, tiling and padding, as copies between parts of arrays.
#include <inttypes.h>

#include "array/basics/array.h"
#include "layout/view.h"
#include "ops/elementwise/elementwise.h"
#include "ops/index/roll.h"
#include "warpsmith/manipulate.h"

// The operand's elements from `start` along an axis.
static ws_operand_t part_of(const ws_operand_t* whole, int axis, int64_t start, int64_t count,
                            ws_axes_t* storage) {
  ws_operand_t part = {.buffer = whole->buffer, .layout = ws_layout_copy(&whole->layout, storage)};
  ws_layout_narrow(&part.layout, axis, start, count);
  return part;
}

// `source` is the array, or all of it as one axis, to which NULL axes refer.
static ws_status_t roll(const ws_array_t* array, const ws_operand_t* source, int count,
                        const int64_t* shifts, const int64_t* axes, ws_array_t** out_array) {
  int64_t totals[WS_MAX_RANK] = {0};
  for (int i = 0; i < count; i++) {
    int axis;
    WS_TRY(ws_axis_normalize(axes ? axes[i] : 0, source->layout.ndim, &axis));
    const int64_t extent = WS_MAX(source->layout.shape[axis], 1);
    const int64_t total = (totals[axis] - extent + shifts[i] % extent) % extent;
    totals[axis] = total < 0 ? total + extent : total;
  }
  ws_array_t* result;
  WS_TRY(ws_array_allocate(ws_array_device(array), &array->operand.layout, WS_ROW_MAJOR, &result));
  ws_axes_t storage;
  ws_operand_t target = {.buffer = result->operand.buffer,
                         .layout = ws_layout_copy(&source->layout, &storage)};
  target.layout.offset = 0;
  ws_layout_pack(&target.layout, WS_ROW_MAJOR);
  return ws_array_finish(ws_array_size(array) ? ws_roll_run(&target, source, totals) : WS_OK,
                         result, out_array);
}

ws_status_t ws_array_roll(ws_array_t* array, int count, const int64_t* shifts, const int64_t* axes,
                          ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && (shifts || !count));
  if (axes) return roll(array, &array->operand, count, shifts, axes, out_array);
  ws_array_t* flat;
  WS_TRY(ws_array_reshape(array, 1, (int64_t[]){-1}, WS_ROW_MAJOR, WS_COPY_IF_NEEDED, &flat));
  const ws_status_t status = roll(array, &flat->operand, count, shifts, NULL, out_array);
  ws_array_release(flat);
  return status;
}

// One copy, in which each axis is two: the repetition, along which the source stands still, and the
// source's own. Leaving out extents of 1 keeps the rank within bounds.
static ws_status_t copy_tiles(const ws_operand_t* result, const ws_operand_t* array) {
  ws_axes_t storage[2];
  const ws_layout_t *whole = &result->layout, *own = &array->layout;
  ws_operand_t to = {result->buffer, ws_layout_in(&storage[0], whole->dtype, 0), false};
  ws_operand_t from = {array->buffer, ws_layout_in(&storage[1], own->dtype, own->offset), true};
  for (int axis = 0; axis < whole->ndim; axis++) {
    const int at = axis - (whole->ndim - own->ndim);
    const int64_t extent = at < 0 ? 1 : own->shape[at], times = whole->shape[axis] / extent;
    if (times > 1) {
      ws_layout_add_axis(&to.layout, times, extent * whole->strides[axis]);
      ws_layout_add_axis(&from.layout, times, 0);
    }
    if (extent > 1) {
      ws_layout_add_axis(&to.layout, extent, whole->strides[axis]);
      ws_layout_add_axis(&from.layout, extent, own->strides[at]);
    }
  }
  return ws_elementwise_copy(&to, &from);
}

ws_status_t ws_array_tile(ws_array_t* array, int count, const int64_t* repetitions,
                          ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  WS_TRY(ws_shape_check(count, repetitions, WS_BOOL));
  const ws_layout_t* source = &array->operand.layout;
  ws_axes_t storage;
  ws_layout_t whole = ws_layout_in(&storage, source->dtype, 0);
  for (int back = WS_MAX(count, source->ndim); back > 0; back--) {
    int64_t extent = back <= source->ndim ? source->shape[source->ndim - back] : 1;
    if (back <= count && __builtin_mul_overflow(extent, repetitions[count - back], &extent))
      return WS_FAIL(WS_ERROR_VALUE, "shape %s tiled %s times is too big", WS_SHAPE_TEXT(source),
                     ws_tuple_text(count, repetitions).text);
    ws_layout_add_axis(&whole, extent, 0);
  }
  ws_array_t* result;
  WS_TRY(ws_array_allocate(ws_array_device(array), &whole, WS_ROW_MAJOR, &result));
  return ws_array_finish(
      ws_array_size(result) ? copy_tiles(&result->operand, &array->operand) : WS_OK, result,
      out_array);
}

// Along the axis, `line` has `width` elements to fill and then `extent` that are set. Each copy
// takes as many whole periods as there are by then.
static ws_status_t extend_backwards(const ws_operand_t* line, int axis, int64_t width,
                                    int64_t extent, ws_pad_mode_t mode) {
  const int64_t skipped = mode == WS_PAD_REFLECT, period = extent - skipped;
  for (int64_t filled = extent; width > 0;) {
    int64_t count = width, start = width, length = 1;
    if (mode != WS_PAD_EDGE && extent > 1) {
      const int64_t span = (filled - skipped) / period * period;
      length = count = WS_MIN(width, span);
      start += mode == WS_PAD_WRAP ? span - count : skipped;
    }
    ws_axes_t storage[2];
    const ws_operand_t to = part_of(line, axis, width - count, count, &storage[0]);
    ws_operand_t from = part_of(line, axis, start, length, &storage[1]);
    if (mode != WS_PAD_WRAP) ws_layout_reverse(&from.layout, axis);
    WS_TRY(ws_elementwise_copy(&to, &from));
    width -= count;
    filled += count;
  }
  return WS_OK;
}

static ws_status_t fill_start(const ws_operand_t* line, int axis, int64_t width, ws_value_t value) {
  ws_axes_t storage;
  const ws_operand_t part = part_of(line, axis, 0, width, &storage);
  ws_array_t* view;
  WS_TRY(ws_array_wrap(part.buffer, &part.layout, false, &view));
  const ws_status_t status = ws_array_assign(view, value);
  ws_array_release(view);
  return status;
}

// The part that is set grows from the middle, one axis at a time.
static ws_status_t pad(const ws_array_t* result, const ws_array_t* array, const int64_t* widths,
                       ws_pad_mode_t mode, const ws_value_t* constants) {
  const ws_layout_t* whole = &result->operand.layout;
  const int64_t* shape = ws_array_shape(array);
  ws_axes_t storage;
  ws_operand_t set = {result->operand.buffer, ws_layout_copy(whole, &storage), false};
  for (int axis = 0; axis < whole->ndim; axis++) {
    set.layout.shape[axis] = shape[axis];
    set.layout.offset += widths[2 * (size_t)axis] * whole->strides[axis];
  }
  if (ws_array_size(array)) WS_TRY(ws_elementwise_copy(&set, &array->operand));
  for (int axis = 0; axis < whole->ndim; axis++) {
    set.layout.shape[axis] = whole->shape[axis];
    set.layout.offset -= widths[2 * (size_t)axis] * whole->strides[axis];
    for (int side = 2 * axis; side < 2 * axis + 2; side++) {
      WS_TRY(
          mode == WS_PAD_CONSTANT
              ? fill_start(&set, axis, widths[side], constants ? constants[side] : ws_value_int(0))
              : extend_backwards(&set, axis, widths[side], shape[axis], mode));
      ws_layout_reverse(&set.layout, axis);
    }
  }
  return WS_OK;
}

ws_status_t ws_array_pad(ws_array_t* array, const int64_t* widths, ws_pad_mode_t mode,
                         const ws_value_t* constants, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && (widths || !ws_array_ndim(array)));
  if ((unsigned)mode > WS_PAD_SYMMETRIC)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no mode of padding", (int)mode);
  ws_axes_t storage;
  ws_layout_t whole = ws_layout_copy(&array->operand.layout, &storage);
  for (int side = 0; side < 2 * whole.ndim; side++) {
    int64_t* extent = &whole.shape[side / 2];
    if (widths[side] < 0 || __builtin_add_overflow(*extent, widths[side], extent))
      return WS_FAIL(WS_ERROR_VALUE, "cannot pad axis %d by %" PRId64 " elements", side / 2,
                     widths[side]);
    if (widths[side] && !ws_array_shape(array)[side / 2] && mode != WS_PAD_CONSTANT)
      return WS_FAIL(WS_ERROR_VALUE, "axis %d of shape %s is empty, so only a constant can pad it",
                     side / 2, WS_SHAPE_TEXT(&array->operand.layout));
  }
  ws_array_t* result;
  WS_TRY(ws_array_allocate(ws_array_device(array), &whole, WS_ROW_MAJOR, &result));
  return ws_array_finish(
      ws_array_size(result) ? pad(result, array, widths, mode, constants) : WS_OK, result,
      out_array);
}
