#include "ops/scan/plan.h"

enum {
  // The input has this many times the bytes of the scratch, at least.
  SCRATCH_RATIO = 110,

  CUDA_THREADS = 256,
  OPENCL_THREADS = 128,       // whose tile fits the least local memory that OpenCL promises
  GPU_RUN_BYTES = 128,        // and one item more
  CUDA_LONG_RUN_BYTES = 144,  // the same for a single column, whose tiles wait longest
  GPU_SHORT_RUN = 9,          // for few rows
  GPU_FLIGHT_BYTES = 168,     // of registers that a thread loads at once
  GPU_STRIP_BYTES = 128,      // of a tile's row
  GPU_SECTOR_BYTES = 32,      // the least that a tile's row should have
  GPU_MAX_COLUMNS = 32,
  GPU_BLOCKS_PER_UNIT = 16,
  GPU_LANE_TOTALS = 64,      // that a thread folds in a second pass, at most
  GPU_LINES_PER_UNIT = 512,  // from here on, a thread for each line fills the device
  GPU_SHORT_LINE = 32,
  GPU_LINE_BATCH = 16,

  CHAIN_WINDOW = 128,     // tiles that the blocks of all strips together should see behind them
  CHAIN_LOOK_BYTES = 16,  // of states that a thread reads at once, at most
  CHAIN_STRIP_BYTES = 64,
  CHAIN_TICKET_BYTES = 128,

  CPU_COLUMNS = 1024,
  CPU_TURNED_COLUMNS = 16,
  CPU_BLOCK_ITEMS = 1 << 16,
  CPU_BLOCKS_PER_UNIT = 4,
};

static int operand_count(const ws_scan_plan_t* plan) {
  return ws_reduce_job_input_count(&plan->job->items) + (plan->job->segments != NULL) + 1;
}

// The loop over the axes that are scanned, in index order, or over the others, in the leader's.
static void init_loop(const ws_scan_plan_t* plan, bool is_scanned, int leader, ws_loop_t* loop) {
  const ws_layout_t* whole = plan->job->items.whole;
  const int count = operand_count(plan);
  int64_t shape[WS_MAX_RANK], strides[WS_MAX_OPERANDS][WS_MAX_RANK];
  int ndim = 0;
  for (int axis = 0; axis < whole->ndim; axis++) {
    if (ws_reduce_job_reduces(&plan->job->items, axis) != is_scanned) continue;
    for (int i = 0; i < count; i++)
      strides[i][ndim] = ws_layout_broadcast_stride(&plan->operands[i]->layout, whole->ndim, axis);
    shape[ndim++] = whole->shape[axis];
  }
  ws_layout_t parts[WS_MAX_OPERANDS];
  const ws_layout_t* layouts[WS_MAX_OPERANDS];
  for (int i = 0; i < count; i++) {
    const ws_layout_t* own = &plan->operands[i]->layout;
    parts[i] = (ws_layout_t){own->dtype, ndim, shape, strides[i], is_scanned ? own->offset : 0};
    layouts[i] = &parts[i];
  }
  ws_loop_init(loop, count, layouts, leader,
               is_scanned ? WS_LOOP_INDEX_ORDER : WS_LOOP_MEMORY_ORDER);
}

// Adds the kept axes from `first` up to `end`. Each merges with the one before where it can, unless
// that is below `floor`.
static void append_axes(ws_loop_t* loop, const ws_loop_t* kept, int first, int end, int floor) {
  for (int axis = first; axis < end; axis++) {
    const int last = loop->rank - 1;
    if (kept->shape[axis] == 1) continue;
    bool merges = last >= floor;
    for (int i = 0; merges && i < loop->count; i++)
      merges = kept->strides[i][axis] == loop->strides[i][last] * loop->shape[last];
    loop->size *= kept->shape[axis];
    if (merges) {
      loop->shape[last] *= kept->shape[axis];
      continue;
    }
    for (int i = 0; i < loop->count; i++) loop->strides[i][loop->rank] = kept->strides[i][axis];
    loop->shape[loop->rank++] = kept->shape[axis];
  }
}

