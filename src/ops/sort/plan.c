#include "ops/sort/plan.h"

enum {
  // On a GPU
  MERGE_THREADS = 256,
  LOOK_BACK_LIMIT = (1 << 30) - (1 << 16),  // what 30 bits count, less a tile's padding
  MOST_SPANS = 512,                         // in a row; one thread adds them up
  LONGEST_SPAN = 1 << 30,                   // its counts have 32 bits
  SHARED_SLACK = 64,                        // for a struct's small members and padding
  // On the CPU
  CPU_BLOCK_KEYS = 1 << 13,
  CPU_MOST_LANES = 16,  // short rows are sorted a vector of them at a time
  CPU_TILE_KEYS = 1 << 15,
  // Counts up to this size are not worth a second batch.
  SMALL_WORK = 1 << 20,
};

uint64_t ws_sort_key_flip(const ws_dtype_t* dtype) {
  return dtype->kind == WS_KIND_SIGNED ? UINT64_C(1) << (8 * dtype->size - 1) : 0;
}

static uint64_t last_key(const ws_dtype_t* dtype, uint64_t flip) {
  if (dtype->kind != WS_KIND_FLOAT || !flip) return ~flip;
  return ws_dtype_infinity(dtype) | UINT64_C(1) << (8 * dtype->size - 1);
}

static int64_t count_size(const ws_sort_plan_t* plan) { return plan->kind.is_wide ? 8 : 4; }

static void plan_cpu(ws_sort_plan_t* plan) {
  ws_sort_task_t* task = &plan->task;
  const int64_t workers = plan->device->target->compute_units;
  plan->kind.threads = 1;
  // Up to this length, comparing all pairs beats passes over 256 counts.
  plan->kind.items = 48 * WS_MIN(plan->kind.key_size, 4);
  const int64_t tiles = WS_MIN(2 * workers, task->length / CPU_TILE_KEYS);
  if (workers == 1 || tiles < 2 || task->rows >= 4 * workers || task->rows % workers == 0) {
    task->rows_in_block = ws_divide_up(CPU_BLOCK_KEYS, task->length);
    if (task->rows_in_block > CPU_MOST_LANES)
      task->rows_in_block = ws_round_up(task->rows_in_block, CPU_MOST_LANES);
    plan->needs_spares = task->length > plan->kind.items;
    return;
  }
  plan->method = WS_SORT_THREE_STEPS;
  task->tile = ws_divide_up(task->length, tiles);
  task->spans = task->tiles = ws_divide_up(task->length, task->tile);
  task->span = 1;
}

// False if a row does not fit in a block.
static bool plan_merge(ws_sort_plan_t* plan) {
  ws_sort_kind_t* kind = &plan->kind;
  ws_sort_task_t* task = &plan->task;
  const ws_target_t* target = plan->device->target;
  const bool has_warps = plan->device->backend->has_warps;
  const int item_size = kind->key_size + (kind->index_size || kind->float_code ? 2 : 0);
  // OpenCL promises a kernel no particular block size, and 256 is what all devices run.
  const int64_t most_threads = !has_warps ? MERGE_THREADS : item_size > 6 ? 512 : 1024;
  int items = 17;
  if (task->length <= 5)
    items = 5;
  else if (ws_round_up(task->length, 9) * 5 < ws_round_up(task->length, 17) * 4)
    items = 9;
  while ((int64_t)MERGE_THREADS * items * item_size + SHARED_SLACK > target->max_shared &&
         items > 3)
    items -= 2;
  const int64_t lanes = ws_divide_up(task->length, items);
  if (lanes > most_threads) return false;
  const int threads = WS_MAX(MERGE_THREADS, 1 << ws_log2_up(lanes));
  plan->shared = (int64_t)threads * items * item_size + SHARED_SLACK;
  if (plan->shared > target->max_shared) return false;
  kind->threads = threads;
  kind->items = items;
  kind->resident = (item_size > 6 ? 512 : 1024) / threads;
  task->lanes = lanes;
  task->rows_in_block = threads / lanes;
  task->reciprocal = (INT64_C(1) << 32) / task->length + 1;
  return true;
}

// The most keys for a thread that its registers and the block's memory hold.
static int most_items(const ws_sort_plan_t* plan, int64_t fixed_bytes) {
  const ws_sort_kind_t* kind = &plan->kind;
  const int words = (kind->key_size + 3) / 4 + kind->index_size / 4;
  const int64_t room = (plan->device->target->max_shared - fixed_bytes) /
                       ((int64_t)kind->threads * (kind->key_size + kind->index_size));
  // Ordering a float64 takes so many registers that fewer keys fit beside it.
  const int pairs = plan->method != WS_SORT_ONE_SWEEP ? 16 : plan->dtype == WS_FLOAT64 ? 18 : 24;
  return (int)WS_MAX(1, WS_MIN(room, words == 1 ? 24 : 2 * pairs / words));
}

