#include "ops/elementwise_plan.h"

#include <string.h>

enum {
  PACK_BYTES = 16,  // a GPU's widest access
  THREADS = 256,
  // Below these, turning a tile costs more than reading across the cache does.
  TILED_MIN_X = 16,
  TILED_MIN_AREA = 1024,
  GPU_TILE_BYTES = 16 << 10,  // of its widest operand
  GPU_TILE_MEMORY = 40 << 10,
  GPU_MAX_PASSES = 16,
  CPU_TILE_MEMORY = 64 << 10,
  CPU_TILE_ROW_BYTES = 512,
  // A block's share of memory on the CPU: about as long to work through as a worker takes to wake.
  CPU_BLOCK_BYTES = 256 << 10,
  // A block reaches this far past the end of the loop at most.
  INDEX_MARGIN = 1 << 20,
};

static int size_of(const ws_elementwise_plan_t* plan, int operand) {
  return plan->layouts[operand]->dtype->size;
}

// The low bits that any of the operand's addresses may have, as it moves along every axis but one.
static int64_t address_bits(const ws_loop_t* loop, int operand, int except_axis) {
  int64_t bits = loop->offsets[operand];
  for (int axis = 0; axis < loop->rank; axis++)
    if (axis != except_axis) bits |= loop->strides[operand][axis];
  return bits;
}

static void classify_operands(ws_elementwise_plan_t* plan) {
  const ws_loop_t* loop = &plan->loop;
  for (int i = 0; i < loop->count; i++) {
    const int64_t stride = loop->strides[i][0];
    const ws_step_t moving = stride == size_of(plan, i) ? WS_STEP_DENSE : WS_STEP_STRIDED;
    const bool is_misaligned = address_bits(loop, i, -1) & (plan->layouts[i]->dtype->alignment - 1);
    plan->kind.operands[i] = (ws_operand_kind_t){
        .step = (uint8_t)(stride ? moving : WS_STEP_FIXED),
        .aligned = is_misaligned ? WS_ALIGNED_BYTES : WS_ALIGNED_ELEMENTS,
        .is_flat = !plan->kind.tile[1] && ws_loop_is_flat(loop, i),
    };
  }
}

static int widest_size(const ws_elementwise_plan_t* plan) {
  int widest = 1;
  for (int i = 0; i < plan->loop.count; i++)
    if (plan->loop.strides[i][0]) widest = WS_MAX(widest, size_of(plan, i));
  return widest;
}

static bool has_aligned_packs(const ws_elementwise_plan_t* plan, int i) {
  const ws_operand_kind_t* operand = &plan->kind.operands[i];
  const int64_t mask = plan->kind.width * size_of(plan, i) - 1;
  if (operand->step != WS_STEP_DENSE) return false;
  if (operand->is_flat) return !((plan->loop.offsets[i] - plan->head * size_of(plan, i)) & mask);
  return !plan->kind.is_ragged && !(address_bits(&plan->loop, i, 0) & mask);
}

// Stores that fill only part of a sector are slow, so packs are for outputs that can take them
// whole.
static bool try_width(ws_elementwise_plan_t* plan, int width) {
  const int lead = plan->graph->input_count;
  ws_elementwise_kind_t* kind = &plan->kind;
  kind->width = (uint8_t)width;
  plan->head = kind->operands[lead].is_flat
                   ? plan->loop.offsets[lead] / size_of(plan, lead) & (width - 1)
                   : 0;
  kind->is_ragged = plan->loop.rank > 1 && (plan->head || plan->loop.shape[0] & (width - 1));
  for (int i = lead; i < plan->loop.count && width > 1; i++)
    if (!has_aligned_packs(plan, i)) return false;
  for (int i = 0; i < plan->loop.count; i++)
    if (has_aligned_packs(plan, i)) kind->operands[i].aligned = WS_ALIGNED_PACKS;
  return true;
}

static void choose_width(ws_elementwise_plan_t* plan) {
  // A fixed operand does not decide the width, but its pack may not exceed one access either.
  int widest = 1;
  for (int i = 0; i < plan->loop.count; i++) widest = WS_MAX(widest, size_of(plan, i));
  if (!try_width(plan, PACK_BYTES / widest)) try_width(plan, 1);
}

// Moves the axis along which the first crosswise input runs to axis 1. False if tiles do not pay.
static bool turn_for_tiles(ws_elementwise_plan_t* plan) {
  ws_loop_t* loop = &plan->loop;
  if (loop->rank < 2 || plan->graph->uses_index || loop->shape[0] < TILED_MIN_X) return false;
  for (int i = 0; i < plan->graph->input_count; i++) {
    const int axis = ws_loop_fastest_axis(loop, i);
    if (!axis || loop->shape[0] * loop->shape[axis] < TILED_MIN_AREA) continue;
    ws_loop_swap_axes(loop, 1, axis);
    return true;
  }
  return false;
}

// Marks the crosswise inputs, and returns their bytes for one element of the loop.
static int choose_staged(ws_elementwise_plan_t* plan) {
  int bytes = 0;
  for (int i = 0; i < plan->graph->input_count; i++) {
    if (ws_loop_fastest_axis(&plan->loop, i) != 1) continue;
    plan->kind.operands[i].stage = 1;
    bytes += size_of(plan, i);
  }
  return bytes;
}

