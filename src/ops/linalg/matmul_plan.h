// Choosing how a matrix product runs, and running it.
#ifndef WS_OPS_LINALG_MATMUL_PLAN_H
#define WS_OPS_LINALG_MATMUL_PLAN_H

#include "runtime/device/device.h"
#include "runtime/memory/operand.h"

enum {
  WS_A,
  WS_B,
  WS_C,
  // Sums up to this long are unrolled, and cost less than moving their results.
  WS_SHORT_SUM = 16,
  // After merging. A kernel's arguments have room for these and one more.
  WS_MAX_BATCH_RANK = 16,
  WS_MATMUL_CPU_CAPACITY = 64 << 10,  // bytes of B that a thread holds at once
};

// c = a @ b, where none is empty. The operands have the same batch axes, then their rows and
// columns. An axis of extent 1 may have any stride.
typedef struct ws_product_t {
  ws_device_t* device;
  const ws_operand_t* operands[3];
  int rank;         // of the batch
  int64_t count;    // of its matrices
  int64_t m, n, k;  // a is m by k, and b is k by n
} ws_product_t;

// An operand's stride in elements, where `axis` counts from the batch's first.
static inline int64_t ws_product_stride(const ws_product_t* product, int operand, int axis) {
  const ws_layout_t* layout = &product->operands[operand]->layout;
  return layout->shape[axis] > 1 ? layout->strides[axis] >> __builtin_ctz(layout->dtype->size) : 0;
}

static inline int64_t ws_row_stride(const ws_product_t* product, int operand) {
  return ws_product_stride(product, operand, product->rank);
}

static inline int64_t ws_column_stride(const ws_product_t* product, int operand) {
  return ws_product_stride(product, operand, product->rank + 1);
}

// Whether the batch fills a GPU with a block for each matrix, whose tile is cut to fit.
static inline bool ws_product_fits_tile(const ws_product_t* product) {
  const ws_target_t* target = product->device->target;
  return target->is_gpu && product->count >= INT64_C(4) * target->compute_units &&
         WS_MIN(product->m, product->n) > 16 && WS_MAX(product->m, product->n) <= 64;
}

// Each is a file of kernels/linalg/, which says what the members of a kind mean to it.
typedef enum ws_matmul_method_t {
  WS_MATMUL_DIRECT,
  WS_MATMUL_PANEL,
  WS_MATMUL_DEEP,
  WS_MATMUL_TILED,
  WS_MATMUL_CPU_DIRECT,
  WS_MATMUL_CPU_TILED,
} ws_matmul_method_t;

// What selects a kernel. It has no padding.
typedef struct ws_matmul_kind_t {
  const ws_device_t* device;
  const ws_dtype_t *dtype, *result;
  int32_t method, rank, is_wide;
  int32_t threads, across, rows, columns, depth, k;
  int32_t widths[3], is_along_sum[2];
} ws_matmul_kind_t;

typedef struct ws_matmul_plan_t {
  ws_matmul_kind_t kind;
  int64_t rows, columns;  // of a unit
  int64_t down, across;   // units in a matrix
  int64_t units_in_block;
  int64_t period, alignment;  // of a panel
  int64_t splits, span;       // each sum is made in `splits` parts of at most `span` terms
} ws_matmul_plan_t;

// From here on, the operands have one dtype, are aligned to its size, and c overlaps neither of
// the others.

void ws_matmul_plan(const ws_product_t* product, ws_matmul_plan_t* out_plan);
WS_MUST_CHECK ws_status_t ws_matmul_launch(const ws_product_t* product, ws_matmul_plan_t* plan);

#endif
