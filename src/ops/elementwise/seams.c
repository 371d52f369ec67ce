#include "ops/elementwise/seams.h"

#include "base/embedded.h"
#include "graph/define.h"

static const ws_node_t* argument(const ws_graph_t* graph, const ws_node_t* node, int i) {
  return &graph->nodes[graph->arguments[node->first_argument + i]];
}

// The input whose position the node is, or else -1.
static int position_input(const ws_graph_t* graph, const ws_node_t* node) {
  if (node->kind != WS_NODE_INDEX || !node->argument_count) return -1;
  const ws_node_t* address = argument(graph, node, 0);
  return address->kind == WS_NODE_INPUT ? address->number : -1;
}

static bool is_seam(const ws_graph_t* graph, const ws_node_t* node) {
  return node->kind == WS_NODE_OP && node->number == WS_OP_LESS &&
         position_input(graph, argument(graph, node, 0)) >= 0 &&
         argument(graph, node, 1)->kind == WS_NODE_SCALAR &&
         argument(graph, node, 1)->dtype == WS_INT64;
}

static bool only_seams_use(const ws_graph_t* graph, int input) {
  for (int i = 0; i < graph->output_count; i++)
    if (position_input(graph, &graph->nodes[graph->outputs[i]]) == input) return false;
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    for (int i = 0; i < node->argument_count && !is_seam(graph, node); i++)
      if (position_input(graph, argument(graph, node, i)) == input) return false;
  return true;
}

// The input that the node tests, if it is a seam at which a row can be cut. Else -1.
static int cut_input(const ws_graph_t* graph, const ws_node_t* node, int input_count) {
  const int input = is_seam(graph, node) ? position_input(graph, argument(graph, node, 0)) : -1;
  return input >= 0 && input < input_count && only_seams_use(graph, input) ? input : -1;
}

bool ws_seams_exist(const ws_graph_t* graph, int input_count) {
  for (int id = 0; graph->has_addresses && id < graph->node_count; id++)
    if (cut_input(graph, &graph->nodes[id], input_count) >= 0) return true;
  return false;
}

void ws_seams_write(const ws_graph_t* graph, int input_count, ws_text_t* source) {
  ws_text_append(source, "#define WS_SEAMS(X)");
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    const int input = cut_input(graph, node, input_count);
    if (input >= 0) ws_text_printf(source, " X(%d, s%d)", input, argument(graph, node, 1)->number);
  }
  ws_text_append(source, "\n");
  ws_source_define(source, "WS_POSITION_SIZE", ws_position.size);
  ws_embedded_append(source, "elementwise/cpu_seams.h");
}
