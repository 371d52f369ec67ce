// A kernel that takes whole rows: it reduces each any number of times, and goes on with the
// results. It walks an elementwise loop whose axis 0 is the row, whose `head` counts the rows, and
// whose `halo` says that one chunk is all of a row.
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/elementwise/plan.h"
#include "ops/elementwise/seams.h"
#include "ops/reduce/reduce.h"

enum {
  THREADS = 256,
  MOST_THREADS = 1024,
  PACK_BYTES = 16,
  LANE_ELEMENTS = 16,       // that a lane holds, unless the row is too long for a block
  STREAM_THREADS = 128,     // where rows are not held
  STREAM_PACKS = 8,         // of a chunk, there
  THREADS_PER_UNIT = 1024,  // with fewer, rows get more lanes
  CPU_BLOCK_ELEMENTS = 32 << 10,
  CPU_CHUNK = 1024,
  CPU_LONG_CHUNK = 4096,
  CPU_COSTLY_WEIGHT = 24,      // from here on, it pays to hold a row that the first cache cannot
  CPU_STACK_BYTES = 64 << 10,  // for a chunk's items, and again for what is held
};

// A node is computed once for a row or for each element, in the pass after that of the folds that
// it depends on.
typedef struct stage_t {
  int pass;
  bool moves, is_held, is_wanted;
} stage_t;

typedef struct writer_t {
  const ws_elementwise_plan_t* plan;
  const ws_graph_t* graph;
  stage_t* stages;
  int last_pass;
  bool holds;  // or else a later pass computes again what it needs
  ws_text_t* source;
} writer_t;

static bool moves(const ws_elementwise_plan_t* plan, int operand) {
  return plan->loop.strides[operand][0] != 0;
}

static ws_node_id_t argument(const ws_graph_t* graph, ws_node_id_t id, int i) {
  return graph->arguments[graph->nodes[id].first_argument + i];
}

// Work on elements that no fold needs waits for the last pass, which also stores, so that less is
// held.
static void find_stages(writer_t* self) {
  const ws_graph_t* graph = self->graph;
  stage_t* stages = self->stages;
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    const ws_node_t* node = &graph->nodes[id];
    stages[id].moves = node->kind == WS_NODE_INPUT && moves(self->plan, node->number);
    for (int i = 0; i < node->argument_count; i++) {
      const stage_t* from = &stages[argument(graph, id, i)];
      stages[id].moves |= from->moves && node->kind != WS_NODE_FOLD;
      stages[id].pass = WS_MAX(stages[id].pass, from->pass + (node->kind == WS_NODE_FOLD));
    }
    if (stages[id].moves || node->kind == WS_NODE_FOLD)
      self->last_pass = WS_MAX(self->last_pass, stages[id].pass - !stages[id].moves);
  }
  for (int i = 0; i < graph->output_count; i++)
    if (moves(self->plan, graph->input_count + i))
      self->last_pass = WS_MAX(self->last_pass, stages[graph->outputs[i]].pass);
  for (ws_node_id_t id = 0; id < graph->node_count; id++)
    if (stages[id].moves) stages[id].pass = self->last_pass;
  for (ws_node_id_t id = graph->node_count - 1; id >= 0; id--)
    for (int i = 0; i < graph->nodes[id].argument_count; i++) {
      stage_t* from = &stages[argument(graph, id, i)];
      if (from->moves) from->pass = WS_MIN(from->pass, stages[id].pass - !stages[id].moves);
    }
  for (ws_node_id_t id = 0; id < graph->node_count; id++)
    if (graph->nodes[id].kind == WS_NODE_RESULT)
      stages[id].pass = stages[argument(graph, id, 0)].pass;
}

