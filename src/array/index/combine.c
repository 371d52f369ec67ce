// Scattering with an operator.
#include "ops/index/combine.h"

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "warpsmith/indexing.h"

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
