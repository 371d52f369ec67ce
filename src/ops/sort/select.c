#include "ops/sort/select.h"

#include "base/embedded.h"
#include "ops/builtin.h"

enum {
  THREADS = 256,
  DIGIT_BITS = 11,
  RANKS = 4,  // that are sought together
  SEARCH_BYTES = 16 * RANKS,
  COUNT_BYTES = 4 * RANKS << DIGIT_BITS,
  LEAST_LENGTH = 1 << 17,
  LEAST_SPAN = 1 << 14,
  LONGEST_SPAN = 1 << 30,
  BLOCKS_PER_UNIT = 6,
};

typedef struct kind_t {
  ws_device_t* device;
  const ws_dtype_t* dtype;
  int16_t partitions, gives_positions;
  int32_t finishes;  // it is the second of two launches
} kind_t;

typedef struct task_t {
  int64_t values_at, results_at, counts_at;
  int64_t length, span, spans;
  int64_t shift, wanted, result_step;
  int64_t ranks[RANKS];
} task_t;

typedef struct partition_task_t {
  int64_t values_at, pivots_at, results_at;
  int64_t length, span, spans;
} partition_task_t;

bool ws_select_pays(const ws_layout_t* rows, size_t count) {
  const int64_t length = rows->shape[rows->ndim - 1];
  return (rows->dtype->kind == WS_KIND_FLOAT || ws_dtype_is_integer(rows->dtype)) &&
         rows->dtype->size > 1 && count <= (size_t)2 * RANKS && length >= LEAST_LENGTH &&
         length <= UINT32_MAX;
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  ws_text_printf(source,
                 "#define WS_KEY_SIZE %d\n#define WS_KEY_IS_FLOAT %d\n#define WS_KEY_IS_SIGNED %d\n"
                 "#define WS_KEY_IS_BOOL 0\n#define WS_FINISHES %d\n#define WS_THREADS %d\n"
                 "#define WS_DIGIT_BITS %d\n#define WS_RANKS %d\n",
                 kind->dtype->size, kind->dtype->kind == WS_KIND_FLOAT,
                 ws_dtype_kind(kind->dtype) == 'i', kind->finishes, THREADS, DIGIT_BITS, RANKS);
  ws_text_printf(source, "#define WS_POSITIONS %d\n", kind->gives_positions);
  ws_embedded_append(source, "sort/key.h");
  ws_embedded_append(source, "select/common.h");
  ws_embedded_append(source, kind->partitions ? "select/partition.cl" : "select/select.cl");
  return WS_OK;
}

static ws_status_t launch(kind_t kind, int64_t blocks, size_t count,
                          const ws_argument_t* arguments) {
  static ws_map_t kernels;
  const ws_builtin_t kernel = {kind.device,      &kernels,          &kind,
                               sizeof kind,      write_source,      &kind,
                               .blocks = blocks, .threads = THREADS};
  return ws_builtin_launch(&kernel, count, arguments);
}

// The elements of a row that one block takes.
static int64_t span_of(const ws_operand_t* rows) {
  const int64_t blocks = (int64_t)BLOCKS_PER_UNIT * rows->buffer->device->target->compute_units;
  const int64_t share = ws_round_up(ws_divide_up(ws_layout_size(&rows->layout), blocks), THREADS);
  return WS_MIN(WS_MAX(share, LEAST_SPAN), LONGEST_SPAN);
}

ws_status_t ws_select_run(const ws_operand_t* rows, size_t count, const int64_t* ranks,
                          const ws_operand_t* results) {
  ws_device_t* device = results->buffer->device;
  const int64_t length = rows->layout.shape[rows->layout.ndim - 1], size = rows->layout.dtype->size;
  const int64_t row_count = ws_layout_size(&rows->layout) / length;
  if (!row_count || !count) return WS_OK;
  const int64_t passes = ws_divide_up(8 * size, DIGIT_BITS);
  const int64_t bytes = row_count * (SEARCH_BYTES + passes * COUNT_BYTES);
  task_t task = {.values_at = rows->layout.offset,
                 .length = length,
                 .span = span_of(rows),
                 .result_step = (int64_t)count};
  task.spans = ws_divide_up(length, task.span);
  ws_buffer_t* scratch;
  WS_TRY(ws_buffer_allocate(device, bytes, &scratch));
  ws_status_t status = WS_OK;
  for (int64_t first = 0; !status && first < (int64_t)count; first += RANKS) {
    task.results_at = results->layout.offset + first * size;
    task.wanted = WS_MIN((int64_t)count - first, RANKS);
    for (int64_t i = 0; i < RANKS; i++) task.ranks[i] = ranks[first + WS_MIN(i, task.wanted - 1)];
    status = ws_submit_zero(scratch, 0, bytes);
    for (int64_t pass = passes - 1; !status && pass >= 0; pass--) {
      task.shift = pass * DIGIT_BITS;
      task.counts_at = row_count * (SEARCH_BYTES + pass * COUNT_BYTES);
      const ws_argument_t arguments[] = {
          ws_argument_read(rows->buffer, 0), ws_argument_write(scratch, 0),
          ws_argument_write(results->buffer, 0), ws_argument_bytes(&task, sizeof task)};
      for (int finishes = 0; !status && finishes < 2; finishes++)
        status = launch((kind_t){device, rows->layout.dtype, .finishes = finishes},
                        row_count * (finishes ? 1 : task.spans), WS_COUNT_OF(arguments), arguments);
    }
  }
  ws_buffer_release(scratch);
  return status;
}

ws_status_t ws_partition_run(const ws_operand_t* rows, const ws_operand_t* pivots,
                             bool gives_positions, const ws_operand_t* results) {
  ws_device_t* device = results->buffer->device;
  const int64_t length = rows->layout.shape[rows->layout.ndim - 1], span = span_of(rows);
  const partition_task_t task = {
      rows->layout.offset,       pivots->layout.offset, results->layout.offset, length, span,
      ws_divide_up(length, span)};
  const int64_t blocks = ws_layout_size(&pivots->layout) * task.spans;
  if (!blocks) return WS_OK;
  ws_buffer_t* counts;
  WS_TRY(ws_buffer_allocate(device, 2 * blocks * (int64_t)sizeof(uint32_t), &counts));
  const ws_argument_t arguments[] = {
      ws_argument_read(rows->buffer, 0), ws_argument_read(pivots->buffer, 0),
      ws_argument_write(counts, 0), ws_argument_write(results->buffer, 0),
      ws_argument_bytes(&task, sizeof task)};
  ws_status_t status = launch((kind_t){device, rows->layout.dtype, .partitions = true}, blocks,
                              WS_COUNT_OF(arguments), arguments);
  if (!status)
    status = launch((kind_t){device, rows->layout.dtype, true, gives_positions, true}, blocks,
                    WS_COUNT_OF(arguments), arguments);
  ws_buffer_release(counts);
  return status;
}
