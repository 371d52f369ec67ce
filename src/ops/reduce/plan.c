#include "ops/reduce/plan.h"

enum {
  // A split reads this many times the bytes of the state that it leaves, at least.
  SCRATCH_RATIO = 256,

  GPU_PACK_BYTES = 16,    // the widest access
  GPU_SECTOR_BYTES = 32,  // the least that memory writes at once
  GPU_FLIGHT_BYTES = 64,  // that a thread has on the way at once
  GPU_MIN_LOADS = 2,
  GPU_MAX_LOADS = 8,
  GPU_STATE_BYTES = 128,    // that a thread keeps in registers
  GPU_THREAD_PACKS = 32,    // a thread's share of a large input
  GPU_ACROSS_PACKS = 128,   // the same, going across
  GPU_THREAD_STATES = 64,   // and of the states to merge
  GPU_BLOCKS_PER_UNIT = 4,  // below this many for each compute unit, shares shrink
  GPU_MIN_COLUMNS = 16,     // units side by side in a block that goes across
  GPU_TAIL_MIN_PACKS = 16,  // shorter rows take narrower packs, and so have no tail
  GPU_MANY_ROWS = 4096,     // from here on, a thread takes several short ones
  GPU_STREAMED_BYTES = 128 << 20,

  CPU_PACK_BYTES = 64,
  CPU_MIN_WIDTH = 16,
  CPU_ACROSS_WIDTH = 512,
  CPU_STATE_BYTES = 24 << 10,  // of a pack. They are on the stack, with as many for its runs
  CPU_DEPTH = 8,
  CPU_SHORT_ROW = 128,           // below this, going across is quicker whatever the strides
  CPU_SHORT_POSITION_ROW = 512,  // the same where positions are sought, whose lanes merge slowly
  CPU_MAX_PASSES = 4,
  CPU_FEW_ITEMS = 32,
  CPU_BLOCK_BYTES = 256 << 10,
  CPU_SPLIT_STATES = 64,
  CPU_LITTLE_WORK = 1 << 16,  // items
};

static int64_t power_of_two_below(int64_t x) {
  int64_t power = 1;
  while (power <= x / 2) power *= 2;
  return power;
}
static int64_t power_of_two_above(int64_t x) { return (int64_t)1 << ws_log2_up((uint64_t)x); }
static int64_t clamp(int64_t x, int64_t low, int64_t high) { return WS_MIN(WS_MAX(x, low), high); }

static const ws_dtype_t* input_dtype(const ws_reduce_plan_t* plan, int i) {
  return plan->job->inputs[i]->layout.dtype;
}

// The largest input, whose memory the loops follow.
static int find_leader(const ws_reduce_job_t* job) {
  int leader = 0;
  for (int i = 1; i < ws_reduce_job_item_inputs(job); i++)
    if (ws_layout_bytes(&job->inputs[i]->layout) > ws_layout_bytes(&job->inputs[leader]->layout))
      leader = i;
  return leader;
}

// With an output, the loop over the kept axes; else that over the reduced ones, where an empty axis
// counts as 1.
static void init_loop(const ws_reduce_job_t* job, const ws_layout_t* output, int leader,
                      ws_loop_t* loop) {
  const ws_layout_t* whole = job->whole;
  const int inputs = ws_reduce_job_input_count(job), count = inputs + (output != NULL);
  int64_t shape[WS_MAX_RANK], strides[WS_MAX_OPERANDS][WS_MAX_RANK];
  int ndim = 0;
  for (int axis = 0; axis < whole->ndim; axis++) {
    if (ws_reduce_job_reduces(job, axis) == (output != NULL)) continue;
    for (int i = 0; i < inputs; i++)
      strides[i][ndim] = ws_layout_broadcast_stride(&job->inputs[i]->layout, whole->ndim, axis);
    if (output) strides[inputs][ndim] = output->strides[output->ndim == whole->ndim ? axis : ndim];
    shape[ndim++] = WS_MAX(whole->shape[axis], 1);
  }
  ws_layout_t parts[WS_MAX_OPERANDS];
  const ws_layout_t* layouts[WS_MAX_OPERANDS];
  for (int i = 0; i < count; i++) {
    const ws_layout_t* own = output && i == inputs ? output : &job->inputs[i]->layout;
    parts[i] = (ws_layout_t){own->dtype, ndim, shape, strides[i], output ? own->offset : 0};
    layouts[i] = &parts[i];
  }
  const bool needs_index = !output && ws_reducer_finds_position(job->reducer);
  ws_loop_init(loop, count, layouts, leader,
               needs_index ? WS_LOOP_INDEX_ORDER : WS_LOOP_MEMORY_ORDER);
}

