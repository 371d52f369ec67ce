#include "graph/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/vector.h"

#define ADDRESS                                                                \
  {                                                                            \
    WS_DTYPE_UINT64, WS_KIND_UNSIGNED, 4, 1, "address", "u64", "ws_address_t", \
        .compute_type = "ws_u64"                                               \
  }
const ws_dtype_t ws_read_address = ADDRESS, ws_write_address = ADDRESS, ws_position = ADDRESS;

ws_status_t ws_graph_create(ws_graph_t** out_graph) {
  *out_graph = ws_calloc(1, sizeof **out_graph);
  static _Atomic uint64_t last_serial;
  if (*out_graph) (*out_graph)->serial = ++last_serial;
  return *out_graph ? WS_OK : WS_FAIL_HOST_MEMORY();
}

void ws_graph_free(ws_graph_t* graph, ws_map_release_t free_kernel) {
  if (!graph) return;
  ws_map_free(&graph->kernels, free_kernel);
  free(graph->nodes);
  free(graph->arguments);
  free(graph);
}

enum { LOAD = 4, QUOTIENT = 8, FUNCTION = 24, POWER = 96, DRAW = 40, SNIPPET = 1000 };

static int weigh(const ws_node_t* node) {
  if (node->kind == WS_NODE_SNIPPET) return SNIPPET;
  if (node->kind == WS_NODE_DRAW) return DRAW;
  if (node->kind == WS_NODE_LOAD) return LOAD;
  if (node->kind != WS_NODE_OP) return node->kind == WS_NODE_CAST;
  const char* text = node->expression;
  const int plain = strstr(text, "$[power]")                                           ? POWER
                    : strstr(text, "$[") || strstr(text, "${")                         ? FUNCTION
                    : strpbrk(text, "/") || strstr(text, "sqrt") || strstr(text, "$t") ? QUOTIENT
                                                                                       : 1;
  return plain * (node->domain->size >= 8 ? 2 : 1);
}

static bool mentions(const ws_snippet_t* snippet, const char* word) {
  return strstr(ws_text_string(&snippet->body), word) ||
         strstr(ws_text_string(&snippet->preamble), word);
}

bool ws_text_names_integers(const char* text) {
  static const char* const words[] = {"int", "long", "short", "char", "signed", "_t", "#"};
  for (size_t i = 0; i < WS_COUNT_OF(words); i++)
    if (strstr(text, words[i])) return true;
  return false;
}

static void take_stock(ws_graph_t* graph, const ws_node_t* node) {
  const int weight = weigh(node);
  graph->weight += weight;
  if (node->kind == WS_NODE_OP && weight >= FUNCTION) graph->function_weight += weight;
  graph->has_float64 |= node->dtype && node->dtype->has_float64;
  graph->has_records |= node->dtype && ws_dtype_is_record(node->dtype);
  graph->has_integers |= node->dtype && ws_dtype_is_integer(node->dtype);
  const ws_snippet_t* snippet = node->snippet;
  if (!snippet) return;
  graph->has_integers |= ws_text_names_integers(ws_text_string(&snippet->body)) ||
                         ws_text_names_integers(ws_text_string(&snippet->preamble));
  graph->snippet_divides |= mentions(snippet, "/") || mentions(snippet, "%");
  graph->snippet_count++;
  graph->is_solitary |= snippet->preamble.size || snippet->type_count || mentions(snippet, "#");
  graph->has_effects |= mentions(snippet, "printf") || mentions(snippet, "assert");
}

static ws_node_id_t add(ws_graph_t* graph, ws_node_t node, int count,
                        const ws_node_id_t* arguments) {
  take_stock(graph, &node);
  for (int i = 0; i < count && !graph->status; i++)
    node.follows_fold |=
        graph->nodes[arguments[i]].follows_fold || graph->nodes[arguments[i]].kind == WS_NODE_FOLD;
  graph->has_chained_folds |= node.kind == WS_NODE_FOLD && node.follows_fold;
  node.first_argument = graph->argument_count;
  node.argument_count = count;
  for (int i = 0; i < count; i++)
    WS_APPEND(graph->arguments, graph->argument_count, arguments[i], graph->status);
  WS_APPEND(graph->nodes, graph->node_count, node, graph->status);
  return graph->status ? 0 : graph->node_count - 1;
}

