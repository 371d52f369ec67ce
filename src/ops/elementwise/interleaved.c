// Loops whose outputs take turns in one array, as when arrays are stacked along a new last axis.
// Stored apart, each would fill only a part of every sector.
#include "base/embedded.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/elementwise/plan.h"

enum { MIN_ELEMENTS = 1 << 18, MAX_OUTPUTS = 8 };

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const ws_elementwise_plan_t* plan = context;
  const int first = plan->graph->input_count;
  ws_emit_graph(plan->graph, source);
  ws_elementwise_write_loop(plan, source);
  ws_source_define(source, "WS_COUNT", plan->graph->output_count);
  ws_text_printf(source, "#define WS_FIRST(X) X(%d)\n#define WS_TURNS(X)",
                 plan->kind.operands[first].like);
  for (int i = first; i < plan->loop.count; i++)
    ws_text_printf(source, " X(%d, %d)", i, plan->kind.operands[i].shift[0]);
  ws_text_append(source, "\n");
  ws_embedded_append(source, "elementwise/interleaved.cl");
  ws_emit_snippets(plan->graph, source);
  return WS_OK;
}

void ws_elementwise_plan_interleaved(ws_elementwise_plan_t* plan) {
  const ws_graph_t* graph = plan->graph;
  const ws_loop_t* loop = &plan->loop;
  const int first = graph->input_count, count = graph->output_count;
  const ws_dtype_t* dtype = plan->layouts[first]->dtype;
  if (count < 2 || count > MAX_OUTPUTS || loop->size < MIN_ELEMENTS || graph->has_addresses ||
      graph->has_effects || graph->has_records ||
      graph->has_float64 > plan->device->target->has_float64 ||
      (int64_t)plan->kind.tile[0] * count * dtype->size > plan->device->target->max_shared)
    return;
  int lowest = first;
  for (int i = first; i < loop->count; i++)
    if (loop->offsets[i] < loop->offsets[lowest]) lowest = i;
  unsigned turns = 0;
  for (int i = first; i < loop->count; i++) {
    const int64_t distance = loop->offsets[i] - loop->offsets[lowest];
    if (plan->buffers[i] != plan->buffers[first] || plan->layouts[i]->dtype != dtype ||
        !plan->kind.operands[i].is_flat || plan->kind.operands[i].aligned != WS_ALIGNED_ELEMENTS ||
        loop->strides[i][0] != (int64_t)count * dtype->size || distance >= loop->strides[i][0] ||
        distance % dtype->size)
      return;
    turns |= 1U << distance / dtype->size;
  }
  if (turns + 1 != 1U << count) return;
  for (int i = first; i < loop->count; i++) {
    plan->kind.operands[i].like = (int8_t)lowest;
    plan->kind.operands[i].shift[0] =
        (int8_t)((loop->offsets[i] - loop->offsets[lowest]) / dtype->size);
  }
  plan->head = 0;
  plan->write = write_source;
}
