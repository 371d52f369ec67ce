// The source of a transform's kernel: its operands, its legs with their elementwise work, and on a
// GPU the list of its steps.
#include "base/embedded.h"
#include "base/memory.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/fft/butterfly.h"
#include "ops/fft/kernel.h"
#include "runtime/device/device.h"

typedef struct writer_t {
  const ws_fft_kernel_t* kernel;
  const ws_fft_kernel_kind_t* kind;
  const ws_graph_t* graph;
  bool is_host;
  int first_result;  // among the graph's inputs
  bool* is_wanted;   // for each node
  ws_text_t* source;
} writer_t;

static int length_of(const ws_fft_leg_kind_t* leg) {
  int length = 1;
  for (const uint8_t* radix = leg->radices; *radix; radix++) length *= *radix;
  return length;
}

static int last_radix(const ws_fft_leg_kind_t* leg) {
  int last = 0;
  while (leg->radices[last + 1]) last++;
  return leg->radices[last];
}

// ---- Elementwise work ----

// Writes the nodes that are marked, with all that they follow from. A transform's result is
// `value`.
static void write_nodes(const writer_t* self, bool is_paired) {
  const ws_graph_t* graph = self->graph;
  for (ws_node_id_t id = graph->node_count - 1; id >= 0; id--)
    for (int i = 0; self->is_wanted[id] && i < graph->nodes[id].argument_count; i++)
      self->is_wanted[graph->arguments[graph->nodes[id].first_argument + i]] = true;
  ws_text_append(self->source,
                 "  const ws_scalars_t* scalars = &job->scalars;\n"
                 "  ws_values_t element, *values = &element;\n");
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    const ws_node_t* node = &graph->nodes[id];
    const int n = node->number;
    if (!self->is_wanted[id]) continue;
    self->is_wanted[id] = false;
    if (node->kind == WS_NODE_INPUT && n < self->first_result)
      ws_text_printf(self->source, "  values->a%d = ws_get_%d(job, line, e, %d);\n", n, n,
                     is_paired);
    else if (node->kind == WS_NODE_INPUT && node->dtype->kind == WS_KIND_COMPLEX)
      ws_text_printf(self->source,
                     "  values->a%d.real = value.real, values->a%d.imag = value.imag;\n", n, n);
    else if (node->kind == WS_NODE_INPUT)
      ws_text_printf(self->source, "  values->a%d = value.real;\n", n);
    ws_emit_node(graph, id, self->source);
  }
}

// Whether a leg's threads hold the very points that the next one starts with. Where that one is
// padded they hold others too, which must not become addresses.
static bool hands_over(const writer_t* self, int number) {
  const ws_fft_leg_kind_t *leg = &self->kind->legs[number], *next = leg + 1;
  if (self->is_host || number + 1 == self->kind->leg_count) return false;
  const int length = length_of(leg), team = self->kind->block.team, last = last_radix(leg);
  return length == length_of(next) && leg->source != WS_FFT_FORM_PAIRS &&
         next->source != WS_FFT_FORM_HALF && next->source != WS_FFT_FORM_FOLDED &&
         (leg->result == WS_FFT_FORM_PAIRS) == (next->source == WS_FFT_FORM_PAIRS) &&
         !(next->pads && (self->graph->has_addresses || self->graph->snippet_count)) &&
         (last == *next->radices ||
          (length / last % team == 0 && length / *next->radices % team == 0));
}

static void write_item(const writer_t* self, int number) {
  const ws_fft_leg_kind_t* leg = &self->kind->legs[number];
  ws_text_t* source = self->source;
  ws_text_printf(source,
                 "WS_FUNCTION ws_point_t ws_item_%d(const ws_job_t* job, const ws_line_t* line, "
                 "int e, ws_point_t value) {\n",
                 number);
  if (number && hands_over(self, number - 1))
    ws_text_printf(source, "  value = ws_finish_%d(job, line, e, value);\n", number - 1);
  else if (number)
    ws_text_printf(source, "  value = ws_result_%d(job, line, e);\n", number - 1);
  else if (leg->starts == WS_FFT_NONE)
    ws_text_printf(source, "  value = ws_get_%d(job, line, e, 0);\n", self->kind->input_count - 1);
  if (leg->starts != WS_FFT_NONE) {
    const ws_node_id_t item = self->graph->outputs[leg->starts];
    self->is_wanted[item] = true;
    write_nodes(self, leg->source == WS_FFT_FORM_PAIRS);
    ws_text_printf(source,
                   self->graph->nodes[item].dtype->kind == WS_KIND_COMPLEX
                       ? "  value = ws_point(t%d.real, t%d.imag);\n"
                       : "  value = ws_point(t%d, 0);\n",
                   item, item);
  }
  ws_text_append(source, "  return value;\n}\n");
}