// Marks the elements that a pass uses.
static void find_wanted(const writer_t* self, int pass) {
  const ws_graph_t* graph = self->graph;
  stage_t* stages = self->stages;
  for (ws_node_id_t id = 0; id < graph->node_count; id++) stages[id].is_wanted = false;
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    const bool is_fold = graph->nodes[id].kind == WS_NODE_FOLD;
    if (!(stages[id].moves || is_fold) || stages[id].pass - is_fold != pass) continue;
    for (int i = 0; i < graph->nodes[id].argument_count; i++)
      stages[argument(graph, id, i)].is_wanted = true;
  }
  for (int i = 0; i < graph->output_count && pass == self->last_pass; i++)
    stages[graph->outputs[i]].is_wanted |= moves(self->plan, graph->input_count + i);
  for (ws_node_id_t id = graph->node_count - 1; id >= 0; id--) {
    stages[id].is_wanted &= stages[id].moves;
    for (int i = 0; !self->holds && stages[id].is_wanted && i < graph->nodes[id].argument_count;
         i++)
      stages[argument(graph, id, i)].is_wanted = true;
    stages[id].is_held |= self->holds && stages[id].is_wanted && stages[id].pass < pass &&
                          graph->nodes[id].kind != WS_NODE_INPUT;
  }
}

static void choose_held(writer_t* self) {
  const ws_elementwise_plan_t* plan = self->plan;
  int64_t bytes = 0;
  self->holds = plan->kind.halo;
  for (int pass = 0; pass <= self->last_pass; pass++) find_wanted(self, pass);
  for (ws_node_id_t id = 0; id < self->graph->node_count; id++)
    if (self->stages[id].is_held) bytes += WS_MAX(self->graph->nodes[id].dtype->size, 4);
  if (!plan->device->backend->is_host || bytes * plan->kind.tile[0] <= CPU_STACK_BYTES) return;
  self->holds = false;
  for (ws_node_id_t id = 0; id < self->graph->node_count; id++) self->stages[id].is_held = false;
}

static bool folds_in(const writer_t* self, ws_node_id_t id, int pass) {
  return self->graph->nodes[id].kind == WS_NODE_FOLD && self->stages[id].pass == pass + 1;
}

static void write_row_work(const writer_t* self, int pass) {
  for (ws_node_id_t id = 0; id < self->graph->node_count; id++) {
    const ws_node_t* node = &self->graph->nodes[id];
    if (self->stages[id].moves || self->stages[id].pass != pass) continue;
    if (node->kind == WS_NODE_INPUT)
      ws_text_printf(self->source, "  values->a%d = ws_get_%d(row%d);\n", node->number,
                     node->number, node->number);
    if (node->kind == WS_NODE_FOLD)
      ws_text_printf(self->source, "  const %s t%d = %s(ws_conclude_r%d(WS_SHARE(%d), length));\n",
                     node->dtype->compute_type, id, ws_unpacker(node->dtype).text, id, id);
    else
      ws_emit_node(self->graph, id, self->source);
  }
}

static void write_element(const writer_t* self, int pass) {
  const ws_graph_t* graph = self->graph;
  ws_text_t* source = self->source;
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    const ws_node_t* node = &graph->nodes[id];
    const stage_t* stage = &self->stages[id];
    if (folds_in(self, id, pass))
      ws_text_printf(source, "  items%d[e] = t%d;\n", id, argument(graph, id, 0));
    if (!stage->moves || (stage->pass != pass && !stage->is_wanted)) continue;
    if (node->kind == WS_NODE_INPUT) ws_text_printf(source, "  WS_TAKE(%d)\n", node->number);
    if (stage->is_held && stage->pass < pass)
      ws_text_printf(source, "  const %s t%d = held%d[e];\n", node->dtype->compute_type, id, id);
    else
      ws_emit_node(graph, id, source);
    if (stage->is_held && stage->pass == pass)
      ws_text_printf(source, "  held%d[e] = t%d;\n", id, id);
  }
}

static void write_outputs(const writer_t* self, bool of_elements, const char* macro) {
  const ws_graph_t* graph = self->graph;
  for (int i = 0, operand = graph->input_count; i < graph->output_count; i++, operand++)
    if (moves(self->plan, operand) == of_elements)
      ws_text_printf(self->source, "  %s(%d, %s(t%d))\n", macro, operand,
                     ws_packer(ws_graph_output_dtype(graph, i)).text, graph->outputs[i]);
}

