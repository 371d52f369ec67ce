// From an elementwise plan to a kernel's source and arguments.
#include <string.h>

#include "base/embedded.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/builtin.h"
#include "ops/elementwise/join.h"
#include "ops/elementwise/plan.h"
#include "ops/elementwise/seams.h"
#include "runtime/queue/submit.h"

static void write_operand(const ws_elementwise_plan_t* plan, int i, ws_text_t* source) {
  const ws_operand_kind_t* operand = &plan->kind.operands[i];
  const ws_dtype_t* dtype = plan->layouts[i]->dtype;
  ws_text_printf(source, "#define WS_T %s\n", dtype->storage_type);
  ws_source_define(source, "WS_N", i);
  ws_source_define(source, "WS_SIZE", operand->pitch ? operand->pitch : dtype->size);
  ws_source_define(source, "WS_STEP", operand->step);
  ws_source_define(source, "WS_FLAT", operand->is_flat);
  ws_source_define(source, "WS_ALIGNED", operand->aligned);
  ws_source_define(source, "WS_STAGE", operand->stage);
  ws_source_define(source, "WS_STAGE_AS", operand->stage_as);
  ws_embedded_append(source, "elementwise/operand.h");
  if (!plan->device->backend->is_host) {
    ws_embedded_append(source, "elementwise/operand_pack.h");
    if (plan->kind.tile[1] && i < plan->graph->input_count)
      ws_embedded_append(source, "elementwise/operand_tile.h");
  }
  ws_text_append(source, "#undef WS_T\n");
}

void ws_elementwise_write_loop(const ws_elementwise_plan_t* plan, ws_text_t* source) {
  const ws_elementwise_kind_t* kind = &plan->kind;
  const ws_graph_t* graph = plan->graph;
  ws_source_define(source, "WS_RANK", kind->rank);
  ws_source_define(source, "WS_OPERANDS", plan->loop.count);
  ws_source_define(source, "WS_WIDE", kind->is_wide);
  ws_source_define(source, "WS_WIDTH", kind->width);
  ws_source_define(source, "WS_PASSES", kind->passes);
  ws_source_define(source, "WS_RAGGED", kind->is_ragged);
  ws_source_define(source, "WS_HALO", kind->halo);
  ws_source_define(source, "WS_THREADS", kind->threads);
  ws_source_define(source, "WS_TILE_X", kind->tile[0]);
  ws_source_define(source, "WS_TILE_Y", kind->tile[1]);
  ws_source_list(source, "WS_INPUTS", 0, graph->input_count);
  ws_source_list(source, "WS_OUTPUTS", graph->input_count, plan->loop.count);
  ws_embedded_append(source, "elementwise/loop.h");
  for (int i = 0; i < plan->loop.count; i++) write_operand(plan, i, source);
}

static void list_by_type(const ws_elementwise_plan_t* plan, const char* name, bool are_outputs,
                         bool are_halves, ws_text_t* source) {
  ws_text_printf(source, "#define %s(X)", name);
  for (int i = 0; i < plan->loop.count; i++)
    if ((i >= plan->graph->input_count) == are_outputs &&
        (plan->layouts[i]->dtype == WS_FLOAT16) == are_halves)
      ws_text_printf(source, " X(%d)", i);
  ws_text_append(source, "\n");
}

// For kernels/elementwise/cpu_linear.h.
static void write_halves(const ws_elementwise_plan_t* plan, ws_text_t* source) {
  list_by_type(plan, "WS_PLAIN_INPUTS", false, false, source);
  list_by_type(plan, "WS_PLAIN_OUTPUTS", true, false, source);
  list_by_type(plan, "WS_HALF_INPUTS", false, true, source);
  list_by_type(plan, "WS_HALF_OUTPUTS", true, true, source);
  for (int i = 0; i < plan->loop.count; i++) {
    if (plan->layouts[i]->dtype != WS_FLOAT16) continue;
    ws_source_define(source, "WS_WIDE_HALVES", 1);
    ws_embedded_append(source, "elementwise/cpu_halves.h");
    return;
  }
}

static bool joins_rows(const ws_elementwise_plan_t* plan) {
  for (int i = 0; i < plan->loop.count && !plan->kind.tile[1]; i++)
    if (plan->kind.operands[i].stage) return true;
  return false;
}

