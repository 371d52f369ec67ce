// Distinct values: sort, mark where each run of equals starts, and gather there.
#include <stdlib.h>

#include "array/basics/steps.h"
#include "array/sort/sort.h"
#include "ops/sort/sort.h"
#include "warpsmith/indexing.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/reduce.h"
#include "warpsmith/scan.h"
#include "warpsmith/search.h"
#include "warpsmith/sort.h"

static const int64_t first_axis = 0;

// The order of a matrix's rows, in which the first column decides first.
static ws_status_t order_rows(ws_array_t* matrix, ws_array_t** out_order) {
  const int64_t rows = ws_array_shape(matrix)[0], count = ws_array_shape(matrix)[1];
  if (!count || !rows)
    return ws_array_arange(
        &WS_DESC(ws_array_desc_t, .device = ws_array_device(matrix), .dtype = WS_INT64),
        ws_value_int(0), ws_value_int(rows), ws_value_int(1), out_order);
  ws_array_t** columns = ws_calloc((size_t)count, sizeof *columns);
  if (!columns) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = WS_OK;
  for (int64_t i = 0; i < count && !status; i++)
    status = ws_array_index(matrix, 2, (ws_index_t[]){ws_index_slice(0, rows, 1), ws_index_at(i)},
                            &columns[count - 1 - i]);
  if (!status) status = ws_lexsort((size_t)count, columns, 0, NULL, out_order);
  for (int64_t i = 0; i < count; i++) ws_array_release(columns[i]);
  free(columns);
  return status;
}

static ws_array_t* as_matrix(ws_steps_t* steps, ws_array_t* slices) {
  if (steps->status) return NULL;
  const int64_t rows = ws_array_shape(slices)[0];
  const int64_t shape[] = {rows, rows ? ws_array_size(slices) / rows : 0};
  return WS_STEP(steps, ws_array_reshape, slices, 2, shape, WS_ROW_MAJOR, WS_COPY_IF_NEEDED);
}

// True for each element, or row of a matrix, that differs from the one before it.
static ws_array_t* mark_starts(ws_steps_t* steps, ws_array_t* sorted, bool equal_nan) {
  if (steps->status) return NULL;
  ws_array_t* marks =
      ws_step_empty(steps, ws_array_device(sorted), WS_BOOL, 1, ws_array_shape(sorted));
  ws_array_t *first = ws_step_slice(steps, marks, 0, 1),
             *rest = ws_step_slice(steps, marks, 1, WS_OMITTED);
  ws_array_t *earlier = ws_step_slice(steps, sorted, 0, -1),
             *later = ws_step_slice(steps, sorted, 1, WS_OMITTED);
  WS_STEP_DO(steps, ws_array_assign(first, ws_value_bool(true)));
  if (ws_array_ndim(sorted) == 2) {
    const ws_reduce_desc_t across =
        WS_DESC(ws_reduce_desc_t, .axis_count = 1, .axes = (int64_t[]){1});
    ws_array_t* differences = ws_step_binary(steps, WS_OP_NOT_EQUAL, earlier, later);
    WS_STEP_DO(steps, ws_reduce_into(WS_REDUCE_ANY, differences, &across, rest));
    return marks;
  }
  ws_value_t pair[] = {ws_value_array(earlier), ws_value_array(later)};
  WS_STEP_DO(steps, ws_op_apply_into(WS_OP_NOT_EQUAL, 2, pair, rest));
  if (!equal_nan || ws_array_dtype(sorted)->kind < WS_KIND_FLOAT) return marks;
  // NaNs come last, so only NaNs follow one.
  pair[0] = ws_value_array(rest);
  pair[1] = ws_value_array(ws_step_binary(steps, WS_OP_EQUAL, earlier, earlier));
  WS_STEP_DO(steps, ws_op_apply_into(WS_OP_LOGICAL_AND, 2, pair, rest));
  return marks;
}