static bool has_room_for_operand(ws_graph_t* graph) {
  if (!graph->status && graph->input_count + graph->output_count == WS_MAX_OPERANDS)
    graph->status = WS_FAIL(WS_ERROR_VALUE, "one kernel takes at most %d arrays", WS_MAX_OPERANDS);
  return !graph->status;
}

ws_node_id_t ws_graph_input(ws_graph_t* graph, const ws_dtype_t* dtype) {
  if (!has_room_for_operand(graph)) return 0;
  graph->has_addresses |= ws_is_address(dtype);
  return add(graph, (ws_node_t){WS_NODE_INPUT, dtype, .number = graph->input_count++}, 0, NULL);
}

ws_node_id_t ws_graph_scalar(ws_graph_t* graph, const ws_dtype_t* dtype) {
  const int offset = ws_scalar_offset(graph->scalar_bytes, dtype);
  graph->scalar_bytes = offset + dtype->size;
  if (!graph->status && graph->scalar_bytes > WS_MAX_SCALAR_BYTES)
    graph->status = WS_FAIL(WS_ERROR_VALUE, "one kernel takes at most %d bytes of numbers",
                            WS_MAX_SCALAR_BYTES);
  return add(graph, (ws_node_t){WS_NODE_SCALAR, dtype, .number = offset}, 0, NULL);
}

ws_node_id_t ws_graph_zero(ws_graph_t* graph, const ws_dtype_t* dtype) {
  return add(graph, (ws_node_t){.kind = WS_NODE_ZERO, .dtype = dtype}, 0, NULL);
}

ws_node_id_t ws_graph_index(ws_graph_t* graph) {
  graph->uses_index = true;
  return add(graph, (ws_node_t){.kind = WS_NODE_INDEX, .dtype = WS_INT64}, 0, NULL);
}

ws_node_id_t ws_graph_position(ws_graph_t* graph, ws_node_id_t address) {
  return add(graph, (ws_node_t){.kind = WS_NODE_INDEX, .dtype = WS_INT64}, 1, &address);
}

ws_node_id_t ws_graph_load(ws_graph_t* graph, ws_node_id_t address, ws_node_id_t base,
                           const ws_dtype_t* dtype) {
  return add(graph, (ws_node_t){.kind = WS_NODE_LOAD, .dtype = dtype}, 2,
             (ws_node_id_t[]){address, base});
}

ws_node_id_t ws_graph_draw(ws_graph_t* graph, int distribution, const ws_node_id_t* arguments) {
  if (graph->status) return 0;
  return add(graph,
             (ws_node_t){WS_NODE_DRAW, graph->nodes[arguments[3]].dtype, .number = distribution}, 5,
             arguments);
}

ws_node_id_t ws_graph_fold(ws_graph_t* graph, ws_node_id_t item, int how,
                           const ws_dtype_t* result) {
  return add(graph, (ws_node_t){WS_NODE_FOLD, result, .number = how}, 1, &item);
}

ws_node_id_t ws_graph_cast(ws_graph_t* graph, ws_node_id_t node, const ws_dtype_t* dtype) {
  if (graph->status || graph->nodes[node].dtype == dtype) return node;
  const ws_dtype_t* from = graph->nodes[node].dtype;
  if (ws_dtype_is_record(from) || ws_dtype_is_record(dtype))
    graph->status =
        WS_FAIL(WS_ERROR_TYPE, "cannot compute with %s as %s; pick a field of the records",
                from->name, dtype->name);
  return add(graph, (ws_node_t){.kind = WS_NODE_CAST, .dtype = dtype}, 1, &node);
}

// A negative number is below every unsigned one: it compares with them as it does with zero.
static ws_node_id_t compare_across_signs(ws_graph_t* graph, ws_op_t op,
                                         const ws_node_id_t* arguments, int signed_side) {
  const ws_node_id_t zero = ws_graph_zero(graph, WS_INT64);
  ws_node_id_t with_zero[2] = {zero, zero}, as_unsigned[2];
  with_zero[signed_side] = arguments[signed_side];
  for (int i = 0; i < 2; i++) as_unsigned[i] = ws_graph_cast(graph, arguments[i], WS_UINT64);
  ws_node_id_t choice[3];
  choice[0] = ws_graph_apply(graph, WS_OP_LESS, (ws_node_id_t[]){arguments[signed_side], zero});
  choice[1] = ws_graph_apply(graph, op, with_zero);
  choice[2] = ws_graph_apply(graph, op, as_unsigned);
  return ws_graph_apply(graph, WS_OP_WHERE, choice);
}

