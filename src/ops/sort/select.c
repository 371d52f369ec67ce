#include "ops/sort/select.h"

#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "graph/define.h"
#include "ops/builtin.h"
#include "ops/sort/sort.h"

enum {
  MOST_RANKS = 16,
  MOST_WINDOWS = 8,
  SAMPLES = 8192,
  // On a GPU
  THREADS = 256,
  MOST_PIVOTS = 8,
  ROW_STATE_BYTES = 28 * MOST_WINDOWS + 64 * MOST_RANKS,  // ws_row_t in kernels/select/select.cl
  LEAST_LENGTH = 2048,  // for each four ranks; and the same for partitions
  LEAST_PARTITIONED = 4096,
  LONGEST_IN_BLOCK = 1 << 16,
  LEAST_SPAN = 1 << 14,
  BLOCKS_PER_UNIT = 6,
  // On the CPU
  CPU_LEAST_LENGTH = 257,
  CPU_BLOCK_KEYS = 1 << 14,
  CPU_LEAST_SHARED = 1 << 18,
};

// Counts have 32 bits, and include the padding of tiles.
#define LONGEST (UINT32_MAX - (1 << 26))

typedef enum stage_t { IN_BLOCK, SAMPLE, FILTER, PASS, COUNT, MOVE } stage_t;

typedef struct kind_t {
  ws_device_t* device;
  const ws_dtype_t* dtype;
  int16_t stage, gives_positions;
  int32_t searches;  // the most ranks, windows or pivots that it takes
} kind_t;

// As in kernels/select/common.h.
typedef struct task_t {
  int64_t values_at, results_at, pivots_at;
  int64_t counts_at, sizes_at, kept_at;
  int64_t rows, length, spans, span;
  int64_t step, room;
  int64_t count, ranks[MOST_RANKS];
  int64_t windows, window_of[MOST_RANKS], ends[2 * MOST_WINDOWS];
} task_t;

typedef struct job_t {
  kind_t kind;
  task_t task;
  ws_buffer_t *values, *pivots, *scratch, *results;
} job_t;

static int64_t length_of(const ws_operand_t* rows) {
  return rows->layout.shape[rows->layout.ndim - 1];
}

static bool is_taken(const ws_operand_t* rows, size_t count, int64_t least_length) {
  return (rows->layout.dtype->kind == WS_KIND_FLOAT || ws_dtype_is_integer(rows->layout.dtype)) &&
         count && count <= MOST_RANKS && length_of(rows) >= least_length &&
         length_of(rows) <= LONGEST;
}

bool ws_select_pays(const ws_operand_t* rows, size_t count) {
  return !rows->buffer->device->backend->is_host &&
         is_taken(rows, count, LEAST_LENGTH * ws_divide_up((int64_t)count, 4));
}

bool ws_partition_pays(const ws_operand_t* rows, size_t count) {
  if (rows->buffer->device->backend->is_host) return is_taken(rows, count, CPU_LEAST_LENGTH);
  return count <= (size_t)WS_MIN(MOST_PIVOTS, 2 * rows->layout.dtype->size) &&
         is_taken(rows, count, LEAST_PARTITIONED * ws_divide_up((int64_t)count, 4));
}

static int items_of(const ws_dtype_t* dtype) { return dtype->size == 8 ? 8 : 16; }

static ws_status_t write_source(const void* context, ws_text_t* source) {
  static const char* const stages[] = {"WS_IN_BLOCK", "WS_SAMPLE", "WS_FILTER",
                                       "WS_PASS",     "WS_COUNT",  "WS_MOVE"};
  const kind_t* kind = context;
  ws_sort_emit_key(kind->dtype, source);
  for (int i = 0; i <= MOVE; i++) ws_source_define(source, stages[i], i);
  ws_text_printf(source,
                 "#define WS_KEY_IS_SIGNED %d\n#define WS_POSITIONS %d\n#define WS_STAGE %d\n"
                 "#define WS_SEARCHES %d\n#define WS_MOST_RANKS %d\n#define WS_MOST_WINDOWS %d\n"
                 "#define WS_SAMPLES %d\n#define WS_THREADS %d\n#define WS_ITEMS %d\n"
                 "#define WS_IS_GPU %d\n",
                 kind->dtype->kind == WS_KIND_SIGNED, kind->gives_positions, kind->stage,
                 kind->searches, MOST_RANKS, MOST_WINDOWS, SAMPLES, THREADS, items_of(kind->dtype),
                 kind->device->target->is_gpu);
  ws_embedded_append(source, "select/common.h");
  if (kind->device->backend->is_host) {
    ws_embedded_append(source, "select/cpu_split.h");
    ws_embedded_append(source, "select/cpu.h");
  } else {
    ws_embedded_append(source, "sort/block.h");
    ws_embedded_append(source, kind->stage >= COUNT ? "select/partition.cl" : "select/select.cl");
  }
  return WS_OK;
}

