// Describing a fused function: types, ranks and terms.
#include <math.h>

#include "base/vector.h"
#include "fusion/fusion.h"

// Some work of planning and of each call grows as the square of the arrays and results.
enum { MAX_VALUES = 1 << 20, MAX_ARRAYS = 4096 };

static ws_status_t check_open(const ws_fusion_t* fusion) {
  WS_REQUIRE(fusion);
  if (WS_MAX(fusion->value_count, fusion->term_count) > MAX_VALUES)
    return WS_FAIL(WS_ERROR_VALUE,
                   "%s has more than %d operations and numbers; fuse the body of its loop, and "
                   "call or replay that",
                   fusion->name.data, MAX_VALUES);
  return fusion->is_finished
             ? WS_FAIL(WS_ERROR_VALUE, "%s is finished, and cannot be added to", fusion->name.data)
             : WS_OK;
}

static ws_status_t check_arrays(const ws_fusion_t* fusion, size_t count, const char* noun) {
  if (count <= MAX_ARRAYS) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "%s has more than %d %s; stack them, or fuse a part of it",
                 fusion->name.data, MAX_ARRAYS, noun);
}

static ws_status_t read_term(const ws_fusion_t* fusion, ws_term_t term, int* out_value) {
  if (term < 0 || term >= fusion->term_count)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no term of %s", term, fusion->name.data);
  *out_value = fusion->terms[term];
  return WS_OK;
}

static ws_status_t read_array(const ws_fusion_t* fusion, ws_term_t term, const char* role,
                              int* out_value) {
  WS_TRY(read_term(fusion, term, out_value));
  return fusion->values[*out_value].kind == WS_FUSED_NUMBER
             ? WS_FAIL(WS_ERROR_TYPE, "%s: %s must be an array, not a number", fusion->name.data,
                       role)
             : WS_OK;
}

static ws_status_t add_term(ws_fusion_t* fusion, int value, ws_term_t* out_term) {
  WS_REQUIRE(out_term);
  ws_status_t status = WS_OK;
  WS_APPEND(fusion->terms, fusion->term_count, value, status);
  if (!status) *out_term = fusion->term_count - 1;
  return status;
}

static bool is_source(const ws_fused_value_t* value) {
  return value->kind == WS_FUSED_ARRAY || value->kind == WS_FUSED_STORE;
}

static ws_status_t add_source(ws_fusion_t* fusion, int source, const ws_argument_key_t* type,
                              int ndim, ws_term_t* out_term) {
  // An array that is a constant twice is one variable.
  for (ws_term_t term = 0; source < 0 && !type->is_number && term < fusion->term_count; term++) {
    const ws_fused_value_t* held = &fusion->values[fusion->terms[term]];
    if (!is_source(held) || held->number != source) continue;
    *out_term = term;
    return WS_OK;
  }
  ws_fused_value_t value = {type->dtype, type->is_number ? WS_FUSED_NUMBER : WS_FUSED_ARRAY,
                            .number = source};
  int position;
  WS_TRY(check_arrays(fusion, (size_t)fusion->array_count + !type->is_number, "arrays"));
  if (!type->is_number)
    WS_TRY(ws_fusion_add_shape(fusion, (ws_fused_shape_t){WS_SHAPE_SOURCE, source, .ndim = ndim},
                               &value.shape));
  WS_TRY(ws_fusion_add_value(fusion, value, &position));
  ws_status_t status = WS_OK;
  if (!type->is_number) WS_APPEND(fusion->arrays, fusion->array_count, source, status);
  return status ? status : add_term(fusion, position, out_term);
}

static ws_status_t add_parameter(ws_fusion_t* fusion, ws_fused_parameter_t parameter,
                                 ws_term_t* out_term) {
  WS_REQUIRE(out_term);
  WS_TRY(check_open(fusion));
  WS_TRY(check_arrays(fusion, (size_t)fusion->array_count + !parameter.type.is_number, "arrays"));
  ws_status_t status = WS_OK;
  WS_APPEND(fusion->parameters, fusion->parameter_count, parameter, status);
  if (status) return status;
  return add_source(fusion, fusion->parameter_count - 1, &parameter.type, parameter.ndim, out_term);
}

ws_status_t ws_fusion_array(ws_fusion_t* fusion, const ws_dtype_t* dtype, int ndim,
                            ws_term_t* out_term) {
  WS_REQUIRE(dtype);
  if (ndim < 0 || ndim > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_VALUE, "an array has 0 to %d axes, not %d", WS_MAX_RANK, ndim);
  return add_parameter(fusion, (ws_fused_parameter_t){{.dtype = dtype}, ndim}, out_term);
}