// Whether the operand's lines lie closer to one another than their items do.
static bool lies_across(const ws_loop_t* lines, const ws_loop_t* kept, int operand, int axis) {
  const int64_t stride = ws_abs(kept->strides[operand][axis]);
  return kept->shape[axis] > 1 && stride && stride < ws_abs(lines->strides[operand][0]);
}

static bool any_lies_across(const ws_loop_t* lines, const ws_loop_t* kept, int operand) {
  for (int axis = 0; axis < kept->rank; axis++)
    if (lies_across(lines, kept, operand, axis)) return true;
  return false;
}

static int largest_input(const ws_scan_plan_t* plan) {
  int largest = 0;
  for (int i = 1; i < ws_reduce_job_item_inputs(&plan->job->items); i++)
    if (ws_layout_bytes(&plan->operands[i]->layout) >
        ws_layout_bytes(&plan->operands[largest]->layout))
      largest = i;
  return largest;
}

// Builds the loop. Returns whether each GPU thread should take a whole line.
static bool arrange(ws_scan_plan_t* plan) {
  ws_loop_t *loop = &plan->loop, kept;
  ws_scan_kind_t* kind = &plan->kind;
  const bool is_host = plan->device->backend->is_host;
  const int input = largest_input(plan), output = operand_count(plan) - 1;
  init_loop(plan, true, output, loop);
  init_loop(plan, false, output, &kept);
  const bool input_is_across = any_lies_across(loop, &kept, input),
             output_is_across = any_lies_across(loop, &kept, output);
  const int leader = input_is_across && !output_is_across ? input : output;
  if (leader == input) init_loop(plan, false, input, &kept);
  for (int i = 0; i < loop->count; i++) loop->offsets[i] += kept.offsets[i];
  plan->length = loop->size;

  int across = 0;  // kept axes that count columns
  for (int axis = 0; axis < kept.rank; axis++)
    if (lies_across(loop, &kept, leader, axis)) across = is_host ? 1 : axis + 1;
  int64_t columns = 1;
  for (int axis = 0; axis < across; axis++) columns *= kept.shape[axis];
  kind->is_turned_in = across && !input_is_across && loop->strides[input][0];
  kind->is_turned_out = across && !output_is_across;
  const bool has_many =
      kept.size >= (int64_t)GPU_LINES_PER_UNIT * plan->device->target->compute_units &&
      !kind->is_turned_in && !kind->is_turned_out;
  const bool takes_lines = !is_host && loop->rank == 1 && columns >= GPU_MAX_COLUMNS &&
                           (has_many || plan->length <= GPU_SHORT_LINE);
  if (takes_lines) across = kept.rank;

  append_axes(loop, &kept, across, kept.rank, 0);
  kind->along_rank = (uint8_t)loop->rank;
  plan->rows = loop->size;
  append_axes(loop, &kept, 0, across, kind->along_rank);
  plan->columns = loop->size / plan->rows;
  if (loop->rank == kind->along_rank) {
    for (int i = 0; i < loop->count; i++) loop->strides[i][loop->rank] = 0;
    loop->shape[loop->rank++] = 1;
  }
  return takes_lines;
}

static void set_strips(ws_scan_plan_t* plan, int64_t columns) {
  plan->kind.columns = (uint16_t)columns;
  plan->strips = ws_divide_up(plan->columns, columns);
}

static void set_splits(ws_scan_plan_t* plan, ws_scan_link_t link, int64_t span) {
  plan->span = span;
  plan->splits = ws_divide_up(plan->rows, span);
  plan->link = plan->splits > 1 ? link : WS_SCAN_UNLINKED;
}

static int64_t most_scratch(const ws_scan_plan_t* plan) {
  return plan->loop.size / SCRATCH_RATIO * plan->item_bytes;
}

