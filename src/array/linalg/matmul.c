// matmul and vecdot on arrays: their devices, dtypes and shapes.
#include "warpsmith/matmul.h"

#include <inttypes.h>

#include "array/basics/array.h"
#include "ops/linalg/matmul.h"

typedef struct call_t {
  const char* name;
  const ws_operand_t *a, *b;
  ws_layout_t result;
  ws_axes_t axes;
} call_t;

static ws_status_t check_device(const call_t* call, const ws_operand_t* other) {
  const ws_device_t *first = call->a->buffer->device, *second = other->buffer->device;
  return first == second
             ? WS_OK
             : WS_FAIL(WS_ERROR_VALUE, "%s got arrays on %s and on %s; move one with to_device",
                       call->name, first->id, second->id);
}

static ws_status_t begin(call_t* call, const char* name, const ws_array_t* a, const ws_array_t* b,
                         const ws_dtype_t* asked) {
  call->name = name;
  call->a = &a->operand;
  call->b = &b->operand;
  WS_TRY(check_device(call, call->b));
  WS_TRY(ws_dtype_check_number(name, ws_array_dtype(a)));
  WS_TRY(ws_dtype_check_number(name, ws_array_dtype(b)));
  WS_TRY(ws_dtype_check_number(name, asked));
  if (!ws_array_ndim(a) || !ws_array_ndim(b))
    return WS_FAIL(WS_ERROR_VALUE,
                   "%s needs at least one axis in each operand, but their shapes are %s and %s; "
                   "use * to multiply by a number",
                   name, WS_SHAPE_TEXT(&call->a->layout), WS_SHAPE_TEXT(&call->b->layout));
  const ws_dtype_t* common =
      ws_device_fit(ws_array_device(a), ws_dtype_promote(ws_array_dtype(a), ws_array_dtype(b)));
  if (asked && !ws_dtype_casts_within_kind(common, asked))
    return WS_FAIL(WS_ERROR_TYPE, "%s cannot compute %s and %s as %s; convert them with astype",
                   name, ws_array_dtype(a)->name, ws_array_dtype(b)->name, asked->name);
  call->result = ws_layout_in(&call->axes, asked ? asked : common, 0);
  return ws_device_check_dtype(ws_array_device(a), call->result.dtype);
}

// Checks the sums' lengths, and gives the result the axes that come before the last `core` of each.
static ws_status_t match(call_t* call, ws_layout_t a, ws_layout_t b, int core) {
  const int64_t a_length = a.shape[a.ndim - 1], b_length = b.shape[b.ndim - core];
  if (a_length != b_length)
    return WS_FAIL(WS_ERROR_VALUE,
                   "%s: shapes %s and %s do not match: it would sum over %" PRId64
                   " elements of the first and %" PRId64 " of the second",
                   call->name, WS_SHAPE_TEXT(&call->a->layout), WS_SHAPE_TEXT(&call->b->layout),
                   a_length, b_length);
  a.ndim -= core;
  b.ndim -= core;
  if (ws_shape_broadcast(&call->result, &a) && ws_shape_broadcast(&call->result, &b)) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "%s: operands could not be broadcast together with shapes %s %s",
                 call->name, WS_SHAPE_TEXT(&call->a->layout), WS_SHAPE_TEXT(&call->b->layout));
}

// The destination, retained, or a new array if it is NULL.
static ws_status_t find_output(const call_t* call, ws_array_t* destination,
                               ws_array_t** out_array) {
  if (!destination)
    return ws_array_allocate(call->a->buffer->device, &call->result, WS_ROW_MAJOR, out_array);
  const ws_layout_t* layout = &destination->operand.layout;
  WS_TRY(check_device(call, &destination->operand));
  if (!ws_shape_equal(layout, &call->result))
    return WS_FAIL(WS_ERROR_VALUE, "%s: the output has shape %s, but the result has shape %s",
                   call->name, WS_SHAPE_TEXT(layout), WS_SHAPE_TEXT(&call->result));
  if (!ws_dtype_casts_within_kind(call->result.dtype, layout->dtype))
    return WS_FAIL(WS_ERROR_TYPE,
                   "cannot store the %s result of %s in a %s array; compute a new array, and "
                   "convert it with astype",
                   call->result.dtype->name, call->name, layout->dtype->name);
  WS_TRY(ws_array_check_writable(destination));
  ws_array_retain(destination);
  *out_array = destination;
  return WS_OK;
}

