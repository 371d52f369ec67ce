#include "ops/index/gather.h"

#include <inttypes.h>
#include <string.h>

#include "ops/defer.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "ops/index/gather_launch.h"
#include "runtime/queue/flag.h"
#include "runtime/queue/submit.h"

enum { MAX_CLAIMS = 1 << 30 };

// How many positions each lookup has, once broadcast.
static int64_t count_entries(const ws_gather_job_t* job) {
  int64_t entries = 1;
  for (int axis = 0; axis < job->table.layout.ndim; axis++)
    if (job->axes >> axis & 1) entries *= job->table.layout.shape[axis];
  return entries;
}

// The words are those of ws_complain, in kernels/index/lookup.h.
static ws_status_t explain(const int64_t* words, const void* context) {
  (void)context;
  return WS_FAIL(WS_ERROR_INDEX,
                 "index %" PRId64 " is out of bounds for axis %" PRId64 " with size %" PRId64,
                 words[1], words[2], words[3]);
}

static ws_status_t scatter_last(const ws_gather_job_t* job, ws_gather_pass_t pass);

// In two halves of the outermost axis that has two, the later one last.
static ws_status_t scatter_halves(const ws_gather_job_t* job, ws_gather_pass_t pass) {
  const ws_layout_t* whole = &job->table.layout;
  int axis = 0;
  while (!(job->axes >> axis & 1) || whole->shape[axis] == 1) axis++;
  ws_axes_t axes;
  ws_lookup_t lookups[WS_MAX_LOOKUPS];
  ws_gather_job_t half = *job;
  half.table.layout = ws_layout_copy(whole, &axes);
  half.lookups = lookups;
  for (int i = 0; i < job->count; i++) lookups[i] = job->lookups[i];
  const int64_t first = half.table.layout.shape[axis] /= 2;
  WS_TRY(scatter_last(&half, pass));
  half.table.layout.shape[axis] = whole->shape[axis] - first;
  half.table.layout.offset += first * whole->strides[axis];
  half.list.layout.offset +=
      first * ws_layout_broadcast_stride(&job->list.layout, whole->ndim, axis);
  for (ws_lookup_t* lookup = lookups; lookup < lookups + job->count; lookup++)
    lookup->positions.layout.offset +=
        first * ws_layout_broadcast_stride(&lookup->positions.layout, whole->ndim, axis);
  return scatter_last(&half, pass);
}

static ws_status_t scatter_last(const ws_gather_job_t* job, ws_gather_pass_t pass) {
  const int64_t entries = count_entries(job);
  if (entries > MAX_CLAIMS) return scatter_halves(job, pass);
  pass.claim_bits = ws_log2_up((uint64_t)(entries + entries / 2 + 1));
  const int64_t bytes = WS_CLAIMS_HEAD_BYTES + (INT64_C(4) << pass.claim_bits);
  WS_TRY(ws_buffer_allocate(job->table.buffer->device, bytes, &pass.claims));
  ws_status_t status = ws_submit_zero(pass.claims, 0, bytes);
  pass.step = WS_STEP_CLAIM;
  if (!status) status = ws_gather_launch(job, &pass);
  pass.step = WS_STEP_SCATTER_CLAIMED;
  if (!status) status = ws_gather_launch(job, &pass);
  ws_buffer_release(pass.claims);
  return status;
}

// Whether different values might go to one position.
static bool may_collide(const ws_gather_job_t* job) {
  const ws_layout_t* whole = &job->table.layout;
  for (int axis = 0; axis < whole->ndim && !job->is_unique; axis++)
    if (job->axes >> axis & 1 && ws_layout_broadcast_stride(&job->list.layout, whole->ndim, axis))
      return true;
  return false;
}

static ws_status_t run_steps(const ws_gather_job_t* job, ws_gather_pass_t pass) {
  if (pass.step != WS_STEP_SCATTER) return ws_gather_launch(job, &pass);
  pass.is_serial = may_collide(job) && job->table.buffer->device->backend->is_host;
  const bool claims = may_collide(job) && !pass.is_serial;
  // Nothing is written once the flag is set, so all positions are looked at first. Claims do that
  // too.
  if (pass.flag && !(claims && count_entries(job) <= MAX_CLAIMS))
    WS_TRY(ws_gather_launch(job, &(ws_gather_pass_t){WS_STEP_CHECK, .flag = pass.flag}));
  return claims ? scatter_last(job, pass) : ws_gather_launch(job, &pass);
}

