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
  const ws_device_t* device;
  const ws_dtype_t* dtype;
  int64_t picks;
} kind_t;

typedef struct task_t {
  int64_t values_at, results_at, counts_at;
  int64_t length, span, spans;
  int64_t shift, wanted, result_step;
  int64_t ranks[RANKS];
} task_t;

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
                 "#define WS_KEY_IS_BOOL 0\n#define WS_PICKS %d\n#define WS_THREADS %d\n"
                 "#define WS_DIGIT_BITS %d\n#define WS_RANKS %d\n",
                 kind->dtype->size, kind->dtype->kind == WS_KIND_FLOAT,
                 ws_dtype_kind(kind->dtype) == 'i', (int)kind->picks, THREADS, DIGIT_BITS, RANKS);
  ws_embedded_append(source, "sort/key.h");
  ws_embedded_append(source, "select/select.cl");
  return WS_OK;
}

static ws_status_t launch(const ws_operand_t* rows, ws_buffer_t* scratch, ws_buffer_t* results,
                          const task_t* task, bool picks, int64_t blocks) {
  static ws_map_t kernels;
  const kind_t kind = {results->device, rows->layout.dtype, picks};
  const ws_argument_t arguments[] = {ws_argument_read(rows->buffer, 0),
                                     ws_argument_write(scratch, 0), ws_argument_write(results, 0),
                                     ws_argument_bytes(task, sizeof *task)};
  const ws_builtin_t kernel = {results->device,  &kernels,          &kind,
                               sizeof kind,      write_source,      &kind,
                               .blocks = blocks, .threads = THREADS};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}

ws_status_t ws_select_run(const ws_operand_t* rows, size_t count, const int64_t* ranks,
                          const ws_operand_t* results) {
  ws_device_t* device = results->buffer->device;
  const int64_t length = rows->layout.shape[rows->layout.ndim - 1], size = rows->layout.dtype->size;
  const int64_t row_count = ws_layout_size(&rows->layout) / length;
  if (!row_count || !count) return WS_OK;
  const int64_t passes = ws_divide_up(8 * size, DIGIT_BITS);
  const int64_t bytes = row_count * (SEARCH_BYTES + passes * COUNT_BYTES);
  const int64_t share =
      ws_divide_up(row_count * length, BLOCKS_PER_UNIT * device->target->compute_units);
  task_t task = {.values_at = rows->layout.offset,
                 .length = length,
                 .span = WS_MIN(WS_MAX(ws_round_up(share, THREADS), LEAST_SPAN), LONGEST_SPAN),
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
      status = launch(rows, scratch, results->buffer, &task, false, row_count * task.spans);
      if (!status) status = launch(rows, scratch, results->buffer, &task, true, row_count);
    }
  }
  ws_buffer_release(scratch);
  return status;
}
