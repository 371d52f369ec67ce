// From a matrix product's plan to a kernel's source and arguments.
#include <inttypes.h>

#include "base/embedded.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/builtin.h"
#include "ops/linalg/matmul.h"
#include "ops/linalg/matmul_plan.h"
#include "runtime/queue/submit.h"

// Leaves 32-bit indices room to step past an end.
enum { MAX_NARROW_INDEX = INT32_MAX - (1 << 16) };

typedef struct divisor_t {
  int64_t extent;
  uint32_t multiplier, shift;
} divisor_t;

// The kernel's ws_job_t.
typedef struct job_t {
  int64_t m, n, k, span, split, rows, columns, units, units_in_block, period, alignment;
  divisor_t across, down;
  struct {
    int64_t offset, row, column;
  } matrices[3];
  struct {
    divisor_t divisor;
    int64_t strides[3];
  } axes[WS_MAX_BATCH_RANK + 1];
} job_t;

static divisor_t make_divisor(int64_t extent) {
  if (extent <= 1 || extent > INT32_MAX) return (divisor_t){.extent = extent};
  const int shift = ws_log2_up((uint64_t)extent);
  const int64_t excess = (INT64_C(1) << shift) - extent;
  return (divisor_t){extent, (uint32_t)((excess << 32) / extent + 1), (uint32_t)shift};
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  static const char* const files[] = {"linalg/direct.cl",    "linalg/panel.cl",
                                      "linalg/deep.cl",      "linalg/tiled.cl",
                                      "linalg/cpu_direct.h", "linalg/cpu_tiled.h"};
  static const char* const kinds[] = {"BOOL", "INTEGER", "INTEGER", "REAL", "COMPLEX"};
  const ws_matmul_kind_t* kind = context;
  const ws_dtype_t* dtype = kind->dtype;
  const ws_dtype_t* sum = ws_dtype_is_half(dtype) ? WS_FLOAT32
                          : dtype->size < 4       ? WS_UINT32
                                                  : dtype;
  ws_text_printf(source,
                 "#define WS_T %s\n#define WS_SUM %s\n#define WS_RESULT %s\n#define WS_KIND_%s\n",
                 dtype->storage_type, sum->storage_type, kind->result->storage_type,
                 ws_dtype_is_half(dtype) ? "HALF" : kinds[dtype->kind]);
  ws_text_printf(source, "#define WS_UNPACK %s\n#define WS_PACK %s\n", ws_unpacker(dtype).text,
                 ws_packer(dtype).text);
  const struct {
    const char* name;
    int value;
  } constants[] = {{"WS_SIZE", dtype->size},
                   {"WS_RANK", kind->rank},
                   {"WS_WIDE", kind->is_wide},
                   {"WS_THREADS", kind->threads},
                   {"WS_ACROSS", kind->across},
                   {"WS_ROWS", kind->rows},
                   {"WS_COLUMNS", kind->columns},
                   {"WS_DEPTH", kind->depth},
                   {"WS_K", kind->k},
                   {"WS_A_WIDTH", kind->widths[WS_A]},
                   {"WS_B_WIDTH", kind->widths[WS_B]},
                   {"WS_C_WIDTH", kind->widths[WS_C]},
                   {"WS_A_ALONG_SUM", kind->is_along_sum[WS_A]},
                   {"WS_B_ALONG_SUM", kind->is_along_sum[WS_B]},
                   {"WS_CAPACITY", WS_MATMUL_CPU_CAPACITY}};
  for (size_t i = 0; i < WS_COUNT_OF(constants); i++)
    ws_source_define(source, constants[i].name, constants[i].value);
  ws_embedded_append(source, "linalg/product.h");
  ws_embedded_append(source, files[kind->method]);
  return WS_OK;
}

static bool needs_wide_indices(const ws_product_t* product, const job_t* job, int64_t part_stride,
                               int64_t splits) {
  int64_t most = WS_MAX(job->units, WS_MAX(product->k, WS_MAX(product->m, product->n)));
  for (int i = 0; i < 3; i++) {
    int64_t reach = i == WS_C ? part_stride * splits : 0;
    for (int axis = 0; axis < product->rank + 2; axis++)
      reach += ws_abs(ws_product_stride(product, i, axis)) *
               (product->operands[i]->layout.shape[axis] - 1);
    most = WS_MAX(most, reach);
  }
  return most > MAX_NARROW_INDEX;
}