static void plan_radix(ws_sort_plan_t* plan) {
  ws_sort_kind_t* kind = &plan->kind;
  ws_sort_task_t* task = &plan->task;
  const int64_t units = plan->device->target->compute_units;
  const bool has_warps = plan->device->backend->has_warps;
  plan->method = has_warps ? WS_SORT_ONE_SWEEP : WS_SORT_THREE_STEPS;
  kind->threads = !has_warps ? WS_SORT_DIGITS : kind->index_size || kind->key_size > 4 ? 384 : 512;
  kind->resident = 2;
  // As ws_tile_t in kernels/sort/scatter.cl.
  const int64_t counters =
      has_warps ? kind->threads / 32 * WS_SORT_DIGITS : kind->threads / 16 * (WS_SORT_DIGITS + 1);
  const int64_t sums = has_warps ? 8 : WS_SORT_DIGITS + 16;
  const int64_t fixed = (WS_SORT_DIGITS + sums) * count_size(plan) + 4 * counters + SHARED_SLACK;

  // Smaller tiles where they leave less padding, or where there are too few to go round.
  const int64_t most = most_items(plan, fixed), fewer = ws_divide_up(3 * most, 4), overhead = 3;
  const int64_t tiles = ws_divide_up(task->length, kind->threads * most);
  kind->items = (int32_t)most;
  if (plan->device->target->is_gpu && task->rows * tiles < units)
    kind->items = (int32_t)ws_divide_up(most, 2);
  else if (ws_divide_up(task->length, kind->threads * fewer) * (fewer + overhead) <
           tiles * (most + overhead))
    kind->items = (int32_t)fewer;

  task->tile = (int64_t)kind->threads * kind->items;
  task->tiles = ws_divide_up(task->length, task->tile);
  const int64_t blocks = has_warps ? 8 * units : MOST_SPANS;
  task->span = WS_MIN(ws_divide_up(task->tiles, ws_divide_up(blocks, task->rows)),
                      LONGEST_SPAN / task->tile);
  task->spans = ws_divide_up(task->tiles, task->span);
  plan->shared = fixed + task->tile * (kind->key_size + kind->index_size);
}

// Rows of a few tiles have many counts for their keys. Batches keep those to a twelfth of the data.
static void plan_batches(ws_sort_plan_t* plan) {
  const ws_sort_task_t* task = &plan->task;
  const int64_t line = WS_SORT_DIGITS * count_size(plan);
  const int64_t row_bytes =
      line *
      (task->tiles + (plan->method == WS_SORT_ONE_SWEEP ? plan->kind.key_size : 1 + task->spans));
  const int64_t data = task->rows * task->length * (plan->kind.key_size + plan->kind.index_size);
  const int64_t batches = ws_divide_up(task->rows * row_bytes, WS_MAX(data / 12, SMALL_WORK));
  plan->batch = ws_divide_up(task->rows, batches);
  plan->work_bytes = line + plan->batch * row_bytes;
  plan->needs_spares = plan->kind.key_size > 1;
}

void ws_sort_plan(const ws_sort_job_t* job, ws_sort_plan_t* plan) {
  const ws_layout_t* layout = &job->input->layout;
  const ws_dtype_t* dtype = layout->dtype;
  ws_device_t* device = job->input->buffer->device;
  const int64_t length = layout->shape[layout->ndim - 1];
  const uint64_t flip = ws_sort_key_flip(dtype) ^ (job->is_descending ? UINT64_MAX : 0);
  *plan = (ws_sort_plan_t){
      device, dtype, WS_SORT_WHOLE_ROWS,
      .kind = {.device = device->number,
               .key_size = dtype->size,
               .float_code = dtype->kind == WS_KIND_FLOAT ? (int32_t)dtype->code : 0,
               .is_bool = dtype == WS_BOOL,
               .index_size = !job->indices         ? 0
                             : length > UINT32_MAX ? 8
                                                   : 4,
               .is_wide = length > LOOK_BACK_LIMIT},
      .task = {.rows = ws_layout_size(layout) / length,
               .length = length,
               .flip = flip,
               .padding = last_key(dtype, flip)}};
  if (device->backend->is_host)
    plan_cpu(plan);
  else if (!plan_merge(plan))
    plan_radix(plan);
  if (plan->method != WS_SORT_WHOLE_ROWS) plan_batches(plan);
}
