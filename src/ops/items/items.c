#include "ops/items/items.h"

#include <math.h>

#include "base/embedded.h"
#include "graph/define.h"
#include "ops/builtin.h"
#include "runtime/compile/kernel_name.h"

enum { HOST_BLOCK_COST = 1 << 15 };

typedef struct kind_t {
  const ws_device_t* device;
  const char* file;
  const ws_dtype_t *value, *dtypes[WS_ITEMS_ARRAYS];
  int64_t kinds[WS_ITEMS_KINDS];
} kind_t;

// As in kernels/items/main.h.
typedef struct range_t {
  int64_t count, share, offsets[WS_ITEMS_ARRAYS];
} range_t;

ws_constant_t ws_constant(double number) {
  return (ws_constant_t){fabs(number) < 0x1p63 ? (int64_t)number : 0, number, (float)number, 0};
}

static const char* last_file(const ws_items_t* items) {
  return items->files[!!items->files[1] + !!items->files[2]];
}

static void define_type(ws_text_t* source, const char* name, const ws_dtype_t* dtype) {
  ws_text_printf(source, "#define %s %s\n#define %s_KIND '%c'\n#define %s_SIZE %d\n", name,
                 dtype == WS_BOOL ? "ws_u8" : dtype->storage_type, name, ws_dtype_kind(dtype), name,
                 dtype->size);
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const ws_items_t* items = context;
  int count = 0;
  ws_text_printf(source, "\n" WS_LABEL_MARK " %s\n", last_file(items));
  define_type(source, "WS_V", items->value);
  for (; count < WS_ITEMS_ARRAYS && items->arrays[count]; count++)
    define_type(source, (char[]){'W', 'S', '_', 'T', (char)('0' + count), 0},
                items->arrays[count]->layout.dtype);
  ws_source_list(source, "WS_ARRAYS", 0, count);
  ws_source_define(source, "WS_THREADS", WS_ITEMS_THREADS);
  for (int i = 0; i < WS_ITEMS_KINDS && items->kinds[i].name; i++)
    ws_text_printf(source, "#define %s %" PRId64 "\n", items->kinds[i].name, items->kinds[i].value);
  if (items->define) items->define(items, source);
  ws_embedded_append(source, "items/value.h");
  for (int i = 0; i < 3 && items->files[i]; i++) ws_embedded_append(source, items->files[i]);
  ws_embedded_append(source, "items/main.h");
  return WS_OK;
}

ws_status_t ws_items_run(const ws_items_t* items) {
  static ws_map_t kernels;
  if (!items->count) return WS_OK;
  ws_device_t* device = items->arrays[0]->buffer->device;
  kind_t kind = {device, last_file(items), items->value, {NULL}, {0}};
  range_t range = {items->count, WS_ITEMS_THREADS, {0}};
  if (device->backend->is_host) range.share = WS_MAX(1, HOST_BLOCK_COST / WS_MAX(1, items->cost));
  ws_argument_t arguments[WS_ITEMS_ARRAYS + 2];
  int count = 0;
  for (; count < WS_ITEMS_ARRAYS && items->arrays[count]; count++) {
    const ws_operand_t* array = items->arrays[count];
    kind.dtypes[count] = array->layout.dtype;
    range.offsets[count] = array->layout.offset;
    arguments[count] = count < items->writes ? ws_argument_write(array->buffer, 0)
                                             : ws_argument_read(array->buffer, 0);
  }
  for (int i = 0; i < WS_ITEMS_KINDS; i++) kind.kinds[i] = items->kinds[i].value;
  arguments[count++] = ws_argument_bytes(&range, sizeof range);
  arguments[count++] = ws_argument_bytes(items->task, items->task_size);
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               items,
                               .blocks = ws_divide_up(items->count, range.share),
                               .threads = WS_ITEMS_THREADS};
  return ws_builtin_launch(&kernel, (size_t)count, arguments);
}