// Returns the job's rank.
static int write_job(const ws_product_t* product, const ws_matmul_plan_t* plan, int64_t part_stride,
                     job_t* job) {
  *job = (job_t){.m = product->m,
                 .n = product->n,
                 .k = product->k,
                 .span = plan->span,
                 .split = plan->splits > 1 ? plan->span : 0,
                 .rows = plan->rows,
                 .columns = plan->columns,
                 .units_in_block = plan->units_in_block,
                 .period = plan->period,
                 .alignment = plan->alignment,
                 .across = make_divisor(plan->across),
                 .down = make_divisor(plan->down)};
  job->units = job->across.extent * job->down.extent * plan->splits * product->count;
  for (int i = 0; i < 3; i++) {
    const ws_layout_t* layout = &product->operands[i]->layout;
    job->matrices[i].offset = layout->offset / layout->dtype->size;
    job->matrices[i].row = ws_row_stride(product, i);
    job->matrices[i].column = ws_column_stride(product, i);
  }
  int rank = 0;
  if (plan->splits > 1) {
    job->axes[0].divisor = make_divisor(plan->splits);
    job->axes[0].strides[WS_A] = plan->span * job->matrices[WS_A].column;
    job->axes[0].strides[WS_B] = plan->span * job->matrices[WS_B].row;
    job->axes[rank++].strides[WS_C] = part_stride;
  }
  for (int axis = product->rank - 1; axis >= 0; axis--, rank++) {
    job->axes[rank].divisor = make_divisor(product->operands[WS_C]->layout.shape[axis]);
    for (int i = 0; i < 3; i++) job->axes[rank].strides[i] = ws_product_stride(product, i, axis);
  }
  return WS_MAX(rank, 1);
}

static const ws_dtype_t* without_sign(const ws_dtype_t* dtype) {
  return dtype->kind == WS_KIND_SIGNED ? ws_dtype_find(WS_KIND_UNSIGNED, dtype->size) : dtype;
}

// Where the sums are split, c is their first part, and the others follow `part_stride` apart.
static ws_status_t launch(const ws_product_t* product, ws_matmul_plan_t* plan,
                          int64_t part_stride) {
  static ws_map_t kernels;
  ws_device_t* device = product->device;
  const ws_operand_t* const* operands = product->operands;
  ws_matmul_kind_t* kind = &plan->kind;
  job_t job;
  kind->rank = write_job(product, plan, part_stride, &job);
  kind->is_wide = needs_wide_indices(product, &job, part_stride, plan->splits);
  kind->dtype = without_sign(operands[WS_A]->layout.dtype);
  kind->result = without_sign(operands[WS_C]->layout.dtype);
  const ws_builtin_t kernel = {device,
                               &kernels,
                               kind,
                               sizeof *kind,
                               write_source,
                               kind,
                               .blocks = ws_divide_up(job.units, job.units_in_block),
                               .threads = kind->threads};
  const ws_argument_t arguments[] = {
      ws_argument_read(operands[WS_A]->buffer, 0), ws_argument_read(operands[WS_B]->buffer, 0),
      ws_argument_write(operands[WS_C]->buffer, 0),
      ws_argument_bytes(&job, offsetof(job_t, axes) + (size_t)kind->rank * sizeof job.axes[0])};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}

ws_status_t ws_matmul_launch(const ws_product_t* product, ws_matmul_plan_t* plan) {
  if (plan->splits == 1) return launch(product, plan, 0);
  const ws_operand_t* c = product->operands[WS_C];
  const ws_dtype_t* dtype = ws_dtype_widen_half(c->layout.dtype);
  ws_axes_t axes;
  ws_operand_t parts = {.layout = ws_layout_in(&axes, dtype, 0)};
  ws_layout_add_axis(&parts.layout, plan->splits, 0);
  for (int axis = 0; axis < c->layout.ndim; axis++)
    ws_layout_add_axis(&parts.layout, c->layout.shape[axis], 0);
  ws_layout_pack(&parts.layout, WS_ROW_MAJOR);
  WS_TRY(ws_buffer_allocate(product->device, ws_layout_bytes(&parts.layout), &parts.buffer));

  const ws_operand_t first = {
      .buffer = parts.buffer,
      .layout = {dtype, c->layout.ndim, axes.shape + 1, axes.strides + 1, 0}};
  ws_product_t split = *product;
  split.operands[WS_C] = &first;
  ws_status_t status = launch(&split, plan, ws_layout_size(&c->layout));
  if (!status) status = ws_add_up_parts(&parts, c);
  ws_buffer_release(parts.buffer);
  return status;
}
