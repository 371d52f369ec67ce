// Reductions that pass over NaNs, and norms. Each pass reduces a function of the elements, so no
// array of the input's size is made.
#include <math.h>

#include "array/basics/call.h"
#include "array/reduce/builtin.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/statistics.h"

typedef enum item_t {
  ITEM_FILLED,     // the element, or the call's number in place of a NaN
  ITEM_PRESENT,    // whether it is not NaN
  ITEM_DEVIATION,  // its squared distance from a second input, or 0 for a NaN
  ITEM_SQUARE,     // its squared magnitude
  ITEM_MAGNITUDE,
  ITEM_POWER,  // its magnitude to the power of the call's number
} item_t;

typedef struct item_key_t {
  const ws_dtype_t *input, *domain;
  int64_t item;
} item_key_t;

#define APPLY(op, ...) ws_graph_apply(graph, WS_OP_##op, (ws_node_id_t[]){__VA_ARGS__})

static ws_node_id_t squared_magnitude(ws_graph_t* graph, ws_node_id_t x, const ws_dtype_t* dtype) {
  if (dtype->kind != WS_KIND_COMPLEX) return APPLY(SQUARE, x);
  const ws_node_id_t real = APPLY(SQUARE, APPLY(REAL, x)), imag = APPLY(SQUARE, APPLY(IMAG, x));
  return APPLY(ADD, real, imag);
}

static ws_node_id_t item_of(ws_graph_t* graph, const item_key_t* key) {
  const ws_node_id_t element = ws_graph_input(graph, key->input);
  const ws_node_id_t x = ws_graph_cast(graph, element, key->domain);
  const ws_dtype_t* real = ws_dtype_real(key->domain);
  switch (key->item) {
    case ITEM_FILLED: {
      const ws_node_id_t filler = ws_graph_scalar(graph, key->domain);
      return APPLY(WHERE, APPLY(ISNAN, element), filler, x);
    }
    case ITEM_PRESENT: return APPLY(LOGICAL_NOT, APPLY(ISNAN, element));
    case ITEM_DEVIATION: {
      const ws_node_id_t distance = APPLY(SUBTRACT, x, ws_graph_input(graph, key->domain));
      const ws_node_id_t square = squared_magnitude(graph, distance, key->domain);
      const ws_node_id_t zero = ws_graph_zero(graph, real);
      return APPLY(WHERE, APPLY(ISNAN, element), zero, square);
    }
    case ITEM_SQUARE: return squared_magnitude(graph, x, key->domain);
    case ITEM_MAGNITUDE: return APPLY(ABS, x);
    default: {
      const ws_node_id_t exponent = ws_graph_scalar(graph, real);
      return APPLY(POW, APPLY(ABS, x), exponent);
    }
  }
}

static void build_item(ws_graph_t* graph, const void* key) {
  ws_graph_output(graph, item_of(graph, key));
}

enum { MAX_STEPS = 16 };

// A calculation, which holds the arrays of its steps. After a failure, later steps do nothing.
typedef struct work_t {
  const char* name;
  ws_array_t* array;
  const ws_dtype_t* domain;  // what the elements are converted to; never float16
  ws_reduce_desc_t desc;
  ws_status_t status;
  int count;
  ws_array_t* steps[MAX_STEPS];
} work_t;

static ws_status_t run_pass(const work_t* work, item_t item, ws_value_t with, ws_reducer_t reducer,
                            ws_array_t** out_array) {
  static ws_map_t graphs;
  const ws_operand_t* inputs[] = {&work->array->operand,
                                  item == ITEM_DEVIATION ? &with.as.array->operand : NULL};
  const item_key_t key = {ws_array_dtype(work->array), work->domain, item};
  char number[WS_MAX_NUMBER_SIZE];
  if (item == ITEM_FILLED || item == ITEM_POWER)
    WS_TRY(ws_number_store(&with, work->domain, number));
  ws_reduce_job_t job = {.inputs = inputs,
                         .scalars = number,
                         .whole = &work->array->operand.layout,
                         .reducer = reducer};
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_item, &job.graph));
  const bool finds_position = ws_reducer_finds_position(reducer);
  const bool adds = reducer == WS_REDUCER_SUM || reducer == WS_REDUCER_PRODUCT;
  job.result = finds_position || (item == ITEM_PRESENT && adds)
                   ? WS_INT64
                   : ws_graph_output_dtype(job.graph, 0);
  return ws_reduce_job_call(&job, work->name, &work->desc, adds, out_array);
}

