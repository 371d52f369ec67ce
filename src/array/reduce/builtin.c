// Built-in reductions on arrays: from an operation and dtypes to a graph and a reducer.
#include "array/reduce/builtin.h"

#include "ops/elementwise/elementwise.h"

typedef enum rule_t {
  RULE_TOTAL,     // small integers widen
  RULE_MEAN,      // integers become float64
  RULE_SPREAD,    // so too, and the result is real
  RULE_EXTREME,   // the input's dtype
  RULE_POSITION,  // int64
  RULE_TRUTH,     // bool
  RULE_COUNT,     // of bools, as int64
} rule_t;

typedef struct row_t {
  const char* name;
  ws_reducer_t reducer;
  rule_t rule;
} row_t;

static const row_t rows[] = {
    [WS_REDUCE_SUM] = {"sum", WS_REDUCER_SUM, RULE_TOTAL},
    [WS_REDUCE_PROD] = {"prod", WS_REDUCER_PRODUCT, RULE_TOTAL},
    [WS_REDUCE_MIN] = {"min", WS_REDUCER_MINIMUM, RULE_EXTREME},
    [WS_REDUCE_MAX] = {"max", WS_REDUCER_MAXIMUM, RULE_EXTREME},
    [WS_REDUCE_ARGMIN] = {"argmin", WS_REDUCER_FIRST_MINIMUM, RULE_POSITION},
    [WS_REDUCE_ARGMAX] = {"argmax", WS_REDUCER_FIRST_MAXIMUM, RULE_POSITION},
    [WS_REDUCE_ANY] = {"any", WS_REDUCER_MAXIMUM, RULE_TRUTH},
    [WS_REDUCE_ALL] = {"all", WS_REDUCER_MINIMUM, RULE_TRUTH},
    [WS_REDUCE_MEAN] = {"mean", WS_REDUCER_MEAN, RULE_MEAN},
    [WS_REDUCE_VAR] = {"var", WS_REDUCER_VARIANCE, RULE_SPREAD},
    [WS_REDUCE_STD] = {"std", WS_REDUCER_DEVIATION, RULE_SPREAD},
    [WS_REDUCE_COUNT_NONZERO] = {"count_nonzero", WS_REDUCER_SUM, RULE_COUNT},
};

const char* ws_reduce_op_name(ws_reduce_op_t op) {
  return (size_t)op < WS_COUNT_OF(rows) ? rows[op].name : NULL;
}

static bool takes_dtype(rule_t rule) {
  return rule == RULE_TOTAL || rule == RULE_MEAN || rule == RULE_SPREAD;
}

static ws_status_t check_options(const row_t* row, const ws_reduce_desc_t* desc,
                                 const ws_dtype_t* destination) {
  if (desc->dtype && !takes_dtype(row->rule))
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no dtype", row->name);
  if (desc->correction != 0 && row->rule != RULE_SPREAD)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no correction", row->name);
  if (desc->dtype && row->rule == RULE_SPREAD && desc->dtype->kind < WS_KIND_FLOAT)
    return WS_FAIL(WS_ERROR_TYPE, "%s needs a floating dtype, not %s", row->name,
                   desc->dtype->name);
  if (destination && row->rule == RULE_POSITION && !ws_dtype_is_integer(destination))
    return WS_FAIL(WS_ERROR_TYPE, "the output of %s must have an integer dtype, not %s", row->name,
                   destination->name);
  return WS_OK;
}

// What the elements are converted to.
static const ws_dtype_t* find_domain(rule_t rule, const ws_dtype_t* input, const ws_dtype_t* asked,
                                     const ws_dtype_t* destination) {
  if (!takes_dtype(rule)) return rule == RULE_TRUTH || rule == RULE_COUNT ? WS_BOOL : input;
  if (asked && rule == RULE_SPREAD && input->kind == WS_KIND_COMPLEX)
    return ws_dtype_promote(asked, WS_COMPLEX64);
  if (asked) return asked;
  const ws_dtype_t* domain = input;
  if (input->kind < WS_KIND_FLOAT && rule != RULE_TOTAL)
    domain = WS_FLOAT64;
  else if (input->kind < WS_KIND_FLOAT)
    domain = input->kind == WS_KIND_UNSIGNED ? WS_UINT64 : WS_INT64;
  return destination && destination->kind >= WS_KIND_FLOAT ? ws_dtype_promote(domain, destination)
                                                           : domain;
}