// The buffers that a job lacks are not touched.
static ws_status_t launch(const job_t* job, kind_t kind, int64_t blocks) {
  static ws_map_t kernels;
  const ws_argument_t arguments[] = {
      ws_argument_read(job->values, 0),
      ws_argument_read(job->pivots ? job->pivots : job->values, 0),
      ws_argument_write(job->scratch ? job->scratch : job->results, 0),
      ws_argument_write(job->results, 0), ws_argument_bytes(&job->task, sizeof job->task)};
  const ws_builtin_t kernel = {kind.device,      &kernels,          &kind,
                               sizeof kind,      write_source,      &kind,
                               .blocks = blocks, .threads = THREADS};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}

static int32_t power_of_two(int64_t least) { return 1 << ws_log2_up((uint64_t)least); }

static ws_status_t launch_stage(const job_t* job, stage_t stage, int64_t searches, int64_t parts) {
  const kind_t kind = {job->kind.device, job->kind.dtype, (int16_t)stage,
                       (int16_t)(stage == MOVE && job->kind.gives_positions),
                       power_of_two(searches)};
  return launch(job, kind, job->task.rows * parts);
}

static job_t job_of(const ws_operand_t* rows, size_t count, const int64_t* ranks,
                    const ws_operand_t* results) {
  job_t job = {{rows->buffer->device, .dtype = rows->layout.dtype},
               {rows->layout.offset, results->layout.offset, .length = length_of(rows),
                .rows = ws_layout_size(&rows->layout) / length_of(rows), .count = (int64_t)count},
               .values = rows->buffer,
               .results = results->buffer};
  memcpy(job.task.ranks, ranks, count * sizeof *ranks);
  return job;
}

// Divides the rows among about that many blocks for each of the device's units.
static void plan_spans(job_t* job, int64_t blocks_per_unit) {
  task_t* task = &job->task;
  const int64_t blocks = blocks_per_unit * job->kind.device->target->compute_units;
  const int64_t share = ws_divide_up(task->length, WS_MAX(1, blocks / task->rows));
  task->span = ws_round_up(WS_MAX(share, LEAST_SPAN), THREADS);
  task->spans = ws_divide_up(task->length, task->span);
}

// A window reaches four standard deviations each way from a rank's likely place in the sample.
// Gives the share of a row that the windows hold. If they would be too many, there are none.
static double plan_windows(task_t* task) {
  int64_t *ends = task->ends, windows = 0, held = 0;
  for (int64_t i = 0; i < task->count; i++) {
    const double share = ((double)task->ranks[i] + 0.5) / (double)task->length;
    const double reach = 4 * sqrt(SAMPLES * share * (1 - share)) + 6;
    const int64_t low = (int64_t)fmax(floor(SAMPLES * share - reach), -1);
    if (!windows || low > ends[2 * windows - 1]) {
      if (windows == MOST_WINDOWS) return 1;
      ends[2 * windows++] = low;
    }
    ends[2 * windows - 1] = (int64_t)fmin(SAMPLES * share + reach, SAMPLES);
    task->window_of[i] = windows - 1;
  }
  for (int64_t i = 0; i < windows; i++) held += ends[2 * i + 1] - ends[2 * i];
  task->windows = windows;
  return (double)held / SAMPLES;
}

