// A transform as a chain of passes, or by Bluestein's method as a convolution of two such chains.
#include "ops/fft/fft.h"

#include <inttypes.h>

#include "ops/fft/pass.h"
#include "runtime/replay/recording.h"

// Room for whole signals of the plan's length, which lie as the source's do.
static ws_status_t make_room(const ws_fft_pass_t* whole, ws_signals_t* out_room) {
  const ws_fft_plan_t* plan = whole->plan;
  *out_room = (ws_signals_t){.count = plan->length};
  int64_t size = plan->key.is_across ? 1 : plan->length;
  for (int axis = 0; axis < WS_FFT_BATCH_RANK; size *= whole->extents[axis++])
    out_room->steps[axis] = size;
  out_room->stride = plan->key.is_across ? size : 1;
  if (plan->key.is_across) size *= plan->length;
  return ws_buffer_allocate(plan->key.device, size * plan->key.dtype->size, &out_room->buffer);
}

// Does what `whole` describes, with all of the plan's passes.
static ws_status_t run_passes(const ws_fft_pass_t* whole) {
  const int last = whole->plan->passes.count - 1;
  ws_signals_t rooms[2] = {{0}, {0}};
  ws_status_t status = WS_OK;
  for (int i = 0; !status && i < WS_MIN(last, 2); i++) status = make_room(whole, &rooms[i]);
  for (int number = 0; !status && number <= last; number++) {
    ws_fft_pass_t pass = *whole;
    pass.number = number;
    if (number > 0) {
      pass.source = rooms[(number - 1) % 2];
      pass.before = 0;
      pass.signs[0] = 1;
    }
    if (number < last) {
      pass.result = rooms[number % 2];
      pass.after = 0;
      pass.scale = pass.signs[2] = 1;
    }
    status = ws_fft_pass_run(&pass);
  }
  ws_buffer_release(rooms[0].buffer);
  ws_buffer_release(rooms[1].buffer);
  return status;
}

// The inverse transform in the middle is a forward one between two conjugations.
static ws_status_t convolve(const ws_fft_pass_t* whole) {
  const ws_fft_plan_t* plan = whole->plan;
  ws_fft_pass_t there = *whole, back = *whole;
  WS_TRY(make_room(whole, &there.result));
  back.source = there.result;
  there.before = back.after = plan->chirp;
  there.after = plan->filter;
  there.scale = 1;
  there.signs[2] = back.signs[1] = -1;
  back.signs[0] = 1;
  ws_status_t status = run_passes(&there);
  if (!status) status = run_passes(&back);
  ws_buffer_release(there.result.buffer);
  return status;
}

// Replaces the filter in the tables with its spectrum.
static ws_status_t transform_filter(const ws_fft_plan_t* plan) {
  static const int64_t one[] = {1, 1, 1};
  const int64_t size = plan->key.dtype->size;
  ws_fft_pass_t whole = {plan, .extents = one,
                         .source = {plan->tables, .offset = plan->filter, 1, plan->length},
                         .signs = {1, 1, 1}, .scale = 1 / (double)plan->length};
  WS_TRY(make_room(&whole, &whole.result));
  ws_status_t status = run_passes(&whole);
  if (!status)
    status = ws_submit_copy(plan->tables, plan->filter * size, whole.result.buffer, 0,
                            plan->length * size);
  ws_buffer_release(whole.result.buffer);
  return status;
}

// A plan is made at once, even in a recording, since later calls share it.
static ws_status_t find_plan(const ws_fft_key_t* key, ws_fft_plan_t* out_plan) {
  if (ws_fft_cache_find(key, out_plan)) return WS_OK;
  ws_recording_t* recording = ws_recording_suspend();
  ws_status_t status = ws_fft_plan_create(key, out_plan);
  if (!status && out_plan->filter && (status = transform_filter(out_plan)))
    ws_buffer_release(out_plan->tables);
  ws_recording_resume(recording);
  if (!status) ws_fft_cache_add(out_plan);
  return status;
}

// Treats a real signal as pairs where it can. Unfolding their spectrum needs all of it in one
// block.
static void halve(ws_fft_key_t* key, ws_fft_pass_t* whole) {
  const int64_t half = key->points / 2;
  if (key->points % 2 || half < 2 || !ws_fft_is_smooth(half)) return;
  if (whole->source.form == WS_FFT_FORM_HALF) {
    whole->source.form = WS_FFT_FORM_FOLDED;
    whole->result.form = WS_FFT_FORM_PAIRS;
  } else if (whole->result.form == WS_FFT_FORM_HALF && ws_fft_plan_passes(key, half).count == 1) {
    whole->source.form = WS_FFT_FORM_PAIRS;
    whole->scale /= 2;
  } else {
    return;
  }
  key->points = half;
  key->is_halved = true;
}

ws_status_t ws_fft_run(const ws_fft_job_t* job) {
  const ws_signals_t* source = &job->source;
  ws_fft_key_t key = {
      source->buffer->device, job->dtype, job->points,
      .is_across = job->extents[0] >= 4 && ws_abs(source->steps[0]) < ws_abs(source->stride)};
  ws_fft_plan_t plan;
  const int32_t sign = job->is_inverse ? -1 : 1;
  ws_fft_pass_t whole = {&plan,
                         .extents = job->extents,
                         .source = *source,
                         .result = job->result,
                         .signs = {sign, 1, sign},
                         .scale = job->scale};
  halve(&key, &whole);
  WS_TRY(find_plan(&key, &plan));
  const int64_t signals = job->extents[0] * job->extents[1] * job->extents[2];
  int64_t shortest = plan.length;
  for (int i = 0; i < plan.passes.count; i++) shortest = WS_MIN(shortest, plan.passes.items[i]);
  ws_status_t status;
  if (signals > INT32_MAX / (plan.length / shortest))
    status = WS_FAIL(WS_ERROR_VALUE,
                     "%" PRId64 " transforms of %" PRId64 " points are too many for one call",
                     signals, job->points);
  else
    status = plan.filter ? convolve(&whole) : run_passes(&whole);
  ws_buffer_release(plan.tables);
  return status;
}