// The node that an operand gets. It must be one of the graph's outputs.
static ws_node_id_t node_of(const writer_t* self, int operand) {
  return self->graph->outputs[self->kind->transform_count + operand - self->kind->input_count];
}

static bool stores(const writer_t* self, int number, int operand) {
  const ws_fft_kernel_kind_t* kind = self->kind;
  if (!self->kernel->dtypes[operand]) return number == kind->leg_count - 1;
  const ws_node_t* node = &self->graph->nodes[node_of(self, operand)];
  const bool is_result = node->kind == WS_NODE_INPUT && node->number >= self->first_result;
  return kind->legs[number].ends ==
         (is_result ? node->number - self->first_result : kind->transform_count - 1);
}

static bool has_stores(const writer_t* self, int number) {
  for (int n = self->kind->input_count; n < self->kind->operand_count; n++)
    if (stores(self, number, n)) return true;
  return false;
}

static void write_answer(const writer_t* self, int number) {
  const ws_fft_kernel_kind_t* kind = self->kind;
  ws_text_t* source = self->source;
  ws_text_append(source, "#undef WS_STORES\n#define WS_STORES(X)");
  for (int n = kind->input_count; n < kind->operand_count; n++)
    if (stores(self, number, n)) ws_text_printf(source, " X(%d)", n);
  ws_text_printf(source,
                 "\ntypedef struct { %s } ws_answer_t_%d;\n"
                 "WS_FUNCTION ws_answer_t_%d ws_answer_%d(const ws_job_t* job, "
                 "const ws_line_t* line, int e, ws_point_t value) {\n  ws_answer_t_%d answer;\n",
                 has_stores(self, number) ? "WS_STORES(WS_MEMBER)" : "char none;", number, number,
                 number, number);
  for (int n = kind->input_count; n < kind->operand_count; n++)
    if (stores(self, number, n) && self->kernel->dtypes[n])
      self->is_wanted[node_of(self, n)] = true;
  if (self->graph)
    write_nodes(self, kind->legs[number].result == WS_FFT_FORM_PAIRS && !kind->leaves_together);
  for (int n = kind->input_count; n < kind->operand_count; n++) {
    const ws_dtype_t* dtype = self->kernel->dtypes[n];
    if (!stores(self, number, n)) continue;
    if (dtype)
      ws_text_printf(source, "  answer.a%d = %s(t%d);\n", n, ws_packer(dtype).text,
                     node_of(self, n));
    else
      ws_text_printf(source, "  answer.a%d = value;\n", n);
  }
  ws_text_append(source, "  return answer;\n}\n");
}

// ---- A GPU's steps ----

typedef struct steps_t {
  ws_text_t* source;
  bool is_read;  // shared memory has been, since the last barrier
  int held;
} steps_t;

static void write_scatter(steps_t* steps, int count, int radix, int done,
                          ws_fft_padding_t padding) {
  ws_text_printf(steps->source, "%s ws_scatter(line, held, %d, %d, %d, %d, %d); WS_SYNC();",
                 steps->is_read ? " WS_SYNC();" : "", count, radix, done, padding.period,
                 padding.pad);
  steps->is_read = true;
}

