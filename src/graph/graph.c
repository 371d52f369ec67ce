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
const ws_dtype_t ws_read_address = ADDRESS, ws_write_address = ADDRESS;

ws_status_t ws_graph_create(ws_graph_t** out_graph) {
  *out_graph = ws_calloc(1, sizeof **out_graph);
  return *out_graph ? WS_OK : WS_FAIL_HOST_MEMORY();
}

void ws_graph_free(ws_graph_t* graph, ws_map_release_t free_kernel) {
  if (!graph) return;
  ws_map_free(&graph->kernels, free_kernel);
  free(graph->nodes);
  free(graph->arguments);
  free(graph);
}

static ws_node_id_t add(ws_graph_t* graph, ws_node_t node, int count,
                        const ws_node_id_t* arguments) {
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
  return add(graph, (ws_node_t){WS_NODE_OP, types->result, types->domain, .number = (int)op},
             (int)row->arity, converted);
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
