// Products that are a matmul or a vecdot of rearranged operands.
#include <inttypes.h>

#include "array/basics/array.h"
#include "warpsmith/matmul.h"
#include "warpsmith/ops.h"

// An operand's axes, in the order that makes it a matrix.
typedef struct side_t {
  int64_t order[WS_MAX_RANK];
  int64_t shape[2];
} side_t;

// The axes that are summed over come last if `is_left`, and else first. The others join `result`.
static ws_status_t arrange(const char* name, const ws_layout_t* layout, int count,
                           const int64_t* axes, bool is_left, side_t* side, ws_layout_t* result) {
  bool is_summed[WS_MAX_RANK] = {false};
  int64_t *summed = side->order + (is_left ? layout->ndim - count : 0),
          *kept = side->order + (is_left ? 0 : count);
  side->shape[0] = side->shape[1] = 1;
  for (int i = 0; i < count; i++) {
    int axis = (int)(summed - side->order) + i;
    if (axes) WS_TRY(ws_axis_normalize(axes[i], layout->ndim, &axis));
    if (is_summed[axis])
      return WS_FAIL(WS_ERROR_VALUE, "%s: duplicate value in axes %s", name,
                     ws_tuple_text(count, axes).text);
    is_summed[axis] = true;
    summed[i] = axis;
    side->shape[is_left] *= layout->shape[axis];
  }
  for (int axis = 0; axis < layout->ndim; axis++) {
    if (is_summed[axis]) continue;
    *kept++ = axis;
    side->shape[!is_left] *= layout->shape[axis];
    ws_layout_add_axis(result, layout->shape[axis], 0);
  }
  return WS_OK;
}

// Consumes `array`.
static ws_status_t reshape(ws_array_t* array, int ndim, const int64_t* shape,
                           ws_array_t** out_array) {
  const ws_status_t status =
      ws_array_reshape(array, ndim, shape, WS_ROW_MAJOR, WS_COPY_IF_NEEDED, out_array);
  ws_array_release(array);
  return status;
}

static ws_status_t as_matrix(ws_array_t* array, const side_t* side, ws_array_t** out_array) {
  WS_TRY(ws_array_transpose(array, ws_array_ndim(array), side->order, &array));
  return reshape(array, 2, side->shape, out_array);
}

static ws_status_t contract(const char* name, ws_array_t* a, ws_array_t* b, int count,
                            const int64_t* a_axes, const int64_t* b_axes, ws_array_t** out_array) {
  const ws_layout_t *left = &a->operand.layout, *right = &b->operand.layout;
  if (count < 0 || count > left->ndim || count > right->ndim)
    return WS_FAIL(WS_ERROR_VALUE, "%s cannot sum over %d axes of shapes %s and %s", name, count,
                   WS_SHAPE_TEXT(left), WS_SHAPE_TEXT(right));
  if (left->ndim + right->ndim - 2 * count > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_VALUE, "the result of %s would have %d axes; the most is %d", name,
                   left->ndim + right->ndim - 2 * count, WS_MAX_RANK);
  ws_axes_t axes;
  ws_layout_t result = ws_layout_in(&axes, NULL, 0);
  side_t sides[2] = {0};
  WS_TRY(arrange(name, left, count, a_axes, true, &sides[0], &result));
  WS_TRY(arrange(name, right, count, b_axes, false, &sides[1], &result));
  for (int i = 0; i < count; i++) {
    const int64_t first = sides[0].order[left->ndim - count + i], second = sides[1].order[i];
    if (left->shape[first] != right->shape[second])
      return WS_FAIL(WS_ERROR_VALUE,
                     "%s: shapes %s and %s are not aligned: axis %" PRId64
                     " of the first differs from axis %" PRId64 " of the second",
                     name, WS_SHAPE_TEXT(left), WS_SHAPE_TEXT(right), first, second);
  }
  ws_array_t *matrices[2] = {NULL, NULL}, *product;
  ws_status_t status = as_matrix(a, &sides[0], &matrices[0]);
  if (!status) status = as_matrix(b, &sides[1], &matrices[1]);
  if (!status) status = ws_matmul(matrices[0], matrices[1], NULL, &product);
  ws_array_release(matrices[0]);
  ws_array_release(matrices[1]);
  return status ? status : reshape(product, result.ndim, result.shape, out_array);
}

ws_status_t ws_tensordot(ws_array_t* a, ws_array_t* b, int count, const int64_t* a_axes,
                         const int64_t* b_axes, ws_array_t** out_array) {
  WS_REQUIRE(a && b && out_array);
  return contract("tensordot", a, b, count, a_axes, b_axes, out_array);
}

static ws_status_t multiply(ws_array_t* a, ws_array_t* b, ws_array_t** out_array) {
  return ws_op_apply(WS_OP_MULTIPLY, 2, (ws_value_t[]){ws_value_array(a), ws_value_array(b)},
                     out_array);
}

ws_status_t ws_dot(ws_array_t* a, ws_array_t* b, ws_array_t** out_array) {
  WS_REQUIRE(a && b && out_array);
  if (!ws_array_ndim(a) || !ws_array_ndim(b)) return multiply(a, b, out_array);
  if (ws_array_ndim(a) == 1 || ws_array_ndim(b) <= 2) return ws_matmul(a, b, NULL, out_array);
  return contract("dot", a, b, 1, NULL, (int64_t[]){-2}, out_array);
}

ws_status_t ws_inner(ws_array_t* a, ws_array_t* b, ws_array_t** out_array) {
  WS_REQUIRE(a && b && out_array);
  if (!ws_array_ndim(a) || !ws_array_ndim(b)) return multiply(a, b, out_array);
  return contract("inner", a, b, 1, NULL, (int64_t[]){-1}, out_array);
}

// Flattens the operands, and makes a column of the first for an outer product.
static ws_status_t of_vectors(ws_array_t* a, ws_array_t* b, bool is_outer, ws_array_t** out_array) {
  const int64_t a_shape[] = {ws_array_size(a), 1}, b_shape[] = {ws_array_size(b)};
  ws_array_t *left = NULL, *right = NULL;
  ws_status_t status =
      ws_array_reshape(a, 1 + is_outer, a_shape, WS_ROW_MAJOR, WS_COPY_IF_NEEDED, &left);
  if (!status) status = ws_array_reshape(b, 1, b_shape, WS_ROW_MAJOR, WS_COPY_IF_NEEDED, &right);
  if (!status)
    status = is_outer ? multiply(left, right, out_array) : ws_vecdot(left, right, 0, out_array);
  ws_array_release(left);
  ws_array_release(right);
  return status;
}

ws_status_t ws_outer(ws_array_t* a, ws_array_t* b, ws_array_t** out_array) {
  WS_REQUIRE(a && b && out_array);
  return of_vectors(a, b, true, out_array);
}

ws_status_t ws_vdot(ws_array_t* a, ws_array_t* b, ws_array_t** out_array) {
  WS_REQUIRE(a && b && out_array);
  if (ws_array_size(a) != ws_array_size(b))
    return WS_FAIL(WS_ERROR_VALUE,
                   "vdot needs operands of one size, but their shapes are %s and %s",
                   WS_SHAPE_TEXT(&a->operand.layout), WS_SHAPE_TEXT(&b->operand.layout));
  return of_vectors(a, b, false, out_array);
}
