#include "ops/index/combine.h"

#include "base/embedded.h"
#include "ops/builtin.h"

enum {
  THREADS = 256,
  SPAN = 4 * THREADS,
  LEAST_SLICED_SPAN = 8 * SPAN,
  MOST_SLICES = 5,
  MOST_COPIES = 32,
  LOCAL_BYTES = 32 << 10,  // for a kernel that must declare its memory
  BLOCKS_PER_UNIT = 6,     // of such a kernel
  LEAST_REPEATS = 4,       // updates of an element in a block's memory, for that to pay
};

typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t *value, *position;
  int16_t op, is_sliced;
  int32_t threads;
} kind_t;

// As in kernels/index/combine.cl.
typedef struct task_t {
  int64_t table_at, positions_at, values_at;
  int64_t extent, count, span, value_step;
  int64_t slices, slice, copies;
} task_t;

static const char* expression_of(ws_op_t op, const ws_dtype_t* dtype) {
  const bool is_float = dtype->kind == WS_KIND_FLOAT;
  if (dtype->kind > WS_KIND_FLOAT) return NULL;
  switch (op) {
    case WS_OP_ADD: return is_float ? "a + b" : dtype == WS_BOOL ? "a | b" : "(ws_u64)a + b";
    case WS_OP_MULTIPLY: return is_float ? "a * b" : "(ws_u64)a * b";
    case WS_OP_MAXIMUM: return "(a > b) | (a != a) ? a : b";
    case WS_OP_MINIMUM: return "(a < b) | (a != a) ? a : b";
    case WS_OP_FMAX: return "(a > b) | (b != b) ? a : b";
    case WS_OP_FMIN: return "(a < b) | (b != b) ? a : b";
    case WS_OP_BITWISE_AND: return is_float ? NULL : "a & b";
    case WS_OP_BITWISE_OR: return is_float ? NULL : "a | b";
    case WS_OP_BITWISE_XOR: return is_float ? NULL : "a ^ b";
    default: return NULL;
  }
}

ws_status_t ws_combine_check(ws_op_t op, const ws_dtype_t* dtype) {
  if (expression_of(op, dtype)) return WS_OK;
  return WS_FAIL(WS_ERROR_TYPE, "%s cannot combine %s at positions",
                 ws_op_name(op) ? ws_op_name(op) : "that operation", dtype->name);
}

void ws_combine_emit(ws_op_t op, const ws_dtype_t* dtype, ws_text_t* source) {
  const bool is_least = op == WS_OP_MINIMUM || op == WS_OP_FMIN;
  const bool is_greatest = op == WS_OP_MAXIMUM || op == WS_OP_FMAX;
  const char* expression = expression_of(op, dtype);
  ws_text_printf(source, "#define WS_COMBINE(a, b) ((%s)(%s))\n#define WS_IDENTITY ((%s)",
                 dtype->storage_type, expression ? expression : "", dtype->storage_type);
  if (op == WS_OP_MULTIPLY)
    ws_text_append(source, "1");
  else if (dtype->kind == WS_KIND_FLOAT)
    ws_text_append(source, op == WS_OP_ADD       ? "-0.0f"
                           : op == WS_OP_MINIMUM ? "INFINITY"
                           : op == WS_OP_MAXIMUM ? "-INFINITY"
                                                 : "NAN");
  else if (dtype->kind == WS_KIND_SIGNED && (is_least || is_greatest))
    ws_text_printf(source, "%s((ws_u64)1 << %d)", is_least ? "~" : "", 8 * dtype->size - 1);
  else
    ws_text_append(source, is_least || op == WS_OP_BITWISE_AND ? "-1" : "0");
  ws_text_append(source, ")\n");
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  const ws_dtype_t* dtype = kind->value;
  if (ws_dtype_is_integer(dtype) && (kind->op == WS_OP_ADD || kind->op == WS_OP_MULTIPLY))
    dtype = ws_dtype_carrier(dtype);  // they wrap
  ws_combine_emit((ws_op_t)kind->op, dtype, source);
  ws_text_printf(source,
                 "#define WS_T %s\n#define WS_SIZE %d\n#define WS_POSITION %s\n"
                 "#define WS_IS_SUM %d\n#define WS_IS_FLOAT %d\n#define WS_THREADS %d\n"
                 "#define WS_IS_SLICED %d\n#define WS_LOCAL_BYTES %d\n",
                 dtype->storage_type, dtype->size, kind->position->storage_type,
                 kind->op == WS_OP_ADD, dtype->kind == WS_KIND_FLOAT, kind->threads,
                 kind->is_sliced, LOCAL_BYTES);
  ws_embedded_append(source, "index/combine.cl");
  return WS_OK;
}

// Atomic operations on a block's memory are many times faster than on the table. So where positions
// repeat often, a block combines a slice of the table there, and skips the other positions. Gives
// the bytes of a block's memory to ask for.
static int64_t plan_slices(kind_t* kind, task_t* task) {
  const ws_target_t* target = kind->device->target;
  const bool asks = kind->device->backend->has_warps;
  if (kind->device->backend->is_host || target->max_shared < LOCAL_BYTES) return 0;
  const int64_t room = (asks ? target->max_shared : LOCAL_BYTES) / kind->value->size;
  const int64_t slices = ws_divide_up(task->extent, room);
  const int64_t slice = ws_divide_up(task->extent, slices);
  const int64_t most_spans =
      WS_MAX(1, target->compute_units * (int64_t)(asks ? 1 : BLOCKS_PER_UNIT) / slices);
  const int64_t spans =
      WS_MIN(most_spans, task->count / WS_MAX(LEAST_REPEATS * slice, LEAST_SLICED_SPAN));
  if (slices > MOST_SLICES || !spans || (spans < most_spans / 2 && slice > SPAN)) return 0;
  kind->is_sliced = true;
  kind->threads = asks ? 1024 : THREADS;
  task->span = ws_round_up(ws_divide_up(task->count, spans), kind->threads);
  task->slices = slices;
  task->slice = slice;
  for (task->copies = MOST_COPIES; task->copies * slice > room;) task->copies /= 2;
  return asks ? task->copies * slice * kind->value->size : 0;
}

ws_status_t ws_combine_run(ws_op_t op, const ws_operand_t* table, const ws_operand_t* positions,
                           const ws_operand_t* values) {
  static ws_map_t kernels;
  ws_device_t* device = table->buffer->device;
  kind_t kind = {device, table->layout.dtype, positions->layout.dtype, (int16_t)op, false, THREADS};
  WS_TRY(ws_combine_check(op, kind.value));
  if (kind.value->size < 4)
    return WS_FAIL(WS_ERROR_TYPE, "combining at positions needs 32 or 64 bits, not %s",
                   kind.value->name);
  const int64_t count = ws_layout_size(&positions->layout);
  task_t task = {table->layout.offset,
                 positions->layout.offset,
                 values->layout.offset,
                 ws_layout_size(&table->layout),
                 count,
                 device->backend->is_host ? count : SPAN,
                 ws_layout_size(&values->layout) > 1,
                 .slices = 1};
  if (!count || !task.extent) return WS_OK;
  const int64_t shared = plan_slices(&kind, &task);
  const ws_argument_t arguments[] = {
      ws_argument_write(table->buffer, 0), ws_argument_read(positions->buffer, 0),
      ws_argument_read(values->buffer, 0), ws_argument_bytes(&task, sizeof task)};
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               &kind,
                               .blocks = ws_divide_up(count, task.span) * task.slices,
                               .threads = kind.threads,
                               .shared = shared};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}