static ws_value_t pass(work_t* work, item_t item, ws_value_t with, ws_reducer_t reducer) {
  ws_array_t** step = &work->steps[work->count++];
  if (!work->status) work->status = run_pass(work, item, with, reducer, step);
  return ws_value_array(*step);
}

static ws_value_t compute(work_t* work, ws_op_t op, const ws_value_t* inputs) {
  ws_array_t** step = &work->steps[work->count++];
  if (!work->status) work->status = ws_op_apply(op, ws_op_arity(op), inputs, step);
  return ws_value_array(*step);
}

#define COMPUTE(op, ...) compute(work, WS_OP_##op, (ws_value_t[]){__VA_ARGS__})

static ws_value_t convert(work_t* work, ws_value_t value, const ws_dtype_t* dtype) {
  ws_array_t** step = &work->steps[work->count++];
  if (!work->status)
    work->status = ws_array_convert(value.as.array, &WS_DESC(ws_array_desc_t, .dtype = dtype),
                                    WS_COPY_IF_NEEDED, step);
  return ws_value_array(*step);
}

static ws_status_t finish(work_t* work, ws_value_t value, const ws_dtype_t* dtype,
                          ws_array_t** out_array) {
  ws_array_t* result = convert(work, value, dtype).as.array;
  for (int i = 0; i < work->count - 1; i++) ws_array_release(work->steps[i]);
  return ws_array_finish(work->status, result, out_array);
}

static ws_value_t count_present(work_t* work) {
  const ws_value_t count = pass(work, ITEM_PRESENT, ws_value_int(0), WS_REDUCER_SUM);
  return convert(work, count, ws_dtype_real(work->domain));
}

static ws_value_t mean(work_t* work, ws_value_t count) {
  return COMPUTE(DIVIDE, pass(work, ITEM_FILLED, ws_value_int(0), WS_REDUCER_SUM), count);
}

static ws_value_t variance(work_t* work) {
  const bool keepdims = work->desc.keepdims;
  work->desc.keepdims = true;
  const ws_value_t count = count_present(work), centre = mean(work, count);
  const ws_value_t squares = pass(work, ITEM_DEVIATION, centre, WS_REDUCER_SUM);
  const ws_value_t freedom = COMPUTE(SUBTRACT, count, ws_value_float(work->desc.correction));
  const ws_value_t quotient = COMPUTE(DIVIDE, squares, freedom);
  const ws_value_t result =
      COMPUTE(WHERE, COMPUTE(GREATER, freedom, ws_value_int(0)), quotient, ws_value_float(NAN));
  if (keepdims || work->status) return result;
  ws_array_t** step = &work->steps[work->count++];
  work->status = ws_array_squeeze(result.as.array, work->desc.axis_count, work->desc.axes, step);
  return ws_value_array(*step);
}

static ws_status_t check_all_present(const char* name, const ws_array_t* is_present) {
  ws_array_t* all;
  WS_TRY(ws_reduce(WS_REDUCE_ALL, is_present, NULL, &all));
  ws_value_t truth;
  const ws_status_t status = ws_array_item(all, &truth);
  ws_array_release(all);
  if (status || truth.as.integer) return status;
  return WS_FAIL(WS_ERROR_VALUE, "%s met a slice in which every element is NaN", name);
}

static ws_value_t extreme(work_t* work, ws_reducer_t reducer, double loser) {
  const ws_value_t found = pass(work, ITEM_FILLED, ws_value_float(loser), reducer);
  const ws_value_t is_present = pass(work, ITEM_PRESENT, ws_value_int(0), WS_REDUCER_MAXIMUM);
  if (!ws_reducer_finds_position(reducer))
    return COMPUTE(WHERE, is_present, found, ws_value_float(NAN));
  if (!work->status) work->status = check_all_present(work->name, is_present.as.array);
  return found;
}

static ws_value_t without_nan(work_t* work, ws_reduce_op_t op) {
  switch (op) {
    case WS_REDUCE_SUM: return pass(work, ITEM_FILLED, ws_value_int(0), WS_REDUCER_SUM);
    case WS_REDUCE_PROD: return pass(work, ITEM_FILLED, ws_value_int(1), WS_REDUCER_PRODUCT);
    case WS_REDUCE_MIN: return extreme(work, WS_REDUCER_MINIMUM, INFINITY);
    case WS_REDUCE_MAX: return extreme(work, WS_REDUCER_MAXIMUM, -INFINITY);
    case WS_REDUCE_ARGMIN: return extreme(work, WS_REDUCER_FIRST_MINIMUM, INFINITY);
    case WS_REDUCE_ARGMAX: return extreme(work, WS_REDUCER_FIRST_MAXIMUM, -INFINITY);
    case WS_REDUCE_MEAN: return mean(work, count_present(work));
    case WS_REDUCE_VAR: return variance(work);
    default: return COMPUTE(SQRT, variance(work));
  }
}

