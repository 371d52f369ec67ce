// Transforms as legs: one for each pass, or by Bluestein's method two.
#include "ops/fft/fft.h"

#include <inttypes.h>

#include "ops/defer.h"
#include "ops/elementwise/elementwise.h"
#include "ops/fft/kernel.h"
#include "ops/fft/library.h"
#include "runtime/replay/batch.h"

enum { GPU_ROOM_BYTES = 1 << 30, CPU_ROOM_BYTES = 4 << 20 };

// Treats a real signal as pairs where it can. Unfolding their spectrum needs all of it in one
// block.
static ws_fft_key_t key_of(ws_device_t* device, const ws_transform_t* transform,
                           const ws_dtype_t* result) {
  ws_fft_key_t key = {device, result->has_float64 ? WS_COMPLEX128 : WS_COMPLEX64, transform->points,
                      .is_across = transform->is_across};
  const int64_t half = key.points / 2;
  key.is_halved = transform->kind != WS_FFT_COMPLEX && key.points % 2 == 0 && half >= 2 &&
                  ws_fft_is_smooth(half) &&
                  (transform->kind == WS_FFT_TO_REAL || ws_fft_fits_block(&key, half));
  if (key.is_halved) key.points = half;
  return key;
}

// All of transform `number` as one leg.
static ws_fft_leg_t describe(const ws_fft_job_t* job, int number, const ws_fft_plan_t* plan) {
  const ws_transform_t* transform = &job->transforms[number];
  const bool is_real = ws_graph_output_dtype(job->graph, number)->kind != WS_KIND_COMPLEX;
  const bool is_halved = plan->key.is_halved;
  const float sign = transform->is_inverse ? -1 : 1;
  ws_fft_leg_t leg = {plan,
                      .starts = number,
                      .ends = number,
                      .given = number ? job->extents[number - 1] : job->shape[transform->axis],
                      .wanted = job->extents[number],
                      .signs = {sign, 1, sign},
                      .scale = ws_transform_scale(transform)};
  if (transform->kind == WS_FFT_TO_REAL) {
    leg.source = is_halved ? WS_FFT_FORM_FOLDED : WS_FFT_FORM_HALF;
    leg.result = is_halved ? WS_FFT_FORM_PAIRS : WS_FFT_FORM_REAL;
  } else if (is_real) {
    leg.source = is_halved ? WS_FFT_FORM_PAIRS : WS_FFT_FORM_REAL;
    leg.scale /= 1 + is_halved;
    if (transform->kind == WS_FFT_FROM_REAL && plan->pass_count > 1 && !plan->filter)
      leg.result = WS_FFT_FORM_HALF;
  }
  return leg;
}

// Cuts a leg in two, between which all of the points pass as they are.
static void cut(ws_fft_leg_t* first, ws_fft_leg_t* second) {
  *second = *first;
  first->ends = second->starts = WS_FFT_NONE;
  first->result = second->source = WS_FFT_FORM_COMPLEX;
  first->wanted = second->given = first->plan->length;
  first->after = second->before = 0;
  first->scale = first->signs[2] = second->signs[0] = 1;
}

// Returns how many it adds. Bluestein's inverse transform is a forward one between two
// conjugations.
static int add_legs(const ws_fft_job_t* job, int number, const ws_fft_plan_t* plan,
                    ws_fft_leg_t* legs) {
  *legs = describe(job, number, plan);
  if (!plan->filter) return 1;
  legs->before = legs->after = plan->chirp;
  cut(&legs[0], &legs[1]);
  legs[0].after = plan->filter;
  legs[0].signs[2] = legs[1].signs[1] = -1;
  return 2;
}

// Gives each pass of each leg a kernel. They go back and forth between two rooms.
static ws_status_t run_passes(const ws_fft_signals_t* signals, int count, const ws_fft_leg_t* legs,
                              ws_buffer_t* const* rooms) {
  const int passes = legs->plan->pass_count, last = count * passes - 1;
  ws_fft_leg_t rest = *legs;
  for (int i = 0; i <= last; i++) {
    ws_fft_leg_t leg = i % passes ? rest : legs[i / passes];
    leg.pass = i % passes;
    if (leg.pass + 1 < passes) cut(&leg, &rest);
    if (leg.pass + 2 == passes && rest.result == WS_FFT_FORM_HALF) leg.result = WS_FFT_FORM_THINNED;
    WS_TRY(ws_fft_launch(signals, 1, &leg, i ? rooms[(i - 1) % 2] : NULL,
                         i < last ? rooms[i % 2] : NULL));
  }
  return WS_OK;
}

// Takes the signals in shares along the batch's slowest axis, which bounds the rooms.
static ws_status_t run_shares(ws_fft_signals_t* signals, int count, const ws_fft_leg_t* legs) {
  const ws_fft_plan_t* plan = legs->plan;
  ws_loop_t* batch = &signals->batch;
  const int axis = batch->rank - 1;
  const int64_t extent = batch->shape[axis], inner = batch->size / extent;
  const int64_t bytes = inner * plan->length * plan->key.dtype->size;
  const int64_t most = plan->key.device->target->is_gpu ? GPU_ROOM_BYTES : CPU_ROOM_BYTES;
  const int64_t share = plan->key.is_across ? extent : WS_MIN(WS_MAX(most / bytes, 1), extent);
  ws_buffer_t* rooms[2] = {NULL, NULL};
  ws_status_t status = WS_OK;
  for (int i = 0; !status && i < WS_MIN(count * plan->pass_count - 1, 2); i++)
    status = ws_buffer_allocate(plan->key.device, share * bytes, &rooms[i]);
  for (int64_t first = 0; !status && first < extent; first += share) {
    batch->shape[axis] = WS_MIN(share, extent - first);
    batch->size = inner * batch->shape[axis];
    status = run_passes(signals, count, legs, rooms);
    for (int i = 0; i < batch->count; i++) batch->offsets[i] += share * batch->strides[i][axis];
  }
  ws_buffer_release(rooms[0]);
  ws_buffer_release(rooms[1]);
  return status;
}