static void write_pass(const writer_t* self, int pass) {
  const ws_graph_t* graph = self->graph;
  ws_text_t* source = self->source;
  find_wanted(self, pass);
  for (ws_node_id_t id = 0; id < graph->node_count; id++)
    if (folds_in(self, id, pass))
      ws_text_printf(source, "  ws_state_t_r%d state%d = ws_identity_r%d();\n", id, id, id);
  ws_text_append(source,
                 self->plan->kind.halo
                     ? "  { const ws_index_t start = 0;\n"
                     : "  for (ws_index_t start = 0; start < length; start += WS_CHUNK) {\n");
  ws_text_append(source, "  const int count = WS_COUNT;\n");
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    if (folds_in(self, id, pass))
      ws_text_printf(source, "  ws_item_t_r%d items%d[WS_SPAN];\n", id, id);
    if (graph->nodes[id].kind == WS_NODE_INPUT && self->stages[id].moves &&
        self->stages[id].pass == pass)
      ws_text_printf(source, "  WS_FETCH(%d)\n", graph->nodes[id].number);
  }
  const bool prefetches = self->plan->device->backend->is_host && pass == 1 && self->last_pass > 1;
  ws_text_append(
      source, prefetches ? "  WS_EACH_STRIP { WS_PREFETCH WS_EACH_OF_STRIP {\n" : "  WS_EACH {\n");
  ws_text_append(source, "  ws_values_t element, *values = &element;\n");
  write_element(self, pass);
  if (pass == self->last_pass) write_outputs(self, true, "WS_GIVE");
  ws_text_append(source, prefetches ? "  }}\n" : "  }\n");
  for (int i = graph->input_count; i < self->plan->loop.count && pass == self->last_pass; i++)
    if (moves(self->plan, i)) ws_text_printf(source, "  WS_STORE(%d)\n", i);
  for (ws_node_id_t id = 0; id < graph->node_count; id++)
    if (folds_in(self, id, pass))
      ws_text_printf(source,
                     "  const ws_state_t_r%d part%d = ws_fold_r%d(items%d, count, WS_FIRST(0));\n"
                     "  state%d = start ? ws_merge_r%d(state%d, part%d) : part%d;\n",
                     id, id, id, id, id, id, id, id, id);
  ws_text_append(source, "  }\n");
}

static void write_row(const writer_t* self) {
  const ws_graph_t* graph = self->graph;
  ws_text_t* source = self->source;
  ws_source_restart_lines(source, "row");
  ws_text_append(source,
                 "#define WS_PUT(n, value) if (WS_IS_FIRST_LANE) ws_put_##n(row##n, "
                 "value);\nWS_FUNCTION void ws_row(");
  for (int i = 0; i < self->plan->loop.count; i++)
    ws_text_printf(source, "WS_GLOBAL %schar* row%d, ", i < graph->input_count ? "const " : "", i);
  ws_text_append(
      source,
      "const ws_loop_t* loop, const ws_index_t length, WS_ROW_PARAMETERS) {\n"
      "  const ws_scalars_t* scalars = &loop->scalars;\n  ws_values_t fixed, *values = &fixed;\n");
  for (int i = 0; i < self->plan->loop.count; i++)
    if (moves(self->plan, i)) ws_text_printf(source, "  WS_DECLARE(%d)\n", i);
  for (ws_node_id_t id = 0; id < graph->node_count; id++)
    if (self->stages[id].is_held)
      ws_text_printf(source, "  %s held%d[WS_SPAN];\n", graph->nodes[id].dtype->compute_type, id);
  for (int pass = 0; pass <= self->last_pass; pass++) {
    write_row_work(self, pass);
    write_pass(self, pass);
  }
  write_row_work(self, self->last_pass + 1);
  write_outputs(self, false, "WS_PUT");
  ws_text_append(source, "}\n");
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const ws_elementwise_plan_t* plan = context;
  const ws_graph_t* graph = plan->graph;
  const bool is_host = plan->device->backend->is_host;
  writer_t writer = {plan, graph, ws_calloc((size_t)graph->node_count, sizeof(stage_t)),
                     .source = source};
  if (!writer.stages) return WS_FAIL_HOST_MEMORY();
  find_stages(&writer);
  choose_held(&writer);
  ws_emit_declarations(graph, source);
  ws_source_define(source, "WS_THREADS", plan->kind.threads);
  ws_source_define(source, "WS_WIDTH", plan->kind.width);
  ws_source_define(source, "WS_DEPTH", plan->kind.passes);
  ws_source_define(source, is_host ? "WS_CHUNK" : "WS_LANES", plan->kind.tile[0]);
  ws_source_define(source, "WS_BLOCK_ELEMENTS", CPU_BLOCK_ELEMENTS);
  if (is_host) ws_seams_write(graph, graph->input_count, source);
  ws_embedded_append(source, is_host ? "reduce/cpu_rows.h" : "reduce/rows.h");
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    if (graph->nodes[id].kind != WS_NODE_FOLD) continue;
    const ws_fold_t fold = ws_fold_of(graph->nodes[id].number, graph->nodes[id].dtype);
    ws_fold_emit(&fold, graph->nodes[argument(graph, id, 0)].dtype, id,
                 is_host ? "reduce/cpu_rows_fold.h" : "reduce/rows_fold.h", source);
  }
  ws_elementwise_write_loop(plan, source);
  write_row(&writer);
  free(writer.stages);
  ws_embedded_append(source, is_host ? "reduce/cpu_rows_main.h" : "reduce/rows.cl");
  ws_emit_snippets(graph, source);
  return WS_OK;
}

