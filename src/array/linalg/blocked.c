// Large factorisations without a library. A kernel factors a panel of columns, and matrix products
// do nearly all of the arithmetic.
#include "array/linalg/matrices.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/matmul.h"

// The panel of `width` columns whose corner is on the diagonal at `first`.
typedef struct panel_t {
  ws_matrices_t* batch;
  const ws_task_t* task;
  int64_t first, width;
  int64_t height, later;  // its rows, and the columns after it
  ws_array_t *columns, *vector;
} panel_t;

static ws_array_t* product(ws_matrices_t* batch, ws_array_t* a, ws_array_t* b) {
  return WS_STEP(&batch->steps, ws_matmul, a, b, NULL);
}

static ws_array_t* transposed(ws_matrices_t* batch, ws_array_t* a) {
  return WS_STEP(&batch->steps, ws_array_matrix_transpose, a);
}

static ws_array_t* conjugated(ws_matrices_t* batch, ws_array_t* a) {
  return batch->dtype->kind == WS_KIND_COMPLEX ? ws_step_unary(&batch->steps, WS_OP_CONJ, a) : a;
}

// The product is made transposed, so that it lies as `from` does.
static void subtract_product(ws_matrices_t* batch, ws_array_t* from, ws_array_t* a, ws_array_t* b) {
  ws_array_t* left = transposed(batch, b);
  ws_array_t* right = transposed(batch, a);
  ws_array_t* change = transposed(batch, product(batch, left, right));
  const ws_value_t inputs[] = {ws_value_array(from), ws_value_array(change)};
  WS_STEP_DO(&batch->steps, ws_op_apply_into(WS_OP_SUBTRACT, 2, inputs, from));
}

static ws_array_t* block(const panel_t* panel, int64_t i, int64_t m, int64_t j, int64_t n) {
  return ws_matrices_block(panel->batch, panel->task->a, i, m, j, n);
}

static void factor(const panel_t* panel) {
  ws_matrices_run(panel->batch,
                  (ws_task_t){panel->task->routine, WS_METHOD_KERNEL, .source = panel->columns,
                              panel->columns, .vector = panel->vector});
}

static void substitute(const panel_t* panel, int options, ws_array_t* triangle, ws_array_t* x) {
  ws_matrices_run(panel->batch, (ws_task_t){WS_ROUTINE_SUBSTITUTE, WS_METHOD_KERNEL, options,
                                            .source = triangle, x, .vector = panel->vector});
}

// The pivots reach below the rows that the substitutions are given.
static void step_lu(const panel_t* panel) {
  const int64_t first = panel->first, width = panel->width, next = first + width;
  factor(panel);
  substitute(panel, WS_PIVOTED, panel->columns, block(panel, first, width, 0, first));
  if (panel->later) {
    ws_array_t* upper = block(panel, first, width, next, panel->later);
    substitute(panel, WS_PIVOTED | WS_LOWER | WS_UNIT_LOWER, panel->columns, upper);
    const int64_t below = panel->height - width;
    ws_array_t* lower = block(panel, next, below, first, width);
    subtract_product(panel->batch, block(panel, next, below, next, panel->later), lower, upper);
  }
  const ws_value_t inputs[] = {ws_value_array(panel->vector), ws_value_int(first)};
  WS_STEP_DO(&panel->batch->steps, ws_op_apply_into(WS_OP_ADD, 2, inputs, panel->vector));
}

static void step_cholesky(const panel_t* panel) {
  ws_matrices_t* batch = panel->batch;
  if (panel->first) {
    ws_array_t* earlier = block(panel, panel->first, panel->height, 0, panel->first);
    ws_array_t* top = block(panel, panel->first, panel->width, 0, panel->first);
    subtract_product(batch, panel->columns, earlier, transposed(batch, conjugated(batch, top)));
  }
  factor(panel);
}

// Applies the product of the panel's reflectors, or its inverse, to c. That is c - V x, where each
// row of x is tau v* times what the reflectors before it have left of c: a triangular system.
static void reflect(const panel_t* panel, ws_array_t* columns, bool is_inverse, ws_array_t* c) {
  ws_matrices_t* batch = panel->batch;
  ws_steps_t* steps = &batch->steps;
  ws_array_t* below = WS_STEP(steps, ws_array_tril, columns, -1);
  ws_array_t* v = ws_step_binary(steps, WS_OP_ADD, below,
                                 ws_matrices_identity(batch, panel->height, panel->width));
  ws_array_t* tau = is_inverse ? conjugated(batch, panel->vector) : panel->vector;
  tau = WS_STEP(steps, ws_array_expand_dims, tau, 1, &(int64_t){2});
  ws_array_t* rows = transposed(batch, conjugated(batch, v));
  rows = ws_step_binary(steps, WS_OP_MULTIPLY, tau, rows);
  ws_array_t* x = product(batch, rows, c);
  substitute(panel, is_inverse ? WS_LOWER | WS_UNIT_LOWER : WS_UPPER | WS_UNIT_UPPER,
             product(batch, rows, v), x);
  subtract_product(batch, c, v, x);
}

static void step_qr(const panel_t* panel) {
  factor(panel);
  if (panel->later)
    reflect(panel, panel->columns, true,
            block(panel, panel->first, panel->height, panel->first + panel->width, panel->later));
}

static void step_expand(const panel_t* panel, ws_array_t* reflectors) {
  const int64_t first = panel->first;
  ws_array_t* columns =
      ws_matrices_block(panel->batch, reflectors, first, panel->height, first, panel->width);
  reflect(panel, columns, false,
          block(panel, first, panel->height, first, panel->width + panel->later));
}

void ws_matrices_run_blocked(ws_matrices_t* batch, const ws_task_t* task) {
  const int64_t m = ws_array_shape(task->a)[1], n = ws_array_shape(task->a)[2];
  const bool expands = task->routine == WS_ROUTINE_EXPAND;
  const int64_t end = expands ? task->reflectors : WS_MIN(m, n);
  const int64_t count = ws_divide_up(end, WS_PANEL);
  ws_array_t* reflectors = NULL;
  if (expands) {
    reflectors = ws_matrices_new(batch, task->method, batch->dtype, m, end);
    ws_matrices_assign(batch, reflectors, ws_matrices_block(batch, task->a, 0, m, 0, end));
    ws_matrices_assign(batch, task->a, ws_matrices_identity(batch, m, n));
  }
  for (int64_t i = 0; i < count && !batch->steps.status; i++) {
    ws_matrices_t part = ws_matrices_part(batch);
    const int64_t first = (expands ? count - 1 - i : i) * WS_PANEL;
    const int64_t width = WS_MIN(WS_PANEL, end - first);
    panel_t panel = {&part, task, first, width, m - first, .later = n - first - width};
    panel.columns = block(&panel, first, panel.height, first, width);
    if (task->vector) panel.vector = ws_matrices_block(&part, task->vector, first, width, 0, 0);
    switch (task->routine) {
      case WS_ROUTINE_LU: step_lu(&panel); break;
      case WS_ROUTINE_CHOLESKY: step_cholesky(&panel); break;
      case WS_ROUTINE_QR: step_qr(&panel); break;
      default: step_expand(&panel, reflectors);
    }
    ws_matrices_end_part(batch, &part);
  }
}
