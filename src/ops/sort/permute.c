// Moving payloads into a sorted order, as bytes.
#include "base/embedded.h"
#include "ops/builtin.h"
#include "ops/elementwise/elementwise.h"
#include "ops/sort/sort.h"
#include "runtime/queue/submit.h"

enum { THREADS = 256, GPU_BLOCK_UNITS = 4 * THREADS, CPU_BLOCK_UNITS = 1 << 14, LARGEST_UNIT = 16 };

typedef struct kind_t {
  int32_t device, unit_size, index_size, has_units, has_rows, is_wide, block_units, undoes;
} kind_t;

typedef struct task_t {
  int64_t from_at, indices_at, to_at;
  int64_t stride;  // between the source's items
  int64_t units;   // in an item
  int64_t length;  // items in a row
  int64_t count;   // units in all
} task_t;

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  ws_text_printf(source,
                 "#define WS_UNIT_SIZE %d\n#define WS_UNIT ws_u%d\n#define WS_INDEX ws_u%d\n"
                 "#define WS_POSITION ws_u%d\n#define WS_HAS_UNITS %d\n#define WS_HAS_ROWS %d\n"
                 "#define WS_THREADS %d\n#define WS_BLOCK_UNITS %d\n#define WS_UNDOES %d\n",
                 kind->unit_size, 8 * kind->unit_size, 8 * kind->index_size,
                 kind->is_wide ? 64 : 32, kind->has_units, kind->has_rows, THREADS,
                 kind->block_units, kind->undoes);
  ws_embedded_append(source, "sort/permute.cl");
  return WS_OK;
}

// The source's items are contiguous in themselves, and `stride` bytes apart.
static ws_status_t launch(const ws_operand_t* to, const ws_operand_t* from, int64_t stride,
                          const ws_operand_t* indices, bool undoes) {
  static ws_map_t kernels;
  ws_device_t* device = to->buffer->device;
  const bool is_host = device->backend->is_host;
  const int64_t items = ws_layout_size(&indices->layout), bytes = ws_layout_bytes(&to->layout);
  const int64_t bits =
      bytes / items | stride | from->layout.offset | to->layout.offset | LARGEST_UNIT;
  const int64_t unit_size = bits & -bits;
  const task_t task = {from->layout.offset,       indices->layout.offset,
                       to->layout.offset,         stride,
                       bytes / items / unit_size, indices->layout.shape[indices->layout.ndim - 1],
                       bytes / unit_size};
  const kind_t kind = {device->number,
                       (int32_t)unit_size,
                       indices->layout.dtype->size,
                       task.units > 1,
                       task.length<items, task.count> INT32_MAX,
                       is_host ? CPU_BLOCK_UNITS : GPU_BLOCK_UNITS,
                       undoes};
  const ws_argument_t arguments[] = {
      ws_argument_read(from->buffer, 0), ws_argument_read(indices->buffer, 0),
      ws_argument_write(to->buffer, 0), ws_argument_bytes(&task, sizeof task)};
  const int64_t blocks = is_host ? ws_divide_up(items, ws_divide_up(CPU_BLOCK_UNITS, task.units))
                                 : ws_divide_up(task.count, GPU_BLOCK_UNITS);
  const ws_builtin_t kernel = {device,           &kernels,          &kind,
                               sizeof kind,      write_source,      &kind,
                               .blocks = blocks, .threads = THREADS};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}

ws_status_t ws_permute_run(const ws_operand_t* to, const ws_operand_t* from,
                           const ws_operand_t* indices, bool undoes) {
  const int64_t bytes = ws_layout_bytes(&to->layout);
  if (!bytes) return WS_OK;
  const ws_layout_t* source = &from->layout;
  const int outer = indices->layout.ndim;
  const ws_layout_t item = {source->dtype, source->ndim - outer, source->shape + outer,
                            source->strides + outer, 0};
  if (outer == 1 && ws_layout_is_contiguous(&item, WS_ROW_MAJOR))
    return launch(to, from, source->strides[0], indices, undoes);
  if (ws_layout_is_contiguous(source, WS_ROW_MAJOR))
    return launch(to, from, ws_layout_bytes(&item), indices, undoes);

  ws_operand_t packed = {.layout = to->layout};
  packed.layout.offset = 0;
  WS_TRY(ws_buffer_allocate(to->buffer->device, bytes, &packed.buffer));
  ws_status_t status = ws_elementwise_copy(&packed, from);
  if (!status) status = launch(to, &packed, ws_layout_bytes(&item), indices, undoes);
  ws_buffer_release(packed.buffer);
  return status;
}