static ws_array_t* run_lengths(ws_steps_t* steps, ws_array_t* starts, int64_t total) {
  ws_array_t* lengths =
      WS_STEP(steps, ws_array_empty_like, starts, &WS_DESC(ws_array_desc_t, .ndim = 0));
  ws_array_t *most = ws_step_slice(steps, lengths, 0, -1),
             *last = ws_step_slice(steps, lengths, -1, WS_OMITTED);
  ws_value_t pair[2];
  pair[0] = ws_value_array(ws_step_slice(steps, starts, 1, WS_OMITTED));
  pair[1] = ws_value_array(ws_step_slice(steps, starts, 0, -1));
  WS_STEP_DO(steps, ws_op_apply_into(WS_OP_SUBTRACT, 2, pair, most));
  pair[0] = ws_value_int(total);
  pair[1] = ws_value_array(ws_step_slice(steps, starts, -1, WS_OMITTED));
  WS_STEP_DO(steps, ws_op_apply_into(WS_OP_SUBTRACT, 2, pair, last));
  return lengths;
}

// The number of each element's run, where the element was before the sort. Clears the first mark.
static ws_array_t* run_numbers(ws_steps_t* steps, ws_array_t* marks, ws_array_t* order) {
  ws_array_t* first = ws_step_slice(steps, marks, 0, 1);
  WS_STEP_DO(steps, ws_array_assign(first, ws_value_bool(false)));
  ws_array_t* numbers = WS_STEP(steps, ws_scan, WS_SCAN_SUM, marks, NULL);
  ws_array_t* inverse =
      WS_STEP(steps, ws_array_empty_like, order, &WS_DESC(ws_array_desc_t, .ndim = 0));
  WS_STEP_DO(steps, ws_permute_run(ws_array_operand(inverse), ws_array_operand(numbers),
                                   ws_array_operand(order), true));
  return inverse;
}

ws_status_t ws_unique(ws_array_t* array, const ws_unique_desc_t* desc, ws_array_t** out_values,
                      ws_array_t** out_indices, ws_array_t** out_inverse, ws_array_t** out_counts) {
  WS_REQUIRE(array && out_values);
  ws_unique_desc_t given = {0};
  int axis = 0;
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  WS_TRY(ws_dtype_check_number("unique", ws_array_dtype(array)));
  if (given.axis) WS_TRY(ws_axis_normalize(*given.axis, ws_array_ndim(array), &axis));
  const bool has_slices = given.axis && ws_array_ndim(array) > 1;
  const int64_t total = has_slices ? ws_array_shape(array)[axis] : ws_array_size(array);

  ws_steps_t steps = {0};
  ws_array_t *sorted = NULL, *order = NULL;
  if (has_slices) {
    ws_array_t* matrix =
        as_matrix(&steps, WS_STEP(&steps, ws_array_move_axes, array, 1, given.axis, &first_axis));
    order = WS_STEP(&steps, order_rows, matrix);
    sorted = WS_STEP(&steps, ws_take, matrix, order, &first_axis, WS_BOUNDS_CLIP);
  } else {
    ws_array_t* flat = ws_step_flat(&steps, array);
    if (out_indices || out_inverse)
      sorted = WS_STEP(&steps, ws_sort_with_indices, flat, &order);
    else
      sorted = WS_STEP(&steps, ws_sort, flat, 0, NULL);
    if (order) steps.made[steps.count++] = order;
  }

  ws_array_t* marks = mark_starts(&steps, sorted, given.equal_nan);
  ws_array_t* starts = WS_STEP(&steps, ws_flatnonzero, marks);
  ws_array_t* indices = out_indices || has_slices
                            ? WS_STEP(&steps, ws_take, order, starts, NULL, WS_BOUNDS_CLIP)
                            : NULL;
  ws_array_t* values = has_slices
                           ? WS_STEP(&steps, ws_take, array, indices, given.axis, WS_BOUNDS_CLIP)
                           : WS_STEP(&steps, ws_take, sorted, starts, NULL, WS_BOUNDS_CLIP);
  ws_array_t* counts = out_counts ? run_lengths(&steps, starts, total) : NULL;
  ws_array_t* inverse = out_inverse ? run_numbers(&steps, marks, order) : NULL;
  if (inverse && !has_slices)
    inverse = WS_STEP(&steps, ws_array_reshape, inverse, ws_array_ndim(array),
                      ws_array_shape(array), WS_ROW_MAJOR, WS_COPY_IF_NEEDED);
  ws_steps_give(&steps, values, out_values);
  ws_steps_give(&steps, indices, out_indices);
  ws_steps_give(&steps, inverse, out_inverse);
  ws_steps_give(&steps, counts, out_counts);
  return ws_steps_end(&steps);
}
