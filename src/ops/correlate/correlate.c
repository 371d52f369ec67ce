#include "ops/correlate/correlate.h"

#include "base/embedded.h"
#include "ops/builtin.h"

enum { THREADS = 128, ITEMS = 7, SPAN = THREADS * ITEMS };

typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t* dtype;
} kind_t;

typedef struct task_t {
  int64_t signal_at, taps_at, results_at;
  int64_t length, taps, count, lead;
} task_t;

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  ws_text_printf(source,
                 "#define WS_T %s\n#define WS_IS_COMPLEX %d\n#define WS_IS_FLOAT %d\n"
                 "#define WS_THREADS %d\n#define WS_ITEMS %d\n#define WS_SPAN %d\n",
                 kind->dtype->storage_type, kind->dtype->kind == WS_KIND_COMPLEX,
                 kind->dtype->kind == WS_KIND_FLOAT, THREADS, ITEMS, SPAN);
  ws_embedded_append(source, "correlate/task.h");
  ws_embedded_append(source,
                     kind->device->backend->is_host ? "correlate/cpu.h" : "correlate/tiled.cl");
  return WS_OK;
}

ws_status_t ws_correlate_run(const ws_operand_t* signal, const ws_operand_t* taps, int64_t lead,
                             const ws_operand_t* results) {
  static ws_map_t kernels;
  ws_device_t* device = results->buffer->device;
  kind_t kind = {device, results->layout.dtype};
  if (ws_dtype_is_integer(kind.dtype)) kind.dtype = kind.dtype->size == 8 ? WS_UINT64 : WS_UINT32;
  const task_t task = {signal->layout.offset,
                       taps->layout.offset,
                       results->layout.offset,
                       ws_layout_size(&signal->layout),
                       ws_layout_size(&taps->layout),
                       ws_layout_size(&results->layout),
                       lead};
  if (!task.count) return WS_OK;
  const ws_argument_t arguments[] = {
      ws_argument_read(signal->buffer, 0), ws_argument_read(taps->buffer, 0),
      ws_argument_write(results->buffer, 0), ws_argument_bytes(&task, sizeof task)};
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               &kind,
                               .blocks = ws_divide_up(task.count, SPAN),
                               .threads = THREADS};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}
