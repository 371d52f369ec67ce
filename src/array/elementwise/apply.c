// Built-in operations on arrays.
#include <math.h>
#include <stdlib.h>

#include "array/basics/call.h"

// A number as an exponent selects its own expression, so that a fused loop has no branches. The
// first four are ws_pow's own cases. The next round twice, which the host makes up for by computing
// in float64.
#define POWER(exponent, expression) \
  { exponent, expression("$0"), "(float)(" expression("(double)$0") ")" }
#define CUBE(x) x " * " x " * " x
#define INVERSE_SQUARE(x) "1 / " x " / " x
#define INVERSE_ROOT(x) "WS_WHERE(isinf($0), 0, 1 / (sqrt(" x ") + 0))"
#define ROOT_CUBED(x) "WS_WHERE(isinf($0), fabs(" x "), " x " * sqrt(" x "))"
#define INVERSE_ROOT_CUBED(x) "WS_WHERE(isinf($0), 0, 1 / " x " / sqrt(" x "))"
static const struct {
  double exponent;
  const char *expression, *on_host;
} powers[] = {
    {2, "$0 * $0", NULL},
    {1, "$0", NULL},
    {-1, "1 / $0", NULL},
    {0.5, "isinf($0) ? fabs($0) : sqrt($0) + 0", NULL},
    POWER(3, CUBE),
    POWER(-2, INVERSE_SQUARE),
    POWER(-0.5, INVERSE_ROOT),
    POWER(1.5, ROOT_CUBED),
    POWER(-1.5, INVERSE_ROOT_CUBED),
    {NAN, "$[elementary]$[power]WS_MATH(pow)($0, $1)", NULL},
};

// One more than its place there, or 0 if it is no real number.
static int16_t classify_exponent(const ws_value_t* number) {
  if (!ws_value_is_number(number) || number->kind == WS_VALUE_COMPLEX) return 0;
  const double value = ws_number_real(number);
  int16_t place = 1;
  while (place < (int)WS_COUNT_OF(powers) && powers[place - 1].exponent != value) place++;
  return place;
}

// NULL where the operation's own expression must do.
static const char* power_expression(int place, const ws_dtype_t* dtype, bool is_host) {
  if (place && dtype->kind == WS_KIND_FLOAT) {
    if (!is_host || !powers[place - 1].on_host) return powers[place - 1].expression;
    return dtype == WS_FLOAT64 ? powers[WS_COUNT_OF(powers) - 1].expression
                               : powers[place - 1].on_host;
  }
  return ws_dtype_is_integer(dtype) && place == 1 ? "($U)$0 * ($U)$0" : NULL;
}

typedef struct op_key_t {
  int32_t op;
  bool lacks_float64, is_host;  // the second only for a power
  int16_t exponent;
  const ws_dtype_t* destination;  // NULL for the operation's own result
  ws_argument_key_t inputs[WS_MAX_ARITY];
} op_key_t;

static void build_op(ws_graph_t* graph, const void* context) {
  const op_key_t* key = context;
  const ws_op_t op = (ws_op_t)key->op;
  const size_t arity = ws_op_arity(op);
  ws_operand_type_t given[WS_MAX_ARITY];
  for (size_t i = 0; i < arity; i++) given[i] = ws_argument_type(&key->inputs[i]);
  ws_op_types_t types;
  if ((graph->status = ws_op_resolve(op, given, &types))) return;
  for (size_t i = 0; key->lacks_float64 && i < arity; i++)
    types.inputs[i] = ws_dtype_narrow(types.inputs[i]);
  if (key->lacks_float64) {
    types.domain = ws_dtype_narrow(types.domain);
    types.result = ws_dtype_narrow(types.result);
  }
  if (key->destination && !ws_dtype_casts_within_kind(types.result, key->destination)) {
    graph->status = WS_FAIL(WS_ERROR_TYPE,
                            "cannot store the %s result of %s in a %s array; compute a new array, "
                            "and convert it with astype",
                            types.result->name, ws_op_name(op), key->destination->name);
    return;
  }
  ws_node_id_t nodes[WS_MAX_ARITY];
  for (size_t i = 0; i < arity; i++)
    nodes[i] = ws_graph_argument(graph, &key->inputs[i], types.inputs[i]);

  const char* power = power_expression(key->exponent, types.result, key->is_host);
  const ws_node_id_t result = power ? ws_graph_apply_by(graph, op, types.result, power, nodes)
                                    : ws_graph_apply_as(graph, op, &types, nodes);
  ws_graph_output(graph,
                  ws_graph_cast(graph, result, key->destination ? key->destination : types.result));
}

