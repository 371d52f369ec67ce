// Our own kernels for the product of two sparse matrices.
#include "ops/sparse/multiply.h"

#include "base/integer.h"
#include "ops/items/items.h"
#include "ops/sparse/task.h"

// A GPU's thread takes long over a row's products. It gets up to SHORT_MERGE of them, or up to
// LONGEST_MERGE if there are that many rows for each, to hide the time.
enum { SHORT_MERGE = 64, LONGEST_MERGE = 1024, ROWS_FOR_PRODUCT = 64 };
// With fewer products than this, a sort is over before a library has begun.
enum { FEW_PRODUCTS = 1 << 20 };
// A CPU's thread has a dense row to itself, and takes bands of this many rows.
enum { BAND = 16, SHORT_DENSE_ROW = 1 << 16 };

ws_status_t ws_sparse_survey_run(const ws_sparse_t* matrix, int64_t columns,
                                 const ws_operand_t* flags) {
  const ws_sparse_task_t task = {.rows = matrix->indptr->layout.shape[0] - 1,
                                 .entries = matrix->indices->layout.shape[0],
                                 .depth = columns};
  const ws_items_t items = {
      {"sparse/entries.h", "sparse/survey.cl"},
      WS_UINT8,
      {flags, matrix->indptr, matrix->indices},
      .writes = 1,
      .kinds = {{"WS_IS_WIDE", ws_sparse_is_wide(WS_MAX(task.rows, task.entries))},
                {"WS_WAYS", WS_SPARSE_MAX_WAYS}},
      .task = &task,
      .task_size = sizeof task,
      .count = WS_MAX(task.rows, task.entries),
      .cost = 4};
  return ws_items_run(&items);
}

// No row is longer than this.
static int64_t longest_of(const ws_survey_t* survey) {
  int last = (int)sizeof survey->has_length - 1;
  while (last && !survey->has_length[last]) last--;
  return last <= WS_SPARSE_MAX_WAYS ? last
                                    : (int64_t)WS_SPARSE_MAX_WAYS << (last - WS_SPARSE_MAX_WAYS);
}

void ws_sparse_choose(ws_sparse_plan_t* plan, const ws_survey_t found[2]) {
  const ws_device_t* device = plan->left.data->buffer->device;
  const int64_t entries = plan->left.data->layout.shape[0] + plan->right.data->layout.shape[0];
  plan->longest_row = longest_of(&found[0]);
  const double right_longest = (double)longest_of(&found[1]);
  const int64_t rows = plan->left.indptr->layout.shape[0] - 1;
  const int64_t allowed = WS_MAX(SHORT_MERGE, WS_MIN(LONGEST_MERGE, rows / ROWS_FOR_PRODUCT));
  if (device->backend->is_host) {
    if (plan->columns > SHORT_DENSE_ROW + 4 * entries) return;
    plan->method = WS_SPARSE_BY_DENSE_ROWS;
    // The dense rows together stay in proportion to the factors.
    plan->shares = WS_MIN(device->target->compute_units, 1 + 4 * entries / plan->columns);
    plan->room =
        plan->shares * plan->columns * (1 + ws_divide_up(plan->left.data->layout.dtype->size, 8));
  } else if (!found[1].is_unsorted && plan->longest_row <= WS_SPARSE_MAX_WAYS &&
             (double)plan->longest_row * right_longest <= (double)allowed) {
    plan->method = WS_SPARSE_BY_MERGING;
  } else if (!found[0].is_unsorted && !found[1].is_unsorted &&
             (double)plan->left.data->layout.shape[0] * right_longest >= FEW_PRODUCTS) {
    plan->method = WS_SPARSE_BY_LIBRARY;
  }
}

ws_status_t ws_sparse_multiply_run(const ws_sparse_plan_t* plan, const ws_operand_t* room,
                                   const ws_sparse_t* out) {
  const ws_sparse_t *left = &plan->left, *right = &plan->right;
  const bool counts = !out->data, merges = plan->method == WS_SPARSE_BY_MERGING;
  const ws_sparse_task_t task = {left->indptr->layout.shape[0] - 1, left->data->layout.shape[0],
                                 right->indptr->layout.shape[0] - 1,
                                 merges ? right->data->layout.shape[0] : plan->columns,
                                 plan->shares};
  const int64_t most = WS_MAX(WS_MAX(task.rows, task.entries), WS_MAX(task.depth, task.width));
  const int64_t ways = ws_round_up(plan->longest_row, plan->longest_row <= 12 ? 3 : 4);
  const ws_items_t items = {
      {"sparse/entries.h", merges ? "sparse/merge.cl" : "sparse/cpu_multiply.h"},
      left->data->layout.dtype,
      {out->indices, counts ? room : out->data, room, counts ? left->indptr : out->indptr,
       left->indptr, left->indices, left->data, right->indptr, right->indices, right->data},
      .writes = 3,
      .kinds = {{"WS_IS_WIDE", right->indices->layout.dtype == WS_INT64 || ws_sparse_is_wide(most)},
                {"WS_COUNTS", counts},
                {"WS_WAYS", merges ? ways : 0},
                {"WS_BAND", BAND}},
      .task = &task,
      .task_size = sizeof task,
      .count = merges ? task.rows : plan->shares,
      .cost = merges ? ways * ways : task.entries};
  return ws_items_run(&items);
}