static bool is_floating(const ws_dtype_t* dtype) {
  return dtype->kind == WS_KIND_FLOAT || dtype->kind == WS_KIND_COMPLEX;
}

ws_status_t ws_reduce_without_nan(ws_reduce_op_t op, ws_array_t* array,
                                  const ws_reduce_desc_t* desc, ws_array_t** out_array) {
  static const char* const names[] = {
      [WS_REDUCE_SUM] = "nansum",       [WS_REDUCE_PROD] = "nanprod",
      [WS_REDUCE_MIN] = "nanmin",       [WS_REDUCE_MAX] = "nanmax",
      [WS_REDUCE_ARGMIN] = "nanargmin", [WS_REDUCE_ARGMAX] = "nanargmax",
      [WS_REDUCE_MEAN] = "nanmean",     [WS_REDUCE_VAR] = "nanvar",
      [WS_REDUCE_STD] = "nanstd"};
  WS_REQUIRE(array && out_array);
  if ((size_t)op >= WS_COUNT_OF(names) || !names[op])
    return WS_FAIL(WS_ERROR_VALUE, "reduction %d has no form that passes over NaNs", (int)op);
  const ws_dtype_t* input = ws_array_dtype(array);
  if (!is_floating(input)) return ws_reduce(op, array, desc, out_array);
  work_t work = {.name = names[op], .array = array};
  WS_TRY(ws_reduce_desc_read(desc, &work.desc));
  const ws_dtype_t* asked = work.desc.dtype;
  const bool is_total = op <= WS_REDUCE_PROD, is_spread = op >= WS_REDUCE_VAR;
  WS_TRY(ws_dtype_check_number(work.name, asked));
  if (asked && (is_total ? asked == WS_BOOL : op < WS_REDUCE_MEAN || !is_floating(asked)))
    return WS_FAIL(WS_ERROR_TYPE, "%s of %s cannot have the dtype %s", work.name, input->name,
                   asked->name);
  if (work.desc.correction != 0 && !is_spread)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no correction", work.name);
  const ws_dtype_t* result = asked ? asked : input;
  work.domain = ws_dtype_widen_half(result);
  if (is_spread && input->kind == WS_KIND_COMPLEX)
    work.domain = ws_dtype_promote(work.domain, WS_COMPLEX64);
  if (is_spread) result = ws_dtype_real(result);
  if (op == WS_REDUCE_ARGMIN || op == WS_REDUCE_ARGMAX) result = WS_INT64;
  return finish(&work, without_nan(&work, op), result, out_array);
}

static ws_value_t norm(work_t* work, double order) {
  const ws_value_t none = ws_value_int(0);
  if (order == 2) return COMPUTE(SQRT, pass(work, ITEM_SQUARE, none, WS_REDUCER_SUM));
  // The greatest magnitude of no elements is 0, as their sum is.
  if (order == 1 || (order == INFINITY && !ws_array_size(work->array)))
    return pass(work, ITEM_MAGNITUDE, none, WS_REDUCER_SUM);
  if (isinf(order))
    return pass(work, ITEM_MAGNITUDE, none, order > 0 ? WS_REDUCER_MAXIMUM : WS_REDUCER_MINIMUM);
  if (order != 0)
    return COMPUTE(POW, pass(work, ITEM_POWER, ws_value_float(order), WS_REDUCER_SUM),
                   ws_value_float(1 / order));
  ws_array_t** step = &work->steps[work->count++];
  work->status = ws_reduce(WS_REDUCE_COUNT_NONZERO, work->array, &work->desc, step);
  return ws_value_array(*step);
}

ws_status_t ws_vector_norm(ws_array_t* array, double order, const ws_reduce_desc_t* desc,
                           ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  work_t work = {.name = "norm", .array = array};
  WS_TRY(ws_reduce_desc_read(desc, &work.desc));
  WS_TRY(ws_dtype_check_number("norm", ws_array_dtype(array)));
  work.desc.struct_size = sizeof work.desc;
  if (work.desc.dtype || work.desc.correction != 0)
    return WS_FAIL(WS_ERROR_TYPE, "norm takes no dtype and no correction");
  const ws_dtype_t* dtype = is_floating(ws_array_dtype(array))
                                ? ws_array_dtype(array)
                                : ws_device_fit(ws_array_device(array), WS_FLOAT64);
  work.domain = ws_dtype_widen_half(dtype);
  return finish(&work, norm(&work, order), ws_dtype_real(dtype), out_array);
}
