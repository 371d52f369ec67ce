// From a gather or a scatter to a kernel's loop, source and arguments.
#include "ops/index/gather_launch.h"

#include "base/embedded.h"
#include "ops/walk.h"

enum { GPU_THREADS = 256, GPU_FLIGHT_BYTES = 64, GPU_MAX_BATCH = 8, CPU_BLOCK_WORDS = 1 << 15 };

// The loop's operands. Where there are claims, an entry's key and number follow the lookups.
enum { TABLE, LIST, FIRST_LOOKUP };

typedef struct kind_t {
  uint8_t step, bounds, lookups, batch;
  ws_walk_kind_t walk;
} kind_t;

typedef struct plan_t {
  const ws_gather_job_t* job;
  const ws_gather_pass_t* pass;
  ws_device_t* device;
  kind_t kind;
  const ws_dtype_t* dtypes[WS_MAX_OPERANDS];
  ws_loop_t loop;
} plan_t;

static const ws_operand_t* operand_at(const ws_gather_job_t* job, int i) {
  return i == TABLE  ? &job->table
         : i == LIST ? &job->list
                     : &job->lookups[i - FIRST_LOOKUP].positions;
}

static bool moves(ws_gather_step_t step) { return step != WS_STEP_CHECK && step != WS_STEP_CLAIM; }

// A step that moves elements walks their bytes too. The others walk the entries only.
static void init_loop(plan_t* plan) {
  const ws_gather_job_t* job = plan->job;
  const ws_layout_t* whole = &job->table.layout;
  const int arrays = FIRST_LOOKUP + job->count, count = arrays + (plan->pass->claims ? 2 : 0);
  // A shape with elements has fewer than WS_MAX_RANK extents above 1. These fill from the end.
  int64_t shape[WS_MAX_RANK], strides[WS_MAX_OPERANDS][WS_MAX_RANK], entries = 1;
  int first = WS_MAX_RANK - 1;
  shape[first] = moves(plan->pass->step) ? whole->dtype->size : 1;
  for (int i = 0; i < count; i++) strides[i][first] = i < FIRST_LOOKUP;
  for (int axis = whole->ndim - 1; axis >= 0; axis--) {
    const bool is_spanned = job->axes >> axis & 1;
    if (whole->shape[axis] == 1 || !(is_spanned || moves(plan->pass->step))) continue;
    shape[--first] = whole->shape[axis];
    for (int i = 0; i < arrays; i++)
      strides[i][first] =
          ws_layout_broadcast_stride(&operand_at(job, i)->layout, whole->ndim, axis);
    strides[arrays][first] = is_spanned ? whole->strides[axis] : 0;
    strides[arrays + 1][first] = is_spanned ? entries : 0;
    if (is_spanned) entries *= whole->shape[axis];
  }
  ws_layout_t parts[WS_MAX_OPERANDS];
  const ws_layout_t* layouts[WS_MAX_OPERANDS];
  for (int i = 0; i < count; i++) {
    const ws_layout_t* own = i < arrays ? &operand_at(job, i)->layout : NULL;
    plan->dtypes[i] = own && i >= FIRST_LOOKUP ? own->dtype : WS_UINT8;
    parts[i] = (ws_layout_t){plan->dtypes[i], WS_MAX_RANK - first, shape + first,
                             strides[i] + first, own ? own->offset : 0};
    layouts[i] = &parts[i];
  }
  ws_loop_init(&plan->loop, count, layouts, TABLE, WS_LOOP_INDEX_ORDER);
}

// Counts the bytes along axis 0, which now include any rows that are dense on both sides, in words.
static void widen(plan_t* plan) {
  ws_loop_t* loop = &plan->loop;
  int64_t bits = ws_walk_address_bits(loop, TABLE, 1) | ws_walk_address_bits(loop, LIST, 1);
  for (int i = 0; i < loop->count; i++)
    if (loop->strides[i][0] != (i < FIRST_LOOKUP)) return;
  for (int i = 0; i < plan->job->count; i++) bits |= plan->job->lookups[i].stride;
  const ws_dtype_t* word = plan->dtypes[TABLE] = plan->dtypes[LIST] =
      ws_walk_word(loop->shape[0], bits);
  loop->strides[TABLE][0] = loop->strides[LIST][0] = word->size;
  loop->size /= word->size;
  if ((loop->shape[0] /= word->size) > 1 || loop->rank == 1) return;
  for (int axis = 1; axis < loop->rank; axis++) ws_loop_swap_axes(loop, axis - 1, axis);
  loop->rank--;
}

