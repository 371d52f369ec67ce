// einsum, as views, sums and matrix products.
#include <string.h>

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "array/linalg/subscripts.h"
#include "base/memory.h"
#include "warpsmith/matmul.h"
#include "warpsmith/reduce.h"

// An array, and a label for each of its axes.
typedef struct term_t {
  ws_array_t* array;
  ws_labels_t labels;
} term_t;

typedef struct work_t {
  const ws_sum_t* sum;
  ws_steps_t steps;
} work_t;

// Axes with one label make a diagonal.
static int64_t stride_of(const term_t* term, int label) {
  const int64_t *shape = ws_array_shape(term->array), *strides = ws_array_strides(term->array);
  int64_t stride = 0;
  for (int axis = 0; axis < term->labels.count; axis++)
    if (term->labels.items[axis] == label && shape[axis] > 1) stride += strides[axis];
  return stride;
}

// A view with these axes. Those that the term lacks have extent one.
static ws_array_t* laid_out(work_t* work, const term_t* term, const ws_labels_t* labels) {
  if (!term->array) return NULL;
  const ws_label_set_t own = ws_label_set(&term->labels);
  ws_axes_t axes;
  ws_layout_t view = ws_layout_copy(&term->array->operand.layout, &axes);
  view.ndim = 0;
  for (int i = 0; i < labels->count; i++) {
    const int label = labels->items[i];
    ws_layout_add_axis(&view, own & ws_label_bit(label) ? work->sum->extents[label] : 1,
                       stride_of(term, label));
  }
  return WS_STEP(&work->steps, ws_array_view, term->array, &view);
}

// Appends those of the set that `from` has, in its order, and returns the rest.
static ws_label_set_t append(ws_labels_t* to, ws_label_set_t set, const ws_labels_t* from) {
  for (int i = 0; i < from->count; i++) {
    if (set & ws_label_bit(from->items[i])) to->items[to->count++] = from->items[i];
    set &= ~ws_label_bit(from->items[i]);
  }
  return set;
}

// Axes that follow each other in memory merge without a copy.
static ws_labels_t in_memory_order(const term_t* term) {
  ws_labels_t sorted = term->labels;
  for (int i = 1; i < sorted.count; i++) {
    const uint8_t label = sorted.items[i];
    int place = i;
    for (;
         place && ws_abs(stride_of(term, sorted.items[place - 1])) < ws_abs(stride_of(term, label));
         place--)
      sorted.items[place] = sorted.items[place - 1];
    sorted.items[place] = label;
  }
  return sorted;
}

static term_t summed(work_t* work, term_t term, ws_label_set_t kept) {
  int64_t axes[WS_MAX_RANK];
  ws_reduce_desc_t desc = WS_DESC(ws_reduce_desc_t, .axes = axes);
  for (int axis = 0; axis < term.labels.count; axis++)
    if (!(kept & ws_label_bit(term.labels.items[axis]))) axes[desc.axis_count++] = axis;
  if (!desc.axis_count || work->steps.status) return term;
  const ws_dtype_t* dtype = ws_array_dtype(term.array);
  if (dtype != WS_BOOL) desc.dtype = ws_dtype_widen_half(dtype);
  term_t total = {.array = WS_STEP(&work->steps, ws_reduce,
                                   desc.dtype ? WS_REDUCE_SUM : WS_REDUCE_ANY, term.array, &desc)};
  append(&total.labels, kept, &term.labels);
  return total;
}

// Deferral fuses the product with the sum.
static term_t multiply_elements(work_t* work, const term_t* a, const term_t* b,
                                ws_label_set_t kept) {
  const ws_label_set_t all = ws_label_set(&a->labels) | ws_label_set(&b->labels);
  term_t product = {0};
  const ws_label_set_t rest = append(&product.labels, all, &work->sum->output);
  append(&product.labels, append(&product.labels, rest, &a->labels), &b->labels);
  ws_array_t *left = laid_out(work, a, &product.labels),
             *right = laid_out(work, b, &product.labels);
  product.array = ws_step_binary(&work->steps, WS_OP_MULTIPLY, left, right);
  return summed(work, product, kept);
}

// The labels are the batch's, then those of the rows, then those of the columns.
static ws_array_t* as_matrices(work_t* work, const term_t* term, ws_labels_t labels,
                               const ws_labels_t* rows, const ws_labels_t* columns) {
  int64_t shape[WS_MAX_RANK + 2];
  int ndim = 0;
  for (; ndim < labels.count; ndim++) shape[ndim] = work->sum->extents[labels.items[ndim]];
  for (int side = 0; side < 2; side++, ndim++) {
    const ws_labels_t* merged = side ? columns : rows;
    shape[ndim] = 1;
    for (int i = 0; i < merged->count; i++) shape[ndim] *= work->sum->extents[merged->items[i]];
    append(&labels, ws_label_set(merged), merged);
  }
  ws_array_t* view = laid_out(work, term, &labels);
  return WS_STEP(&work->steps, ws_array_reshape, view, ndim, shape, WS_ROW_MAJOR,
                 WS_COPY_IF_NEEDED);
}

