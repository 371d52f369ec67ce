// Counting elements into bins.
#include "base/embedded.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/builtin.h"
#include "ops/search/search.h"
#include "runtime/queue/submit.h"

enum {
  THREADS = 256,
  LOCAL_BYTES = 24 << 10,
  MOST_COPIES = 32,
  BLOCKS_PER_UNIT = 8,
  LEAST_SPAN = 1 << 13,
  LONGEST_SPAN = 1 << 30,  // a block's counts have 32 bits
};

typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t *value, *weight, *edge;
  int16_t is_even, is_wide;
  int32_t axes;
} kind_t;

typedef struct task_t {
  int64_t weights_at, count;
  int64_t span;  // elements for a block
  int64_t bins;
  int64_t copies;  // of the bins in a block's memory: a power of two, or 0
  struct {
    int64_t values_at, step, edges_at, bins;
  } axes[WS_TALLY_AXES];  // of which the kernel gets those in use
} task_t;

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  ws_text_printf(source,
                 "#define WS_STORED %s\n#define WS_LOAD %s\n#define WS_EDGE %s\n"
                 "#define WS_WEIGHTED %d\n#define WS_WEIGHT %s\n#define WS_BINNING %s\n"
                 "#define WS_POSITION ws_u%d\n#define WS_THREADS %d\n#define WS_LOCAL_BYTES %d\n",
                 kind->value->storage_type, ws_unpacker(kind->value).text,
                 kind->edge ? kind->edge->storage_type : "int", kind->weight != NULL,
                 kind->weight ? kind->weight->storage_type : "int",
                 !kind->edge     ? "WS_BINS_OWN"
                 : kind->is_even ? "WS_BINS_EVEN"
                                 : "WS_BINS_UNEVEN",
                 kind->is_wide ? 64 : 32, THREADS, LOCAL_BYTES);
  ws_source_define(source, "WS_RANK", kind->axes);
  ws_source_list(source, "WS_AXES", 0, kind->axes);
  ws_embedded_append(source, "search/bins.h");
  ws_embedded_append(source,
                     kind->device->backend->is_host ? "search/cpu_tally.h" : "search/tally.cl");
  return WS_OK;
}

static int64_t count_blocks(const ws_tally_job_t* job) {
  const ws_device_t* device = job->axes[0].values->buffer->device;
  const int64_t count = ws_layout_size(&job->axes[0].values->layout),
                units = device->target->compute_units;
  if (device->backend->is_host)
    return WS_MAX(1, WS_MIN(units, count / (4 * WS_MAX(job->bins, LEAST_SPAN))));
  return WS_MAX(WS_MIN(BLOCKS_PER_UNIT * units, ws_divide_up(count, LEAST_SPAN)),
                ws_divide_up(count, LONGEST_SPAN));
}

int64_t ws_tally_rows(const ws_tally_job_t* job) {
  return job->axes[0].values->buffer->device->backend->is_host ? count_blocks(job) : 1;
}

ws_status_t ws_tally_run(const ws_tally_job_t* job, const ws_operand_t* sums) {
  static ws_map_t kernels;
  ws_device_t* device = sums->buffer->device;
  const ws_operand_t *values = job->axes[0].values, *weights = job->weights ? job->weights : values;
  const int64_t count = ws_layout_size(&values->layout);
  if (!job->bins) return WS_OK;
  WS_TRY(ws_submit_zero(sums->buffer, 0, ws_layout_bytes(&sums->layout)));
  if (!count) return WS_OK;

  const kind_t kind = {device,
                       values->layout.dtype,
                       job->weights ? weights->layout.dtype : NULL,
                       job->axes[0].edges ? job->axes[0].edges->layout.dtype : NULL,
                       job->is_even,
                       (int16_t)(job->bins > INT32_MAX),
                       job->count};
  task_t task = {weights->layout.offset, count,
                 ws_round_up(ws_divide_up(count, count_blocks(job)), THREADS), job->bins,
                 .copies = MOST_COPIES};
  while (task.copies > LOCAL_BYTES / (job->weights ? 8 : 4) / job->bins) task.copies /= 2;
  ws_argument_t arguments[2 * WS_TALLY_AXES + 3], *next = arguments;
  for (int i = 0; i < job->count; i++) {
    const ws_tally_axis_t* axis = &job->axes[i];
    const ws_operand_t* edges = axis->edges ? axis->edges : axis->values;
    task.axes[i].values_at = axis->values->layout.offset;
    task.axes[i].step = job->count > 1 ? axis->values->layout.strides[0] : 0;
    task.axes[i].edges_at = edges->layout.offset;
    task.axes[i].bins = axis->bins;
    *next++ = ws_argument_read(axis->values->buffer, 0);
    *next++ = ws_argument_read(edges->buffer, 0);
  }
  const size_t bytes = offsetof(task_t, axes) + (size_t)job->count * sizeof task.axes[0];
  *next++ = ws_argument_read(weights->buffer, 0);
  *next++ = ws_argument_write(sums->buffer, 0);
  *next++ = ws_argument_bytes(&task, bytes);
  WS_TRY(ws_check_argument_bytes(device, bytes + (size_t)(next - arguments) * sizeof(ws_memory_t),
                                 job->count, 1));
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               &kind,
                               .blocks = ws_divide_up(count, task.span),
                               .threads = THREADS};
  return ws_builtin_launch(&kernel, (size_t)(next - arguments), arguments);
}