ws_status_t ws_fusion_number(ws_fusion_t* fusion, ws_value_t example, ws_term_t* out_term) {
  if (!ws_value_is_number(&example)) return WS_FAIL(WS_ERROR_TYPE, "the example must be a number");
  ws_fused_parameter_t parameter = {0};
  WS_TRY(ws_argument_key(&example, &parameter.type));
  return add_parameter(fusion, parameter, out_term);
}

ws_status_t ws_fusion_constant(ws_fusion_t* fusion, ws_value_t value, ws_term_t* out_term) {
  WS_REQUIRE(out_term);
  WS_TRY(check_open(fusion));
  ws_argument_key_t type;
  int source;
  WS_TRY(ws_argument_key(&value, &type));
  WS_TRY(ws_fusion_add_constant(fusion, value, &source));
  return add_source(fusion, source, &type, type.is_number ? 0 : ws_array_ndim(value.as.array),
                    out_term);
}

static ws_operand_type_t type_of(const ws_fusion_t* fusion, int position) {
  const ws_fused_value_t* value = &fusion->values[position];
  if (value->kind != WS_FUSED_NUMBER) return (ws_operand_type_t){value->dtype, false};
  return value->number < 0 ? ws_number_type(&fusion->constants[~value->number])
                           : ws_argument_type(&fusion->parameters[value->number].type);
}

// The number, if the value is a constant one.
static const ws_value_t* constant_of(const ws_fusion_t* fusion, int position) {
  const ws_fused_value_t* value = &fusion->values[position];
  return value->kind == WS_FUSED_NUMBER && value->number < 0 ? &fusion->constants[~value->number]
                                                             : NULL;
}

// Turns a number into a scalar of that dtype, and leaves an array alone.
static ws_status_t convert(ws_fusion_t* fusion, const ws_dtype_t* dtype, int* position) {
  const ws_fused_value_t* value = &fusion->values[*position];
  if (value->kind != WS_FUSED_NUMBER) return WS_OK;
  return ws_fusion_add_value(
      fusion, (ws_fused_value_t){dtype, WS_FUSED_SCALAR, .number = value->number}, position);
}

// A weak integer may lie outside the range of what it is compared with.
static ws_status_t widen_for_comparison(ws_fusion_t* fusion, int* position, ws_operand_type_t* type,
                                        const ws_dtype_t* other) {
  if (!type->weak || type->dtype != WS_INT64 || other->kind >= WS_KIND_FLOAT) return WS_OK;
  const ws_value_t* known = constant_of(fusion, *position);
  if (known && ws_dtype_is_integer(other) && ws_number_fits(known, other)) return WS_OK;
  *type = (ws_operand_type_t){WS_INT64, false};
  if (!known || ws_number_fits(known, WS_INT64)) return WS_OK;
  type->dtype = known->kind == WS_VALUE_UINT ? WS_UINT64 : WS_FLOAT32;
  if (known->kind == WS_VALUE_UINT) return WS_OK;
  ws_fused_value_t infinity = {.dtype = WS_FLOAT64, .kind = WS_FUSED_NUMBER};
  WS_TRY(ws_fusion_add_constant(fusion, ws_value_float(copysign(INFINITY, known->as.real)),
                                &infinity.number));
  return ws_fusion_add_value(fusion, infinity, position);
}

// Notes an exponent to check, and makes a square of what the power would compute as one.
static ws_status_t prepare_power(ws_fusion_t* fusion, const ws_dtype_t* domain,
                                 ws_fused_value_t* power) {
  const ws_value_t* known = constant_of(fusion, power->arguments[1]);
  const ws_fused_value_t* exponent = &fusion->values[power->arguments[1]];
  ws_status_t status = WS_OK;
  if (known && ws_number_real(known) == 2 && domain->kind != WS_KIND_COMPLEX &&
      domain == fusion->values[power->arguments[0]].dtype) {
    power->number = WS_OP_SQUARE;
    power->arguments[--power->count] = 0;
  } else if (exponent->kind == WS_FUSED_NUMBER && domain->kind == WS_KIND_SIGNED) {
    WS_APPEND(fusion->exponents, fusion->exponent_count, exponent->number, status);
  }
  return status;
}

