// A matrix product's simplest form, and who computes it: a reduction, a BLAS, or our own kernels.
#include "ops/linalg/matmul.h"

#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "ops/linalg/matmul_blas.h"

typedef struct matrix_t {
  int64_t extents[2], strides[2];  // of its rows, then its columns
} matrix_t;

// The same product in as few and as large matrices as possible, with c's rows along its memory.
typedef struct simplified_t {
  ws_product_t product;
  ws_operand_t operands[3];
  ws_axes_t axes[3];
} simplified_t;

static matrix_t matrix_of(const ws_layout_t* layout, bool is_transposed) {
  const int row = layout->ndim - 2 + is_transposed, column = layout->ndim - 1 - is_transposed;
  return (matrix_t){{layout->shape[row], layout->shape[column]},
                    {layout->strides[row], layout->strides[column]}};
}

// Where a batch axis leaves one factor fixed, it may just continue the other's rows or columns.
// `side` is WS_A for rows and WS_B for columns, which is also their place in a matrix.
static bool fold(const ws_loop_t* batch, int axis, int side, matrix_t* matrices) {
  const int moving[] = {side, WS_C};
  const int64_t extent = matrices[WS_C].extents[side];
  if (batch->strides[!side][axis]) return false;
  for (int i = 0; i < 2 && extent > 1; i++)
    if (batch->strides[moving[i]][axis] != extent * matrices[moving[i]].strides[side]) return false;
  for (int i = 0; i < 2; i++) {
    if (extent == 1) matrices[moving[i]].strides[side] = batch->strides[moving[i]][axis];
    matrices[moving[i]].extents[side] *= batch->shape[axis];
  }
  return true;
}

static void simplify(const ws_operand_t* a, const ws_operand_t* b, const ws_operand_t* c,
                     simplified_t* out) {
  // The transpose of a product is the product of the transposes, in the other order.
  const matrix_t result = matrix_of(&c->layout, false);
  const bool is_transposed = result.extents[0] > 1 && result.extents[1] > 1 &&
                             ws_abs(result.strides[0]) < ws_abs(result.strides[1]);
  const ws_operand_t* given[] = {is_transposed ? b : a, is_transposed ? a : b, c};
  matrix_t matrices[3];
  ws_layout_t batches[3];
  for (int i = 0; i < 3; i++) {
    matrices[i] = matrix_of(&given[i]->layout, is_transposed);
    batches[i] = given[i]->layout;
    batches[i].ndim -= 2;
  }
  ws_loop_t batch;
  ws_loop_init(&batch, 3, (const ws_layout_t*[]){batches, batches + 1, batches + 2}, WS_C,
               WS_LOOP_MEMORY_ORDER);
  bool is_kept[WS_MAX_RANK] = {false};
  for (int axis = 0; axis < batch.rank; axis++)
    is_kept[axis] = batch.shape[axis] > 1 && !fold(&batch, axis, WS_A, matrices) &&
                    !fold(&batch, axis, WS_B, matrices);

  out->product = (ws_product_t){.device = c->buffer->device,
                                .m = matrices[WS_C].extents[0],
                                .n = matrices[WS_C].extents[1],
                                .k = matrices[WS_A].extents[1]};
  for (int i = 0; i < 3; i++) {
    ws_operand_t* operand = &out->operands[i];
    *operand = (ws_operand_t){
        .buffer = given[i]->buffer,
        .layout = ws_layout_in(&out->axes[i], given[i]->layout.dtype, batch.offsets[i])};
    for (int axis = batch.rank - 1; axis >= 0; axis--)
      if (is_kept[axis])
        ws_layout_add_axis(&operand->layout, batch.shape[axis], batch.strides[i][axis]);
    out->product.rank = operand->layout.ndim;
    out->product.count = ws_layout_size(&operand->layout);
    for (int side = 0; side < 2; side++)
      ws_layout_add_axis(&operand->layout, matrices[i].extents[side], matrices[i].strides[side]);
    out->product.operands[i] = operand;
  }
}