static bool has_long_loops(const ws_elementwise_plan_t* plan) {
  return (plan->kind.rank == 1 || joins_rows(plan)) &&
         !ws_seams_exist(plan->graph, plan->graph->input_count);
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const ws_elementwise_plan_t* plan = context;
  const ws_elementwise_kind_t* kind = &plan->kind;
  const ws_graph_t* graph = plan->graph;
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    if (node->dtype) WS_TRY(ws_device_check_dtype(plan->device, node->dtype));
  if (plan->device->backend->is_host && !kind->tile[1]) write_halves(plan, source);
  ws_emit_graph(graph, source);
  ws_elementwise_write_loop(plan, source);
  if (plan->device->backend->is_host) {
    if (joins_rows(plan)) ws_join_write(source);
    if (has_long_loops(plan)) ws_text_append(source, "#pragma ws_long_loops\n");
    ws_seams_write(graph, graph->input_count, source);
    ws_embedded_append(source,
                       kind->tile[1] ? "elementwise/cpu_tiled.h" : "elementwise/cpu_linear.h");
  } else {
    ws_embedded_append(source, "elementwise/packs.h");
    ws_embedded_append(source, kind->tile[1] ? "elementwise/tiled.cl" : "elementwise/linear.cl");
  }
  ws_emit_snippets(graph, source);
  return WS_OK;
}

// The size of the kernel's ws_loop_t.
static size_t loop_bytes(const ws_elementwise_plan_t* plan) {
  const size_t rank = (size_t)plan->loop.rank;
  const size_t words =
      2 + (size_t)plan->loop.count * (1 + rank) + (rank > 1 ? 2 + 3 * (rank - 1) : 0);
  return words * sizeof(int64_t) + (size_t)ws_emitted_scalar_bytes(plan->graph);
}

static void write_loop(const ws_elementwise_plan_t* plan, const void* scalars, int64_t* words) {
  const ws_loop_t* loop = &plan->loop;
  *words++ = loop->size;
  *words++ = plan->head;
  for (int i = 0; i < loop->count; i++) *words++ = loop->offsets[i];
  for (int i = 0; i < loop->count; i++)
    for (int axis = 0; axis < loop->rank; axis++) *words++ = loop->strides[i][axis];
  if (loop->rank > 1) {
    *words++ = loop->shape[0];
    *words++ = loop->shape[1];
  }
  for (int axis = 0; axis < loop->rank - 1; axis++)
    words = ws_write_divisor(ws_elementwise_extent(plan, axis), plan->kind.is_wide, words);
  words[ws_emitted_scalar_bytes(plan->graph) / 8 - 1] = 0;
  if (plan->graph->scalar_bytes) memcpy(words, scalars, (size_t)plan->graph->scalar_bytes);
}

ws_status_t ws_elementwise_launch(const ws_elementwise_plan_t* plan, ws_map_t* kernels,
                                  const void* scalars) {
  ws_buffer_t* const* buffers = plan->buffers;
  ws_device_t* device = buffers[0]->device;
  const size_t count = (size_t)plan->loop.count, bytes = loop_bytes(plan),
               key_size = ws_elementwise_key_size(plan);
  int64_t loop[WS_MAX_LOOP_WORDS];
  WS_TRY(ws_check_argument_bytes(device, bytes + count * sizeof(ws_memory_t), (int)count,
                                 plan->loop.rank));

  ws_argument_t arguments[WS_MAX_OPERANDS + 1];
  for (int i = 0; i < plan->loop.count; i++) {
    const bool reads = i < plan->graph->input_count && plan->layouts[i]->dtype != &ws_write_address;
    arguments[i] = (reads ? ws_argument_read : ws_argument_write)(buffers[i], 0);
  }
  write_loop(plan, scalars, loop);
  arguments[count] = ws_argument_bytes(loop, bytes);
  const ws_builtin_t kernel = {device,
                               kernels,
                               &plan->kind,
                               key_size,
                               plan->write ? plan->write : write_source,
                               plan,
                               .blocks = plan->blocks,
                               .threads = plan->kind.threads};
  return ws_builtin_launch(&kernel, count + 1, arguments);
}
