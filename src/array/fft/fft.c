// Fourier transforms of arrays: their dtypes, shapes and batches.
#include "warpsmith/fft.h"

#include <inttypes.h>

#include "array/basics/steps.h"
#include "ops/fft/fft.h"
#include "ops/fft/plan.h"

static ws_status_t describe(const ws_array_t* array, int axis, const ws_fft_desc_t* desc,
                            ws_transform_t* out_transform) {
  const ws_dtype_t* given = ws_array_dtype(array);
  WS_TRY(ws_dtype_check_number("fft", given));
  if ((unsigned)desc->kind > WS_FFT_TO_REAL || (unsigned)desc->norm > WS_FFT_FORWARD)
    return WS_FAIL(WS_ERROR_VALUE, "a transform cannot have kind %d and norm %d", (int)desc->kind,
                   (int)desc->norm);
  if (desc->kind == WS_FFT_FROM_REAL && given->kind == WS_KIND_COMPLEX)
    return WS_FAIL(WS_ERROR_TYPE, "a transform of real signals got %s; use fft, or the real part",
                   given->name);
  const int64_t extent = ws_array_shape(array)[axis];
  const int64_t points = desc->length                   ? desc->length
                         : desc->kind == WS_FFT_TO_REAL ? 2 * (extent - 1)
                                                        : extent;
  if (points < 1 || points > WS_FFT_MAX_POINTS)
    return WS_FAIL(WS_ERROR_VALUE, "a transform needs from 1 to %d points, not %" PRId64,
                   WS_FFT_MAX_POINTS, points);
  *out_transform = (ws_transform_t){(int32_t)points, (uint8_t)desc->kind, (uint8_t)desc->norm,
                                    desc->is_inverse, .axis = (uint8_t)axis};
  return WS_OK;
}

static ws_status_t fill(const ws_array_t* array, ws_transform_t transform, ws_array_t* result) {
  if (!ws_array_size(result)) return WS_OK;
  if (!ws_array_size(array)) return ws_array_assign(result, ws_value_int(0));
  ws_axes_t axes;
  const ws_operand_t source = {array->operand.buffer, ws_layout_copy(&array->operand.layout, &axes),
                               true};
  int64_t* extent = &source.layout.shape[transform.axis];
  *extent = WS_MIN(*extent,
                   transform.kind == WS_FFT_TO_REAL ? transform.points / 2 + 1 : transform.points);
  return ws_fft_run(transform, &source, &result->operand);
}

ws_status_t ws_fft(ws_array_t* array, int64_t axis, const ws_fft_desc_t* desc,
                   ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_fft_desc_t given = {0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  int along;
  WS_TRY(ws_axis_normalize(axis, ws_array_ndim(array), &along));
  ws_transform_t transform;
  WS_TRY(describe(array, along, &given, &transform));
  ws_device_t* device = ws_array_device(array);
  const bool is_single =
      ws_array_dtype(array)->kind >= WS_KIND_FLOAT && !ws_array_dtype(array)->has_float64;
  const ws_dtype_t* dtype = ws_device_fit(device, is_single ? WS_COMPLEX64 : WS_COMPLEX128);
  ws_axes_t axes;
  const ws_layout_t like = ws_layout_copy(&array->operand.layout, &axes);
  like.shape[along] = ws_transform_extent(&transform);
  WS_TRY(ws_shape_check(like.ndim, like.shape, dtype));
  ws_steps_t steps = {0};
  ws_array_t* result =
      ws_step_empty(&steps, device, given.kind == WS_FFT_TO_REAL ? ws_dtype_real(dtype) : dtype,
                    like.ndim, like.shape);
  WS_STEP_DO(&steps, fill(array, transform, result));
  ws_steps_give(&steps, result, out_array);
  return ws_steps_end(&steps);
}

void ws_fft_clear_plans(ws_device_t* device) { ws_fft_cache_clear(device); }
