// From some values of a fused function to one kernel's graph.
#include "base/vector.h"
#include "fusion/plan.h"

static void meet(ws_fused_walk_t* walk, int value) {
  if (walk->visit[value] == walk->walk_count) return;
  walk->visit[value] = walk->walk_count;
  walk->met[walk->count++] = value;
}

static int ascending(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

void ws_fused_walk(ws_fused_walk_t* walk, int count, const int* roots) {
  walk->walk_count++;
  walk->count = 0;
  for (int i = 0; i < count; i++) meet(walk, roots[i]);
  for (int i = 0; i < walk->count; i++) {
    const ws_fused_value_t* value = &walk->fusion->values[walk->met[i]];
    for (int k = 0; !walk->is_kept[walk->met[i]] && k < value->count; k++)
      meet(walk, value->arguments[k]);
  }
}

static ws_node_id_t add_node(ws_fused_plan_t* plan, ws_fused_step_t* step,
                             const ws_fused_walk_t* walk, const ws_fused_value_t* value) {
  ws_graph_t* graph = step->graph;
  if (value->kind == WS_FUSED_SCALAR) {
    const ws_fused_scalar_t scalar = {
        value->dtype, value->number,
        step->first_scalar_byte + ws_scalar_offset(graph->scalar_bytes, value->dtype)};
    WS_APPEND(plan->scalars, plan->scalar_count, scalar, graph->status);
    return ws_graph_scalar(graph, value->dtype);
  }
  ws_node_id_t arguments[WS_MAX_ARITY] = {0};
  for (int i = 0; i < value->count; i++) arguments[i] = walk->nodes[value->arguments[i]];
  if (value->kind == WS_FUSED_OP)
    arguments[0] = ws_graph_apply(graph, (ws_op_t)value->number, arguments);
  return ws_graph_cast(graph, arguments[0], value->dtype);
}

// Adds the nodes of the roots. The step's own reduction is the last input, and has no array.
static void add_nodes(ws_fused_plan_t* plan, ws_fused_step_t* step, ws_fused_walk_t* walk,
                      int count, const int* roots) {
  const ws_fused_value_t* values = walk->fusion->values;
  ws_fused_walk(walk, count, roots);
  qsort(walk->met, (size_t)walk->count, sizeof *walk->met, ascending);
  for (const int* at = walk->met; at < walk->met + walk->count; at++) {
    if (!ws_fused_is_read(walk, *at) || *at == step->reduced) continue;
    walk->nodes[*at] = ws_graph_input(step->graph, values[*at].dtype);
    if (!step->graph->status) step->operands[step->input_count++] = *at;
  }
  if (step->reduced >= 0 && walk->visit[step->reduced] == walk->walk_count)
    walk->nodes[step->reduced] = ws_graph_input(step->graph, values[step->reduced].dtype);
  for (const int* at = walk->met; at < walk->met + walk->count; at++)
    if (!ws_fused_is_read(walk, *at)) walk->nodes[*at] = add_node(plan, step, walk, &values[*at]);
}

ws_status_t ws_fused_add_step(ws_fused_plan_t* plan, ws_fused_walk_t* walk, int reduced, int count,
                              const int* outputs) {
  ws_status_t status = WS_OK;
  const ws_fused_step_t empty = {.reduced = reduced, .first_scalar_byte = plan->scalar_bytes};
  WS_APPEND(plan->steps, plan->step_count, empty, status);
  if (status) return status;
  ws_fused_step_t* step = &plan->steps[plan->step_count - 1];
  WS_TRY(ws_graph_create(&step->graph));
  ws_graph_t* graph = step->graph;
  if (reduced >= 0) {
    const ws_fused_value_t* value = &walk->fusion->values[reduced];
    add_nodes(plan, step, walk, 1, value->arguments);
    ws_reduce_output_item(graph, walk->nodes[value->arguments[0]],
                          walk->fusion->reductions[value->number].types.domain);
  }
  if (outputs[0] != reduced) {
    const int before = step->input_count;
    add_nodes(plan, step, walk, count, outputs);
    for (int i = 0; i < count; i++) ws_graph_output(graph, walk->nodes[outputs[i]]);
    if (reduced >= 0) step->after_count = step->input_count - before;
  }
  if (graph->status) return graph->status;
  for (int i = 0; i < count; i++)
    step->operands[step->input_count + step->output_count++] = outputs[i];
  plan->scalar_bytes += graph->scalar_bytes;
  return WS_OK;
}