ws_status_t ws_reduce_resolve(const ws_device_t* device, ws_reduce_op_t op, const ws_dtype_t* input,
                              const ws_reduce_desc_t* desc, const ws_dtype_t* destination,
                              ws_reduce_types_t* out_types) {
  if (!ws_reduce_op_name(op)) return WS_FAIL(WS_ERROR_VALUE, "%d is no reduction", (int)op);
  const row_t* row = &rows[op];
  WS_TRY(ws_dtype_check_number(row->name, input));
  WS_TRY(ws_dtype_check_number(row->name, desc->dtype));
  WS_TRY(ws_dtype_check_number(row->name, destination));
  WS_TRY(check_options(row, desc, destination));
  const ws_dtype_t* domain = find_domain(row->rule, input, desc->dtype, destination);
  if (!desc->dtype) domain = ws_device_fit(device, domain);
  *out_types = (ws_reduce_types_t){domain, domain, row->reducer,
                                   row->rule != RULE_EXTREME && row->rule != RULE_POSITION};
  if (row->rule == RULE_POSITION || row->rule == RULE_COUNT) out_types->result = WS_INT64;
  if (row->rule == RULE_SPREAD) out_types->result = ws_dtype_real(domain);
  // The sum of bools, as a bool, is whether any is true.
  if (takes_dtype(row->rule) && domain == WS_BOOL)
    out_types->reducer = op == WS_REDUCE_PROD ? WS_REDUCER_MINIMUM : WS_REDUCER_MAXIMUM;
  // Integers wrap alike whether they are converted first or last, and narrow ones add faster.
  if (ws_dtype_is_integer(domain) && input->kind < WS_KIND_FLOAT) out_types->domain = input;
  if (row->rule == RULE_SPREAD && domain == WS_FLOAT64 && input->size == 1)
    out_types->domain = input;
  return WS_OK;
}

void ws_reduce_output_item(ws_graph_t* graph, ws_node_id_t element, const ws_dtype_t* domain) {
  const ws_node_id_t item = ws_graph_cast(graph, element, domain);
  ws_graph_output(graph, ws_dtype_is_half(domain) ? ws_graph_cast(graph, item, WS_FLOAT32) : item);
}

typedef struct item_key_t {
  const ws_dtype_t *input, *domain;
} item_key_t;

static void build_item(ws_graph_t* graph, const void* context) {
  const item_key_t* key = context;
  ws_reduce_output_item(graph, ws_graph_input(graph, key->input), key->domain);
}

static ws_status_t reduce(ws_reduce_op_t op, const ws_array_t* array, const ws_reduce_desc_t* desc,
                          ws_array_t** output) {
  static ws_map_t graphs;
  const ws_operand_t* input = &array->operand;
  ws_reduce_desc_t given;
  ws_reduce_types_t types;
  WS_TRY(ws_reduce_desc_read(desc, &given));
  WS_TRY(ws_reduce_resolve(input->buffer->device, op, input->layout.dtype, &given,
                           *output ? ws_array_dtype(*output) : NULL, &types));
  const item_key_t key = {input->layout.dtype, types.domain};
  ws_reduce_job_t job = {.inputs = &input,
                         .whole = &input->layout,
                         .reducer = types.reducer,
                         .result = types.result,
                         .correction = given.correction};
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_item, &job.graph));
  return ws_reduce_job_call(&job, rows[op].name, &given, types.has_identity, output);
}

ws_status_t ws_reduce(ws_reduce_op_t op, const ws_array_t* array, const ws_reduce_desc_t* desc,
                      ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_array_t* result = NULL;
  WS_TRY(reduce(op, array, desc, &result));
  *out_array = result;
  return WS_OK;
}

ws_status_t ws_reduce_into(ws_reduce_op_t op, const ws_array_t* array, const ws_reduce_desc_t* desc,
                           ws_array_t* destination) {
  WS_REQUIRE(array && destination);
  return reduce(op, array, desc, &destination);
}