// Splits of whole lines where that makes enough blocks, and otherwise two passes. A split has about
// `granule` rows at least.
static void split_portably(ws_scan_plan_t* plan, int64_t granule, int64_t blocks,
                           int64_t most_splits, int64_t padded_columns) {
  const int64_t wanted = ws_divide_up(blocks, plan->strips), length = plan->length;
  if (length <= 2 * granule || plan->rows / length * 5 >= wanted) {
    set_splits(plan, WS_SCAN_UNLINKED, WS_MAX(granule / length, 1) * length);
    return;
  }
  const int64_t split_bytes = padded_columns * 2 * WS_MAX(plan->state_size, 4);
  const int64_t splits = WS_MIN(WS_MIN(wanted, most_splits), most_scratch(plan) / split_bytes);
  set_splits(plan, WS_SCAN_TWO_PASS,
             ws_round_up(ws_divide_up(plan->rows, WS_MAX(splits, 1)), granule));
  if (plan->link) plan->scratch_bytes = plan->splits * split_bytes;
}

static void plan_cpu(ws_scan_plan_t* plan) {
  const bool is_turned = plan->kind.is_turned_in || plan->kind.is_turned_out;
  const int units = plan->device->target->compute_units;
  set_strips(plan, plan->columns == 1 ? 1 : is_turned ? CPU_TURNED_COLUMNS : CPU_COLUMNS);
  split_portably(plan, CPU_BLOCK_ITEMS / WS_MIN(plan->columns, plan->kind.columns),
                 units == 1 ? 1 : (int64_t)units * 2 * CPU_BLOCKS_PER_UNIT, INT32_MAX,
                 plan->columns);
}

// As many items as fit the registers, in batches of one size. A processor gains nothing by them.
static uint8_t choose_batch(const ws_scan_plan_t* plan, int items) {
  if (!plan->device->target->is_gpu && !plan->device->backend->has_warps) return 1;
  int64_t bytes = 0;
  for (int i = 0; i < plan->loop.count - 1; i++) bytes += WS_MAX(plan->dtypes[i]->size, 4);
  return (uint8_t)ws_divide_up(items, WS_MAX(ws_divide_up(items * bytes, GPU_FLIGHT_BYTES), 1));
}

static void plan_lines(ws_scan_plan_t* plan) {
  plan->kind.threads = OPENCL_THREADS;
  plan->kind.batch = choose_batch(plan, plan->length <= 4 ? 4 : GPU_LINE_BATCH);
  set_strips(plan, plan->kind.threads);
  set_splits(plan, WS_SCAN_UNLINKED, plan->rows);
}

// Tiles that one look by every strip's block covers.
static int64_t window(const ws_scan_plan_t* plan) {
  return plan->strips * (plan->kind.threads / plan->kind.columns);
}

// False if the statuses would take too much memory.
static bool try_chain(ws_scan_plan_t* plan) {
  ws_scan_kind_t* kind = &plan->kind;
  // Narrower strips widen the window more cheaply than more looks do, until their rows get short.
  const int most_looks = CHAIN_LOOK_BYTES / WS_MAX(plan->state_size, 4);
  for (;; set_strips(plan, kind->columns / 2)) {
    const int row_bytes = kind->columns * WS_MAX(plan->state_size, 4);
    const int looks = row_bytes > CHAIN_STRIP_BYTES ? 1 : most_looks;
    if (window(plan) * looks >= CHAIN_WINDOW || row_bytes <= GPU_SECTOR_BYTES) break;
  }
  const int64_t span = (int64_t)kind->threads / kind->columns * kind->run;
  const int64_t bytes = ws_divide_up(plan->rows, span) * plan->strips * kind->columns * 2 *
                        WS_MAX(plan->state_size, 4);
  if (bytes > most_scratch(plan) || plan->rows <= span) return false;
  set_splits(plan, WS_SCAN_CHAINED, span);
  kind->looks = (uint8_t)WS_MIN(ws_divide_up(CHAIN_WINDOW, window(plan)), most_looks);
  plan->scratch_bytes = CHAIN_TICKET_BYTES + bytes;
  return true;
}