// The top bits of a key times this are its slot. Keys that lie close enough get a slot each, and
// only then is it even.
static uint64_t choose_scrambler(const ws_gather_job_t* job, int claim_bits) {
  const ws_layout_t* whole = &job->table.layout;
  int64_t bits = INT64_C(1) << 30, range = 0;
  for (int axis = 0; axis < whole->ndim; axis++) {
    if (!(job->axes >> axis & 1)) continue;
    bits |= whole->strides[axis];
    range += (whole->shape[axis] - 1) * ws_abs(whole->strides[axis]);
  }
  for (const ws_lookup_t* lookup = job->lookups; lookup < job->lookups + job->count; lookup++) {
    bits |= lookup->stride;
    range += (lookup->extent - 1) * ws_abs(lookup->stride);
  }
  const int key_bits = claim_bits + __builtin_ctzll((uint64_t)bits);
  return range >> key_bits ? UINT64_C(0x9e3779b97f4a7c15) : UINT64_C(1) << (64 - key_bits);
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const plan_t* plan = context;
  const kind_t* kind = &plan->kind;
  ws_source_define(source, "WS_STEP", kind->step);
  ws_source_define(source, "WS_BOUNDS", kind->bounds);
  ws_source_define(source, "WS_LOOKUP_COUNT", kind->lookups);
  ws_source_define(source, "WS_BATCH", kind->batch);
  ws_source_define(source, "WS_THREADS", GPU_THREADS);
  ws_source_list(source, "WS_LOOKUPS", FIRST_LOOKUP, FIRST_LOOKUP + kind->lookups);
  ws_text_printf(source, "#define WS_WORD %s\n", plan->dtypes[TABLE]->storage_type);
  ws_walk_emit(&kind->walk, plan->dtypes, source);
  ws_embedded_append(source, "index/lookup.h");
  if (plan->pass->claims) ws_embedded_append(source, "index/claims.h");
  ws_embedded_append(source,
                     plan->device->backend->is_host ? "index/gather_cpu.h" : "index/gather.cl");
  return WS_OK;
}

ws_status_t ws_gather_launch(const ws_gather_job_t* job, const ws_gather_pass_t* pass) {
  static ws_map_t kernels;
  plan_t plan;
  plan.job = job;
  plan.pass = pass;
  plan.device = job->table.buffer->device;
  init_loop(&plan);
  if (moves(pass->step)) widen(&plan);
  const int64_t size = plan.loop.size;
  const int batch = plan.device->target->is_gpu && moves(pass->step)
                        ? WS_MIN(GPU_FLIGHT_BYTES / plan.dtypes[TABLE]->size, GPU_MAX_BATCH)
                        : 1;
  plan.kind = (kind_t){(uint8_t)pass->step, (uint8_t)job->bounds, (uint8_t)job->count,
                       .batch = (uint8_t)batch};
  ws_walk_classify(plan.device, &plan.loop, plan.dtypes, 0, size, &plan.kind.walk);
  const int64_t share = plan.device->backend->is_host ? CPU_BLOCK_WORDS : GPU_THREADS * batch;

  // The kernel's ws_job_t. In serial work the first block does all; the others mark it as long.
  int64_t own[4 + 3 * WS_MAX_LOOKUPS] = {
      size, pass->is_serial ? size : share,
      pass->claims ? (int64_t)choose_scrambler(job, pass->claim_bits) : 0, pass->claim_bits};
  int64_t* words = own + 4;
  ws_argument_t arguments[WS_MAX_OPERANDS + 4], *argument = arguments;
  const bool gathers = pass->step == WS_STEP_GATHER || pass->step == WS_STEP_CHECK;
  *argument++ = ws_argument_read((gathers ? job->table : job->list).buffer, 0);
  for (const ws_lookup_t* lookup = job->lookups; lookup < job->lookups + job->count; lookup++) {
    *argument++ = ws_argument_read(lookup->positions.buffer, 0);
    *words++ = lookup->extent;
    *words++ = lookup->stride;
    *words++ = lookup->axis;
  }
  ws_buffer_t* target = pass->step == WS_STEP_CHECK ? pass->flag
                        : gathers                   ? job->list.buffer
                                                    : job->table.buffer;
  *argument++ = ws_argument_write(target, 0);
  *argument++ = ws_argument_write(pass->flag ? pass->flag : target, 0);
  *argument++ = ws_argument_write(pass->claims ? pass->claims : target, 0);
  return ws_walk_launch(
      &(ws_walk_launch_t){plan.device, &kernels, &plan.kind, &plan.kind.walk, write_source, &plan,
                          &plan.loop, .blocks = ws_divide_up(size, share), .threads = GPU_THREADS,
                          .buffer_count = (size_t)(argument - arguments), .arguments = arguments,
                          .own = own, .own_size = (size_t)(words - own) * sizeof own[0]});
}
