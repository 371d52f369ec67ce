// Products of sparse matrices with dense arrays.
#include "ops/sparse/product.h"

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "array/sparse/checks.h"

static ws_status_t check_dense(const ws_array_t* dense, ws_device_t** device) {
  if (ws_array_ndim(dense) != 1 && ws_array_ndim(dense) != 2)
    return WS_FAIL(WS_ERROR_VALUE, "a sparse matrix multiplies a vector or a matrix, not shape %s",
                   WS_SHAPE_TEXT(&dense->operand.layout));
  WS_TRY(ws_dtype_check_number("a sparse product", ws_array_dtype(dense)));
  return ws_call_share_device("a sparse product", dense, device);
}

static ws_status_t run(const ws_csr_t* matrix, ws_array_t* dense, const ws_array_desc_t* result,
                       ws_array_t** out_array) {
  ws_steps_t steps = {0};
  ws_array_t *indptr = matrix->indptr, *indices = matrix->indices, *firsts = NULL, *carries = NULL;
  ws_array_t* data = ws_step_dense(&steps, matrix->data, result->dtype);
  indptr = ws_step_dense(&steps, indptr, ws_array_dtype(indptr));
  if (dense) indices = ws_step_dense(&steps, indices, ws_array_dtype(indices));
  if (dense) dense = ws_step_dense(&steps, dense, result->dtype);
  ws_array_t* out = WS_STEP(&steps, ws_array_empty, result);
  if (steps.status) return ws_steps_end(&steps);
  const ws_sparse_product_t product = {ws_array_operand(out),   ws_array_operand(indptr),
                                       ws_array_operand(data),  ws_array_operand(indices),
                                       ws_array_operand(dense), matrix->longest_row};
  const int64_t tiles = ws_sparse_tiles(&product);
  if (tiles) {
    firsts = ws_step_empty(&steps, result->device, WS_INT64, 1, &(int64_t){tiles + 1});
    carries = ws_step_empty(&steps, result->device, result->dtype, 2,
                            (int64_t[]){tiles, result->shape[1]});
  }
  WS_STEP_DO(&steps,
             ws_sparse_product_run(&product, ws_array_operand(firsts), ws_array_operand(carries)));
  ws_steps_give(&steps, out, out_array);
  return ws_steps_end(&steps);
}

static ws_status_t multiply(const ws_csr_t* given, ws_array_t* dense, ws_array_t** out_array) {
  ws_csr_t matrix = {0};
  ws_device_t* device = NULL;
  const ws_dtype_t* dtype;
  WS_TRY(ws_csr_read(given, dense != NULL, &device, &matrix));
  if (dense) WS_TRY(check_dense(dense, &device));
  WS_TRY(ws_csr_find_dtype(matrix.data, dense ? dense : matrix.data, &dtype));
  const int ndim = dense ? ws_array_ndim(dense) : 1;
  const int64_t shape[] = {ws_array_size(matrix.indptr) - 1,
                           ndim == 2 ? ws_array_shape(dense)[1] : 1};
  const ws_array_desc_t result =
      WS_DESC(ws_array_desc_t, .device = device, .dtype = dtype, .ndim = ndim, .shape = shape);
  if (!shape[0] || !ws_array_size(matrix.data) || (dense && !ws_array_size(dense)))
    return ws_array_full(&result, ws_value_int(0), out_array);
  return run(&matrix, dense, &result, out_array);
}

ws_status_t ws_csr_matmul(const ws_csr_t* matrix, ws_array_t* dense, ws_array_t** out_array) {
  WS_REQUIRE(matrix && dense && out_array);
  return multiply(matrix, dense, out_array);
}

ws_status_t ws_csr_sum_rows(const ws_csr_t* matrix, ws_array_t** out_array) {
  WS_REQUIRE(matrix && out_array);
  return multiply(matrix, NULL, out_array);
}