// The loop over the kept axes, with the row put in front.
static void init_loop(ws_elementwise_plan_t* plan, int count) {
  ws_layout_t kept[WS_MAX_OPERANDS];
  const ws_layout_t* listed[WS_MAX_OPERANDS];
  for (int i = 0; i < count; i++) {
    kept[i] = *plan->layouts[i];
    kept[i].ndim--;
    listed[i] = &kept[i];
  }
  ws_loop_t* loop = &plan->loop;
  ws_loop_init(loop, count, listed, count - 1, WS_LOOP_MEMORY_ORDER);
  const int row = plan->layouts[count - 1]->ndim - 1;
  plan->head = loop->size;
  loop->size *= loop->shape[loop->rank] = plan->layouts[count - 1]->shape[row];
  for (int i = 0; i < count; i++) loop->strides[i][loop->rank] = plan->layouts[i]->strides[row];
  for (int axis = loop->rank++; axis > 0; axis--) ws_loop_swap_axes(loop, axis, axis - 1);
}

static int64_t power_above(int64_t x) { return INT64_C(1) << ws_log2_up((uint64_t)x); }

// Whether neighbouring threads had best share a row: some operand has one of its own for each, and
// runs along it.
static bool runs_along_rows(const ws_elementwise_plan_t* plan) {
  for (int i = 0; i < plan->loop.count; i++) {
    const int64_t* strides = plan->loop.strides[i];
    if (strides[0] && (plan->head == 1 || ws_abs(strides[0]) < ws_abs(strides[1]))) return true;
  }
  return false;
}

static void choose_width(ws_elementwise_plan_t* plan) {
  const ws_loop_t* loop = &plan->loop;
  int widest = 4;
  for (int i = 0; i < loop->count; i++) widest = WS_MAX(widest, plan->layouts[i]->dtype->size);
  int width = PACK_BYTES / widest;
  while (loop->shape[0] % width) width /= 2;
  plan->kind.width = (uint8_t)width;
  for (int i = 0; i < loop->count; i++) {
    int64_t bits = loop->offsets[i];
    for (int axis = 1; axis < loop->rank; axis++) bits |= loop->strides[i][axis];
    if (plan->kind.operands[i].step == WS_STEP_DENSE &&
        !(bits & (width * plan->layouts[i]->dtype->size - 1)))
      plan->kind.operands[i].aligned = WS_ALIGNED_PACKS;
  }
}

// One long row of 8-byte elements takes so many of a lane's registers that few warps run at once.
// In the largest block it fits, and the compiler has to be sparing. Several rows would spill.
static int choose_holding_threads(const ws_elementwise_plan_t* plan) {
  int count = 0, size = 0;
  for (int i = 0; i < plan->graph->input_count; i++)
    if (moves(plan, i)) count++, size = plan->layouts[i]->dtype->size;
  const bool is_long =
      plan->loop.shape[0] > WS_MAX_HELD_ROW - WS_MAX_HELD_ROW / 4;  // the most packs
  return plan->device->backend->has_warps && is_long && count == 1 && size == 8 ? MOST_THREADS
                                                                                : THREADS;
}