static void write_leg_steps(const writer_t* self, int number, steps_t* steps) {
  const ws_fft_leg_kind_t* leg = &self->kind->legs[number];
  const ws_dtype_t* dtype = self->kind->is_double ? WS_COMPLEX128 : WS_COMPLEX64;
  const bool is_last = number == self->kind->leg_count - 1;
  const bool unfolds = leg->source == WS_FFT_FORM_PAIRS;
  const int length = length_of(leg);
  ws_text_t* source = self->source;
  if (!number && self->kind->enters_together)
    ws_text_printf(source,
                   " ws_enter_together_0(&job, buffers, held); WS_SYNC();"
                   " ws_gather(line, held, %d, %d, 1, 0);",
                   length / *leg->radices, *leg->radices);
  else
    ws_text_printf(source, " ws_enter_%d(&job, line, held);", number);
  int done = 1;
  for (const uint8_t* radix = leg->radices; *radix; done *= *radix++) {
    const int count = length / *radix;
    steps->held = WS_MAX(steps->held, *radix * (int)ws_divide_up(count, self->kind->block.team));
    // The tables of the stages since the first have done - first roots together.
    if (done > 1)
      ws_text_printf(source,
                     " ws_turn_all(line, held, %d, %d, %d, tables%d + job.legs[%d].roots + %d);",
                     count, *radix, done, number, number, done - *leg->radices);
    ws_text_printf(source, " WS_BUTTERFLIES(%d, %d)", count, *radix);
    if (!radix[1]) break;
    const ws_fft_padding_t padding = ws_fft_padding(dtype, length, done, *radix, radix[1]);
    write_scatter(steps, count, *radix, done, padding);
    if (is_last && !radix[2] && !unfolds) ws_text_append(source, " line = &writing;");
    ws_text_printf(source, " ws_gather(line, held, %d, %d, %d, %d);", length / radix[1], radix[1],
                   padding.period, padding.pad);
  }
  if (unfolds || (is_last ? self->kind->leaves_together : !hands_over(self, number)))
    write_scatter(steps, done, length / done, done, (ws_fft_padding_t){length, 0});
  if (is_last && unfolds) ws_text_append(source, " line = &writing;");
  if (is_last && self->kind->leaves_together)
    ws_text_printf(source, " ws_leave_together_%d(&job, buffers);", number);
  else if (has_stores(self, number))
    ws_text_printf(source, " ws_leave_%d(&job, line, held);", number);
}

static void write_steps(const writer_t* self) {
  steps_t steps = {self->source, self->kind->enters_together, 1};
  ws_text_append(self->source, "#define WS_STEPS");
  for (int number = 0; number < self->kind->leg_count; number++)
    write_leg_steps(self, number, &steps);
  ws_text_append(self->source, "\n");
  ws_source_define(self->source, "WS_HELD", steps.held);
}

// ---- The whole ----

typedef struct constant_t {
  const char* name;
  int value;
} constant_t;

#define DEFINE(source, ...)                                            \
  do {                                                                 \
    const constant_t constants[] = {__VA_ARGS__};                      \
    for (size_t i = 0; i < WS_COUNT_OF(constants); i++)                \
      ws_source_define(source, constants[i].name, constants[i].value); \
  } while (0)

static void write_butterflies(const writer_t* self) {
  uint64_t radices = self->is_host ? WS_FFT_HOST_RADICES : 0;
  for (int number = 0; number < self->kind->leg_count; number++)
    for (const uint8_t* radix = self->kind->legs[number].radices; *radix; radix++)
      radices |= UINT64_C(1) << *radix;
  ws_embedded_append(self->source, "fft/butterfly.h");
  ws_text_append(self->source, "#define WS_RADICES(X)");
  for (int radix = 1; radix <= WS_FFT_MAX_RADIX; radix++)
    if (radices >> radix & 1) ws_text_printf(self->source, " X(%d)", radix);
  ws_text_append(self->source, "\n");
  for (int radix = 1; radix <= WS_FFT_MAX_RADIX; radix++)
    if (radices >> radix & 1) ws_fft_write_butterfly(radix, self->source);
}

static void write_operand(const writer_t* self, int n) {
  const ws_dtype_t* dtype = self->kernel->dtypes[n];
  const ws_fft_operand_kind_t* operand = &self->kind->operands[n];
  ws_text_printf(self->source, "#define WS_T %s\n", dtype ? dtype->storage_type : "ws_point_t");
  DEFINE(self->source, {"WS_N", n}, {"WS_SIZE", dtype ? dtype->size : 8 << self->kind->is_double},
         {"WS_DENSE", operand->is_dense}, {"WS_ALIGNED", operand->aligned});
  ws_embedded_append(self->source, "fft/operand.h");
}

