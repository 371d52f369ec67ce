#include "ops/elementwise.h"

#include <stdlib.h>

#include "layout/overlap.h"
#include "ops/elementwise_plan.h"
#include "runtime/submit.h"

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

static ws_status_t run_directly(ws_graph_t* graph, const ws_operand_t* const* operands,
                                const void* scalars) {
  const ws_layout_t* layouts[WS_MAX_OPERANDS];
  ws_buffer_t* buffers[WS_MAX_OPERANDS];
  for (int i = 0; i < graph->input_count + graph->output_count; i++) {
    layouts[i] = &operands[i]->layout;
    buffers[i] = operands[i]->buffer;
  }
  ws_elementwise_plan_t plan;
  plan.device = operands[0]->buffer->device;
  plan.graph = graph;
  plan.layouts = layouts;
  ws_elementwise_plan(&plan);
  return ws_elementwise_launch(&plan, &graph->kernels, buffers, scalars);
}

// Whether a thread might write what another has yet to read.
static bool is_hazard(const ws_graph_t* graph, const ws_operand_t* const* operands, int input) {
  const ws_operand_t* read = operands[input];
  for (int i = graph->input_count; i < graph->input_count + graph->output_count; i++)
    if (operands[i]->buffer == read->buffer &&
        !ws_layout_coincides(&read->layout, &operands[i]->layout) &&
        ws_layout_overlaps(&read->layout, &operands[i]->layout))
      return true;
  return false;
}

// Runs with a copy in place of input `hazard`. Other hazards are met on the way down.
static ws_status_t run_with_copy(ws_graph_t* graph, const ws_operand_t* const* operands,
                                 const void* scalars, int hazard) {
  ws_axes_t axes, source_axes;
  ws_operand_t source = {.buffer = operands[hazard]->buffer,
                         .layout = ws_layout_copy(&operands[hazard]->layout, &source_axes)};
  for (int axis = 0; axis < source.layout.ndim; axis++)
    if (!source.layout.strides[axis]) source.layout.shape[axis] = 1;  // it broadcasts again
  ws_operand_t copy = {.layout = ws_layout_copy(&source.layout, &axes)};
  copy.layout.offset = 0;
  ws_layout_pack(&copy.layout, WS_KEEP_ORDER);
  WS_TRY(ws_buffer_allocate(source.buffer->device, ws_layout_bytes(&copy.layout), &copy.buffer));
  const ws_operand_t* replaced[WS_MAX_OPERANDS];
  for (int i = 0; i < graph->input_count + graph->output_count; i++)
    replaced[i] = i == hazard ? &copy : operands[i];
  ws_status_t status = ws_elementwise_copy(&copy, &source);
  if (!status) status = ws_elementwise_run(graph, replaced, scalars);
  ws_buffer_release(copy.buffer);
  return status;
}

ws_status_t ws_elementwise_run(ws_graph_t* graph, const ws_operand_t* const* operands,
                               const void* scalars) {
  if (!ws_layout_size(&operands[graph->input_count]->layout)) return WS_OK;
  for (int i = 0; i < graph->input_count; i++)
    if (is_hazard(graph, operands, i)) return run_with_copy(graph, operands, scalars, i);
  return run_directly(graph, operands, scalars);
}

typedef struct move_key_t {
  const ws_dtype_t *from, *to;  // `from` is NULL for a fill
} move_key_t;

static void build_move(ws_graph_t* graph, const void* key) {
  const move_key_t* move = key;
  ws_graph_output(graph, move->from
                             ? ws_graph_cast(graph, ws_graph_input(graph, move->from), move->to)
                             : ws_graph_scalar(graph, move->to));
}

static ws_status_t run_move(const ws_operand_t* to, const ws_operand_t* from, const void* element) {
  static ws_map_t graphs;
  ws_operand_t target = *to, source = from ? *from : *to;
  // Where bits only move, dtypes of one size share their kernels.
  if (source.layout.dtype == target.layout.dtype)
    source.layout.dtype = target.layout.dtype = ws_dtype_carrier(target.layout.dtype);
  const move_key_t key = {from ? source.layout.dtype : NULL, target.layout.dtype};
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_move, &graph));
  const ws_operand_t* operands[] = {&source, &target};
  return ws_elementwise_run(graph, from ? operands : operands + 1, element);
}

static bool is_plain_copy(const ws_layout_t* to, const ws_layout_t* from) {
  ws_layout_t moved = *from;
  moved.offset = to->offset;
  return to->dtype == from->dtype && ws_layout_is_contiguous(to, WS_KEEP_ORDER) &&
         ws_layout_coincides(&moved, to);
}

ws_status_t ws_elementwise_copy(const ws_operand_t* to, const ws_operand_t* from) {
  if (is_plain_copy(&to->layout, &from->layout)) {
    const int64_t bytes = ws_layout_bytes(&to->layout),
                  distance = ws_abs(to->layout.offset - from->layout.offset);
    if (to->buffer == from->buffer && !distance) return WS_OK;
    // Drivers copy slowly between addresses that are not aligned alike.
    const bool is_quick = to->buffer->device->backend->is_host || distance % 16 == 0;
    if (is_quick && (to->buffer != from->buffer || distance >= bytes))
      return ws_submit_copy(to->buffer, to->layout.offset, from->buffer, from->layout.offset,
                            bytes);
  }
  return run_move(to, from, NULL);
}

ws_status_t ws_elementwise_fill(const ws_operand_t* to, const void* element) {
  return run_move(to, NULL, element);
}