// Positions count in index order, which may not be that of memory. Makes the leader's fastest axis
// the reduced loop's first, and returns its stride in index order; 0 if it is the first already.
static int64_t turn_loop(ws_loop_t* loop, int leader) {
  const int fastest = ws_loop_fastest_axis(loop, leader);
  int64_t stride = fastest > 0;
  for (int axis = fastest; axis > 0; axis--) {
    stride *= loop->shape[axis - 1];
    ws_loop_swap_axes(loop, axis - 1, axis);
  }
  return stride;
}

// A CPU takes longer to start on a few results of a few items than to pass over the input once for
// each of them. That holds for more of both where they all read the same items of that input.
static void put_long_axis_first(ws_loop_t* kept, int leader, int64_t length) {
  if (kept->rank == 1 || kept->shape[1] < CPU_SHORT_ROW) return;
  if (kept->strides[leader][0]
          ? kept->shape[0] <= CPU_MAX_PASSES && kept->shape[0] * length <= CPU_FEW_ITEMS
          : kept->shape[0] < CPU_MIN_WIDTH && length < CPU_SHORT_ROW)
    ws_loop_swap_axes(kept, 0, 1);
}

static bool results_lie_closer(const ws_reduce_plan_t* plan, int leader) {
  return plan->kept.strides[leader][0] < ws_abs(plan->reduced.strides[leader][0]);
}

static bool goes_across(const ws_reduce_plan_t* plan, int leader) {
  const ws_loop_t *kept = &plan->kept, *reduced = &plan->reduced;
  if (kept->size == 1) return false;
  const int short_row =
      ws_reducer_finds_position(plan->job->reducer) ? CPU_SHORT_POSITION_ROW : CPU_SHORT_ROW;
  if (plan->device->backend->is_host && reduced->shape[0] < WS_MIN(short_row, kept->shape[0]))
    return true;
  return reduced->size == 1 || results_lie_closer(plan, leader);
}

static const ws_loop_t* pack_loop(const ws_reduce_plan_t* plan) {
  return plan->kind.is_across ? &plan->kept : &plan->reduced;
}

static int widest_input(const ws_reduce_plan_t* plan) {
  int widest = 1;
  for (int i = 0; i < ws_reduce_job_item_inputs(plan->job); i++)
    widest = WS_MAX(widest, input_dtype(plan, i)->size);
  return widest;
}

static int64_t choose_gpu_width(const ws_reduce_plan_t* plan, int leader) {
  const ws_loop_t* loop = pack_loop(plan);
  const int64_t extent = loop->shape[0];
  for (int i = 0; i < plan->reduced.count; i++)
    if (GPU_PACK_BYTES % input_dtype(plan, i)->size) return 1;  // a record
  if (ws_abs(loop->strides[leader][0]) > input_dtype(plan, leader)->size) return 1;
  int64_t width = WS_MIN(GPU_PACK_BYTES / widest_input(plan), power_of_two_below(extent));
  if (plan->kind.is_across) {
    // Where results are much of the traffic, a thread writes no more than a sector of them.
    const int result = ws_reduce_job_output(plan->job)->size;
    if (plan->reduced.size * plan->item_bytes <= 4 * (int64_t)result)
      width = WS_MIN(width, power_of_two_below(GPU_SECTOR_BYTES / result));
    return WS_MIN(width, power_of_two_below(GPU_STATE_BYTES / plan->state_size));
  }
  if (loop->rank == 1 && !loop->strides[leader][0]) return width;  // a pack reads it only once
  // Tails in many rows cost each pack a division, which only narrow elements repay.
  const bool may_have_tails =
      loop->rank == 1 || (widest_input(plan) < 4 && !ws_reducer_finds_position(plan->job->reducer));
  while (extent & (width - 1) && (!may_have_tails || extent < GPU_TAIL_MIN_PACKS * width))
    width /= 2;
  return width;
}