static ws_status_t run(const ws_gather_job_t* job, ws_gather_step_t step) {
  if (!count_entries(job)) return WS_OK;
  for (const ws_lookup_t* lookup = job->lookups; lookup < job->lookups + job->count; lookup++)
    if (!lookup->extent)
      return WS_FAIL(WS_ERROR_INDEX, "every index is out of bounds for axis %d with size 0",
                     lookup->axis);
  ws_gather_pass_t pass = {.step = ws_layout_size(&job->table.layout) ? step : WS_STEP_CHECK};
  if (job->bounds != WS_BOUNDS_RAISE)
    return pass.step == WS_STEP_CHECK ? WS_OK : run_steps(job, pass);
  WS_TRY(ws_flag_create(job->table.buffer->device, &pass.flag));
  ws_status_t status = run_steps(job, pass);
  if (!status) status = ws_flag_check(pass.flag, explain, NULL, 0);
  ws_buffer_release(pass.flag);
  return status;
}

// A gather that cannot fail, as a graph, which other work can take in.
typedef struct gather_key_t {
  const ws_dtype_t *dtype, *positions;
  int64_t bounds;
} gather_key_t;

static void build_gather(ws_graph_t* graph, const void* context) {
  const gather_key_t* key = context;
  const ws_node_id_t table = ws_graph_input(graph, &ws_read_address);
  ws_node_id_t at = ws_graph_cast(graph, ws_graph_input(graph, key->positions), WS_INT64);
  const ws_node_id_t last = ws_graph_scalar(graph, WS_INT64),
                     extent = ws_graph_scalar(graph, WS_INT64),
                     stride = ws_graph_scalar(graph, WS_INT64);
  ws_graph_scalar(graph, WS_INT64);  // the bounds
  at = key->bounds == WS_BOUNDS_WRAP
           ? ws_graph_binary(graph, WS_OP_REMAINDER, at, extent)
           : ws_graph_binary(
                 graph, WS_OP_MINIMUM,
                 ws_graph_binary(graph, WS_OP_MAXIMUM, at, ws_graph_zero(graph, WS_INT64)), last);
  at = ws_graph_binary(graph, WS_OP_ADD, ws_graph_cast(graph, table, WS_INT64),
                       ws_graph_binary(graph, WS_OP_MULTIPLY, at, stride));
  ws_graph_output(graph, ws_graph_load(graph, at, table, key->dtype));
}

static ws_status_t gather_alone(const ws_operand_t* const* operands, const void* scalars) {
  int64_t given[4];
  memcpy(given, scalars, sizeof given);
  const ws_lookup_t lookup = {*operands[1], given[1], given[2], 0};
  ws_gather_job_t job = {*operands[0], *operands[2], 1, &lookup, .bounds = (ws_bounds_t)given[3]};
  job.table.layout.dtype = job.list.layout.dtype;
  job.table.layout.shape = job.list.layout.shape;
  for (int axis = 0; axis < job.list.layout.ndim; axis++)
    job.axes |= (uint64_t)(lookup.positions.layout.strides[axis] != 0) << axis;
  return run(&job, WS_STEP_GATHER);
}

static ws_status_t defer(const ws_gather_job_t* job) {
  static ws_map_t graphs;
  const ws_lookup_t* lookup = job->lookups;
  const ws_dtype_t* dtype = job->table.layout.dtype;
  if (job->count != 1 || job->bounds == WS_BOUNDS_RAISE || !lookup->extent ||
      ws_dtype_is_record(dtype) || lookup->positions.layout.dtype == WS_UINT64 ||
      lookup->stride % dtype->alignment || !ws_operand_is_aligned_to(&job->table, dtype->alignment))
    return WS_DECLINED;
  const gather_key_t key = {dtype, lookup->positions.layout.dtype, job->bounds};
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_gather, &graph));
  ws_operand_t table = job->table;
  table.layout.dtype = &ws_read_address;
  return ws_defer_map(graph, (const ws_operand_t*[]){&table, &lookup->positions, &job->list},
                      (int64_t[]){lookup->extent - 1, lookup->extent, lookup->stride, job->bounds},
                      gather_alone);
}

ws_status_t ws_gather_run(const ws_gather_job_t* job) {
  WS_OFFER(defer(job));
  return run(job, WS_STEP_GATHER);
}

ws_status_t ws_scatter_run(const ws_gather_job_t* job) { return run(job, WS_STEP_SCATTER); }
