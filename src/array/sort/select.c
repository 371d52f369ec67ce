// The elements of some ranks, and partitions.
#include "ops/sort/select.h"

#include <inttypes.h>
#include <string.h>

#include "array/basics/steps.h"
#include "warpsmith/sort.h"

static ws_status_t copy_rank(ws_array_t* rows, int64_t rank, ws_array_t* results, int64_t place) {
  ws_index_t from[] = {{.kind = WS_INDEX_ELLIPSIS}, ws_index_at(rank)};
  ws_index_t to[] = {{.kind = WS_INDEX_ELLIPSIS}, ws_index_at(place)};
  ws_steps_t steps = {0};
  ws_array_t* source = WS_STEP(&steps, ws_array_index, rows, 2, from);
  ws_array_t* target = WS_STEP(&steps, ws_array_index, results, 2, to);
  WS_STEP_DO(&steps, ws_array_assign(target, ws_value_array(source)));
  return ws_steps_end(&steps);
}

static ws_status_t check_ranks(const ws_layout_t* layout, size_t count, const int64_t* ranks) {
  int last;
  WS_TRY(ws_axis_normalize(-1, layout->ndim, &last));
  for (size_t i = 0; i < count; i++) {
    if (i && ranks[i] < ranks[i - 1])
      return WS_FAIL(WS_ERROR_VALUE, "ranks must ascend, but %" PRId64 " follows %" PRId64,
                     ranks[i], ranks[i - 1]);
    if (ranks[i] < 0 || ranks[i] >= layout->shape[last])
      return WS_FAIL(WS_ERROR_INDEX, "rank %" PRId64 " is out of bounds for shape %s", ranks[i],
                     WS_SHAPE_TEXT(layout));
  }
  return WS_OK;
}

ws_status_t ws_select_ranks(ws_array_t* array, size_t count, const int64_t* ranks,
                            ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && (ranks || !count));
  const ws_layout_t* layout = &array->operand.layout;
  WS_TRY(check_ranks(layout, count, ranks));
  const int last = layout->ndim - 1;
  int64_t shape[WS_MAX_RANK];
  memcpy(shape, layout->shape, (size_t)last * sizeof *shape);
  shape[last] = (int64_t)count;
  ws_steps_t steps = {0};
  ws_array_t* results =
      ws_step_empty(&steps, ws_array_device(array), layout->dtype, layout->ndim, shape);
  if (ws_select_pays(&array->operand, count)) {
    ws_array_t* rows = ws_step_dense(&steps, array, layout->dtype);
    WS_STEP_DO(&steps,
               ws_select_run(ws_array_operand(rows), count, ranks, ws_array_operand(results)));
  } else {
    ws_array_t* arranged = WS_STEP(&steps, ws_partition, array, count, ranks);
    for (size_t i = 0; i < count; i++)
      WS_STEP_DO(&steps, copy_rank(arranged, ranks[i], results, (int64_t)i));
  }
  ws_steps_give(&steps, results, out_array);
  return ws_steps_end(&steps);
}

static ws_status_t partition(ws_array_t* array, size_t count, const int64_t* ranks,
                             bool gives_positions, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array && (ranks || !count));
  const ws_layout_t* layout = &array->operand.layout;
  WS_TRY(check_ranks(layout, count, ranks));
  if (!ws_partition_pays(&array->operand, count))
    return (gives_positions ? ws_argsort : ws_sort)(array, -1, NULL, out_array);
  ws_steps_t steps = {0};
  ws_array_t* rows = ws_step_dense(&steps, array, layout->dtype);
  ws_array_t* results =
      ws_step_empty(&steps, ws_array_device(array), gives_positions ? WS_INT64 : layout->dtype,
                    layout->ndim, layout->shape);
  WS_STEP_DO(&steps, ws_partition_run(ws_array_operand(rows), count, ranks, gives_positions,
                                      ws_array_operand(results)));
  ws_steps_give(&steps, results, out_array);
  return ws_steps_end(&steps);
}

ws_status_t ws_partition(ws_array_t* array, size_t count, const int64_t* ranks,
                         ws_array_t** out_array) {
  return partition(array, count, ranks, false, out_array);
}

ws_status_t ws_argpartition(ws_array_t* array, size_t count, const int64_t* ranks,
                            ws_array_t** out_indices) {
  return partition(array, count, ranks, true, out_indices);
}
