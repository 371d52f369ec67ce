#include "ops/correlate/correlate.h"

#include <inttypes.h>

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "warpsmith/statistics.h"

ws_status_t ws_correlate(ws_array_t* signal, ws_array_t* taps, int64_t lead, int64_t count,
                         ws_array_t** out_array) {
  WS_REQUIRE(signal && taps && out_array);
  ws_device_t* device = ws_array_device(signal);
  WS_TRY(ws_call_share_device("correlate", taps, &device));
  WS_TRY(ws_dtype_check_number("correlate", ws_array_dtype(signal)));
  WS_TRY(ws_dtype_check_number("correlate", ws_array_dtype(taps)));
  if (ws_array_ndim(signal) != 1 || ws_array_ndim(taps) != 1 || !ws_array_size(signal) ||
      !ws_array_size(taps))
    return WS_FAIL(WS_ERROR_VALUE, "expected two vectors that are not empty, not shapes %s and %s",
                   WS_SHAPE_TEXT(&signal->operand.layout), WS_SHAPE_TEXT(&taps->operand.layout));
  if (lead < 0 || lead >= ws_array_size(taps))
    return WS_FAIL(WS_ERROR_VALUE, "the lead must be the position of a tap, not %" PRId64, lead);
  const ws_dtype_t* dtype =
      ws_device_fit(device, ws_dtype_promote(ws_array_dtype(signal), ws_array_dtype(taps)));
  const ws_dtype_t* wide = dtype->size >= 4          ? dtype
                           : ws_dtype_is_half(dtype) ? WS_FLOAT32
                                                     : WS_INT32;
  ws_steps_t steps = {0};
  signal = ws_step_dense(&steps, signal, wide);
  taps = ws_step_dense(&steps, taps, wide);
  ws_array_t* results = ws_step_empty(&steps, device, wide, 1, &count);
  WS_STEP_DO(&steps, ws_correlate_run(ws_array_operand(signal), ws_array_operand(taps), lead,
                                      ws_array_operand(results)));
  ws_steps_give(&steps, ws_step_dense(&steps, results, dtype), out_array);
  return ws_steps_end(&steps);
}