// The low bits that an operand's addresses may have as it moves along the loop's axes from `first`.
static int64_t stride_bits(const ws_loop_t* loop, int operand, int first) {
  int64_t bits = 0;
  for (int axis = first; axis < loop->rank; axis++)
    if (loop->shape[axis] > 1) bits |= loop->strides[operand][axis];
  return bits;
}

static void classify_operands(ws_reduce_plan_t* plan) {
  ws_reduce_kind_t* kind = &plan->kind;
  const ws_loop_t *kept = &plan->kept, *reduced = &plan->reduced;
  const bool is_host = plan->device->backend->is_host;
  const bool is_ragged = kind->is_across && kept->shape[0] % kind->width;
  for (int i = 0; i < reduced->count; i++) {
    const ws_dtype_t* dtype = input_dtype(plan, i);
    const int64_t stride = pack_loop(plan)->strides[i][0];
    const int64_t bits = (kept->offsets[i] + reduced->offsets[i]) |
                         stride_bits(kept, i, kind->is_across) |
                         stride_bits(reduced, i, !kind->is_across);
    const int pack_bytes = kind->width * dtype->size;
    const bool has_packs =
        !is_host && !is_ragged && (!ws_is_address(dtype) || dtype == &ws_position) &&
        GPU_PACK_BYTES % dtype->size == 0 && stride == dtype->size && !(bits & (pack_bytes - 1));
    const int alignment = (bits | stride) & (dtype->alignment - 1) ? 0 : dtype->alignment;
    const ws_layout_t* layout = &plan->job->inputs[i]->layout;
    const bool is_streamed = has_packs && ws_layout_bytes(layout) >= GPU_STREAMED_BYTES &&
                             ws_layout_size(layout) == ws_layout_size(plan->job->whole) &&
                             !ws_layout_repeats(layout);
    kind->inputs[i] = (ws_reduce_input_kind_t){
        stride == dtype->size, stride == 0, (uint8_t)(has_packs ? pack_bytes : alignment),
        is_streamed,           false,       0};
  }
  const int output = reduced->count, size = ws_reduce_job_output(plan->job)->size;
  const int64_t bits =
      kept->offsets[output] | stride_bits(kept, output, 1) | (int64_t)kind->width * size;
  kind->has_packed_results = kind->is_across && kept->strides[output][0] == size &&
                             (is_host || (!is_ragged && bits % GPU_PACK_BYTES == 0));
}

// A CPU's compiler takes seconds to vectorise an unrolled loop over elements that are scattered or
// need converting, which little work never repays.
static bool repays_unrolling(const ws_reduce_plan_t* plan) {
  if (ws_layout_size(plan->job->whole) > CPU_LITTLE_WORK) return true;
  for (int i = 0; i < ws_reduce_job_item_inputs(plan->job); i++)
    if (!(plan->kind.inputs[i].is_dense || plan->kind.inputs[i].is_fixed) ||
        input_dtype(plan, i) == WS_FLOAT16)
      return false;
  return true;
}

static int64_t most_splits(const ws_reduce_plan_t* plan, int64_t length) {
  return WS_MAX(length / ws_divide_up((int64_t)SCRATCH_RATIO * plan->state_size, plan->item_bytes),
                1);
}

// Shares `steps` among at most `splits`, in multiples of `granule`.
static ws_reduce_pass_t make_pass(const ws_reduce_plan_t* plan, int64_t length, int64_t steps,
                                  int64_t splits, int64_t granule, int64_t group) {
  const int64_t span = ws_round_up(ws_divide_up(WS_MAX(steps, 1), WS_MAX(splits, 1)), granule);
  return (ws_reduce_pass_t){length, ws_divide_up(WS_MAX(steps, 1), span), span,
                            ws_divide_up(plan->units, group * plan->kind.rows),
                            ws_log2_up((uint64_t)group)};
}