static ws_status_t select_in_passes(job_t* job) {
  task_t* task = &job->task;
  const int size = job->kind.dtype->size, passes = size;
  plan_spans(job, BLOCKS_PER_UNIT);
  const double share = passes > 1 ? plan_windows(task) : 1;
  const int64_t blocks = task->rows * task->spans,
                tile = (int64_t)THREADS * items_of(job->kind.dtype);
  if (task->windows)
    task->room = WS_MIN(task->span, ws_round_up((int64_t)(1.5 * share * (double)task->span), tile));
  task->counts_at = task->rows * ROW_STATE_BYTES;
  task->sizes_at = task->counts_at + passes * task->rows * task->count * THREADS * 4;
  task->kept_at = ws_round_up(task->sizes_at + 4 * blocks, 128);
  WS_TRY(ws_buffer_allocate(job->kind.device, task->kept_at + blocks * task->room * size,
                            &job->scratch));
  WS_TRY(ws_submit_zero(job->scratch, 0, task->sizes_at));
  if (task->windows) {
    WS_TRY(launch_stage(job, SAMPLE, 1, 2 * task->windows));
    WS_TRY(launch_stage(job, FILTER, task->windows, task->spans));
  }
  for (; task->step <= passes; task->step++) {
    if (task->step == passes) task->spans = 1;
    WS_TRY(launch_stage(job, PASS, MOST_RANKS, task->spans));
  }
  return WS_OK;
}

static ws_status_t select_on_gpu(job_t job) {
  const bool is_full = job.task.rows >= job.kind.device->target->compute_units;
  if (job.task.length <= (int64_t)LONGEST_IN_BLOCK * (is_full ? 4 : 1))
    return launch_stage(&job, IN_BLOCK, MOST_RANKS, 1);
  const ws_status_t status = select_in_passes(&job);
  ws_buffer_release(job.scratch);
  return status;
}

ws_status_t ws_select_run(const ws_operand_t* rows, size_t count, const int64_t* ranks,
                          const ws_operand_t* results) {
  return ws_layout_size(&rows->layout) ? select_on_gpu(job_of(rows, count, ranks, results)) : WS_OK;
}

static ws_status_t partition_on_gpu(job_t* job) {
  task_t* task = &job->task;
  ws_device_t* device = job->kind.device;
  WS_TRY(
      ws_buffer_allocate(device, task->rows * task->count * job->kind.dtype->size, &job->pivots));
  job_t search = {job->kind, *task, job->values, .results = job->pivots};
  search.task.results_at = 0;
  WS_TRY(select_on_gpu(search));
  plan_spans(job, BLOCKS_PER_UNIT);
  WS_TRY(ws_buffer_allocate(device, task->rows * task->spans * 8 * power_of_two(task->count),
                            &job->scratch));
  WS_TRY(launch_stage(job, COUNT, task->count, task->spans));
  return launch_stage(job, MOVE, task->count, task->spans);
}

// One kernel does every stage. A lone block would count as brief work, and hold up the program.
static ws_status_t launch_on_cpu(job_t* job, stage_t stage, int64_t parts) {
  job->task.step = stage;
  const int64_t blocks = ws_divide_up(job->task.rows * parts, job->task.room);
  return launch(job, job->kind, WS_MAX(blocks, 1 + (job->task.length / CPU_BLOCK_KEYS > 8)));
}

static ws_status_t partition_on_cpu(job_t* job) {
  task_t* task = &job->task;
  const int64_t workers = job->kind.device->target->compute_units;
  task->room = ws_divide_up(CPU_BLOCK_KEYS, task->length);
  if (task->length >= CPU_LEAST_SHARED && task->rows < 4 * workers && task->rows % workers)
    plan_windows(task);
  if (!task->windows) return launch_on_cpu(job, IN_BLOCK, 1);
  plan_spans(job, 4);
  task->counts_at = task->rows * 2 * task->windows * (int64_t)sizeof(uint64_t);
  WS_TRY(ws_buffer_allocate(job->kind.device, task->counts_at * (1 + task->spans), &job->scratch));
  WS_TRY(launch_on_cpu(job, SAMPLE, 1));
  WS_TRY(launch_on_cpu(job, COUNT, task->spans));
  WS_TRY(launch_on_cpu(job, MOVE, task->spans));
  return launch_on_cpu(job, PASS, 2 * task->windows + 1);
}

ws_status_t ws_partition_run(const ws_operand_t* rows, size_t count, const int64_t* ranks,
                             bool gives_positions, const ws_operand_t* results) {
  if (!ws_layout_size(&rows->layout)) return WS_OK;
  job_t job = job_of(rows, count, ranks, results);
  job.kind.gives_positions = gives_positions;
  const ws_status_t status =
      job.kind.device->backend->is_host ? partition_on_cpu(&job) : partition_on_gpu(&job);
  ws_buffer_release(job.scratch);
  ws_buffer_release(job.pivots);
  return status;
}