// For a result of one row or one column. It changes the operands.
static ws_status_t run_as_inner_product(simplified_t* simple, const ws_dtype_t* dtype) {
  const int row = simple->product.rank, column = row + 1;
  ws_operand_t* operands = simple->operands;
  ws_axes_t *b = &simple->axes[WS_B], *c = &simple->axes[WS_C];
  const matrix_t turned = matrix_of(&operands[WS_B].layout, true);
  for (int side = 0; side < 2; side++) {
    b->shape[row + side] = turned.extents[side];
    b->strides[row + side] = turned.strides[side];
  }
  if (simple->product.m == 1) {
    c->shape[row] = c->shape[column];
    c->strides[row] = c->strides[column];
  }
  operands[WS_C].layout.ndim--;
  return ws_inner_product_run(&operands[WS_A], &operands[WS_B], &operands[WS_C], dtype, false);
}

static bool is_usable(const ws_product_t* product, int index, const ws_dtype_t* dtype,
                      const ws_blas_t* blas) {
  const ws_operand_t* operand = product->operands[index];
  if (operand->layout.dtype != dtype || !ws_operand_is_aligned_to(operand, dtype->size))
    return false;
  for (int i = 0; i < 2 && index == WS_C; i++)
    if (ws_operands_overlap(product->operands[i], operand)) return false;
  return !blas || ws_blas_can_address(product, index);
}

// Replaces the operands that cannot be used as they are, and computes in `domain`.
static ws_status_t run_with_stand_ins(ws_product_t product, const ws_dtype_t* domain,
                                      const ws_blas_t* blas, bool allows_tf32) {
  const ws_operand_t* c = product.operands[WS_C];
  ws_stand_in_t stand_ins[3];
  ws_status_t status = WS_OK;
  for (int i = 0; i < 3; i++) {
    stand_ins[i].operand.buffer = NULL;
    if (status || is_usable(&product, i, domain, blas)) continue;
    status = i == WS_C ? ws_stand_in_allocate(c, domain, WS_ROW_MAJOR, &stand_ins[i])
                       : ws_stand_in_copy(product.operands[i], domain, blas ? 2 : 0, &stand_ins[i]);
    product.operands[i] = &stand_ins[i].operand;
  }
  if (!status && blas) status = ws_blas_run(blas, &product, allows_tf32);
  if (!status && !blas) {
    ws_matmul_plan_t plan;
    ws_matmul_plan(&product, &plan);
    status = ws_matmul_launch(&product, &plan);
  }
  if (!status && product.operands[WS_C] != c)
    status = ws_elementwise_copy(c, product.operands[WS_C]);
  for (int i = 0; i < 3; i++) ws_stand_in_free(&stand_ins[i]);
  return status;
}

ws_status_t ws_matmul_run(const ws_operand_t* a, const ws_operand_t* b, const ws_operand_t* c,
                          const ws_dtype_t* dtype, bool allows_tf32) {
  if (!ws_layout_size(&c->layout)) return WS_OK;
  if (!ws_layout_size(&a->layout)) return ws_elementwise_fill(c, (char[WS_MAX_NUMBER_SIZE]){0});
  simplified_t simple;
  simplify(a, b, c, &simple);
  const ws_product_t* product = &simple.product;
  if ((product->m == 1 || product->n == 1) && product->k > WS_SHORT_SUM)
    return run_as_inner_product(&simple, dtype);
  if (product->rank > WS_MAX_BATCH_RANK)
    return WS_FAIL(WS_ERROR_VALUE,
                   "matmul takes at most %d batch axes that do not merge, not %d; broadcast the "
                   "operands and make them contiguous",
                   WS_MAX_BATCH_RANK, product->rank);
  const ws_blas_t* blas;
  WS_TRY(ws_blas_choose(product, dtype, &blas));
  const bool has_halves = blas ? blas->has_halves : !product->device->backend->is_host;
  return run_with_stand_ins(*product, ws_dtype_is_half(dtype) && !has_halves ? WS_FLOAT32 : dtype,
                            blas, allows_tf32);
}
