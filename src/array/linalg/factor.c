// Cholesky's factorisation, QR, eigenvalues and singular values.
#include "array/linalg/matrices.h"
#include "warpsmith/linalg.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/matmul.h"

static const int64_t* sides_of(const ws_array_t* array) {
  return ws_array_shape(array) + ws_array_ndim(array) - 2;
}

// A task whose a is new, and has the shape of the source's m by n matrices.
static ws_task_t new_task(ws_matrices_t* batch, ws_routine_t routine, ws_array_t* source, int64_t m,
                          int64_t n) {
  ws_task_t task = {routine, ws_matrices_method(batch, routine, m, n), .source = source};
  task.a = ws_matrices_new(batch, task.method, batch->dtype, m, n);
  return task;
}

ws_status_t ws_cholesky(ws_array_t* a, ws_array_t** out_lower) {
  WS_REQUIRE(a && out_lower);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "cholesky", a, NULL, WS_SQUARE));
  const int64_t n = sides_of(a)[0];
  const ws_task_t task = new_task(&batch, WS_ROUTINE_CHOLESKY, ws_matrices_take(&batch, a), n, n);
  ws_matrices_run(&batch, task);
  ws_array_t* lower =
      task.method <= WS_METHOD_KERNEL ? task.a : WS_STEP(&batch.steps, ws_array_tril, task.a, 0);
  lower = ws_matrices_result(&batch, lower, 2);
  ws_matrices_check(&batch, "Matrix is not positive definite");
  ws_steps_give(&batch.steps, lower, out_lower);
  return ws_matrices_end(&batch);
}

static ws_task_t find_reflectors(ws_matrices_t* batch, ws_array_t* matrices, int64_t m, int64_t n) {
  ws_task_t task = new_task(batch, WS_ROUTINE_QR, matrices, m, n);
  task.reflectors = WS_MIN(m, n);
  task.vector = ws_matrices_new_vectors(batch, batch->dtype, task.reflectors);
  ws_matrices_run(batch, task);
  return task;
}

static ws_array_t* find_r(ws_matrices_t* batch, const ws_task_t* qr, int64_t rows, int64_t n) {
  ws_array_t* top = ws_matrices_block(batch, qr->a, 0, rows, 0, n);
  return WS_STEP(&batch->steps, ws_array_triu, top, 0);
}

static ws_array_t* find_q(ws_matrices_t* batch, const ws_task_t* qr, int64_t m, int64_t columns) {
  const int64_t k = qr->reflectors;
  ws_task_t task =
      new_task(batch, WS_ROUTINE_EXPAND, ws_matrices_block(batch, qr->a, 0, m, 0, k), m, columns);
  task.reflectors = k;
  task.vector = qr->vector;
  if (columns > k) {
    ws_matrices_assign(batch, task.a, ws_matrices_identity(batch, m, columns));
    ws_matrices_assign(batch, ws_matrices_block(batch, task.a, 0, m, 0, k), task.source);
    task.source = task.a;
  }
  if (k) ws_matrices_run(batch, task);
  return task.a;
}

ws_status_t ws_qr_reflectors(ws_array_t* a, ws_array_t** out_factors, ws_array_t** out_tau) {
  WS_REQUIRE(a && out_factors && out_tau);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "qr", a, NULL, WS_NEVER_FAILS));
  const ws_task_t qr =
      find_reflectors(&batch, ws_matrices_take(&batch, a), sides_of(a)[0], sides_of(a)[1]);
  ws_array_t* tau = ws_matrices_result(&batch, qr.vector, 1);
  ws_steps_give(&batch.steps, ws_matrices_result(&batch, qr.a, 2), out_factors);
  ws_steps_give(&batch.steps, tau, out_tau);
  return ws_matrices_end(&batch);
}

ws_status_t ws_qr(ws_array_t* a, bool is_complete, ws_array_t** out_q, ws_array_t** out_r) {
  WS_REQUIRE(a && out_r);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "qr", a, NULL, WS_NEVER_FAILS));
  const int64_t m = sides_of(a)[0], n = sides_of(a)[1], inner = is_complete ? m : WS_MIN(m, n);
  const ws_task_t qr = find_reflectors(&batch, ws_matrices_take(&batch, a), m, n);
  ws_array_t* q = out_q ? ws_matrices_result(&batch, find_q(&batch, &qr, m, inner), 2) : NULL;
  ws_steps_give(&batch.steps, ws_matrices_result(&batch, find_r(&batch, &qr, inner, n), 2), out_r);
  ws_steps_give(&batch.steps, q, out_q);
  return ws_matrices_end(&batch);
}