// An odd number of 32-bit words keeps the threads on different banks; beside other columns, that
// must be one item more than a power of two. A thread's heads fit 64 bits.
static uint8_t choose_run(const ws_scan_plan_t* plan, int64_t columns) {
  const int size = WS_MAX(plan->state_size, 4);
  if (plan->job->segments) return (uint8_t)(GPU_RUN_BYTES / 2 / size + 1);
  if (ws_scan_is_in_halves(plan->job)) return (uint8_t)(GPU_RUN_BYTES / 2 - 2);
  const bool is_long = columns == 1 && plan->device->backend->has_warps;
  return (uint8_t)((is_long ? CUDA_LONG_RUN_BYTES : GPU_RUN_BYTES) / size + 1);
}

static void plan_tiles(ws_scan_plan_t* plan) {
  ws_scan_kind_t* kind = &plan->kind;
  const bool has_warps = plan->device->backend->has_warps;
  const int size = WS_MAX(plan->state_size, 4);
  const int64_t columns =
      WS_MIN((int64_t)1 << ws_log2_up((uint64_t)plan->columns), GPU_STRIP_BYTES / size);
  kind->threads = has_warps ? CUDA_THREADS : OPENCL_THREADS;
  const int64_t lanes = kind->threads / columns;
  kind->run = choose_run(plan, columns);
  if (plan->rows <= lanes * GPU_SHORT_RUN * 2 && plan->device->target->is_gpu)
    kind->run = WS_MIN(kind->run, GPU_SHORT_RUN);
  kind->batch = choose_batch(plan, kind->run);
  set_strips(plan, columns);

  // Whole lines need no link, if they fill most of a tile.
  const int64_t rows = lanes * kind->run;
  const bool needs_link = plan->rows > 2 * rows && rows % plan->length > rows / 8;
  if (has_warps && needs_link && try_chain(plan)) return;
  set_strips(plan, columns);
  split_portably(plan, rows, (int64_t)plan->device->target->compute_units * GPU_BLOCKS_PER_UNIT,
                 lanes * GPU_LANE_TOTALS, plan->strips * columns);
}

void ws_scan_plan(const ws_scan_job_t* job, const ws_operand_t* output, ws_scan_plan_t* out_plan) {
  ws_scan_plan_t* plan = out_plan;
  const ws_graph_t* graph = job->items.graph;
  plan->job = job;
  plan->device = output->buffer->device;
  plan->kind =
      (ws_scan_kind_t){.reducer = (uint8_t)job->items.reducer, .is_exclusive = job->is_exclusive};
  plan->state_size = ws_reducer_state_size(ws_scan_state_reducer(job->items.reducer),
                                           ws_graph_output_dtype(graph, 0));
  plan->scratch_bytes = plan->item_bytes = 0;
  const int count = operand_count(plan);
  const ws_dtype_t** dtypes = plan->dtypes;
  for (int i = 0; i < count; i++) {
    const bool is_input = i < ws_reduce_job_input_count(&job->items);
    plan->operands[i] = is_input ? job->items.inputs[i] : i < count - 1 ? job->segments : output;
    dtypes[i] = plan->operands[i]->layout.dtype;
    if (is_input) plan->item_bytes += dtypes[i]->size;
  }
  if (arrange(plan))
    plan_lines(plan);
  else if (plan->device->backend->is_host)
    plan_cpu(plan);
  else
    plan_tiles(plan);
  ws_walk_classify(plan->device, &plan->loop, dtypes, plan->columns > 1 ? plan->kind.along_rank : 0,
                   WS_MAX(plan->rows, plan->columns), &plan->kind.walk);
}
