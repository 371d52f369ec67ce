// From a scan's plan to a kernel's source and arguments.
#include <string.h>

#include "base/embedded.h"
#include "graph/emit.h"
#include "ops/scan/plan.h"

static void write_reducer(const ws_reduce_job_t* items, ws_text_t* source) {
  const ws_dtype_t* item = ws_graph_output_dtype(items->graph, 0);
  ws_reducer_emit(ws_scan_state_reducer(items->reducer), item, items->graph->input_count,
                  items->result, source);
  if (items->reducer != WS_REDUCER_SUM) return;
  ws_text_printf(source, "#define WS_OF(name) name##_%s\n", item->tag);
  ws_embedded_append(source, "scan/sum.h");
  ws_text_append(source, "#undef WS_OF\n");
}

enum { CPU_STAGED_WEIGHT = 8 };  // less work hides behind the scan's own chain of sums

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const ws_scan_plan_t* plan = context;
  const ws_scan_kind_t* kind = &plan->kind;
  const ws_graph_t* graph = plan->job->items.graph;
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    if (node->dtype) WS_TRY(ws_device_check_dtype(plan->device, node->dtype));

  ws_emit_graph(graph, source);
  ws_source_define(source, "WS_ALONG_RANK", kind->along_rank);
  ws_source_define(source, "WS_EXCLUSIVE", kind->is_exclusive);
  ws_source_define(source, "WS_SEGMENTED", plan->job->segments != NULL);
  if (ws_scan_is_in_halves(plan->job))
    ws_text_printf(source, "#define WS_HALF_TILE %s\n", plan->job->items.result->tag);
  ws_source_define(source, "WS_THREADS", kind->threads);
  ws_source_define(source, "WS_COLUMNS", kind->columns);
  ws_source_define(source, "WS_RUN", kind->run);
  ws_source_define(source, "WS_BATCH", kind->batch);
  ws_source_define(source, "WS_LOOKS", kind->looks);
  ws_source_define(source, "WS_TURNED_IN", kind->is_turned_in);
  ws_source_define(source, "WS_TURNED_OUT", kind->is_turned_out);
  ws_text_printf(source, "#define WS_UNROLL_RUN %s\n",
                 kind->batch > 1 ? "WS_UNROLL" : "WS_NO_UNROLL");
  const ws_reduce_job_t* items = &plan->job->items;
  const int inputs = ws_reduce_job_input_count(items);
  ws_source_list(source, "WS_INPUTS", 0, ws_reduce_job_item_inputs(items));
  ws_reduce_job_emit_output(items, source);
  ws_source_list(source, "WS_SEGMENTS", inputs, plan->loop.count - 1);
  ws_source_list(source, "WS_SOURCES", 0, plan->loop.count - 1);
  write_reducer(&plan->job->items, source);
  ws_walk_emit(&kind->walk, plan->dtypes, source);
  ws_embedded_append(source, "scan/piece.h");
  ws_embedded_append(source, "scan/job.h");
  if (plan->device->backend->is_host) {
    ws_source_define(source, "WS_STAGED",
                     kind->columns == 1 &&
                         (graph->weight >= CPU_STAGED_WEIGHT || ws_dtype_is_half(items->result)));
    ws_embedded_append(source, "scan/cpu.h");
  } else if (!kind->run) {
    ws_embedded_append(source, "scan/columns.cl");
  } else {
    ws_embedded_append(source, "scan/lanes.h");
    if (kind->looks) ws_embedded_append(source, "scan/chain.h");
    ws_embedded_append(source, "scan/tiles.cl");
  }
  ws_emit_snippets(graph, source);
  return WS_OK;
}

ws_status_t ws_scan_launch(const ws_scan_plan_t* plan, ws_buffer_t* scratch, bool leaves_totals) {
  ws_graph_t* graph = plan->job->items.graph;
  struct {  // the kernel's ws_job_t
    int64_t words[7];
    char scalars[WS_MAX_SCALAR_BYTES];
  } job = {.words = {plan->length, plan->rows, plan->columns, plan->strips, plan->span,
                     leaves_totals, plan->link == WS_SCAN_TWO_PASS && !leaves_totals}};
  if (graph->scalar_bytes)
    memcpy(job.scalars, plan->job->items.scalars, (size_t)graph->scalar_bytes);

  const int output = plan->loop.count - 1;
  ws_argument_t arguments[WS_MAX_OPERANDS + 3];
  for (int i = 0; i < output; i++) arguments[i] = ws_argument_read(plan->operands[i]->buffer, 0);
  arguments[output] = ws_argument_write(plan->operands[output]->buffer, 0);
  arguments[output + 1] = scratch ? ws_argument_write(scratch, 0) : arguments[output];
  return ws_walk_launch(&(ws_walk_launch_t){
      plan->device, &graph->kernels, &plan->kind, &plan->kind.walk, write_source, plan, &plan->loop,
      .blocks = (plan->splits - leaves_totals) * plan->strips,  // nothing follows the last split
      .threads = plan->kind.threads, .buffer_count = (size_t)output + 2, .arguments = arguments,
      .own = &job, .own_size = sizeof job.words + (size_t)ws_emitted_scalar_bytes(graph)});
}