static ws_status_t eigen(const char* name, ws_routine_t routine, ws_array_t* a,
                         ws_array_t** out_values, ws_array_t** out_vectors) {
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, name, a, NULL, WS_SQUARE));
  const int64_t n = sides_of(a)[0];
  const bool is_hermitian = routine == WS_ROUTINE_EIGH;
  const ws_dtype_t* real = ws_dtype_real(batch.dtype);
  const ws_dtype_t* dtype = is_hermitian ? real : ws_dtype_promote(real, WS_COMPLEX64);
  ws_task_t task = new_task(&batch, routine, ws_matrices_take(&batch, a), n, n);
  task.options = out_vectors ? WS_VECTORS : 0;
  task.vector = ws_matrices_new_vectors(&batch, dtype, n);
  // Our kernel for Hermitian matrices may work in b.
  if (is_hermitian ? task.method == WS_METHOD_KERNEL : out_vectors != NULL)
    task.b = ws_matrices_new(&batch, task.method, is_hermitian ? batch.dtype : dtype, n, n);
  ws_matrices_run(&batch, task);
  ws_array_t* values = ws_matrices_result(&batch, task.vector, 1);
  ws_array_t* vectors =
      out_vectors ? ws_matrices_result(&batch, is_hermitian ? task.a : task.b, 2) : NULL;
  ws_matrices_check(&batch, ws_iteration_failure);
  ws_steps_give(&batch.steps, values, out_values);
  ws_steps_give(&batch.steps, vectors, out_vectors);
  return ws_matrices_end(&batch);
}

ws_status_t ws_eigh(ws_array_t* a, ws_array_t** out_values, ws_array_t** out_vectors) {
  WS_REQUIRE(a && out_values);
  return eigen("eigh", WS_ROUTINE_EIGH, a, out_values, out_vectors);
}

ws_status_t ws_eig(ws_array_t* a, ws_array_t** out_values, ws_array_t** out_vectors) {
  WS_REQUIRE(a && out_values);
  return eigen("eig", WS_ROUTINE_EIG, a, out_values, out_vectors);
}

// Turns the left singular vectors of R into those of Q R.
static ws_array_t* lift(ws_matrices_t* batch, const ws_task_t* qr, ws_array_t* u, int64_t m,
                        int64_t columns) {
  ws_array_t* q = find_q(batch, qr, m, columns);
  ws_array_t* first = ws_matrices_block(batch, q, 0, m, 0, qr->reflectors);
  ws_array_t* lifted = WS_STEP(&batch->steps, ws_matmul, first, u, NULL);
  if (columns == qr->reflectors) return lifted;
  ws_matrices_assign(batch, first, lifted);
  return q;
}

// A wide matrix is transposed, and a tall one is reduced to the square R of its QR factorisation.
ws_status_t ws_svd(ws_array_t* a, bool is_complete, ws_array_t** out_u, ws_array_t** out_s,
                   ws_array_t** out_vh) {
  WS_REQUIRE(a && out_s && !out_u == !out_vh);
  ws_matrices_t batch;
  WS_TRY(ws_matrices_begin(&batch, "svd", a, NULL, 0));
  ws_steps_t* steps = &batch.steps;
  const int64_t* sides = sides_of(a);
  const int64_t m = WS_MAX(sides[0], sides[1]), n = WS_MIN(sides[0], sides[1]);
  const bool is_wide = sides[0] < sides[1];
  ws_array_t* source = ws_matrices_take(&batch, a);
  if (is_wide) source = WS_STEP(steps, ws_array_matrix_transpose, source);
  ws_task_t qr = {0};
  if (m > n) {
    qr = find_reflectors(&batch, source, m, n);
    source = find_r(&batch, &qr, n, n);
  }
  ws_task_t task = new_task(&batch, WS_ROUTINE_SVD, source, n, n);
  task.options = out_u ? WS_VECTORS : 0;
  task.b = ws_matrices_new(&batch, task.method, batch.dtype, n, n);
  task.vector = ws_matrices_new_vectors(&batch, ws_dtype_real(batch.dtype), n);
  ws_matrices_run(&batch, task);
  ws_array_t *values = ws_matrices_result(&batch, task.vector, 1), *vectors[] = {task.a, task.b};
  if (out_u && m > n) vectors[0] = lift(&batch, &qr, task.a, m, is_complete ? m : n);
  for (int i = 0; i < 2 && out_u; i++) {
    if (is_wide) vectors[i] = WS_STEP(steps, ws_array_matrix_transpose, vectors[i]);
    vectors[i] = ws_matrices_result(&batch, vectors[i], 2);
  }
  ws_matrices_check(&batch, ws_iteration_failure);
  ws_steps_give(steps, vectors[is_wide], out_u);
  ws_steps_give(steps, values, out_s);
  ws_steps_give(steps, vectors[!is_wide], out_vh);
  return ws_matrices_end(&batch);
}