static void write_leg(const writer_t* self, int number) {
  const ws_fft_leg_kind_t* leg = &self->kind->legs[number];
  DEFINE(self->source, {"WS_N", number}, {"WS_SOURCE", leg->source}, {"WS_RESULT", leg->result},
         {"WS_BEFORE", leg->has_before}, {"WS_AFTER", leg->has_after}, {"WS_PADS", leg->pads},
         {"WS_CUTS", leg->cuts}, {"WS_SIGN_0", leg->signs[0]}, {"WS_SIGN_1", leg->signs[1]},
         {"WS_SIGN_2", leg->signs[2]}, {"WS_UNSCALED", leg->is_unscaled},
         {"WS_HAS_STORES", has_stores(self, number)}, {"WS_LENGTH", length_of(leg)},
         {"WS_FIRST", *leg->radices}, {"WS_LAST", last_radix(leg)});
  write_item(self, number);
  write_answer(self, number);
  ws_embedded_append(self->source, "fft/leg.h");
  ws_embedded_append(self->source, self->is_host ? "fft/cpu_leg.h" : "fft/leg.cl");
  if (self->kind->enters_together || self->kind->leaves_together)
    ws_embedded_append(self->source, "fft/short.cl");
}

ws_status_t ws_fft_write_source(const void* context, ws_text_t* source) {
  const ws_fft_kernel_t* kernel = context;
  const ws_fft_kernel_kind_t* kind = &kernel->kind;
  const ws_graph_t* graph = kernel->graph;
  const writer_t self = {kernel,
                         kind,
                         graph,
                         kernel->device->backend->is_host,
                         graph ? graph->input_count - kind->transform_count : 0,
                         ws_calloc(graph ? (size_t)graph->node_count : 1, sizeof(bool)),
                         source};
  if (!self.is_wanted) return WS_FAIL_HOST_MEMORY();
  if (graph)
    ws_emit_declarations(graph, source);
  else
    ws_text_append(source, "typedef ws_i64 ws_scalars_t;\n");
  ws_text_printf(source, "#define WS_R %s\n#define WS_NUMBER(x) x%s\n",
                 kind->is_double ? "double" : "float", kind->is_double ? "" : "##f");
  DEFINE(source, {"WS_LEGS", kind->leg_count}, {"WS_OPERANDS", kind->operand_count},
         {"WS_RANK", kind->rank}, {"WS_SPLIT", kind->is_split}, {"WS_FOLLOWS", kind->follows},
         {"WS_LINES", kind->block.lines}, {"WS_TEAM", kind->block.team},
         {"WS_PITCH", kind->block.pitch}, {"WS_THREADS", kind->block.lines * kind->block.team},
         {"WS_READS_ACROSS", kind->reads_across}, {"WS_WRITES_ACROSS", kind->writes_across},
         {"WS_SHARES_DYNAMICALLY", kernel->device->backend->has_warps},
         {"WS_MAX_RADIX", WS_FFT_MAX_RADIX});
  ws_source_list(source, "WS_INPUTS", 0, kind->input_count);
  ws_source_list(source, "WS_OUTPUTS", kind->input_count, kind->operand_count);
  ws_source_list(source, "WS_EACH_LEG", 0, kind->leg_count);
  if (!self.is_host) write_steps(&self);
  ws_embedded_append(source, "math/dense.h");
  ws_embedded_append(source, "fft/job.h");
  write_butterflies(&self);
  ws_embedded_append(source, self.is_host ? "fft/cpu_stages.h" : "fft/stages.cl");
  for (int n = 0; n < kind->operand_count; n++) write_operand(&self, n);
  for (int number = 0; number < kind->leg_count; number++) write_leg(&self, number);
  ws_embedded_append(source, self.is_host ? "fft/cpu.h" : "fft/block.cl");
  if (graph) ws_emit_snippets(graph, source);
  free(self.is_wanted);
  return WS_OK;
}
