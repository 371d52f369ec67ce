// Recursive filters.
#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "ops/signal/cascade.h"
#include "warpsmith/signal.h"

static ws_status_t check(const ws_array_t* signal, const ws_array_t* sections,
                         const ws_array_t* state) {
  const ws_array_t* const arrays[] = {signal, sections, state};
  const ws_dtype_t* dtype = ws_array_dtype(signal);
  ws_device_t* device = NULL;
  for (size_t i = 0; i < WS_COUNT_OF(arrays); i++) {
    WS_TRY(ws_call_share_device("a recursive filter", arrays[i], &device));
    if (ws_array_dtype(arrays[i]) != dtype || ws_dtype_is_half(dtype) ||
        (dtype->kind != WS_KIND_FLOAT && dtype->kind != WS_KIND_COMPLEX))
      return WS_FAIL(
          WS_ERROR_TYPE,
          "a recursive filter needs one floating dtype of 32 bits or more, not %s and %s",
          dtype->name, ws_array_dtype(arrays[i])->name);
    if (ws_array_ndim(arrays[i]) != 3)
      return WS_FAIL(WS_ERROR_VALUE, "a recursive filter needs arrays of three axes, not shape %s",
                     WS_SHAPE_TEXT(&arrays[i]->operand.layout));
  }
  const int64_t *lines = ws_array_shape(signal), *filters = ws_array_shape(sections),
                *kept = ws_array_shape(state);
  const int64_t size = filters[1] == 2 ? filters[0] * (filters[2] - 1) : 0;
  if (size < 1 || size > WS_SIGNAL_MAX_STATE)
    return WS_FAIL(WS_ERROR_VALUE,
                   "a recursive filter keeps 1 to %d values, which sections of shape %s do not",
                   WS_SIGNAL_MAX_STATE, WS_SHAPE_TEXT(&sections->operand.layout));
  if (kept[0] != lines[0] || kept[1] != size || kept[2] != lines[2])
    return WS_FAIL(WS_ERROR_VALUE,
                   "a state of shape %s does not hold %lld values for each line of shape %s",
                   WS_SHAPE_TEXT(&state->operand.layout), (long long)size,
                   WS_SHAPE_TEXT(&signal->operand.layout));
  return WS_OK;
}

ws_status_t ws_signal_filter(ws_array_t* signal, ws_array_t* sections, ws_array_t* state,
                             ws_array_t** out_signal, ws_array_t** out_state) {
  WS_REQUIRE(signal && sections && state && out_signal && out_state);
  WS_TRY(check(signal, sections, state));
  ws_steps_t steps = {0};
  const ws_dtype_t* dtype = ws_array_dtype(signal);
  ws_array_t* out =
      ws_step_empty(&steps, ws_array_device(signal), dtype, 3, ws_array_shape(signal));
  ws_array_t* last =
      ws_step_empty(&steps, ws_array_device(signal), dtype, 3, ws_array_shape(state));
  signal = ws_step_dense(&steps, signal, dtype);
  sections = ws_step_dense(&steps, sections, dtype);
  state = ws_step_dense(&steps, state, dtype);
  WS_STEP_DO(&steps, ws_cascade_run(ws_array_operand(signal), ws_array_operand(sections),
                                    ws_array_operand(state), ws_array_operand(out),
                                    ws_array_operand(last)));
  ws_steps_give(&steps, out, out_signal);
  ws_steps_give(&steps, last, out_state);
  return ws_steps_end(&steps);
}
