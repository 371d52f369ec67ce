#include "ops/index/combine.h"

#include "base/embedded.h"
#include "ops/builtin.h"

enum { THREADS = 256, SPAN = 4 * THREADS };

typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t *value, *position;
  int64_t op;
} kind_t;

typedef struct task_t {
  int64_t table_at, positions_at, values_at;
  int64_t extent, count, span, value_step;
} task_t;

static const char* expression_of(ws_op_t op, const ws_dtype_t* dtype) {
  const bool is_integer = ws_dtype_is_integer(dtype);
  if (dtype->size < 4 || (!is_integer && dtype->kind != WS_KIND_FLOAT)) return NULL;
  switch (op) {
    case WS_OP_ADD: return "a + b";
    case WS_OP_MULTIPLY: return "a * b";
    case WS_OP_MAXIMUM: return "(a > b) | (a != a) ? a : b";
    case WS_OP_MINIMUM: return "(a < b) | (a != a) ? a : b";
    case WS_OP_FMAX: return "(a > b) | (b != b) ? a : b";
    case WS_OP_FMIN: return "(a < b) | (b != b) ? a : b";
    case WS_OP_BITWISE_AND: return is_integer ? "a & b" : NULL;
    case WS_OP_BITWISE_OR: return is_integer ? "a | b" : NULL;
    case WS_OP_BITWISE_XOR: return is_integer ? "a ^ b" : NULL;
    default: return NULL;
  }
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  const ws_dtype_t* dtype = kind->value;
  if (ws_dtype_is_integer(dtype) && (kind->op == WS_OP_ADD || kind->op == WS_OP_MULTIPLY))
    dtype = dtype->size == 8 ? WS_UINT64 : WS_UINT32;  // they wrap
  ws_text_printf(source,
                 "#define WS_T %s\n#define WS_SIZE %d\n#define WS_POSITION %s\n"
                 "#define WS_COMBINE(a, b) (%s)\n#define WS_IS_SUM %d\n#define WS_THREADS %d\n",
                 dtype->storage_type, dtype->size, kind->position->storage_type,
                 expression_of((ws_op_t)kind->op, dtype), kind->op == WS_OP_ADD, THREADS);
  ws_embedded_append(source, "index/combine.cl");
  return WS_OK;
}

ws_status_t ws_combine_run(ws_op_t op, const ws_operand_t* table, const ws_operand_t* positions,
                           const ws_operand_t* values) {
  static ws_map_t kernels;
  ws_device_t* device = table->buffer->device;
  const kind_t kind = {device, table->layout.dtype, positions->layout.dtype, op};
  if (!expression_of(op, kind.value))
    return WS_FAIL(WS_ERROR_TYPE, "%s cannot combine %s at positions",
                   ws_op_name(op) ? ws_op_name(op) : "that operation", kind.value->name);
  const int64_t count = ws_layout_size(&positions->layout);
  const task_t task = {table->layout.offset,
                       positions->layout.offset,
                       values->layout.offset,
                       ws_layout_size(&table->layout),
                       count,
                       device->backend->is_host ? count : SPAN,
                       ws_layout_size(&values->layout) > 1};
  if (!count || !task.extent) return WS_OK;
  const ws_argument_t arguments[] = {
      ws_argument_write(table->buffer, 0), ws_argument_read(positions->buffer, 0),
      ws_argument_read(values->buffer, 0), ws_argument_bytes(&task, sizeof task)};
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               &kind,
                               .blocks = ws_divide_up(count, task.span),
                               .threads = THREADS};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}