static void find_signals(const ws_fft_job_t* job, ws_fft_signals_t* signals) {
  const int axis = job->transforms->axis;
  const int count = job->graph->input_count + job->graph->output_count - 2 * job->count;
  ws_layout_t layouts[WS_MAX_OPERANDS];
  const ws_layout_t* listed[WS_MAX_OPERANDS];
  int64_t shape[WS_MAX_RANK];
  for (int i = 0; i < job->ndim; i++) shape[i] = i == axis ? 1 : job->shape[i];
  for (int i = 0; i < count; i++) {
    layouts[i] = job->operands[i]->layout;
    layouts[i].shape = shape;
    listed[i] = &layouts[i];
    signals->strides[i] = layouts[i].strides[axis];
  }
  signals->job = job;
  signals->input_count = job->graph->input_count - job->count;
  ws_loop_init(&signals->batch, count, listed, count - 1, WS_LOOP_MEMORY_ORDER);
}

ws_status_t ws_fft_run_job(const ws_fft_job_t* job) {
  ws_fft_signals_t signals;
  find_signals(job, &signals);
  ws_device_t* device = job->operands[signals.input_count]->buffer->device;
  ws_fft_plan_t plans[WS_FFT_MAX_CHAIN];
  ws_fft_leg_t legs[WS_FFT_MAX_LEGS];
  int found = 0, count = 0;
  ws_status_t status = WS_OK;
  for (; found < job->count; found++) {
    const ws_fft_key_t key =
        key_of(device, &job->transforms[found], ws_graph_output_dtype(job->graph, found));
    if ((status = ws_fft_plan_find(&key, &plans[found]))) break;
    count += add_legs(job, found, &plans[found], legs + count);
  }
  if (!status && count)
    status = plans->pass_count > 1 ? run_shares(&signals, count, legs)
                                   : ws_fft_launch(&signals, count, legs, NULL, NULL);
  while (found) ws_batch_release(plans[--found].tables);
  return status;
}

// ---- One transform alone ----

// Without a result, it is the graph of what the transform is given.
typedef struct graph_key_t {
  const ws_dtype_t *source, *item, *result;
} graph_key_t;

static void build_graph(ws_graph_t* graph, const void* context) {
  const graph_key_t* key = context;
  const ws_node_id_t source = ws_graph_input(graph, key->source);
  const ws_node_id_t result = key->result ? ws_graph_input(graph, key->result) : 0;
  ws_graph_output(graph, ws_graph_cast(graph, source, key->item));
  if (key->result) ws_graph_output(graph, result);
}

static ws_status_t find_graph(const ws_transform_t* transform, const ws_operand_t* source,
                              const ws_operand_t* result, bool is_whole, ws_graph_t** out_graph) {
  static ws_map_t graphs;
  const ws_dtype_t* complex = result->layout.dtype->has_float64 ? WS_COMPLEX128 : WS_COMPLEX64;
  const bool is_real =
      transform->kind != WS_FFT_TO_REAL && source->layout.dtype->kind != WS_KIND_COMPLEX;
  const graph_key_t key = {source->layout.dtype, is_real ? ws_dtype_real(complex) : complex,
                           is_whole ? result->layout.dtype : NULL};
  return ws_graph_intern(&graphs, &key, sizeof key, build_graph, out_graph);
}

ws_status_t ws_fft_run_directly(const ws_transform_t* transform, const ws_operand_t* source,
                                const ws_operand_t* result) {
  const ws_operand_t* operands[] = {source, result};
  ws_fft_job_t job = {.operands = operands,
                      .ndim = source->layout.ndim,
                      .shape = source->layout.shape,
                      .count = 1,
                      .transforms = {*transform},
                      .extents = {ws_transform_extent(transform)}};
  WS_TRY(find_graph(transform, source, result, true, &job.graph));
  return ws_fft_run_job(&job);
}

// Whether at least a few signals lie closer to each other than their own points do.
static bool lies_across(const ws_layout_t* layout, int along) {
  int64_t signals = 1;
  for (int axis = 0; axis < layout->ndim; axis++)
    if (layout->strides[axis] && ws_abs(layout->strides[axis]) < ws_abs(layout->strides[along]))
      signals *= layout->shape[axis];
  return signals >= 4;
}

ws_status_t ws_fft_run(ws_transform_t transform, const ws_operand_t* source,
                       const ws_operand_t* result) {
  WS_OFFER(ws_fft_offer_library(&transform, source, result));
  const int axis = transform.axis;
  transform.is_across = lies_across(&source->layout, axis) || lies_across(&result->layout, axis);
  const ws_fft_key_t key = key_of(result->buffer->device, &transform, result->layout.dtype);
  ws_fft_plan_t plan;
  WS_TRY(ws_fft_plan_find(&key, &plan));
  ws_buffer_release(plan.tables);
  const int64_t signals = ws_layout_size(&result->layout) / result->layout.shape[axis];
  for (int i = 0; i < plan.pass_count; i++)
    if (signals > INT32_MAX / (plan.length / plan.passes[i].length))
      return WS_FAIL(WS_ERROR_VALUE,
                     "%" PRId64 " transforms of %d points are too many for one call", signals,
                     (int)transform.points);
  transform.is_whole = plan.pass_count == 1;
  ws_graph_t* items;
  WS_TRY(find_graph(&transform, source, result, false, &items));
  WS_OFFER(ws_defer_transform(&transform, items, source, result));
  return ws_fft_run_directly(&transform, source, result);
}
