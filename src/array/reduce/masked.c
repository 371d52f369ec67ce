// Reductions of some of the elements: the others are replaced by a value that changes nothing.
#include <math.h>

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "array/reduce/builtin.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/statistics.h"

typedef struct work_t {
  ws_steps_t steps;
  ws_array_t* array;
  ws_reduce_desc_t desc;
  ws_subset_desc_t chosen;  // its mask has the array's shape
  const ws_dtype_t* result;
} work_t;

static ws_array_t* apply(work_t* work, ws_op_t op, const ws_value_t* inputs) {
  return WS_STEP(&work->steps, ws_op_apply, op, ws_op_arity(op), inputs);
}

#define APPLY(op, ...) apply(work, WS_OP_##op, (ws_value_t[]){__VA_ARGS__})
#define OF ws_value_array

static ws_array_t* convert(work_t* work, ws_array_t* array, const ws_dtype_t* dtype) {
  return WS_STEP(&work->steps, ws_array_convert, array,
                 &WS_DESC(ws_array_desc_t, .dtype = dtype, .order = WS_KEEP_ORDER),
                 WS_COPY_IF_NEEDED);
}

static ws_array_t* fill_others(work_t* work, ws_array_t* array, ws_value_t filler) {
  return work->chosen.where ? APPLY(WHERE, OF(work->chosen.where), OF(array), filler) : array;
}

static ws_array_t* reduce(work_t* work, ws_reduce_op_t op, ws_array_t* array) {
  return work->chosen.skips_nan
             ? WS_STEP(&work->steps, ws_reduce_without_nan, op, array, &work->desc)
             : WS_STEP(&work->steps, ws_reduce, op, array, &work->desc);
}

static ws_array_t* sum(work_t* work, ws_array_t* array, const ws_dtype_t* dtype, bool keepdims) {
  return WS_STEP(&work->steps, ws_reduce, WS_REDUCE_SUM, array,
                 &WS_DESC(ws_reduce_desc_t, .axis_count = work->desc.axis_count,
                          .axes = work->desc.axes, .keepdims = keepdims, .dtype = dtype));
}

static ws_array_t* initial_value(work_t* work) {
  return WS_STEP(
      &work->steps, ws_array_full,
      &WS_DESC(ws_array_desc_t, .device = ws_array_device(work->array), .dtype = work->result),
      *work->chosen.initial);
}

// Also any and all. A bool goes with every dtype.
static ws_array_t* total(work_t* work, ws_reduce_op_t op) {
  const bool multiplies = op == WS_REDUCE_PROD || op == WS_REDUCE_ALL;
  ws_array_t* result = reduce(work, op, fill_others(work, work->array, ws_value_bool(multiplies)));
  if (!work->chosen.initial) return result;
  ws_array_t* initial = initial_value(work);
  return ws_step_binary(&work->steps, multiplies ? WS_OP_MULTIPLY : WS_OP_ADD, initial, result);
}

static ws_array_t* extreme(work_t* work, ws_reduce_op_t op) {
  ws_array_t* initial = initial_value(work);
  if (!ws_array_size(work->array)) {
    ws_array_t* result = sum(work, work->array, work->result, work->desc.keepdims);
    WS_STEP_DO(&work->steps, ws_array_assign(result, OF(initial)));
    return result;
  }
  static const ws_op_t ops[2][2] = {{WS_OP_MINIMUM, WS_OP_MAXIMUM}, {WS_OP_FMIN, WS_OP_FMAX}};
  ws_array_t* result = reduce(work, op, fill_others(work, work->array, OF(initial)));
  return ws_step_binary(&work->steps, ops[work->chosen.skips_nan][op == WS_REDUCE_MAX], initial,
                        result);
}

// Makes the mask leave NaNs out too, if they are skipped, and gives how many elements each result
// has.
static ws_array_t* count(work_t* work, const ws_dtype_t* dtype, bool keepdims) {
  if (work->chosen.skips_nan) {
    ws_array_t* is_number = APPLY(EQUAL, OF(work->array), OF(work->array));
    work->chosen.where = fill_others(work, is_number, ws_value_bool(false));
    work->chosen.skips_nan = false;
  }
  return convert(work, sum(work, work->chosen.where, NULL, keepdims), dtype);
}

static ws_array_t* mean(work_t* work, const ws_dtype_t* domain, bool keepdims) {
  ws_array_t* number = count(work, ws_dtype_is_integer(domain) ? WS_INT64 : domain, keepdims);
  ws_array_t* all =
      sum(work, fill_others(work, work->array, ws_value_bool(false)), domain, keepdims);
  return APPLY(DIVIDE, OF(all), OF(number));
}