// `destination` is the dtype that the result must suit, or NULL.
static ws_status_t apply(ws_fusion_t* fusion, ws_op_t op, size_t count, const ws_term_t* inputs,
                         const ws_dtype_t* destination, int* out_value) {
  WS_REQUIRE(inputs);
  const ws_op_row_t* row = ws_op_row(op);
  if (!row) return WS_FAIL(WS_ERROR_VALUE, "%d is no operation", (int)op);
  if (count != row->arity)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes %zu inputs, but got %zu", row->name, row->arity, count);
  ws_fused_value_t value = {.kind = WS_FUSED_OP, .number = (int)op, .count = (int)count};
  ws_operand_type_t given[WS_MAX_ARITY] = {{0}};
  for (size_t i = 0; i < count; i++) {
    WS_TRY(read_term(fusion, inputs[i], &value.arguments[i]));
    given[i] = type_of(fusion, value.arguments[i]);
  }
  for (int i = 0; row->domain == WS_DOMAIN_ORDER && count == 2 && i < 2; i++)
    WS_TRY(widen_for_comparison(fusion, &value.arguments[i], &given[i], given[1 - i].dtype));
  ws_op_types_t types;
  WS_TRY(ws_op_resolve(op, given, &types));
  if (destination && !ws_dtype_casts_within_kind(types.result, destination))
    return WS_FAIL(WS_ERROR_TYPE,
                   "cannot store the %s result of %s in a %s array; compute a new array, and "
                   "convert it with astype",
                   types.result->name, row->name, destination->name);
  value.dtype = types.result;
  if (op == WS_OP_POW) WS_TRY(prepare_power(fusion, types.domain, &value));
  for (int i = 0; i < value.count; i++) {
    WS_TRY(convert(fusion, types.inputs[i], &value.arguments[i]));
    WS_TRY(ws_fusion_broadcast(fusion, value.shape, fusion->values[value.arguments[i]].shape,
                               &value.shape));
  }
  return ws_fusion_add_value(fusion, value, out_value);
}

// `rule` says how the two shapes must agree.
static ws_status_t assign(ws_fusion_t* fusion, ws_term_t destination, int from,
                          ws_fused_rule_t rule) {
  const ws_fused_value_t old = fusion->values[fusion->terms[destination]];
  int check, stored;
  WS_TRY(convert(fusion, old.dtype, &from));
  if (fusion->values[from].shape != old.shape)
    WS_TRY(ws_fusion_add_shape(
        fusion, (ws_fused_shape_t){rule, old.shape, .b = fusion->values[from].shape}, &check));
  const ws_fused_value_t value = {old.dtype,
                                  is_source(&old) ? WS_FUSED_STORE : WS_FUSED_CAST,
                                  is_source(&old) ? old.number : 0,
                                  old.shape,
                                  .count = 1,
                                  .arguments = {from}};
  WS_TRY(ws_fusion_add_value(fusion, value, &stored));
  ws_status_t status = WS_OK;
  if (old.kind == WS_FUSED_ARRAY) WS_APPEND(fusion->targets, fusion->target_count, stored, status);
  if (status) return status;
  for (int i = 0; i < fusion->target_count; i++)
    if (fusion->targets[i] == fusion->terms[destination]) fusion->targets[i] = stored;
  fusion->epoch += is_source(&old);
  fusion->terms[destination] = stored;
  return WS_OK;
}

ws_status_t ws_fusion_apply(ws_fusion_t* fusion, ws_op_t op, size_t count, const ws_term_t* inputs,
                            ws_term_t* out_term) {
  int value;
  WS_TRY(check_open(fusion));
  WS_TRY(apply(fusion, op, count, inputs, NULL, &value));
  return add_term(fusion, value, out_term);
}

ws_status_t ws_fusion_apply_into(ws_fusion_t* fusion, ws_op_t op, size_t count,
                                 const ws_term_t* inputs, ws_term_t destination) {
  int value;
  WS_TRY(check_open(fusion));
  WS_TRY(read_array(fusion, destination, "an output", &value));
  WS_TRY(apply(fusion, op, count, inputs, fusion->values[value].dtype, &value));
  return assign(fusion, destination, value, WS_SHAPE_INTO);
}

ws_status_t ws_fusion_assign(ws_fusion_t* fusion, ws_term_t destination, ws_term_t value) {
  int from;
  WS_TRY(check_open(fusion));
  WS_TRY(read_array(fusion, destination, "what is assigned to", &from));
  WS_TRY(read_term(fusion, value, &from));
  return assign(fusion, destination, from, WS_SHAPE_INTO);
}

// Copies of one value that differ in `number` are not taken for one another.
static ws_status_t cast(ws_fusion_t* fusion, const ws_dtype_t* dtype, int number, int* position) {
  WS_TRY(convert(fusion, dtype, position));
  const ws_fused_value_t value = {dtype,      WS_FUSED_CAST,
                                  number,     fusion->values[*position].shape,
                                  .count = 1, .arguments = {*position}};
  return ws_fusion_add_value(fusion, value, position);
}