static ws_reduce_pass_t plan_cpu_pass(const ws_reduce_plan_t* plan, int64_t length,
                                      bool is_merging) {
  const int64_t in_unit = plan->kind.is_across ? WS_MIN(plan->kept.shape[0], plan->kind.width) : 1;
  // Blocks are as long as those of elementwise work, so that an array stays in one core's cache.
  const int64_t step_bytes = in_unit * (is_merging ? plan->state_size : widest_input(plan));
  const int64_t steps_in_block = WS_MAX(CPU_BLOCK_BYTES / step_bytes, 1);
  const int64_t splits =
      is_merging ? ws_divide_up(length, CPU_SPLIT_STATES)
                 : WS_MIN(ws_divide_up(length, steps_in_block), most_splits(plan, length));
  const int64_t group = splits > 1 ? 1 : ws_divide_up(steps_in_block, WS_MAX(length, 1));
  return make_pass(plan, length, length, splits, plan->kind.is_across ? CPU_DEPTH : CPU_PACK_BYTES,
                   power_of_two_above(group));
}

// The lanes that give each thread at most `share` of the steps, where a block has that many.
static int64_t choose_lanes(const ws_reduce_plan_t* plan, int64_t steps, int64_t share,
                            int64_t min_columns) {
  const int64_t columns = WS_MIN(power_of_two_above(plan->units), WS_REDUCE_THREADS);
  const int64_t most =
      WS_REDUCE_THREADS / (plan->kind.is_across ? WS_MIN(columns, min_columns) : 1);
  const int64_t spare = WS_MIN(WS_REDUCE_THREADS / columns, power_of_two_above(steps));
  return clamp(power_of_two_above(ws_divide_up(steps, WS_MAX(share, 1))), spare, most);
}

// What a step waits for. Beside a streamed input, one that all columns share comes from the cache.
static int awaited_bytes(const ws_reduce_plan_t* plan) {
  const ws_reduce_kind_t* kind = &plan->kind;
  int bytes = plan->item_bytes;
  if (!kind->is_across || !kind->inputs[find_leader(plan->job)].is_streamed) return bytes;
  for (int i = 0; i < ws_reduce_job_item_inputs(plan->job); i++)
    if (kind->inputs[i].is_fixed) bytes -= input_dtype(plan, i)->size;
  return bytes;
}

static ws_reduce_pass_t plan_first_gpu_pass(ws_reduce_plan_t* plan, int64_t length) {
  ws_reduce_kind_t* kind = &plan->kind;
  const int64_t extent = plan->reduced.shape[0];
  kind->is_ragged = !kind->is_across && plan->reduced.rank > 1 && extent % kind->width;
  const int64_t packs = kind->is_across ? length : length / extent * (extent / kind->width);
  const int64_t loads =
      kind->is_turned
          ? 1
          : power_of_two_below(clamp(GPU_FLIGHT_BYTES / (kind->width * awaited_bytes(plan)),
                                     GPU_MIN_LOADS, GPU_MAX_LOADS));
  const int64_t threads = (int64_t)WS_MAX(plan->device->target->compute_units, 1) *
                          GPU_BLOCKS_PER_UNIT * WS_REDUCE_THREADS;
  const int64_t share = clamp(packs * plan->units / threads, loads,
                              kind->is_across ? GPU_ACROSS_PACKS : GPU_THREAD_PACKS);
  int64_t lanes = choose_lanes(plan, packs, share, GPU_MIN_COLUMNS);
  // Up to a warp, lanes cost little and make for longer reads, unless the largest input stands
  // still. Two read whole sectors.
  if (!kind->is_across && packs > 2 && plan->reduced.strides[find_leader(plan->job)][0])
    lanes =
        WS_MAX(lanes, clamp(power_of_two_above(ws_divide_up(packs, loads)), packs < 8 ? 2 : 4, 32));

  kind->depth = (uint8_t)loads;
  const int64_t for_lane = ws_divide_up(packs, lanes);
  if (plan->kept.size >= GPU_MANY_ROWS && for_lane < loads &&
      packs * (kind->is_across ? 1 : kind->width) == length) {
    kind->depth = (uint8_t)power_of_two_above(for_lane);
    if (!kind->is_across)
      kind->rows = (uint8_t)WS_MIN(loads / kind->depth,
                                   power_of_two_below(GPU_STATE_BYTES / plan->state_size));
  }
  // A second launch pays only where one thread would have much to do.
  const int64_t splits = for_lane <= WS_MAX(share, GPU_THREAD_PACKS)
                             ? 1
                             : WS_MIN(ws_divide_up(for_lane, share), most_splits(plan, length));
  return make_pass(plan, length, packs, splits, lanes * kind->depth, WS_REDUCE_THREADS / lanes);
}

