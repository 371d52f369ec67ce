// Fourier transforms of arrays: their dtypes, shapes and batches.
#include "warpsmith/fft.h"

#include <inttypes.h>
#include <math.h>

#include "array/basics/steps.h"
#include "layout/elements.h"
#include "ops/fft/fft.h"
#include "ops/fft/plan.h"

static void place_signals(const ws_operand_t* operand, int axis, ws_signals_t* signals) {
  const ws_layout_t* layout = &operand->layout;
  signals->buffer = operand->buffer;
  signals->offset = layout->offset / layout->dtype->size;
  signals->stride = layout->strides[axis] / layout->dtype->size;
  signals->count = layout->shape[axis];
}

// Merges the other axes into the job's batch. False if too many remain.
static bool place(const ws_operand_t* source, const ws_operand_t* result, int along,
                  ws_fft_job_t* job) {
  const ws_layout_t *from = &source->layout, *to = &result->layout;
  place_signals(source, along, &job->source);
  place_signals(result, along, &job->result);
  job->source.count = WS_MIN(job->source.count, job->points);
  int last = -1;
  for (int axis = from->ndim - 1; axis >= 0; axis--) {
    if (axis == along || from->shape[axis] == 1) continue;
    const int64_t in = from->strides[axis] / from->dtype->size;
    const int64_t out = to->strides[axis] / to->dtype->size;
    if (last >= 0 && in == job->source.steps[last] * job->extents[last] &&
        out == job->result.steps[last] * job->extents[last]) {
      job->extents[last] *= from->shape[axis];
      continue;
    }
    if (++last == WS_FFT_BATCH_RANK) return false;
    job->extents[last] = from->shape[axis];
    job->source.steps[last] = in;
    job->result.steps[last] = out;
  }
  while (++last < WS_FFT_BATCH_RANK) job->extents[last] = 1;
  return true;
}

static ws_status_t describe(const ws_array_t* array, int axis, const ws_fft_desc_t* desc,
                            ws_fft_job_t* job) {
  const ws_dtype_t* given = ws_array_dtype(array);
  WS_TRY(ws_dtype_check_number("fft", given));
  if ((unsigned)desc->kind > WS_FFT_TO_REAL || (unsigned)desc->norm > WS_FFT_FORWARD)
    return WS_FAIL(WS_ERROR_VALUE, "a transform cannot have kind %d and norm %d", (int)desc->kind,
                   (int)desc->norm);
  if (desc->kind == WS_FFT_FROM_REAL && given->kind == WS_KIND_COMPLEX)
    return WS_FAIL(WS_ERROR_TYPE, "a transform of real signals got %s; use fft, or the real part",
                   given->name);
  const int64_t extent = ws_array_shape(array)[axis];
  const bool to_real = desc->kind == WS_FFT_TO_REAL;
  job->points = desc->length ? desc->length : to_real ? 2 * (extent - 1) : extent;
  if (job->points < 1 || job->points > WS_FFT_MAX_POINTS)
    return WS_FAIL(WS_ERROR_VALUE, "a transform needs from 1 to %d points, not %" PRId64,
                   WS_FFT_MAX_POINTS, job->points);
  const bool is_single = given->kind >= WS_KIND_FLOAT && !given->has_float64;
  job->dtype = ws_device_fit(ws_array_device(array), is_single ? WS_COMPLEX64 : WS_COMPLEX128);
  job->source.form = to_real                          ? WS_FFT_FORM_HALF
                     : given->kind == WS_KIND_COMPLEX ? WS_FFT_FORM_COMPLEX
                                                      : WS_FFT_FORM_REAL;
  job->result.form = to_real                          ? WS_FFT_FORM_REAL
                     : desc->kind == WS_FFT_FROM_REAL ? WS_FFT_FORM_HALF
                                                      : WS_FFT_FORM_COMPLEX;
  job->is_inverse = desc->is_inverse;
  const bool is_divided = desc->is_inverse == (desc->norm == WS_FFT_BACKWARD);
  const double points = (double)job->points;
  job->scale = desc->norm == WS_FFT_ORTHO ? 1 / sqrt(points) : is_divided ? 1 / points : 1;
  return WS_OK;
}

static const ws_dtype_t* dtype_of(const ws_fft_job_t* job, const ws_signals_t* signals) {
  return signals->form == WS_FFT_FORM_REAL ? ws_dtype_real(job->dtype) : job->dtype;
}

static void fill(ws_steps_t* steps, ws_array_t* array, int axis, ws_fft_job_t* job,
                 ws_array_t* result) {
  if (steps->status || !ws_array_size(result)) return;
  if (!ws_array_size(array)) {
    WS_STEP_DO(steps, ws_array_assign(result, ws_value_int(0)));
    return;
  }
  const ws_dtype_t* dtype = dtype_of(job, &job->source);
  if (ws_array_dtype(array) != dtype || !ws_has_whole_elements(&array->operand.layout) ||
      !place(&array->operand, &result->operand, axis, job)) {
    const ws_array_t* copy = WS_STEP(steps, ws_array_convert, array,
                                     &WS_DESC(ws_array_desc_t, .dtype = dtype), WS_COPY_ALWAYS);
    if (copy) place(&copy->operand, &result->operand, axis, job);
  }
  WS_STEP_DO(steps, ws_fft_run(job));
}

ws_status_t ws_fft(ws_array_t* array, int64_t axis, const ws_fft_desc_t* desc,
                   ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_fft_desc_t given = {0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  int along;
  WS_TRY(ws_axis_normalize(axis, ws_array_ndim(array), &along));
  ws_fft_job_t job = {0};
  WS_TRY(describe(array, along, &given, &job));
  ws_axes_t axes;
  const ws_layout_t like = ws_layout_copy(&array->operand.layout, &axes);
  like.shape[along] = given.kind == WS_FFT_FROM_REAL ? job.points / 2 + 1 : job.points;
  WS_TRY(ws_shape_check(like.ndim, like.shape, job.dtype));
  ws_steps_t steps = {0};
  ws_array_t* result = ws_step_empty(&steps, ws_array_device(array), dtype_of(&job, &job.result),
                                     like.ndim, like.shape);
  fill(&steps, array, along, &job, result);
  ws_steps_give(&steps, result, out_array);
  return ws_steps_end(&steps);
}

void ws_fft_clear_plans(ws_device_t* device) { ws_fft_cache_clear(device); }
