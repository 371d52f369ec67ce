// Linear systems, inverses and determinants.
#include "array/linalg/matrices.h"
#include "warpsmith/linalg.h"

static const char singular[] = "Singular matrix: it has no inverse; lstsq and pinv accept one";

static int64_t last_extent(const ws_array_t* array) {
  return ws_array_shape(array)[ws_array_ndim(array) - 1];
}

static ws_task_t factor(ws_matrices_t* batch, ws_method_t method, ws_array_t* matrices, int64_t n) {
  ws_task_t task = {WS_ROUTINE_LU, method, .source = matrices};
  const int64_t m = matrices ? ws_array_shape(matrices)[1] : n;
  task.a = ws_matrices_new(batch, method, batch->dtype, m, n);
  task.vector = ws_matrices_new_vectors(batch, WS_INT32, n);
  ws_matrices_run(batch, task);
  return task;
}

// The batch's operands are n by n and n by k. A NULL b is the identity.
static ws_status_t divide(ws_matrices_t* batch, ws_array_t* a, ws_array_t* b, int64_t n, int64_t k,
                          ws_array_t** out_x) {
  const ws_method_t method = ws_matrices_method(batch, WS_ROUTINE_LU, n, n);
  // Threads that each take a column like rows to be dense.
  const bool by_rows =
      method == WS_METHOD_KERNEL && n <= WS_PANEL && !batch->device->backend->is_host;
  ws_array_t* x = ws_matrices_new(batch, by_rows ? WS_METHOD_SMALL : method, batch->dtype, n, k);
  if (method == WS_METHOD_SMALL && ws_routine_solves(batch->device, n, k)) {
    ws_matrices_run(batch,
                    (ws_task_t){WS_ROUTINE_SOLVE, method, b ? 0 : WS_INVERTS, .source = a, x, b});
  } else {
    const ws_task_t lu = factor(batch, method, a, n);
    ws_matrices_assign(batch, x, b ? b : ws_matrices_identity(batch, n, n));
    ws_matrices_run(batch, (ws_task_t){WS_ROUTINE_SUBSTITUTE, method, WS_WITH_LU, .source = lu.a, x,
                                       .vector = lu.vector});
  }
  x = ws_matrices_result(batch, x, 2);
  ws_matrices_check(batch, singular);
  ws_steps_give(&batch->steps, x, out_x);
  return ws_matrices_end(batch);
}

ws_status_t ws_solve(ws_array_t* a, ws_array_t* b, ws_array_t** out_x) {
  WS_REQUIRE(a && b && out_x);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "solve", a, b, WS_SQUARE));
  ws_array_t* matrices = ws_matrices_take(&batch, a);
  return divide(&batch, matrices, ws_matrices_take(&batch, b), last_extent(a), last_extent(b),
                out_x);
}

ws_status_t ws_inv(ws_array_t* a, ws_array_t** out_inverse) {
  WS_REQUIRE(a && out_inverse);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "inv", a, NULL, WS_SQUARE));
  const int64_t n = last_extent(a);
  return divide(&batch, ws_matrices_take(&batch, a), NULL, n, n, out_inverse);
}

ws_status_t ws_solve_triangular(ws_array_t* a, ws_array_t* b, bool is_upper, bool is_unit,
                                ws_array_t** out_x) {
  WS_REQUIRE(a && b && out_x);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "solve_triangular", a, b,
                           WS_SQUARE | (is_unit ? WS_NEVER_FAILS : 0)));
  const int64_t n = last_extent(a);
  const int options =
      (is_upper ? WS_UPPER : WS_LOWER) | (is_unit ? WS_UNIT_LOWER | WS_UNIT_UPPER : WS_CHECKED);
  ws_task_t task = {WS_ROUTINE_SUBSTITUTE, n <= WS_PANEL ? WS_METHOD_SMALL : WS_METHOD_KERNEL,
                    options, .source = ws_matrices_take(&batch, a)};
  // Each column of b walks down the triangle's columns.
  if (n > WS_PANEL && last_extent(b) > 2) {
    ws_array_t* copy = ws_matrices_new(&batch, task.method, batch.dtype, n, n);
    ws_matrices_assign(&batch, copy, task.source);
    task.source = copy;
  }
  task.a = ws_matrices_new(&batch, task.method, batch.dtype, n, last_extent(b));
  ws_matrices_assign(&batch, task.a, ws_matrices_take(&batch, b));
  ws_matrices_run(&batch, task);
  ws_array_t* x = ws_matrices_result(&batch, task.a, 2);
  if (!is_unit) ws_matrices_check(&batch, singular);
  ws_steps_give(&batch.steps, x, out_x);
  return ws_matrices_end(&batch);
}