// A view with an axis of extent 1 for the rows, or the columns, that the operand lacks.
static ws_operand_t as_matrices(const ws_operand_t* operand, bool lacks_rows, bool lacks_columns,
                                ws_axes_t* axes) {
  ws_operand_t view = {.buffer = operand->buffer, .layout = ws_layout_copy(&operand->layout, axes)};
  if (lacks_columns) ws_layout_add_axis(&view.layout, 1, 0);
  if (lacks_rows) {
    const int last = view.layout.ndim - 1;
    ws_layout_add_axis(&view.layout, axes->shape[last], axes->strides[last]);
    axes->shape[last] = 1;
  }
  return view;
}

static ws_status_t matmul(const ws_array_t* a, const ws_array_t* b, const ws_matmul_desc_t* desc,
                          ws_array_t* destination, ws_array_t** out_array) {
  ws_matmul_desc_t given = {0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  call_t call;
  WS_TRY(begin(&call, "matmul", a, b, given.dtype));
  const bool is_row = ws_array_ndim(a) == 1, is_column = ws_array_ndim(b) == 1;
  ws_axes_t axes[3];
  const ws_operand_t left = as_matrices(call.a, is_row, false, &axes[0]);
  const ws_operand_t right = as_matrices(call.b, false, is_column, &axes[1]);
  WS_TRY(match(&call, left.layout, right.layout, 2));
  if (!is_row) ws_layout_add_axis(&call.result, left.layout.shape[left.layout.ndim - 2], 0);
  if (!is_column) ws_layout_add_axis(&call.result, right.layout.shape[right.layout.ndim - 1], 0);
  ws_array_t* output;
  WS_TRY(find_output(&call, destination, &output));
  const ws_operand_t result = as_matrices(&output->operand, is_row, is_column, &axes[2]);
  return ws_array_finish(ws_matmul_run(&left, &right, &result, call.result.dtype, given.allow_tf32),
                         output, out_array);
}

ws_status_t ws_matmul(const ws_array_t* a, const ws_array_t* b, const ws_matmul_desc_t* desc,
                      ws_array_t** out_array) {
  WS_REQUIRE(a && b && out_array);
  return matmul(a, b, desc, NULL, out_array);
}

ws_status_t ws_matmul_into(const ws_array_t* a, const ws_array_t* b, const ws_matmul_desc_t* desc,
                           ws_array_t* destination) {
  WS_REQUIRE(a && b && destination);
  WS_TRY(matmul(a, b, desc, destination, &destination));
  ws_array_release(destination);
  return WS_OK;
}

static ws_status_t move_to_end(const ws_operand_t* operand, int64_t given_axis, ws_axes_t* axes,
                               ws_operand_t* out_view) {
  const ws_layout_t* layout = &operand->layout;
  int moved;
  WS_TRY(ws_axis_normalize(given_axis, layout->ndim, &moved));
  *out_view = (ws_operand_t){.buffer = operand->buffer,
                             .layout = ws_layout_in(axes, layout->dtype, layout->offset)};
  for (int axis = 0; axis < layout->ndim; axis++)
    if (axis != moved)
      ws_layout_add_axis(&out_view->layout, layout->shape[axis], layout->strides[axis]);
  ws_layout_add_axis(&out_view->layout, layout->shape[moved], layout->strides[moved]);
  return WS_OK;
}

static ws_status_t vecdot(const ws_array_t* a, const ws_array_t* b, int64_t axis,
                          ws_array_t* destination, ws_array_t** out_array) {
  call_t call;
  ws_axes_t axes[2];
  ws_operand_t left, right;
  ws_array_t* output;
  WS_TRY(begin(&call, "vecdot", a, b, NULL));
  WS_TRY(move_to_end(call.a, axis, &axes[0], &left));
  WS_TRY(move_to_end(call.b, axis, &axes[1], &right));
  WS_TRY(match(&call, left.layout, right.layout, 1));
  WS_TRY(find_output(&call, destination, &output));
  return ws_array_finish(
      ws_inner_product_run(&left, &right, &output->operand, call.result.dtype, true), output,
      out_array);
}

ws_status_t ws_vecdot(const ws_array_t* a, const ws_array_t* b, int64_t axis,
                      ws_array_t** out_array) {
  WS_REQUIRE(a && b && out_array);
  return vecdot(a, b, axis, NULL, out_array);
}

ws_status_t ws_vecdot_into(const ws_array_t* a, const ws_array_t* b, int64_t axis,
                           ws_array_t* destination) {
  WS_REQUIRE(a && b && destination);
  WS_TRY(vecdot(a, b, axis, destination, &destination));
  ws_array_release(destination);
  return WS_OK;
}