ws_status_t ws_fusion_cast(ws_fusion_t* fusion, ws_term_t term, const ws_dtype_t* dtype,
                           ws_term_t* out_term) {
  WS_REQUIRE(dtype);
  int value;
  WS_TRY(check_open(fusion));
  WS_TRY(read_term(fusion, term, &value));
  WS_TRY(cast(fusion, dtype, 0, &value));
  return add_term(fusion, value, out_term);
}

static ws_status_t reduce(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                          const ws_reduce_desc_t* desc, const ws_dtype_t* destination,
                          int* out_value) {
  ws_reduce_desc_t given;
  int input;
  WS_TRY(ws_reduce_desc_read(desc, &given));
  WS_TRY(read_array(fusion, array, "what is reduced", &input));
  const ws_fused_value_t* value = &fusion->values[input];
  ws_fused_reduction_t reduction = {op, .keepdims = given.keepdims, .correction = given.correction};
  WS_TRY(ws_reduce_resolve(NULL, op, value->dtype, &given, destination, &reduction.types));
  WS_TRY(ws_reduce_choose_axes(ws_reduce_op_name(op), fusion->shapes[value->shape].ndim, &given,
                               &reduction.axes));
  return ws_fusion_add_reduction(fusion, &reduction, input, out_value);
}

ws_status_t ws_fusion_reduce(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                             const ws_reduce_desc_t* desc, ws_term_t* out_term) {
  int value;
  WS_TRY(check_open(fusion));
  WS_TRY(reduce(fusion, op, array, desc, NULL, &value));
  return add_term(fusion, value, out_term);
}

ws_status_t ws_fusion_reduce_into(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                                  const ws_reduce_desc_t* desc, ws_term_t destination) {
  int value;
  WS_TRY(check_open(fusion));
  WS_TRY(read_array(fusion, destination, "an output", &value));
  WS_TRY(reduce(fusion, op, array, desc, fusion->values[value].dtype, &value));
  return assign(fusion, destination, value, WS_SHAPE_SAME);
}

ws_status_t ws_fusion_describe(const ws_fusion_t* fusion, ws_term_t term,
                               const ws_dtype_t** out_dtype, int* out_ndim) {
  WS_REQUIRE(fusion && out_dtype && out_ndim);
  int value;
  WS_TRY(read_term(fusion, term, &value));
  *out_dtype = fusion->values[value].dtype;
  *out_ndim = fusion->shapes[fusion->values[value].shape].ndim;
  return WS_OK;
}

static ws_status_t add_result(ws_fusion_t* fusion, const ws_term_t* results, int index) {
  int value;
  WS_TRY(read_array(fusion, results[index], "a result", &value));
  // One term is one array, and two terms are two, even if they hold the same value.
  for (int i = 0; i < index; i++)
    if (results[i] == results[index]) {
      value = fusion->results[i];
      break;
    } else if (fusion->results[i] == value) {
      WS_TRY(cast(fusion, fusion->values[value].dtype, index, &value));
    }
  ws_status_t status = WS_OK;
  WS_APPEND(fusion->results, fusion->result_count, value, status);
  return status;
}

static void compare_shape_of(ws_fusion_t* fusion, int value, ws_status_t* status) {
  const int shape = fusion->values[value].shape;
  for (int i = 0; i < fusion->compared_count; i++)
    if (fusion->compared[i] == shape) return;
  WS_APPEND(fusion->compared, fusion->compared_count, shape, *status);
}

ws_status_t ws_fusion_finish(ws_fusion_t* fusion, size_t count, const ws_term_t* results) {
  WS_REQUIRE(results || !count);
  WS_TRY(check_open(fusion));
  WS_TRY(check_arrays(fusion, count, "results"));
  fusion->result_count = fusion->compared_count = 0;
  for (size_t i = 0; i < count; i++) WS_TRY(add_result(fusion, results, (int)i));
  ws_status_t status = WS_OK;
  for (int i = 0; i < fusion->result_count; i++)
    compare_shape_of(fusion, fusion->results[i], &status);
  for (int i = 0; i < fusion->target_count; i++)
    compare_shape_of(fusion, fusion->targets[i], &status);
  for (int i = 0; i < fusion->value_count; i++)
    if (fusion->values[i].kind == WS_FUSED_REDUCE) compare_shape_of(fusion, i, &status);
  if (status) return status;
  fusion->is_finished = true;
  ws_map_free(&fusion->known, free);
  atomic_init(&fusion->known.table, NULL);
  return WS_OK;
}
