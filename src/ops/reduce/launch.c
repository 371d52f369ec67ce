// From a reduction's plan to a kernel's source and arguments.
#include <string.h>

#include "base/embedded.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/builtin.h"
#include "ops/elementwise/join.h"
#include "ops/elementwise/seams.h"
#include "ops/reduce/plan.h"
#include "runtime/queue/submit.h"

enum { FIXED_LOOP_WORDS = 11 };

static void write_input(const ws_reduce_plan_t* plan, int i, ws_text_t* source) {
  const ws_dtype_t* dtype = plan->job->inputs[i]->layout.dtype;
  ws_text_printf(source, "#define WS_T %s\n", dtype->storage_type);
  ws_source_define(source, "WS_N", i);
  ws_source_define(source, "WS_SIZE",
                   plan->kind.inputs[i].pitch ? plan->kind.inputs[i].pitch : dtype->size);
  ws_source_define(source, "WS_DENSE", plan->kind.inputs[i].is_dense);
  ws_source_define(source, "WS_FIXED", plan->kind.inputs[i].is_fixed);
  ws_source_define(source, "WS_ALIGNMENT", plan->kind.inputs[i].alignment);
  ws_source_define(source, "WS_STREAMED", plan->kind.inputs[i].is_streamed);
  ws_embedded_append(source, "reduce/input.h");
  ws_text_append(source, "#undef WS_T\n");
}

void ws_reduce_job_emit_output(const ws_reduce_job_t* job, ws_text_t* source) {
  const int count = ws_reduce_job_input_count(job);
  ws_text_printf(source, "#define WS_OUTPUT_T %s\n", ws_reduce_job_output(job)->storage_type);
  ws_source_define(source, "WS_OUTPUT_SIZE", ws_reduce_job_output(job)->size);
  if (ws_reduce_job_goes_on(job)) {
    ws_source_list(source, "WS_AFTER_INPUTS", ws_reduce_job_item_inputs(job), count);
    ws_text_printf(
        source,
        "#define WS_REDUCED_OF(values) (values)->a%d\n#define WS_OUTPUT_OF(values) (values)->a%d\n",
        count, count + 2);
  }
}

static void write_reducer(const ws_reduce_job_t* job, ws_text_t* source) {
  const ws_graph_t* graph = job->graph;
  if (!job->fold_count) {
    ws_reducer_emit(job->reducer, ws_graph_output_dtype(graph, 0), graph->input_count, job->result,
                    source);
    return;
  }
  for (int i = 0; i < job->fold_count; i++)
    ws_fold_emit(&job->folds[i], ws_graph_output_dtype(graph, i), graph->input_count + i, NULL,
                 source);
  ws_source_list(source, "WS_MEMBERS", graph->input_count, graph->input_count + job->fold_count);
  ws_embedded_append(source, "reduce/several.h");
}

static void write_stage(const ws_reduce_plan_t* plan, ws_text_t* source) {
  const int count = ws_reduce_job_item_inputs(plan->job);
  for (int i = 0; i < count; i++)
    ws_text_printf(source, "enum { ws_joined_size_%d = %d };\n", i,
                   plan->kind.inputs[i].is_joined * plan->job->inputs[i]->layout.dtype->size);
  if (plan->kind.joins_rows) ws_join_write(source);
  ws_source_define(source, "WS_STAGE_ITEMS", WS_JOINED_ELEMENTS);
  ws_seams_write(plan->job->graph, count, source);
  ws_embedded_append(source, "reduce/cpu_stage.h");
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const ws_reduce_plan_t* plan = context;
  const ws_reduce_kind_t* kind = &plan->kind;
  const ws_graph_t* graph = plan->job->graph;
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    if (node->dtype) WS_TRY(ws_device_check_dtype(plan->device, node->dtype));
  WS_TRY(ws_device_check_dtype(plan->device, plan->job->result));

  ws_emit_graph(graph, source);
  ws_source_define(source, "WS_OFFSET_UNIT",
                   plan->device->backend->is_host && !kind->is_across ? kind->width : 1);
  write_reducer(plan->job, source);
  ws_source_define(source, "WS_KEPT_RANK", kind->kept_rank);
  ws_source_define(source, "WS_REDUCED_RANK", kind->reduced_rank);
  ws_source_define(source, "WS_ACROSS", kind->is_across);
  ws_source_define(source, "WS_TURNED", kind->is_turned);
  ws_source_define(source, "WS_WIDTH", kind->width);
  ws_source_define(source, "WS_DEPTH", kind->depth);
  ws_source_define(source, "WS_ROWS", kind->rows);
  ws_source_define(source, "WS_THREADS", WS_REDUCE_THREADS);
  ws_source_define(source, "WS_WIDE", kind->is_wide);
  ws_source_define(source, "WS_PACKED_RESULTS", kind->has_packed_results);
  ws_source_define(source, "WS_INPUT_COUNT", plan->reduced.count);
  ws_source_list(source, "WS_INPUTS", 0, plan->reduced.count);
  ws_source_list(source, "WS_ITEM_INPUTS", 0, ws_reduce_job_item_inputs(plan->job));
  ws_embedded_append(source, "reduce/loop.h");
  for (int i = 0; i < plan->reduced.count; i++) write_input(plan, i, source);
  ws_reduce_job_emit_output(plan->job, source);
  ws_embedded_append(source, "reduce/output.h");
  if (plan->device->backend->is_host) {
    ws_source_define(source, "WS_STAGE", kind->stage);
    ws_embedded_append(source, "reduce/cpu_array.h");
    if (kind->stage) write_stage(plan, source);
    ws_embedded_append(source, "reduce/cpu.h");
  } else {
    ws_source_define(source, "WS_RAGGED", kind->is_ragged);
    ws_embedded_append(source, "reduce/block.h");
    ws_embedded_append(source, "reduce/gather.h");
    ws_embedded_append(source, "reduce/reduce.cl");
  }
  ws_emit_snippets(graph, source);
  return WS_OK;
}