static int32_t power_of_two_above(int64_t n) {
  return INT32_C(1) << ws_log2_up((uint64_t)WS_MIN(n, 1 << 20));
}

// Shapes a tile of `area` elements, as square as the loop allows, and no more than `tallest` along
// y.
static void shape_tile(ws_elementwise_plan_t* plan, int32_t area, int32_t tallest) {
  int32_t* tile = plan->kind.tile;
  tile[1] = WS_MIN(power_of_two_above(plan->loop.shape[1]), tallest);
  tile[0] = area / tile[1];
  while (tile[0] / 2 >= plan->loop.shape[0] && tile[1] < plan->loop.shape[1])
    tile[0] /= 2, tile[1] *= 2;
}

static void choose_stage_width(ws_elementwise_plan_t* plan, int i) {
  const ws_loop_t* loop = &plan->loop;
  const int size = size_of(plan, i), width = PACK_BYTES / size;
  ws_operand_kind_t* operand = &plan->kind.operands[i];
  if (loop->strides[i][1] != size) return;
  int64_t corner_bits = loop->offsets[i];
  for (int axis = 2; axis < loop->rank; axis++) corner_bits |= loop->strides[i][axis];
  if (corner_bits % PACK_BYTES) return;
  if (loop->strides[i][0] % PACK_BYTES == 0 && plan->kind.tile[1] >= width) {
    operand->stage = (uint8_t)width;
  } else if (loop->shape[1] <= plan->kind.tile[1] && loop->strides[i][0] == loop->shape[1] * size) {
    operand->stage = (uint8_t)width;
    operand->stage_is_run = true;
  }
}

static void plan_gpu_tiles(ws_elementwise_plan_t* plan) {
  const int staged_bytes = choose_staged(plan);
  choose_width(plan);
  const int64_t memory = WS_MIN(GPU_TILE_MEMORY, plan->device->target->max_shared * 5 / 8);
  int32_t area =
      WS_MIN(GPU_TILE_BYTES / widest_size(plan), GPU_MAX_PASSES * THREADS * plan->kind.width);
  while (area > THREADS && (int64_t)area * staged_bytes > memory) area /= 2;
  shape_tile(plan, area, INT32_C(1) << ws_log2_up((uint64_t)area) / 2);
  for (int i = 0; i < plan->graph->input_count; i++)
    if (plan->kind.operands[i].stage) choose_stage_width(plan, i);
}

static void plan_cpu_tiles(ws_elementwise_plan_t* plan) {
  const int staged_bytes = choose_staged(plan);
  const int32_t area = power_of_two_above(CPU_TILE_MEMORY / WS_MAX(staged_bytes, 1) + 1) / 2;
  shape_tile(
      plan, area,
      WS_MIN(CPU_TILE_ROW_BYTES / widest_size(plan), INT32_C(1) << ws_log2_up((uint64_t)area) / 2));
}

static bool needs_wide_indices(const ws_loop_t* loop) {
  int64_t largest = loop->size + INDEX_MARGIN;
  for (int i = 0; i < loop->count; i++)
    for (int axis = 0; axis < loop->rank; axis++)
      largest = WS_MAX(largest, ws_abs(loop->strides[i][axis]));
  return largest > INT32_MAX;
}

void ws_elementwise_plan(ws_elementwise_plan_t* plan) {
  const ws_graph_t* graph = plan->graph;
  const bool is_host = plan->device->backend->is_host;
  ws_loop_t* loop = &plan->loop;
  ws_elementwise_kind_t* kind = &plan->kind;
  ws_loop_init(loop, graph->input_count + graph->output_count, plan->layouts, graph->input_count,
               graph->uses_index ? WS_LOOP_INDEX_ORDER : WS_LOOP_MEMORY_ORDER);
  const bool is_tiled = turn_for_tiles(plan);
  memset(kind, 0, offsetof(ws_elementwise_kind_t, operands));
  kind->tile[1] = is_tiled;
  kind->device = (uint16_t)plan->device->number;
  kind->threads = is_host
                      ? 1
                      : (uint16_t)WS_MIN(
                            THREADS, power_of_two_above(plan->device->target->max_threads + 1) / 2);
  kind->rank = (uint8_t)loop->rank;
  kind->is_wide = is_host || needs_wide_indices(loop);
  kind->width = kind->passes = 1;
  plan->head = 0;
  classify_operands(plan);

  if (is_tiled) {
    (is_host ? plan_cpu_tiles : plan_gpu_tiles)(plan);
    plan->blocks = 1;
    for (int axis = 0; axis < loop->rank; axis++) plan->blocks *= ws_elementwise_extent(plan, axis);
    return;
  }
  if (is_host) {
    kind->tile[0] = CPU_BLOCK_BYTES / widest_size(plan);
  } else {
    choose_width(plan);
    // Each thread has 16 bytes in flight: as one pack, or as several elements.
    kind->passes = (uint8_t)WS_MIN(WS_MAX(PACK_BYTES / (kind->width * widest_size(plan)), 1), 8);
    kind->tile[0] = kind->threads * kind->width * kind->passes;
  }
  plan->blocks = ws_divide_up(loop->size + plan->head, kind->tile[0]);
}