ws_status_t ws_lu_factor(ws_array_t* a, ws_array_t** out_factors, ws_array_t** out_pivots) {
  WS_REQUIRE(a && out_factors && out_pivots);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "lu_factor", a, NULL, WS_NEVER_FAILS));
  const int64_t m = ws_array_shape(a)[ws_array_ndim(a) - 2], n = last_extent(a);
  if (m < n)
    batch.steps.status =
        WS_FAIL(WS_ERROR_VALUE, "lu_factor needs no fewer rows than columns, not %s",
                WS_SHAPE_TEXT(&a->operand.layout));
  ws_method_t method = ws_matrices_method(&batch, WS_ROUTINE_LU, m, n);
  if (m > n && method == WS_METHOD_SMALL) method = WS_METHOD_KERNEL;
  const ws_task_t lu = factor(&batch, method, ws_matrices_take(&batch, a), n);
  const ws_value_t inputs[] = {ws_value_array(lu.vector), ws_value_int(1)};
  ws_array_t* pivots = WS_STEP(&batch.steps, ws_op_apply, WS_OP_SUBTRACT, 2, inputs);
  pivots = ws_matrices_result(&batch, pivots, 1);
  ws_steps_give(&batch.steps, ws_matrices_result(&batch, lu.a, 2), out_factors);
  ws_steps_give(&batch.steps, pivots, out_pivots);
  return ws_matrices_end(&batch);
}

static ws_status_t determinant(const char* name, ws_array_t* a, ws_array_t** out_first,
                               ws_array_t** out_logarithm) {
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, name, a, NULL, WS_SQUARE | WS_NEVER_FAILS));
  const int64_t n = last_extent(a);
  ws_task_t task = {WS_ROUTINE_DETERMINANT, WS_METHOD_SMALL, out_logarithm ? WS_LOGARITHM : 0,
                    .source = ws_matrices_take(&batch, a)};
  if (!ws_routine_is_small(batch.device, task.routine, n, n)) {
    const ws_task_t lu =
        factor(&batch, ws_matrices_method(&batch, WS_ROUTINE_LU, n, n), task.source, n);
    task.source = lu.a;
    task.vector = lu.vector;
  }
  if (!n) task.source = ws_matrices_identity(&batch, 1, 1);
  task.a = ws_matrices_new(&batch, task.method, batch.dtype, 1, 1);
  if (out_logarithm)
    task.b = ws_matrices_new(&batch, task.method, ws_dtype_real(batch.dtype), 1, 1);
  ws_matrices_run(&batch, task);
  ws_array_t* logarithm = out_logarithm ? ws_matrices_result(&batch, task.b, 0) : NULL;
  ws_steps_give(&batch.steps, ws_matrices_result(&batch, task.a, 0), out_first);
  ws_steps_give(&batch.steps, logarithm, out_logarithm);
  return ws_matrices_end(&batch);
}

ws_status_t ws_det(ws_array_t* a, ws_array_t** out_determinant) {
  WS_REQUIRE(a && out_determinant);
  return determinant("det", a, out_determinant, NULL);
}

ws_status_t ws_slogdet(ws_array_t* a, ws_array_t** out_sign, ws_array_t** out_logarithm) {
  WS_REQUIRE(a && out_sign && out_logarithm);
  return determinant("slogdet", a, out_sign, out_logarithm);
}

ws_status_t ws_lapack_library(ws_device_t* device, const char** out_path) {
  WS_REQUIRE(out_path);
  ws_library_t* library;
  WS_TRY(ws_device_or_current(device, &device));
  WS_TRY(ws_solver_load(device, &library));
  *out_path = library ? ws_library_path(library) : NULL;
  return WS_OK;
}