// The bits of the kernel's ws_divisor_t.
static int64_t divisor_bits(const ws_reduce_plan_t* plan) {
  const ws_dtype_t* real =
      plan->job->fold_count
          ? NULL
          : ws_reducer_real(plan->job->reducer, ws_graph_output_dtype(plan->job->graph, 0));
  int64_t bits = plan->first_pass.length;
  const double difference = (double)bits - plan->job->correction;
  const double wide = difference < 0 ? 0 : difference;
  const float narrow = (float)wide;
  if (real == WS_FLOAT64) memcpy(&bits, &wide, sizeof wide);
  if (real == WS_FLOAT32) memcpy(&bits, &narrow, sizeof narrow);
  return bits;
}

// The size of the kernel's ws_loop_t.
static size_t loop_bytes(const ws_reduce_plan_t* plan) {
  const ws_loop_t *kept = &plan->kept, *reduced = &plan->reduced;
  const int words = FIXED_LOOP_WORDS + kept->count + (kept->count + 1) * kept->rank +
                    (reduced->count + 1) * reduced->rank;
  return (size_t)words * sizeof(int64_t) + (size_t)ws_emitted_scalar_bytes(plan->job->graph);
}

static int64_t* append(int64_t* words, const int64_t* items, int count) {
  for (int i = 0; i < count; i++) *words++ = items[i];
  return words;
}

static void write_loop(const ws_reduce_plan_t* plan, const ws_reduce_pass_t* pass, bool is_merging,
                       int64_t* words) {
  const ws_loop_t *kept = &plan->kept, *reduced = &plan->reduced;
  const ws_graph_t* graph = plan->job->graph;
  const int64_t fixed[FIXED_LOOP_WORDS] = {
      is_merging,         pass->length,       pass->splits,       pass->span,
      pass->groups,       pass->group_shift,  kept->size,         plan->units,
      plan->units_in_row, divisor_bits(plan), plan->turned_stride};
  words = append(words, fixed, FIXED_LOOP_WORDS);
  words = append(words, kept->shape, kept->rank);
  words = append(words, reduced->shape, reduced->rank);
  for (int i = 0; i < kept->count; i++)
    *words++ = kept->offsets[i] + (i < reduced->count ? reduced->offsets[i] : 0);
  for (int i = 0; i < kept->count; i++) words = append(words, kept->strides[i], kept->rank);
  for (int i = 0; i < reduced->count; i++)
    words = append(words, reduced->strides[i], reduced->rank);
  words[ws_emitted_scalar_bytes(graph) / 8 - 1] = 0;
  if (graph->scalar_bytes) memcpy(words, plan->job->scalars, (size_t)graph->scalar_bytes);
}

ws_status_t ws_reduce_launch(const ws_reduce_plan_t* plan, const ws_reduce_pass_t* pass,
                             ws_buffer_t* earlier, ws_buffer_t* target) {
  ws_device_t* device = plan->device;
  ws_graph_t* graph = plan->job->graph;
  const size_t count = (size_t)plan->reduced.count, bytes = loop_bytes(plan);
  int64_t loop[WS_MAX_LOOP_WORDS];
  WS_TRY(ws_check_argument_bytes(device, bytes + (count + 2) * sizeof(ws_memory_t), (int)count,
                                 plan->kept.rank + plan->reduced.rank));
  const size_t key_size = offsetof(ws_reduce_kind_t, inputs) + count * sizeof plan->kind.inputs[0];

  ws_argument_t arguments[WS_MAX_OPERANDS + 2];
  for (size_t i = 0; i < count; i++)
    arguments[i] = ws_argument_read(plan->job->inputs[i]->buffer, 0);
  arguments[count] = ws_argument_read(earlier ? earlier : plan->job->inputs[0]->buffer, 0);
  arguments[count + 1] = ws_argument_write(target, 0);
  write_loop(plan, pass, earlier != NULL, loop);
  arguments[count + 2] = ws_argument_bytes(loop, bytes);
  const ws_builtin_t kernel = {device,
                               &graph->kernels,
                               &plan->kind,
                               key_size,
                               write_source,
                               plan,
                               .blocks = pass->groups * pass->splits,
                               .threads = WS_REDUCE_THREADS};
  return ws_builtin_launch(&kernel, count + 3, arguments);
}
