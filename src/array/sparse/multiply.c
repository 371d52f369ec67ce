// The product of two sparse matrices.
#include "ops/sparse/multiply.h"

#include "array/basics/steps.h"
#include "array/sparse/checks.h"
#include "warpsmith/scan.h"

enum { DATA, INDICES, INDPTR };

typedef struct product_t {
  ws_steps_t steps;
  ws_device_t* device;
  const ws_dtype_t* dtype;
  ws_sparse_plan_t plan;
  int64_t rows;
  ws_array_t* parts[3];
} product_t;

static ws_sparse_t dense_parts(product_t* product, const ws_csr_t* matrix) {
  ws_steps_t* steps = &product->steps;
  const ws_array_t* indptr = ws_step_dense(steps, matrix->indptr, ws_array_dtype(matrix->indptr));
  const ws_array_t* indices =
      ws_step_dense(steps, matrix->indices, ws_array_dtype(matrix->indices));
  const ws_array_t* data = ws_step_dense(steps, matrix->data, product->dtype);
  return (ws_sparse_t){ws_array_operand(indptr), ws_array_operand(indices), ws_array_operand(data)};
}

// Looks at both factors with one wait. `depth` is the rows of the right one.
static void survey(product_t* product, int64_t depth, ws_survey_t found[2]) {
  ws_steps_t* steps = &product->steps;
  const int64_t size = sizeof *found;
  const ws_array_desc_t both = WS_DESC(ws_array_desc_t, .device = product->device,
                                       .dtype = WS_UINT8, .ndim = 1, .shape = &(int64_t){2 * size});
  ws_array_t* flags = WS_STEP(steps, ws_array_full, &both, ws_value_int(0));
  const ws_array_t* second = ws_step_slice(steps, flags, size, 2 * size);
  WS_STEP_DO(steps, ws_sparse_survey_run(&product->plan.left, depth, ws_array_operand(flags)));
  WS_STEP_DO(steps, ws_sparse_survey_run(&product->plan.right, product->plan.columns,
                                         ws_array_operand(second)));
  WS_STEP_DO(steps, ws_array_get(flags, found, NULL));
  if (found[0].is_malformed || found[1].is_malformed)
    WS_STEP_DO(steps, WS_FAIL(WS_ERROR_VALUE,
                              "the %s sparse matrix is malformed: indptr must ascend from 0 to the "
                              "number of entries, and indices lie within the shape",
                              found[0].is_malformed ? "left" : "right"));
}

static ws_sparse_t make_entries(product_t* product, const ws_dtype_t* index, int64_t count) {
  ws_array_t** parts = product->parts;
  parts[INDICES] = ws_step_empty(&product->steps, product->device, index, 1, &count);
  parts[DATA] = ws_step_empty(&product->steps, product->device, product->dtype, 1, &count);
  return (ws_sparse_t){ws_array_operand(parts[INDPTR]), ws_array_operand(parts[INDICES]),
                       ws_array_operand(parts[DATA])};
}

static void run_kernel(product_t* product) {
  ws_steps_t* steps = &product->steps;
  const ws_dtype_t* index = product->plan.right.indices->layout.dtype;
  const ws_array_t* lengths = ws_step_empty(steps, product->device, index, 1, &product->rows);
  const ws_array_t* room =
      ws_step_empty(steps, product->device, WS_INT64, 1, &(int64_t){WS_MAX(product->plan.room, 1)});
  ws_sparse_t out = {.indices = ws_array_operand(lengths)};
  WS_STEP_DO(steps, ws_sparse_multiply_run(&product->plan, ws_array_operand(room), &out));
  const ws_scan_desc_t scan = WS_DESC(ws_scan_desc_t, .include_initial = true, .dtype = WS_INT64);
  product->parts[INDPTR] = WS_STEP(steps, ws_scan, WS_SCAN_SUM, lengths, &scan);
  const ws_array_t* last =
      ws_step_slice(steps, product->parts[INDPTR], product->rows, product->rows + 1);
  int64_t count = 0;
  WS_STEP_DO(steps, ws_array_get(last, &count, NULL));
  out = make_entries(product, index, count);
  if (count)
    WS_STEP_DO(steps, ws_sparse_multiply_run(&product->plan, ws_array_operand(room), &out));
  if (count <= INT32_MAX)
    product->parts[INDPTR] = ws_step_dense(steps, product->parts[INDPTR], index);
}

static void call_library(product_t* product) {
  ws_steps_t* steps = &product->steps;
  ws_sparse_call_t call = {0};
  int64_t count = -1;
  ws_array_t* indptr =
      ws_step_empty(steps, product->device, WS_INT32, 1, &(int64_t){product->rows + 1});
  WS_STEP_DO(steps, ws_sparse_call_begin(&call, &product->plan.left, &product->plan.right,
                                         product->plan.columns, ws_array_operand(indptr), &count));
  if (count > 0) {
    product->parts[INDPTR] = indptr;
    const ws_sparse_t out = make_entries(product, WS_INT32, count);
    WS_STEP_DO(steps, ws_sparse_call_store(&call, &out));
  }
  ws_sparse_call_end(&call);
}

ws_status_t ws_csr_multiply(const ws_csr_t* left, const ws_csr_t* right, int64_t columns,
                            ws_array_t* out_parts[3]) {
  WS_REQUIRE(left && right && out_parts);
  product_t product = {.plan.columns = columns};
  ws_csr_t a = {0}, b = {0};
  WS_TRY(ws_csr_read(left, true, &product.device, &a));
  WS_TRY(ws_csr_read(right, true, &product.device, &b));
  WS_TRY(ws_csr_find_dtype(a.data, b.data, &product.dtype));
  product.rows = ws_array_size(a.indptr) - 1;
  const int64_t depth = ws_array_size(b.indptr) - 1;
  if (product.rows && depth && ws_array_size(a.data) && ws_array_size(b.data)) {
    ws_survey_t found[2] = {{0}};
    product.plan.left = dense_parts(&product, &a);
    product.plan.right = dense_parts(&product, &b);
    survey(&product, depth, found);
    if (!product.steps.status) ws_sparse_choose(&product.plan, found);
    if (product.plan.method == WS_SPARSE_BY_LIBRARY)
      call_library(&product);
    else if (product.plan.method != WS_SPARSE_DECLINED)
      run_kernel(&product);
  }
  for (int i = 0; i < 3 && !product.steps.status; i++) {
    out_parts[i] = NULL;
    if (product.parts[i]) ws_steps_give(&product.steps, product.parts[i], &out_parts[i]);
  }
  return ws_steps_end(&product.steps);
}