ws_reduce_pass_t ws_reduce_plan_merge(const ws_reduce_plan_t* plan, int64_t splits) {
  if (plan->device->backend->is_host) return plan_cpu_pass(plan, splits, true);
  const int64_t lanes = choose_lanes(plan, splits, GPU_MIN_LOADS, 2);
  return make_pass(plan, splits, splits, ws_divide_up(splits, lanes * GPU_THREAD_STATES), lanes,
                   WS_REDUCE_THREADS / lanes);
}

void ws_reduce_plan(const ws_reduce_job_t* job, const ws_operand_t* output,
                    ws_reduce_plan_t* out_plan) {
  ws_reduce_plan_t* plan = out_plan;
  const int leader = find_leader(job);
  plan->job = job;
  plan->device = output->buffer->device;
  plan->state_size =
      job->fold_count ? 0
                      : ws_reducer_state_size(job->reducer, ws_graph_output_dtype(job->graph, 0));
  for (int i = 0; i < job->fold_count; i++)  // with room for any padding
    plan->state_size += (int)ws_round_up(
        ws_reducer_state_size(job->folds[i].reducer, ws_graph_output_dtype(job->graph, i)), 8);
  plan->item_bytes = input_dtype(plan, 0)->size;
  for (int i = 1; i < ws_reduce_job_item_inputs(job); i++)
    plan->item_bytes += input_dtype(plan, i)->size;
  init_loop(job, &output->layout, leader, &plan->kept);
  init_loop(job, NULL, leader, &plan->reduced);

  plan->turned_stride =
      ws_reducer_finds_position(job->reducer) ? turn_loop(&plan->reduced, leader) : 0;
  const bool is_host = plan->device->backend->is_host;
  if (is_host) put_long_axis_first(&plan->kept, leader, plan->reduced.size);
  const bool is_across = goes_across(plan, leader);
  if (is_across && plan->turned_stride) init_loop(job, NULL, leader, &plan->reduced);

  const int64_t length = ws_layout_size(job->whole) ? plan->reduced.size : 0;
  ws_reduce_kind_t* kind = &plan->kind;
  *kind = (ws_reduce_kind_t){
      .device = (uint16_t)plan->device->number,
      .depth = (uint8_t)(is_across ? WS_MIN(power_of_two_below(length), CPU_DEPTH) : CPU_DEPTH),
      .rows = 1,
      .reducer = (uint8_t)job->reducer,
      .result = (uint8_t)job->result->code,
      .kept_rank = (uint8_t)plan->kept.rank,
      .reduced_rank = (uint8_t)plan->reduced.rank,
      .is_across = is_across,
      .is_turned = plan->turned_stride && !is_across,
      // Unsigned positions then have room to run past the end.
      .is_wide = is_host || WS_MAX(length, plan->kept.size) > INT32_MAX / 2 ||
                 ws_loop_longest_stride(&plan->kept) > INT32_MAX ||
                 ws_loop_longest_stride(&plan->reduced) > INT32_MAX,
  };
  const int cpu_width =
      kind->is_across
          ? (int)WS_MIN(CPU_ACROSS_WIDTH, power_of_two_below(CPU_STATE_BYTES / plan->state_size))
          : WS_MAX(CPU_PACK_BYTES / (int)power_of_two_above(widest_input(plan)), CPU_MIN_WIDTH);
  kind->width = (uint16_t)(is_host ? cpu_width : choose_gpu_width(plan, leader));
  plan->units_in_row = ws_divide_up(plan->kept.shape[0], kind->is_across ? kind->width : 1);
  plan->units = plan->kept.size / plan->kept.shape[0] * plan->units_in_row;
  classify_operands(plan);
  if (is_host && !repays_unrolling(plan)) kind->depth = 1;
  if (is_host) ws_reduce_plan_stage(plan, results_lie_closer(plan, leader));
  plan->first_pass =
      is_host ? plan_cpu_pass(plan, length, false) : plan_first_gpu_pass(plan, length);
}