// A weak integer outside the other side's range still compares, in a type that holds it.
static void widen_for_comparison(ws_value_t* number, const ws_dtype_t* other) {
  if (number->dtype || number->kind < WS_VALUE_INT || number->kind > WS_VALUE_HUGE_INT ||
      other->kind >= WS_KIND_FLOAT || ws_number_fits(number, other == WS_BOOL ? WS_INT64 : other))
    return;
  if (number->kind == WS_VALUE_HUGE_INT)
    *number =
        (ws_value_t){WS_VALUE_FLOAT, WS_FLOAT32, .as.real = copysign(INFINITY, number->as.real)};
  else
    number->dtype = ws_number_fits(number, WS_INT64) ? WS_INT64 : WS_UINT64;
}

static ws_status_t apply(ws_op_t op, size_t count, const ws_value_t* inputs, ws_array_t** output) {
  static ws_map_t graphs;
  const ws_op_row_t* row = ws_op_row(op);
  if (!row) return WS_FAIL(WS_ERROR_VALUE, "%d is no operation", (int)op);
  if (count != row->arity)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes %zu inputs, but got %zu", row->name, row->arity, count);
  op_key_t key = {.op = op, .destination = *output ? ws_array_dtype(*output) : NULL};
  ws_value_t values[WS_MAX_ARITY];
  ws_device_t* device = *output ? ws_array_device(*output) : NULL;
  for (size_t i = 0; i < count; i++) {
    values[i] = inputs[i];
    WS_TRY(ws_argument_key(&values[i], &key.inputs[i]));
    if (!key.inputs[i].is_number) device = values[i].as.array->operand.buffer->device;
  }
  WS_TRY(ws_device_or_current(device, &device));
  key.lacks_float64 = !device->target->has_float64;
  if (op == WS_OP_POW && count == 2) key.exponent = classify_exponent(&values[1]);
  key.is_host = key.exponent && device->backend->is_host;
  for (size_t i = 0; row->domain == WS_DOMAIN_ORDER && i < count; i++) {
    widen_for_comparison(&values[i], key.inputs[1 - i].dtype);
    WS_TRY(ws_argument_key(&values[i], &key.inputs[i]));
  }
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, offsetof(op_key_t, inputs) + count * sizeof key.inputs[0],
                         build_op, &graph));
  if (op == WS_OP_POW && key.inputs[1].is_number && graph->nodes[1].dtype->kind == WS_KIND_SIGNED &&
      ws_number_real(&inputs[1]) < 0)
    return WS_FAIL(WS_ERROR_VALUE,
                   "integers to negative integer powers are not allowed; use a float exponent");
  return ws_graph_call_with(graph, row->name, count, values, output);
}

ws_status_t ws_op_apply(ws_op_t op, size_t count, const ws_value_t* inputs,
                        ws_array_t** out_array) {
  WS_REQUIRE(inputs && out_array);
  ws_array_t* result = NULL;
  WS_TRY(apply(op, count, inputs, &result));
  *out_array = result;
  return WS_OK;
}

ws_status_t ws_op_apply_into(ws_op_t op, size_t count, const ws_value_t* inputs,
                             ws_array_t* destination) {
  WS_REQUIRE(inputs && destination);
  return apply(op, count, inputs, &destination);
}

ws_status_t ws_result_type(size_t count, const ws_value_t* values, const ws_dtype_t** out_dtype) {
  WS_REQUIRE(values && out_dtype);
  if (!count)
    return WS_FAIL(WS_ERROR_VALUE, "a result type needs at least one array, dtype or number");
  ws_operand_type_t* types = ws_calloc(count, sizeof *types);
  ws_status_t status = types ? WS_OK : WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < count && !status; i++) {
    ws_argument_key_t key;
    if (!(status = ws_argument_key(&values[i], &key))) types[i] = ws_argument_type(&key);
  }
  if (!status) *out_dtype = ws_dtype_common(count, types);
  for (size_t i = 0; i < count && !status; i++)
    if (values[i].kind == WS_VALUE_ARRAY)
      *out_dtype = ws_device_fit(ws_array_device(values[i].as.array), *out_dtype);
  for (size_t i = 0; i < count && !status; i++)
    if (!ws_dtype_casts_within_kind(types[i].dtype, *out_dtype) && ws_dtype_is_record(*out_dtype))
      status = WS_FAIL(WS_ERROR_TYPE, "%s and %s have no common dtype; convert one with astype",
                       types[i].dtype->name, (*out_dtype)->name);
  free(types);
  return status;
}
