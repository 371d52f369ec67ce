#include "ops/search/search.h"

#include "base/embedded.h"
#include "graph/define.h"
#include "ops/builtin.h"
#include "ops/elementwise/elementwise.h"
#include "ops/sort/sort.h"
#include "runtime/queue/submit.h"

enum {
  GPU_THREADS = 256,
  GPU_ITEMS = 4,
  CPU_ITEMS = 8,
  CPU_BLOCK_VALUES = 1 << 11,
  // With many values and many elements, each block first samples the elements.
  SAMPLE_BYTES = 28 << 10,
  ASKED_SAMPLE_BYTES = 108 << 10,  // where a launch can ask for more of a block's memory
  SAMPLING_THREADS = 1024,
  SAMPLING_BLOCK_VALUES = 1 << 16,
  MIN_SAMPLED_LENGTH = 1 << 10,
  PACK_BYTES = 16,
  MAX_PACK = 4,
};

typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t* dtype;
  bool tests_members, is_right, is_wide;
  int8_t pack;
  int32_t samples;
} kind_t;

typedef struct task_t {
  int64_t sorted_at, values_at, results_at, length, count;
  uint64_t flip;
  int64_t inverts;
  int64_t head;  // elements before the first aligned pack
  int64_t body;  // whole packs
  int64_t stride, samples;
} task_t;

static int block_values(const kind_t* kind) {
  return kind->device->backend->is_host ? CPU_BLOCK_VALUES
         : kind->samples                ? SAMPLING_BLOCK_VALUES
                                        : GPU_THREADS * GPU_ITEMS;
}

static int threads(const kind_t* kind) {
  return kind->device->backend->is_host ? 1 : kind->samples ? SAMPLING_THREADS : GPU_THREADS;
}

static int count_samples(const ws_device_t* device, const task_t* task, const ws_dtype_t* dtype) {
  const bool pays =
      !device->backend->is_host && device->target->max_threads >= SAMPLING_THREADS &&
      task->length >= MIN_SAMPLED_LENGTH && task->length <= INT32_MAX &&
      task->count >= (int64_t)device->target->compute_units * SAMPLING_BLOCK_VALUES / 2;
  // A sixteenth is left for the gaps between samples.
  const int64_t asked = WS_MIN(ASKED_SAMPLE_BYTES, device->target->max_shared / 16 * 15);
  return pays ? (int)(device->backend->has_warps ? asked : SAMPLE_BYTES) / dtype->size : 0;
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  const bool is_host = kind->device->backend->is_host;
  ws_sort_emit_key(ws_dtype_real(kind->dtype), source);
  ws_text_printf(source,
                 "#define WS_IS_COMPLEX %d\n#define WS_TESTS_MEMBERS %d\n"
                 "#define WS_POSITION ws_u%d\n#define WS_THREADS %d\n#define WS_ITEMS %d\n"
                 "#define WS_BLOCK_VALUES %d\n",
                 kind->dtype->kind == WS_KIND_COMPLEX, kind->tests_members, kind->is_wide ? 64 : 32,
                 threads(kind), is_host ? CPU_ITEMS : GPU_ITEMS, block_values(kind));
  ws_source_define(source, "WS_IS_RIGHT", kind->is_right);
  ws_source_define(source, "WS_PACK", kind->pack);
  ws_source_define(source, "WS_SAMPLES", kind->samples);
  ws_embedded_append(source, "search/search.cl");
  return WS_OK;
}

ws_status_t ws_search_run(ws_search_mode_t mode, const ws_operand_t* sorted,
                          const ws_operand_t* values, const ws_operand_t* results) {
  static ws_map_t kernels;
  ws_device_t* device = results->buffer->device;
  task_t task = {sorted->layout.offset,
                 values->layout.offset,
                 results->layout.offset,
                 ws_layout_size(&sorted->layout),
                 ws_layout_size(&values->layout),
                 ws_sort_key_flip(values->layout.dtype),
                 .inverts = mode == WS_SEARCH_STRANGERS};
  if (!task.count) return WS_OK;
  if (!task.length)
    return ws_elementwise_fill(results, task.inverts ? (void*)&(bool){true} : &(int64_t){0});
  const ws_dtype_t* dtype = values->layout.dtype;
  const int samples = count_samples(device, &task, dtype);
  const bool has_packs = samples && task.length > samples && dtype->kind != WS_KIND_COMPLEX;
  const int pack = has_packs ? WS_MIN(PACK_BYTES / dtype->size, MAX_PACK) : 1;
  const kind_t kind = {device,
                       dtype,
                       mode >= WS_SEARCH_MEMBERS,
                       mode != WS_SEARCH_LEFT,
                       task.length > INT32_MAX,
                       (int8_t)pack,
                       samples};
  task.head = -(task.sorted_at / dtype->size) & (pack - 1);
  task.body = (task.length - task.head) / pack;
  task.stride = ws_divide_up(task.body, WS_MAX(samples, 1));
  task.samples = ws_divide_up(task.body, task.stride);
  const int64_t room = task.samples + task.samples / 32 + task.samples / 1024;
  const ws_argument_t arguments[] = {
      ws_argument_read(sorted->buffer, 0), ws_argument_read(values->buffer, 0),
      ws_argument_write(results->buffer, 0), ws_argument_bytes(&task, sizeof task)};
  const ws_builtin_t kernel = {
      device,
      &kernels,
      &kind,
      sizeof kind,
      write_source,
      &kind,
      .blocks = ws_divide_up(task.count, block_values(&kind)),
      .threads = threads(&kind),
      .shared = samples && device->backend->has_warps ? room * dtype->size : 0};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}