static void share_among_lanes(ws_elementwise_plan_t* plan, bool is_held) {
  ws_elementwise_kind_t* kind = &plan->kind;
  const ws_target_t* target = plan->device->target;
  const bool is_along = runs_along_rows(plan);
  kind->threads = (uint16_t)WS_MIN(is_held ? choose_holding_threads(plan) : STREAM_THREADS,
                                   power_above(target->max_threads + 1) / 2);
  if (is_along) choose_width(plan);
  const int64_t packs = plan->loop.shape[0] / kind->width,
                most = WS_MIN(power_above(packs), kind->threads);
  int64_t lanes =
      is_along || is_held ? power_above(ws_divide_up(plan->loop.shape[0], LANE_ELEMENTS)) : 1;
  // Enough to fill whole sectors, as long as each has four elements on the way.
  if (is_along)
    lanes = WS_MAX(lanes, WS_MIN(8 / kind->width, power_above(plan->loop.shape[0]) / 4));
  while (lanes * plan->head < (int64_t)target->compute_units * THREADS_PER_UNIT && lanes < most)
    lanes *= 2;
  kind->tile[0] = (int32_t)(lanes = WS_MIN(lanes, most));
  const int64_t depth = ws_divide_up(packs, lanes), whole = power_above(depth);
  kind->passes = (uint8_t)(!is_held                 ? WS_MIN(whole, STREAM_PACKS)
                           : depth * 4 <= whole * 3 ? whole * 3 / 4
                                                    : whole);
  plan->blocks = ws_divide_up(plan->head, kind->threads / lanes);
}

// Whether anything that moves depends on a fold.
static bool goes_on(const ws_elementwise_plan_t* plan) {
  const ws_graph_t* graph = plan->graph;
  for (int i = graph->input_count; i < plan->loop.count; i++)
    if (moves(plan, i)) return true;
  return graph->has_chained_folds;
}

static int item_bytes(const ws_graph_t* graph) {
  int bytes = 0;
  for (ws_node_id_t id = 0; id < graph->node_count; id++)
    if (graph->nodes[id].kind == WS_NODE_FOLD)
      bytes += graph->nodes[argument(graph, id, 0)].dtype->size;
  return bytes;
}

static int choose_held_chunk(const ws_graph_t* graph, int64_t length) {
  const int most = CPU_STACK_BYTES / WS_MAX(item_bytes(graph), 1);
  if (length > CPU_LONG_CHUNK && most >= WS_MAX_HELD_ROW && graph->weight >= CPU_COSTLY_WEIGHT)
    return WS_MAX_HELD_ROW;
  return length > CPU_CHUNK && most >= CPU_LONG_CHUNK ? CPU_LONG_CHUNK : CPU_CHUNK;
}

ws_status_t ws_rows_run(ws_graph_t* graph, const ws_operand_t* const* operands,
                        const void* scalars) {
  const int count = graph->input_count + graph->output_count;
  const ws_layout_t* layouts[WS_MAX_OPERANDS] = {&operands[0]->layout};
  ws_buffer_t* buffers[WS_MAX_OPERANDS];
  for (int i = 0; i < count; i++) {
    layouts[i] = &operands[i]->layout;
    buffers[i] = operands[i]->buffer;
  }
  ws_elementwise_plan_t plan;
  plan.device = operands[0]->buffer->device;
  plan.graph = graph;
  plan.layouts = layouts;
  plan.buffers = buffers;
  plan.write = write_source;
  init_loop(&plan, count);
  const bool is_host = plan.device->backend->is_host;
  const int64_t length = plan.loop.shape[0];
  const bool is_held = length <= WS_MAX_HELD_ROW && goes_on(&plan);
  plan.kind =
      (ws_elementwise_kind_t){.device = (uint16_t)plan.device->number,
                              .threads = 1,
                              .rank = (uint8_t)plan.loop.rank,
                              .is_wide = is_host || ws_elementwise_needs_wide_indices(&plan.loop),
                              .width = 1,
                              .passes = 1,
                              .halo = is_held};
  ws_elementwise_classify(&plan);
  if (is_host) {
    plan.kind.tile[0] = is_held ? choose_held_chunk(graph, length) : CPU_CHUNK;
    plan.kind.halo &= length <= plan.kind.tile[0];
    plan.blocks = ws_divide_up(plan.head, ws_divide_up(CPU_BLOCK_ELEMENTS, length));
  } else {
    share_among_lanes(&plan, is_held);
  }
  return ws_elementwise_launch(&plan, &graph->kernels, scalars);
}
