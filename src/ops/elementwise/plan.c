#include "ops/elementwise/plan.h"

#include <string.h>

#include "ops/elementwise/join.h"
#include "ops/elementwise/seams.h"

enum {
  PACK_BYTES = 16,    // a GPU's widest access
  SECTOR_BYTES = 32,  // the least that its memory writes at once
  GATHERED_WIDTH = 4,
  THREADS = 256,
  // Below these, turning a tile costs more than reading across the cache does.
  TILED_MIN_X = 16,
  TILED_MIN_AREA = 1024,
  MAX_STAGED_BYTES = 32,      // for one element; further inputs are read across
  GPU_TILE_BYTES = 16 << 10,  // of its widest operand
  GPU_TILE_MEMORY = 32 << 10,
  GPU_MAX_PASSES = 16,
  // Rows longer than this have too few ends for their alignment to matter.
  GPU_SHORT_ROW_BYTES = 1024,
  CPU_CACHE_LINE = 64,
  CPU_LITTLE_WORK = 1 << 16,  // elements, which do not repay a kernel of their own
  CPU_TILE_MEMORY = 64 << 10,
  CPU_TILE_ROW_BYTES = 512,
  // A block's share of memory on the CPU: about as long to work through as a worker takes to wake.
  CPU_BLOCK_BYTES = 256 << 10,
  // Where arithmetic bounds a loop, a thread does several rounds with its scalars in registers.
  ROUNDS = 4,
  MIN_ROUND_WEIGHT = 128,
  MAX_HELD_BYTES = 128,
  MIN_ROUND_BLOCKS = 64,  // for each multiprocessor
  // A block reaches this far past the end of the loop at most.
  INDEX_MARGIN = 1 << 20,
};

static int size_of(const ws_elementwise_plan_t* plan, int operand) {
  return plan->layouts[operand]->dtype->size;
}

// Only records can fail this. Such a loop moves single elements, and has no tiles.
static bool fits_packs(const ws_elementwise_plan_t* plan) {
  for (int i = 0; i < plan->loop.count; i++)
    if (PACK_BYTES % size_of(plan, i)) return false;
  return true;
}

// The low bits that any of the operand's addresses may have, as it moves along every axis but one.
static int64_t address_bits(const ws_loop_t* loop, int operand, int except_axis) {
  int64_t bits = loop->offsets[operand];
  for (int axis = 0; axis < loop->rank; axis++)
    if (axis != except_axis) bits |= loop->strides[operand][axis];
  return bits;
}

// A record that is no pack moves as the widest words that divide it, if its addresses allow.
static bool moves_as_words(const ws_elementwise_plan_t* plan, int operand) {
  const int size = size_of(plan, operand), word = WS_MIN(size & -size, PACK_BYTES);
  return !plan->device->backend->is_host && word < size &&
         word > plan->layouts[operand]->dtype->alignment &&
         address_bits(&plan->loop, operand, -1) % word == 0;
}

