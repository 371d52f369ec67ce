// Scattering with an operator, and reducing segments.
#include "ops/index/combine.h"

#include <inttypes.h>
#include <string.h>

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "warpsmith/indexing.h"
#include "warpsmith/reduce.h"

// The array as the kernel reads it: dense, and in other memory than what the kernel writes.
static ws_array_t* dense_apart(ws_steps_t* steps, ws_array_t* array, const ws_dtype_t* dtype,
                               const ws_array_t* written) {
  if (!ws_array_same_memory(array, written)) return ws_step_dense(steps, array, dtype);
  return WS_STEP(steps, ws_array_convert, array, &WS_DESC(ws_array_desc_t, .dtype = dtype),
                 WS_COPY_ALWAYS);
}

ws_status_t ws_combine_at(ws_op_t op, ws_array_t* array, ws_array_t* positions,
                          ws_array_t* values) {
  WS_REQUIRE(array && positions && values);
  ws_device_t* device = ws_array_device(array);
  const ws_dtype_t *dtype = ws_array_dtype(array), *given = ws_array_dtype(positions);
  WS_TRY(ws_array_check_writable(array));
  WS_TRY(ws_call_share_device("combine_at", positions, &device));
  WS_TRY(ws_call_share_device("combine_at", values, &device));
  if (!ws_dtype_is_integer(given))
    return WS_FAIL(WS_ERROR_INDEX, "positions must be integers, not %s", given->name);
  if (ws_array_ndim(values) && !ws_shape_equal(&values->operand.layout, &positions->operand.layout))
    return WS_FAIL(WS_ERROR_VALUE, "values of shape %s do not fit positions of shape %s",
                   WS_SHAPE_TEXT(&values->operand.layout),
                   WS_SHAPE_TEXT(&positions->operand.layout));
  ws_steps_t steps = {0};
  ws_array_t* table = ws_step_dense(&steps, array, dtype);
  positions = dense_apart(&steps, positions, given == WS_INT32 ? given : WS_INT64, array);
  values = dense_apart(&steps, values, dtype, array);
  WS_STEP_DO(&steps, ws_combine_run(op, ws_array_operand(table), ws_array_operand(positions),
                                    ws_array_operand(values)));
  if (table != array) WS_STEP_DO(&steps, ws_array_assign(array, ws_value_array(table)));
  return ws_steps_end(&steps);
}

// Checks the starts, with one wait for the device, and gives the length of the longest segment.
static int64_t longest_segment(ws_steps_t* steps, ws_array_t* starts, int64_t length) {
  enum { LEAST, GREATEST, LAST, STEP, FACTS };
  if (steps->status || !ws_array_size(starts)) return 0;
  ws_array_t *earlier = ws_step_slice(steps, starts, 0, -1),
             *later = ws_step_slice(steps, starts, 1, WS_OMITTED);
  ws_array_t* gaps =
      ws_array_size(starts) > 1 ? ws_step_binary(steps, WS_OP_SUBTRACT, later, earlier) : starts;
  ws_array_t* parts[FACTS];
  parts[LEAST] = WS_STEP(steps, ws_reduce, WS_REDUCE_MIN, starts, NULL);
  parts[GREATEST] = WS_STEP(steps, ws_reduce, WS_REDUCE_MAX, starts, NULL);
  parts[LAST] = ws_step_slice(steps, starts, -1, WS_OMITTED);
  parts[STEP] = WS_STEP(steps, ws_reduce, WS_REDUCE_MAX, gaps, NULL);
  ws_array_t* all = ws_step_empty(steps, ws_array_device(starts), WS_INT64, 1, (int64_t[]){FACTS});
  for (int i = 0; i < FACTS; i++) {
    ws_array_t* place = ws_step_slice(steps, all, i, i + 1);
    WS_STEP_DO(steps, ws_array_assign(place, ws_value_array(parts[i])));
  }
  int64_t facts[FACTS] = {0};
  WS_STEP_DO(steps, ws_array_get(all, facts, NULL));
  if (facts[LEAST] >= 0 && facts[GREATEST] < length)
    return WS_MAX(facts[STEP], length - facts[LAST]);
  WS_STEP_DO(steps, WS_FAIL(WS_ERROR_INDEX, "index %" PRId64 " is out of bounds for size %" PRId64,
                            facts[facts[LEAST] < 0 ? LEAST : GREATEST], length));
  return 0;
}

// A row-major array as three axes, of which `axis` is the middle one. Complex numbers are pairs.
static ws_operand_t around(const ws_array_t* array, int axis, ws_axes_t* axes) {
  ws_operand_t operand = array->operand;
  const ws_layout_t* layout = &array->operand.layout;
  operand.layout = ws_layout_copy(layout, axes);
  operand.layout.ndim = 3;
  operand.layout.dtype = ws_dtype_real(layout->dtype);
  axes->shape[0] = axes->shape[1] = 1;
  axes->shape[2] = layout->dtype->kind == WS_KIND_COMPLEX ? 2 : 1;
  for (int i = 0; i < layout->ndim; i++) axes->shape[(i >= axis) + (i > axis)] *= layout->shape[i];
  ws_layout_pack(&operand.layout, WS_ROW_MAJOR);
  return operand;
}

ws_status_t ws_reduce_at(ws_op_t op, ws_array_t* array, ws_array_t* starts, int64_t axis,
                         const ws_dtype_t* dtype, ws_array_t** out_array) {
  WS_REQUIRE(array && starts && out_array);
  ws_device_t* device = ws_array_device(array);
  const ws_dtype_t* own = ws_array_dtype(array);
  if (!dtype) dtype = own;
  int along;
  WS_TRY(ws_axis_normalize(axis, ws_array_ndim(array), &along));
  WS_TRY(ws_call_share_device("reduceat", starts, &device));
  WS_TRY(ws_combine_check(op, op == WS_OP_ADD ? ws_dtype_real(dtype) : dtype));
  if (!ws_dtype_is_integer(ws_array_dtype(starts)))
    return WS_FAIL(WS_ERROR_INDEX, "positions must be integers, not %s",
                   ws_array_dtype(starts)->name);
  if (ws_array_ndim(starts) != 1)
    return WS_FAIL(WS_ERROR_VALUE, "reduceat needs a vector of positions, not shape %s",
                   WS_SHAPE_TEXT(&starts->operand.layout));
  int64_t shape[WS_MAX_RANK];
  memcpy(shape, ws_array_shape(array), (size_t)ws_array_ndim(array) * sizeof *shape);
  shape[along] = ws_array_size(starts);
  ws_steps_t steps = {0};
  starts = ws_step_dense(&steps, starts, WS_INT64);
  const int64_t longest = longest_segment(&steps, starts, ws_array_shape(array)[along]);
  const bool widens = dtype->kind != WS_KIND_COMPLEX && ws_dtype_promote(own, dtype) == dtype;
  ws_array_t* values = ws_step_dense(&steps, array, widens ? own : dtype);
  ws_array_t* results =
      ws_step_empty(&steps, device, ws_dtype_widen_half(dtype), ws_array_ndim(array), shape);
  if (steps.status) return ws_steps_end(&steps);
  ws_axes_t axes[2];
  const ws_operand_t from = around(values, along, &axes[0]), to = around(results, along, &axes[1]);
  WS_STEP_DO(&steps, ws_segments_run(op, &from, ws_array_operand(starts), longest, &to));
  ws_steps_give(&steps, ws_step_dense(&steps, results, dtype), out_array);
  return ws_steps_end(&steps);
}