ws_node_id_t ws_graph_apply_as(ws_graph_t* graph, ws_op_t op, const ws_op_types_t* types,
                               const ws_node_id_t* arguments) {
  const ws_op_row_t* row = ws_op_row(op);
  ws_node_id_t converted[WS_MAX_ARITY] = {0};
  for (size_t i = 0; i < row->arity; i++)
    converted[i] = ws_graph_cast(graph, arguments[i], types->inputs[i]);
  if (row->domain == WS_DOMAIN_ORDER && types->inputs[0] != types->inputs[1])
    return compare_across_signs(graph, op, converted, types->inputs[1] == WS_INT64);
  return add(graph,
             (ws_node_t){WS_NODE_OP, types->result, types->domain,
                         .expression = ws_op_expression(op, types->domain), .number = (int)op},
             (int)row->arity, converted);
}

ws_node_id_t ws_graph_apply_by(ws_graph_t* graph, ws_op_t op, const ws_dtype_t* dtype,
                               const char* expression, const ws_node_id_t* arguments) {
  const ws_node_id_t converted[] = {ws_graph_cast(graph, arguments[0], dtype),
                                    ws_graph_cast(graph, arguments[1], dtype)};
  return add(graph,
             (ws_node_t){WS_NODE_OP, dtype, dtype, .expression = expression, .number = (int)op}, 2,
             converted);
}

ws_node_id_t ws_graph_apply(ws_graph_t* graph, ws_op_t op, const ws_node_id_t* arguments) {
  if (graph->status) return 0;
  ws_operand_type_t given[WS_MAX_ARITY];
  ws_node_id_t nodes[WS_MAX_ARITY] = {0};
  memcpy(nodes, arguments, ws_op_arity(op) * sizeof *arguments);
  for (size_t i = 0; i < ws_op_arity(op); i++)
    given[i] = (ws_operand_type_t){graph->nodes[nodes[i]].dtype, false};
  ws_op_types_t types;
  graph->status = ws_op_resolve(op, given, &types);
  return graph->status ? 0 : ws_graph_apply_as(graph, op, &types, nodes);
}

void ws_graph_call(ws_graph_t* graph, const ws_snippet_t* snippet, ws_node_id_t* parameters) {
  const ws_node_id_t call =
      add(graph, (ws_node_t){WS_NODE_SNIPPET, .snippet = snippet}, snippet->count, parameters);
  for (int i = snippet->input_count; i < snippet->count && !graph->status; i++)
    parameters[i] =
        add(graph, (ws_node_t){WS_NODE_RESULT, graph->nodes[parameters[i]].dtype, .number = i}, 1,
            &call);
}

void ws_graph_output(ws_graph_t* graph, ws_node_id_t node) {
  if (has_room_for_operand(graph)) graph->outputs[graph->output_count++] = node;
}

void ws_graph_splice(ws_graph_t* graph, const ws_graph_t* part, const ws_node_id_t* inputs,
                     const ws_node_id_t* scalars, ws_node_id_t* out_outputs) {
  ws_node_id_t made[WS_MAX_SPLICED_NODES], arguments[WS_MAX_SNIPPET_PARAMETERS];
  for (ws_node_id_t id = 0; id < part->node_count; id++) {
    const ws_node_t* node = &part->nodes[id];
    for (int i = 0; i < node->argument_count; i++)
      arguments[i] = made[part->arguments[node->first_argument + i]];
    if (node->kind == WS_NODE_INPUT)
      made[id] = inputs[node->number];
    else if (node->kind == WS_NODE_SCALAR)
      made[id] = *scalars++;
    else if (node->kind == WS_NODE_INDEX && !node->argument_count)
      made[id] = ws_graph_position(graph, inputs[part->input_count]);
    else
      made[id] = add(graph, *node, node->argument_count, arguments);
  }
  for (int i = 0; i < part->output_count; i++) out_outputs[i] = made[part->outputs[i]];
}