static ws_array_t* variance(work_t* work, const ws_dtype_t* domain) {
  const bool skips_nan = work->chosen.skips_nan, keepdims = work->desc.keepdims;
  ws_array_t* number = count(work, ws_dtype_real(domain), keepdims);
  ws_array_t* centre = work->chosen.mean ? work->chosen.mean : mean(work, domain, true);
  ws_array_t* elements = convert(work, work->array, domain);
  ws_array_t* distance = APPLY(ABS, OF(APPLY(SUBTRACT, OF(elements), OF(centre))));
  ws_array_t* squares = fill_others(work, APPLY(SQUARE, OF(distance)), ws_value_bool(false));
  ws_array_t* freedom = APPLY(SUBTRACT, OF(number), ws_value_float(work->desc.correction));
  ws_array_t* is_free = APPLY(GREATER, OF(freedom), ws_value_int(0));
  freedom = APPLY(WHERE, OF(is_free), OF(freedom), ws_value_float(skips_nan ? NAN : 0));
  ws_array_t* all = sum(work, squares, NULL, keepdims);
  return APPLY(DIVIDE, OF(all), OF(freedom));
}

static ws_status_t check_fits(const char* name, const char* what, const ws_array_t* given,
                              const ws_array_t* array) {
  if (!given) return WS_OK;
  ws_device_t* device = ws_array_device(array);
  WS_TRY(ws_call_share_device(name, given, &device));
  const ws_layout_t *part = &given->operand.layout, *whole = &array->operand.layout;
  return ws_shape_broadcasts_to(part, whole)
             ? WS_OK
             : WS_FAIL(WS_ERROR_VALUE, "%s: %s has shape %s, which does not broadcast to %s", name,
                       what, WS_SHAPE_TEXT(part), WS_SHAPE_TEXT(whole));
}

static ws_status_t check(ws_reduce_op_t op, const work_t* work) {
  const char* name = ws_reduce_op_name(op);
  const ws_subset_desc_t* chosen = &work->chosen;
  if (op == WS_REDUCE_ARGMIN || op == WS_REDUCE_ARGMAX || op == WS_REDUCE_COUNT_NONZERO ||
      (chosen->initial && op > WS_REDUCE_MAX) || (chosen->mean && op < WS_REDUCE_VAR))
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no %s", name,
                   chosen->initial ? "initial value" : (chosen->mean ? "mean" : "mask"));
  if (chosen->where && ws_array_dtype(chosen->where) != WS_BOOL)
    return WS_FAIL(WS_ERROR_TYPE, "%s: where must be an array of bool, not %s", name,
                   ws_array_dtype(chosen->where)->name);
  if (!chosen->initial && (op == WS_REDUCE_MIN || op == WS_REDUCE_MAX))
    return WS_FAIL(WS_ERROR_VALUE, "%s has no identity, so where needs an initial value", name);
  WS_TRY(check_fits(name, "where", chosen->where, work->array));
  return check_fits(name, "mean", chosen->mean, work->array);
}

static ws_array_t* compute(work_t* work, ws_reduce_op_t op) {
  if (op == WS_REDUCE_MIN || op == WS_REDUCE_MAX) return extreme(work, op);
  if (op < WS_REDUCE_MEAN) return total(work, op);
  ws_array_t* mask = work->chosen.where;
  if (!mask)
    mask =
        WS_STEP(&work->steps, ws_array_full,
                &WS_DESC(ws_array_desc_t, .device = ws_array_device(work->array), .dtype = WS_BOOL),
                ws_value_bool(true));
  work->chosen.where = WS_STEP(&work->steps, ws_array_broadcast_to, mask,
                               ws_array_ndim(work->array), ws_array_shape(work->array));
  const ws_dtype_t* domain = ws_dtype_widen_half(work->result);
  if (op == WS_REDUCE_MEAN) return mean(work, domain, work->desc.keepdims);
  if (ws_array_dtype(work->array)->kind == WS_KIND_COMPLEX)
    domain = ws_dtype_promote(domain, WS_COMPLEX64);
  ws_array_t* result = variance(work, domain);
  return op == WS_REDUCE_STD ? APPLY(SQRT, OF(result)) : result;
}

ws_status_t ws_reduce_some(ws_reduce_op_t op, ws_array_t* array, const ws_reduce_desc_t* desc,
                           const ws_subset_desc_t* subset, ws_array_t** out_array) {
  WS_REQUIRE(array && subset && out_array);
  work_t work = {.array = array};
  WS_TRY(ws_desc_read(subset, sizeof work.chosen, &work.chosen));
  if (!work.chosen.where && !work.chosen.initial && !work.chosen.mean)
    return work.chosen.skips_nan ? ws_reduce_without_nan(op, array, desc, out_array)
                                 : ws_reduce(op, array, desc, out_array);
  WS_TRY(ws_reduce_desc_read(desc, &work.desc));
  work.desc.struct_size = sizeof work.desc;
  ws_reduce_types_t types;
  WS_TRY(ws_reduce_resolve(ws_array_device(array), op, ws_array_dtype(array), &work.desc, NULL,
                           &types));
  WS_TRY(check(op, &work));
  work.result = types.result;
  work.chosen.skips_nan &= ws_array_dtype(array)->kind >= WS_KIND_FLOAT;
  ws_steps_give(&work.steps, convert(&work, compute(&work, op), work.result), out_array);
  return ws_steps_end(&work.steps);
}
