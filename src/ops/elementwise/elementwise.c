#include "ops/elementwise/elementwise.h"

#include <string.h>

#include "ops/defer.h"
#include "ops/elementwise/plan.h"
#include "ops/elementwise/stand_in.h"
#include "runtime/compile/program.h"

void ws_graph_release(void* graph) { ws_graph_free(graph, ws_entry_free); }

ws_status_t ws_graph_intern(ws_map_t* graphs, const void* key, size_t key_size,
                            ws_graph_builder_t build, ws_graph_t** out_graph) {
  if ((*out_graph = ws_map_find(graphs, key, key_size))) return WS_OK;
  WS_TRY(ws_graph_create(out_graph));
  build(*out_graph, key);
  const ws_status_t status = (*out_graph)->status;
  if (status) ws_graph_release(*out_graph);
  return status ? status : ws_map_add(graphs, key, key_size, ws_graph_release, (void**)out_graph);
}

ws_status_t ws_elementwise_run_directly(ws_graph_t* graph, const ws_operand_t* const* operands,
                                        const void* scalars) {
  const ws_layout_t* layouts[WS_MAX_OPERANDS];
  ws_buffer_t* buffers[WS_MAX_OPERANDS];
  for (int i = 0; i < graph->input_count + graph->output_count; i++) {
    layouts[i] = &operands[i]->layout;
    buffers[i] = operands[i]->buffer;
  }
  ws_elementwise_plan_t plan;
  plan.device = operands[graph->input_count]->buffer->device;
  plan.graph = graph;
  plan.layouts = layouts;
  plan.buffers = buffers;
  ws_elementwise_plan(&plan);
  return ws_elementwise_launch(&plan, &graph->kernels, scalars);
}

// Whether a thread might write what another has yet to read.
static bool is_hazard(const ws_graph_t* graph, const ws_operand_t* const* operands, int input) {
  const ws_operand_t* read = operands[input];
  for (int i = graph->input_count; i < graph->input_count + graph->output_count; i++)
    if (!ws_operands_coincide(read, operands[i]) && ws_operands_overlap(read, operands[i]))
      return !ws_is_address(read->layout.dtype) && !ws_is_address(operands[i]->layout.dtype);
  return false;
}

// Runs with a copy in place of input `hazard`. Other hazards are met on the way down.
static ws_status_t run_with_copy(ws_graph_t* graph, const ws_operand_t* const* operands,
                                 const void* scalars, int hazard) {
  ws_axes_t source_axes;
  ws_operand_t source = {.buffer = operands[hazard]->buffer,
                         .layout = ws_layout_copy(&operands[hazard]->layout, &source_axes)};
  for (int axis = 0; axis < source.layout.ndim; axis++)
    if (!source.layout.strides[axis]) source.layout.shape[axis] = 1;  // it broadcasts again
  ws_stand_in_t copy;
  WS_TRY(ws_stand_in_allocate(&source, source.layout.dtype, WS_KEEP_ORDER, &copy));
  const ws_operand_t* replaced[WS_MAX_OPERANDS];
  memcpy(replaced, operands, (size_t)(graph->input_count + graph->output_count) * sizeof *operands);
  replaced[hazard] = &copy.operand;
  ws_status_t status = ws_elementwise_copy(&copy.operand, &source);
  if (!status) status = ws_elementwise_run(graph, replaced, scalars);
  ws_stand_in_free(&copy);
  return status;
}

ws_status_t ws_elementwise_run(ws_graph_t* graph, const ws_operand_t* const* operands,
                               const void* scalars) {
  if (!ws_layout_size(&operands[graph->input_count]->layout)) return WS_OK;
  WS_OFFER(ws_defer_map(graph, operands, scalars, NULL));
  for (int i = 0; i < graph->input_count; i++)
    if (is_hazard(graph, operands, i)) return run_with_copy(graph, operands, scalars, i);
  return ws_elementwise_run_directly(graph, operands, scalars);
}