static term_t multiply_matrices(work_t* work, const term_t* a, const term_t* b,
                                ws_label_set_t kept) {
  const ws_label_set_t in_a = ws_label_set(&a->labels), in_b = ws_label_set(&b->labels);
  const ws_labels_t orders[] = {in_memory_order(a), in_memory_order(b)};
  ws_labels_t batch = {0}, rows = {0}, columns = {0}, inner = {0};
  append(&batch, append(&batch, in_a & in_b & kept, &work->sum->output), &a->labels);
  append(&rows, in_a & ~in_b, &orders[0]);
  append(&columns, in_b & ~in_a, &orders[1]);
  append(&inner, in_a & ~kept, &orders[ws_array_size(a->array) < ws_array_size(b->array)]);
  ws_array_t* left = as_matrices(work, a, batch, &rows, &inner);
  ws_array_t* right = as_matrices(work, b, batch, &inner, &columns);
  term_t product = {WS_STEP(&work->steps, ws_matmul, left, right, NULL), batch};
  append(&product.labels, in_a, &rows);
  append(&product.labels, in_b, &columns);
  int64_t shape[WS_MAX_RANK];
  for (int i = 0; i < product.labels.count; i++)
    shape[i] = work->sum->extents[product.labels.items[i]];
  product.array = WS_STEP(&work->steps, ws_array_reshape, product.array, product.labels.count,
                          shape, WS_ROW_MAJOR, WS_COPY_IF_NEEDED);
  return product;
}

// Sums over the labels that are not kept, each of which both terms have.
static term_t multiply(work_t* work, const term_t* a, const term_t* b, ws_label_set_t kept) {
  const ws_label_set_t in_a = ws_label_set(&a->labels), in_b = ws_label_set(&b->labels);
  if (__builtin_popcountll((uint64_t)kept) + __builtin_popcountll((uint64_t)(kept >> 64)) >
      WS_MAX_RANK) {
    work->steps.status =
        WS_FAIL(WS_ERROR_VALUE, "einsum: a product would have more than %d axes", WS_MAX_RANK);
    return *a;
  }
  if (!(in_a & ~kept) || in_a == in_b) return multiply_elements(work, a, b, kept);
  // The term whose own axes come first in the output gives the rows.
  ws_labels_t outer = {0};
  append(&outer, in_a ^ in_b, &work->sum->output);
  const bool is_turned = outer.count && (in_a & ~in_b) && (in_b & ws_label_bit(outer.items[0]));
  return multiply_matrices(work, is_turned ? b : a, is_turned ? a : b, kept);
}

// Takes the diagonals, drops the axes that stretch, and sums over what no other term has.
static term_t prepare(work_t* work, int i, ws_array_t* operand, const ws_dtype_t* dtype) {
  const term_t given = {operand, work->sum->inputs[i]};
  term_t term = {0};
  append(&term.labels, ws_sum_own_labels(work->sum, i, operand), &given.labels);
  ws_array_t* view = laid_out(work, &given, &term.labels);
  term.array =
      WS_STEP(&work->steps, ws_array_convert, view,
              &WS_DESC(ws_array_desc_t, .dtype = dtype, .order = WS_KEEP_ORDER), WS_COPY_IF_NEEDED);
  return summed(work, term, work->sum->kept[i]);
}

static ws_status_t choose_dtype(int count, ws_array_t* const* operands, const ws_dtype_t** dtype) {
  const ws_dtype_t* common = WS_BOOL;
  ws_device_t* device = NULL;
  for (int i = 0; i < count; i++) {
    WS_TRY(ws_call_share_device("einsum", operands[i], &device));
    WS_TRY(ws_dtype_check_number("einsum", ws_array_dtype(operands[i])));
    common = ws_dtype_promote(common, ws_array_dtype(operands[i]));
  }
  if (!*dtype) *dtype = ws_device_fit(device, common);
  return ws_dtype_check_number("einsum", *dtype);
}

// Each term is released once it has been used, so that pending work need not store it.
static ws_status_t compute(const ws_sum_t* sum, ws_array_t* const* operands,
                           const ws_dtype_t* dtype, term_t* terms, ws_array_t** out_array) {
  const int last = 2 * sum->count - 2;
  work_t work = {.sum = sum};
  for (int i = 0; i <= last; i++) {
    const int* pair = i < sum->count ? NULL : sum->steps[i - sum->count];
    const term_t term = pair ? multiply(&work, &terms[pair[0]], &terms[pair[1]], sum->kept[i])
                             : prepare(&work, i, operands[i], dtype);
    terms[i].labels = term.labels;
    ws_steps_give(&work.steps, term.array, &terms[i].array);
    WS_TRY(ws_steps_end(&work.steps));
    for (int side = 0; pair && side < 2; side++) {
      ws_array_release(terms[pair[side]].array);
      terms[pair[side]].array = NULL;
    }
  }
  ws_array_t* view = laid_out(&work, &terms[last], &sum->output);
  ws_array_t* result =
      WS_STEP(&work.steps, ws_array_convert, view,
              &WS_DESC(ws_array_desc_t, .dtype = dtype, .order = WS_KEEP_ORDER), WS_COPY_IF_NEEDED);
  ws_steps_give(&work.steps, result, out_array);
  return ws_steps_end(&work.steps);
}

ws_status_t ws_einsum(const char* subscripts, size_t count, ws_array_t* const* operands,
                      const ws_einsum_desc_t* desc, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  const ws_dtype_t* dtype;
  ws_sum_t* sum;
  WS_TRY(ws_sum_plan(subscripts, count, operands, desc, &dtype, &sum));
  term_t* terms = ws_calloc(2 * count, sizeof *terms);
  ws_status_t status = terms ? choose_dtype(sum->count, operands, &dtype) : WS_FAIL_HOST_MEMORY();
  if (terms && !status) status = compute(sum, operands, dtype, terms, out_array);
  for (size_t i = 0; terms && i < 2 * count; i++) ws_array_release(terms[i].array);
  free(terms);
  free(sum);
  return status;
}
