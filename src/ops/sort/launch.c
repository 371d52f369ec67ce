// From a step of a sort's plan to a kernel's source and arguments.
#include "base/embedded.h"
#include "graph/define.h"
#include "ops/builtin.h"
#include "ops/sort/plan.h"
#include "runtime/queue/submit.h"

enum { HISTOGRAM_THREADS = 512, HISTOGRAM_ITEMS = 8, OFFSET_ITEMS = 32 };

typedef struct request_t {
  const ws_sort_plan_t* plan;
  ws_sort_kind_t kind;
} request_t;

void ws_sort_emit_key(const ws_dtype_t* dtype, ws_text_t* source) {
  ws_text_printf(source, "#define WS_KEY_SIZE %d\n#define WS_KEY_IS_FLOAT %d\n", dtype->size,
                 dtype->kind == WS_KIND_FLOAT);
  if (dtype->kind == WS_KIND_FLOAT)
    ws_text_printf(source, "#define WS_KEY_INFINITY ((ws_key_t)%#" PRIx64 ")\n",
                   ws_dtype_infinity(dtype));
  ws_source_define(source, "WS_KEY_IS_BOOL", dtype == WS_BOOL);
  ws_embedded_append(source, "sort/key.h");
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  static const char* const gpu_files[] = {
      [WS_SORT_COUNT] = "sort/count.cl",     [WS_SORT_OFFSETS] = "sort/offsets.cl",
      [WS_SORT_SCATTER] = "sort/scatter.cl", [WS_SORT_HISTOGRAM] = "sort/histogram.cl",
      [WS_SORT_ROWS] = "sort/merge.cl",
  };
  const ws_sort_plan_t* plan = ((const request_t*)context)->plan;
  const ws_sort_kind_t* kind = &((const request_t*)context)->kind;
  ws_sort_emit_key(kind->step == WS_SORT_OFFSETS ? WS_UINT32 : plan->dtype, source);
  ws_text_printf(source,
                 "#define WS_INDEX_SIZE %d\n#define WS_WIDE %d\n#define WS_THREADS %d\n"
                 "#define WS_ITEMS %d\n#define WS_RESIDENT %d\n#define WS_IS_GPU %d\n",
                 kind->index_size, kind->is_wide, kind->threads, kind->items, kind->resident,
                 plan->device->target->is_gpu);
  ws_embedded_append(source, "sort/task.h");
  if (plan->device->backend->is_host) {
    ws_embedded_append(source, "sort/cpu_pass.h");
    if (kind->step == WS_SORT_ROWS) {
      ws_embedded_append(source, "sort/cpu_lanes.h");
      ws_embedded_append(source, "sort/cpu_network.h");
    }
    ws_embedded_append(source, kind->step == WS_SORT_ROWS ? "sort/cpu_rows.h" : "sort/cpu_tiles.h");
    return WS_OK;
  }
  ws_embedded_append(source, "sort/block.h");
  if (plan->method == WS_SORT_ONE_SWEEP) ws_embedded_append(source, "sort/look_back.h");
  if (kind->step == WS_SORT_SCATTER) ws_embedded_append(source, "sort/rank.h");
  ws_embedded_append(source, gpu_files[kind->step]);
  return WS_OK;
}

// Leaves out what the step's kernel does not depend on.
static ws_sort_kind_t kind_of(const ws_sort_plan_t* plan, ws_sort_step_t step) {
  ws_sort_kind_t kind = plan->kind;
  kind.step =
      plan->device->backend->is_host && step != WS_SORT_ROWS ? WS_SORT_SCATTER : (int32_t)step;
  if (kind.step == WS_SORT_SCATTER || kind.step == WS_SORT_ROWS) return kind;
  kind.index_size = kind.resident = 0;
  if (step == WS_SORT_HISTOGRAM) kind.threads = HISTOGRAM_THREADS, kind.items = HISTOGRAM_ITEMS;
  if (step == WS_SORT_OFFSETS)
    kind.key_size = kind.float_code = kind.is_bool = 0, kind.items = OFFSET_ITEMS;
  return kind;
}

static int64_t blocks_of(const ws_sort_task_t* task, ws_sort_step_t step) {
  if (step == WS_SORT_ROWS) return ws_divide_up(task->rows, task->rows_in_block);
  if (step == WS_SORT_OFFSETS) return task->rows;
  return task->rows * (step == WS_SORT_SCATTER ? task->tiles : task->spans);
}

ws_status_t ws_sort_launch(const ws_sort_plan_t* plan, ws_sort_step_t step, ws_sort_task_t* task,
                           const ws_sort_place_t* places) {
  static ws_map_t kernels;
  const request_t request = {plan, kind_of(plan, step)};

  ws_argument_t arguments[WS_SORT_BUFFERS + 1];
  for (int i = 0; i < WS_SORT_BUFFERS; i++) {
    ws_buffer_t* buffer = places[i].buffer;
    arguments[i] = buffer && i != WS_KEYS_IN ? ws_argument_write(buffer, 0)
                                             : ws_argument_read(places[WS_KEYS_IN].buffer, 0);
    task->offsets[i] = buffer ? places[i].offset : 0;
  }
  task->step = step;
  arguments[WS_SORT_BUFFERS] = ws_argument_bytes(task, sizeof *task);
  ws_builtin_t kernel = {plan->device,
                         &kernels,
                         &request.kind,
                         sizeof request.kind,
                         write_source,
                         &request,
                         .blocks = blocks_of(task, step),
                         .threads = request.kind.threads};
  if (plan->device->backend->has_warps && step != WS_SORT_HISTOGRAM) kernel.shared = plan->shared;
  // A lone block on the CPU counts as brief work, during which the host program is held up.
  if (plan->device->backend->is_host && step == WS_SORT_ROWS && task->length > 1 << 14)
    kernel.blocks = WS_MAX(kernel.blocks, 2);
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}