void ws_elementwise_classify(ws_elementwise_plan_t* plan) {
  const ws_loop_t* loop = &plan->loop;
  for (int i = 0; i < loop->count; i++) {
    const int64_t stride = loop->strides[i][0];
    const ws_dtype_t* dtype = plan->layouts[i]->dtype;
    const ws_step_t moving =
        stride == dtype->size && (!ws_is_address(dtype) || dtype == &ws_position) ? WS_STEP_DENSE
                                                                                  : WS_STEP_STRIDED;
    const bool is_misaligned = address_bits(loop, i, -1) & (plan->layouts[i]->dtype->alignment - 1);
    plan->kind.operands[i] = (ws_operand_kind_t){
        .step = (uint8_t)(stride ? moving : WS_STEP_FIXED),
        .aligned = is_misaligned ? WS_ALIGNED_BYTES : WS_ALIGNED_ELEMENTS,
        .is_flat = !plan->kind.tile[1] && ws_loop_is_flat(loop, i),
    };
    if (moves_as_words(plan, i)) plan->kind.operands[i].aligned = WS_ALIGNED_WORDS;
    if (plan->device->backend->is_host &&
        (plan->kind.operands[i].pitch = ws_address_pitch(dtype, stride)))
      plan->kind.operands[i].step = WS_STEP_DENSE;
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

// A fixed operand's pack may not exceed one access either, so all operands count.
static int full_width(const ws_elementwise_plan_t* plan) {
  int widest = 1;
  for (int i = 0; i < plan->loop.count; i++) widest = WS_MAX(widest, size_of(plan, i));
  return PACK_BYTES / widest;
}

// Narrow elements that lie apart load one by one. The wider a pack, the more of the cache's lines
// each of those loads spans in a warp.
static bool gathers_narrow_elements(const ws_elementwise_plan_t* plan) {
  for (int i = 0; i < plan->graph->input_count && !plan->kind.tile[1]; i++)
    if (size_of(plan, i) < 4 && ws_abs(plan->loop.strides[i][0]) > size_of(plan, i)) return true;
  return false;
}

static void choose_width(ws_elementwise_plan_t* plan) {
  const int most = gathers_narrow_elements(plan) ? GATHERED_WIDTH : PACK_BYTES;
  if (!try_width(plan, WS_MIN(full_width(plan), most))) try_width(plan, 1);
}

// Moves the axis along which the first crosswise input runs to axis 1. False if tiles do not pay.
static bool turn_for_tiles(ws_elementwise_plan_t* plan) {
  ws_loop_t* loop = &plan->loop;
  if (loop->rank < 2 || plan->graph->uses_index || loop->shape[0] < TILED_MIN_X) return false;
  for (int i = 0; i < plan->graph->input_count; i++) {
    const int axis = ws_loop_fastest_axis(loop, i);
    if (!axis || ws_is_address(plan->layouts[i]->dtype) ||
        loop->shape[0] * loop->shape[axis] < TILED_MIN_AREA)
      continue;
    ws_loop_swap_axes(loop, 1, axis);
    return true;
  }
  return false;
}

// Marks the crosswise inputs whose elements lie more than `near` bytes apart along axis 0, and
// returns their bytes for one element of the loop.
static int choose_staged(ws_elementwise_plan_t* plan, int near) {
  int bytes = 0;
  for (int i = 0; i < plan->graph->input_count; i++) {
    if (ws_loop_fastest_axis(&plan->loop, i) != 1 || ws_abs(plan->loop.strides[i][0]) <= near ||
        ws_is_address(plan->layouts[i]->dtype) || bytes >= MAX_STAGED_BYTES)
      continue;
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
  const int32_t height = plan->kind.tile[1];
  ws_operand_kind_t* operand = &plan->kind.operands[i];
  if (loop->strides[i][1] != size || address_bits(loop, i, -1) % size) return;
  int64_t corner_bits = loop->offsets[i];
  for (int axis = 2; axis < loop->rank; axis++) corner_bits |= loop->strides[i][axis];

  if (height >= width && (corner_bits | loop->strides[i][0]) % PACK_BYTES == 0)
    operand->stage_as = WS_STAGE_ALIGNED_ROWS;
  else if (loop->shape[1] <= height && loop->strides[i][0] == loop->shape[1] * size &&
           corner_bits % PACK_BYTES == 0 && !plan->kind.halo)
    operand->stage_as = WS_STAGE_ONE_RUN;
  else if (height >= 2 * width)
    operand->stage_as = WS_STAGE_SHIFTED_ROWS;
  else
    return;
  operand->stage = (uint8_t)width;
}

static void shape_gpu_tile(ws_elementwise_plan_t* plan, int staged_bytes) {
  const int64_t memory = WS_MIN(GPU_TILE_MEMORY, plan->device->target->max_shared / 2);
  int32_t area =
      WS_MIN(GPU_TILE_BYTES / widest_size(plan), GPU_MAX_PASSES * THREADS * plan->kind.width);
  while (area > THREADS && (int64_t)area * staged_bytes > memory) area /= 2;
  shape_tile(plan, area, INT32_C(1) << ws_log2_up((uint64_t)area) / 2);
}

// Whether tiles should start each row at a sector. See kernels/elementwise/tiled.cl.
static bool wants_halo(const ws_elementwise_plan_t* plan, int halo) {
  const int out = plan->graph->input_count, size = size_of(plan, out);
  const int64_t bits = address_bits(&plan->loop, out, 0);
  return plan->graph->output_count == 1 && plan->kind.operands[out].step == WS_STEP_DENSE &&
         bits % size == 0 && bits % ((int64_t)halo * size) && plan->kind.tile[0] >= 4 * halo &&
         plan->kind.tile[0] * size <= GPU_SHORT_ROW_BYTES;
}

// Whether two operands' addresses differ by whole packs throughout the loop.
static bool is_aligned_like(const ws_elementwise_plan_t* plan, int a, int b) {
  const ws_loop_t* loop = &plan->loop;
  int64_t bits = loop->offsets[a] - loop->offsets[b];
  for (int axis = 1; axis < loop->rank; axis++)
    bits |= loop->strides[a][axis] - loop->strides[b][axis];
  return size_of(plan, a) == size_of(plan, b) && loop->strides[a][0] == loop->strides[b][0] &&
         bits % PACK_BYTES == 0;
}

static void plan_gpu_tiles(ws_elementwise_plan_t* plan) {
  ws_elementwise_kind_t* kind = &plan->kind;
  const int staged_bytes = choose_staged(plan, 0);
  const int halo = full_width(plan) * (SECTOR_BYTES / PACK_BYTES);
  kind->width = (uint8_t)full_width(plan);
  shape_gpu_tile(plan, staged_bytes);
  if (wants_halo(plan, halo)) {
    const int out = plan->graph->input_count;
    kind->halo = (uint8_t)halo;
    for (int i = 0; i <= out; i++)
      if (is_aligned_like(plan, i, out)) kind->operands[i].aligned = WS_ALIGNED_PACKS;
  } else {
    choose_width(plan);
    shape_gpu_tile(plan, staged_bytes);
  }
  for (int i = 0; i < plan->graph->input_count; i++)
    if (kind->operands[i].stage) choose_stage_width(plan, i);
}

static void plan_cpu_tiles(ws_elementwise_plan_t* plan) {
  const int staged_bytes = choose_staged(plan, CPU_CACHE_LINE);
  const int32_t area =
      power_of_two_above(CPU_TILE_MEMORY / WS_MAX(WS_MAX(staged_bytes, 1), widest_size(plan)) + 1) /
      2;
  shape_tile(
      plan, area,
      WS_MIN(CPU_TILE_ROW_BYTES / widest_size(plan), INT32_C(1) << ws_log2_up((uint64_t)area) / 2));
}

bool ws_elementwise_needs_wide_indices(const ws_loop_t* loop) {
  return WS_MAX(loop->size + INDEX_MARGIN, ws_loop_longest_stride(loop)) > INT32_MAX;
}

static bool wants_rounds(const ws_elementwise_plan_t* plan) {
  const ws_graph_t* graph = plan->graph;
  return graph->weight >= MIN_ROUND_WEIGHT && !graph->snippet_count && !graph->has_float64 &&
         graph->scalar_bytes > MAX_HELD_BYTES / 4 && graph->scalar_bytes <= MAX_HELD_BYTES &&
         plan->loop.size / plan->kind.tile[0] >=
             (int64_t)MIN_ROUND_BLOCKS * plan->device->target->compute_units;
}

// If a CPU's compiler knows the step of narrow elements, such as one of a pixel's colours, it loads
// whole vectors and picks from those.
static void fix_narrow_pitches(ws_elementwise_plan_t* plan) {
  for (int i = 0; i < plan->graph->input_count && plan->loop.size > CPU_LITTLE_WORK; i++) {
    ws_operand_kind_t* operand = &plan->kind.operands[i];
    const int64_t stride = plan->loop.strides[i][0], size = size_of(plan, i);
    if (size > 2 || stride <= size || stride > 4 * size || operand->step != WS_STEP_STRIDED ||
        operand->aligned != WS_ALIGNED_ELEMENTS || ws_is_address(plan->layouts[i]->dtype))
      continue;
    operand->step = WS_STEP_DENSE;
    operand->pitch = (uint8_t)stride;
  }
}

// The kernel sees the runs of joined operands, which are dense and aligned.
static void join_rows(ws_elementwise_plan_t* plan) {
  const ws_loop_t* loop = &plan->loop;
  if (loop->rank < 2) return;
  ws_join_t join = {0};
  for (int i = 0; i < loop->count; i++)
    ws_join_add(&join, plan->layouts[i]->dtype, ws_rows_lie(loop, i));
  if (!ws_join_pays(&join, plan->graph, loop->shape[0], loop->size / loop->shape[0])) return;
  for (int i = 0; i < loop->count; i++)
    if (!plan->kind.operands[i].is_flat)
      plan->kind.operands[i] =
          (ws_operand_kind_t){.step = WS_STEP_DENSE, .aligned = WS_ALIGNED_ELEMENTS, .stage = 1};
}

void ws_elementwise_plan(ws_elementwise_plan_t* plan) {
  const ws_graph_t* graph = plan->graph;
  const bool is_host = plan->device->backend->is_host;
  ws_loop_t* loop = &plan->loop;
  ws_elementwise_kind_t* kind = &plan->kind;
  ws_loop_init(loop, graph->input_count + graph->output_count, plan->layouts, graph->input_count,
               graph->uses_index ? WS_LOOP_INDEX_ORDER : WS_LOOP_MEMORY_ORDER);
  const bool is_tiled = fits_packs(plan) && turn_for_tiles(plan);
  memset(kind, 0, offsetof(ws_elementwise_kind_t, operands));
  kind->tile[1] = is_tiled;
  kind->device = (uint16_t)plan->device->number;
  kind->threads =
      (uint16_t)(is_host ? 1
                         : WS_MIN(THREADS,
                                  power_of_two_above(plan->device->target->max_threads + 1) / 2));
  kind->rank = (uint8_t)loop->rank;
  kind->is_wide = is_host || ws_elementwise_needs_wide_indices(loop);
  kind->width = kind->passes = 1;
  plan->head = 0;
  plan->write = NULL;
  ws_elementwise_classify(plan);

  if (is_tiled) {
    (is_host ? plan_cpu_tiles : plan_gpu_tiles)(plan);
    plan->blocks = 1;
    for (int axis = 0; axis < loop->rank; axis++) plan->blocks *= ws_elementwise_extent(plan, axis);
    return;
  }
  if (!is_host && ws_elementwise_plan_stencil(plan)) return;
  if (is_host) {
    join_rows(plan);
    fix_narrow_pitches(plan);
    kind->tile[0] = power_of_two_above(WS_MAX(CPU_BLOCK_BYTES / widest_size(plan), 1));
  } else {
    if (fits_packs(plan)) choose_width(plan);
    // Each thread has 16 bytes in flight: as one pack, or as several elements.
    const int bytes = kind->width * power_of_two_above(widest_size(plan));
    kind->passes = (uint8_t)WS_MIN(WS_MAX(PACK_BYTES / bytes, 1), 8);
    kind->tile[0] = kind->threads * kind->width * kind->passes;
    if (wants_rounds(plan))
      kind->tile[0] *= ROUNDS;
    else if (fits_packs(plan))
      ws_elementwise_plan_interleaved(plan);
  }
  plan->blocks =
      (loop->size + plan->head + kind->tile[0] - 1) >> ws_log2_up((uint64_t)kind->tile[0]);
}
