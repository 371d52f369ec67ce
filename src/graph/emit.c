#include "graph/emit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "runtime/compile/kernel_name.h"

static const ws_node_id_t* arguments_of(const ws_graph_t* graph, const ws_node_t* node) {
  return graph->arguments + node->first_argument;
}

static const char* member_type(const ws_dtype_t* dtype) {
  return dtype == WS_FLOAT16 ? "ws_half_t" : dtype->storage_type;
}

static void emit_structs(const ws_graph_t* graph, ws_text_t* source) {
  ws_embedded_append(source, "elementwise/half.h");
  ws_text_append(source, "typedef struct {");
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    if (node->kind == WS_NODE_INPUT)
      ws_text_printf(source, " %s a%d;", member_type(node->dtype), node->number);
  for (int i = 0; i < graph->output_count; i++)
    ws_text_printf(source, " %s a%d;", member_type(ws_graph_output_dtype(graph, i)),
                   graph->input_count + i);
  ws_text_append(source, " } ws_values_t;\ntypedef struct {");
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    if (node->kind == WS_NODE_SCALAR)
      ws_text_printf(source, " %s s%d;", node->dtype->storage_type, node->number);
  const int padding = ws_emitted_scalar_bytes(graph) - graph->scalar_bytes;
  if (padding) ws_text_printf(source, " char padding[%d];", padding);
  ws_text_append(source, " } ws_scalars_t;\n");
}

static ws_converter_t converter(const char* start, const char* middle, const char* end) {
  ws_converter_t result;
  snprintf(result.text, sizeof result.text, "%s%s%s", start, middle, end);
  return result;
}

ws_converter_t ws_unpacker(const ws_dtype_t* dtype) {
  if (ws_dtype_is_record(dtype)) return converter("ws_unpack_", dtype->tag, "");
  if (dtype == WS_BOOL) return converter("0 != ", "", "");
  return ws_dtype_is_half(dtype) ? converter("ws_", dtype->tag, "_to_f32") : converter("", "", "");
}

ws_converter_t ws_packer(const ws_dtype_t* dtype) {
  if (ws_dtype_is_record(dtype)) return converter("ws_pack_", dtype->tag, "");
  return ws_dtype_is_half(dtype) ? converter("ws_f32_to_", dtype->tag, "") : converter("", "", "");
}

// Rounding each result of 16 bits makes a chain of operations give the same bits, fused or not.
static const char* rounder(const ws_dtype_t* dtype) {
  return dtype == WS_FLOAT16 ? "ws_round_f16" : dtype == WS_BFLOAT16 ? "ws_round_bf16" : "";
}

static void emit_cast(const ws_dtype_t* from, const ws_dtype_t* to, ws_node_id_t id,
                      ws_text_t* source) {
  const bool is_complex = from->kind == WS_KIND_COMPLEX, is_float = from->kind >= WS_KIND_FLOAT;
  const char* part = is_complex ? ".real" : "";
  if (to->kind == WS_KIND_COMPLEX)
    ws_text_printf(source, is_complex ? "ws_make_%s(t%d.real, t%d.imag)" : "ws_make_%s(t%d, 0)",
                   to->tag, id, id);
  else if (to == WS_BOOL)
    ws_text_printf(source, is_complex ? "(t%d.real != 0) | (t%d.imag != 0)" : "t%d != 0", id, id);
  else if (ws_dtype_is_half(to) &&
           ws_dtype_real(from) == WS_FLOAT64)  // by way of float32 would round twice
    ws_text_printf(source, "ws_%s_to_f32(ws_f64_to_%s(t%d%s))", to->tag, to->tag, id, part);
  else if (to == WS_BFLOAT16 && ws_dtype_is_integer(from) && from->size >= 4)
    ws_text_printf(source, "ws_round_bf16((float)(%s)ws_shortened(t%d, t%d < 0))",
                   from->compute_type, id, id);
  else if (from == WS_BOOL && to->kind == WS_KIND_FLOAT)  // GCC vectorises only from an integer
    ws_text_printf(source, "(%s)(ws_i32)t%d", to->compute_type, id);
  else if (is_float && to == WS_UINT64)  // Negative and large values wrap, as NumPy's do on x86.
    ws_text_printf(source, "t%d%s < 0 ? (ws_u64)(ws_i64)t%d%s : (ws_u64)t%d%s", id, part, id, part,
                   id, part);
  else if (is_float && ws_dtype_is_integer(to))
    ws_text_printf(source, "(%s)(%s)t%d%s", to->compute_type,
                   to->size == 8 || to == WS_UINT32 ? "ws_i64" : "ws_i32", id, part);
  else
    ws_text_printf(source, "%s((%s)t%d%s)", rounder(to), to->compute_type, id, part);
}

static void emit_limit(const ws_dtype_t* integer, bool is_least, ws_text_t* source) {
  const bool is_signed = integer->kind == WS_KIND_SIGNED;
  const uint64_t greatest = UINT64_MAX >> (64 - 8 * integer->size + is_signed);
  ws_text_printf(source, "(%s)%#" PRIx64, integer->compute_type, is_least ? ~greatest : greatest);
}

static void emit_op(const ws_node_t* node, const ws_node_id_t* arguments, ws_text_t* source) {
  ws_text_append(source, "(");
  for (const char* at = node->expression; *at; at++) {
    if (*at != '$')
      ws_text_write(source, at, 1);
    else if (*++at == 't')
      ws_text_append(source, ws_dtype_widen_half(node->domain)->tag);
    else if (*at == 'h')
      ws_text_append(source, node->domain->tag);
    else if (*at == 'U')
      ws_text_append(source, ws_wrapping_type(node->domain));
    else if (*at == 'L' || *at == 'H')
      emit_limit(node->dtype, *at == 'L', source);
    else if (*at == '[' || *at == '{')
      at += strcspn(at, "]}");
    else
      ws_text_printf(source, "t%d", arguments[*at - '0']);
  }
  ws_text_append(source, ")");
}

static void emit_call(const ws_graph_t* graph, ws_node_id_t id, ws_text_t* source) {
  const ws_node_t* node = &graph->nodes[id];
  const ws_node_id_t* arguments = arguments_of(graph, node);
  for (int i = node->snippet->input_count; i < node->argument_count; i++)
    ws_text_printf(source, "  %s t%d_%d = t%d;\n", graph->nodes[arguments[i]].dtype->compute_type,
                   id, i, arguments[i]);
  ws_text_printf(source, "  ws_snippet_%d(", id);
  for (int i = 0; i < node->argument_count; i++) {
    if (i) ws_text_append(source, ", ");
    if (i < node->snippet->input_count)
      ws_text_printf(source, "t%d", arguments[i]);
    else
      ws_text_printf(source, "&t%d_%d", id, i);
  }
  ws_text_append(source, ");\n");
}

// An element that comes from memory, in its stored form. False for any other.
static bool emit_stored(const ws_graph_t* graph, const ws_node_t* node, const char* before,
                        ws_text_t* source) {
  if (node->kind == WS_NODE_INPUT)
    ws_text_printf(source, "%s(values->a%d)", before, node->number);
  else if (node->kind == WS_NODE_SCALAR)
    ws_text_printf(source, "%s(scalars->s%d)", before, node->number);
  else if (node->kind == WS_NODE_LOAD)
    ws_text_printf(source, "%s(*(WS_GLOBAL const %s*)WS_POINTER(t%d, t%d))", before,
                   node->dtype->storage_type, arguments_of(graph, node)[0],
                   arguments_of(graph, node)[1]);
  else
    return false;
  return true;
}

static void emit_value(const ws_graph_t* graph, const ws_node_t* node, ws_text_t* source) {
  const ws_dtype_t* dtype = node->dtype;
  const ws_node_id_t* arguments = arguments_of(graph, node);
  const bool is_half_operand = node->kind == WS_NODE_INPUT && dtype == WS_FLOAT16;
  if (emit_stored(graph, node, is_half_operand ? "ws_from_half" : ws_unpacker(dtype).text, source))
    return;
  switch (node->kind) {
    case WS_NODE_DRAW:
      ws_text_printf(source, "ws_drawn_%s(%d, t%d, t%d, t%d, t%d, t%d)", dtype->tag, node->number,
                     arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
      break;
    case WS_NODE_ZERO: ws_text_append(source, dtype->kind >= WS_KIND_COMPLEX ? "{0}" : "0"); break;
    case WS_NODE_INDEX:
      if (node->argument_count)
        ws_text_printf(source, "(ws_i64)(t%d / %d)", *arguments, ws_position.size);
      else
        ws_text_append(source, "index");
      break;
    case WS_NODE_CAST:
      emit_cast(graph->nodes[*arguments_of(graph, node)].dtype, dtype, *arguments_of(graph, node),
                source);
      break;
    case WS_NODE_RESULT:
      ws_text_printf(source, "%s(t%d_%d)", rounder(dtype), *arguments_of(graph, node),
                     node->number);
      break;
    default: emit_op(node, arguments_of(graph, node), source);
  }
}

static const char* label_of(const ws_node_t* node) {
  if (node->kind == WS_NODE_OP) return ws_op_row((ws_op_t)node->number)->name;
  if (node->kind == WS_NODE_DRAW) return "random";
  if (node->kind == WS_NODE_LOAD) return "gather";
  if (node->kind != WS_NODE_SNIPPET) return NULL;
  return node->snippet->label[0] ? node->snippet->label : "snippet";
}

// Says what the graph does, for its kernels' names: each distinct operation.
static void emit_label(const ws_graph_t* graph, ws_text_t* source) {
  const char* labels[48];
  size_t count = 0;
  ws_text_append(source, "\n" WS_LABEL_MARK);
  const ws_dtype_t* dtype = graph->node_count ? graph->nodes[0].dtype : NULL;
  if (dtype && !ws_is_address(dtype) && graph->nodes[0].kind != WS_NODE_INDEX)
    ws_text_append(source, ws_dtype_is_record(dtype) ? "record" : dtype->name);
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    const char* label = label_of(&graph->nodes[id]);
    for (size_t i = 0; label && i < count; i++)
      if (strcmp(labels[i], label) == 0) label = NULL;
    if (!label) continue;
    ws_text_printf(source, " %s", count < WS_COUNT_OF(labels) ? label : "...");
    if (count == WS_COUNT_OF(labels)) break;
    labels[count++] = label;
  }
  ws_text_append(source, "\n");
}

void ws_emit_declarations(const ws_graph_t* graph, ws_text_t* source) {
  emit_label(graph, source);
  ws_emit_math(graph, source);
  ws_source_restart_lines(source, "graph");
  emit_structs(graph, source);
  for (ws_node_id_t id = 0; id < graph->node_count; id++) {
    if (graph->nodes[id].kind != WS_NODE_SNIPPET) continue;
    ws_emit_snippet_head(graph, id, source);
    ws_text_append(source, ";\n");
  }
}

static bool is_rounded(const ws_node_t* node) {
  return node->kind == WS_NODE_OP && ws_dtype_is_half(node->dtype);
}

void ws_emit_node(const ws_graph_t* graph, ws_node_id_t id, ws_text_t* source) {
  if (graph->nodes[id].kind == WS_NODE_SNIPPET) {
    emit_call(graph, id, source);
    return;
  }
  const bool rounds = is_rounded(&graph->nodes[id]);
  ws_text_printf(source, "  const %s %c%d = ", graph->nodes[id].dtype->compute_type,
                 rounds ? 'u' : 't', id);
  emit_value(graph, &graph->nodes[id], source);
  if (rounds) ws_text_printf(source, ", t%d = %s(u%d)", id, rounder(graph->nodes[id].dtype), id);
  ws_text_append(source, ";\n");
}

// A float of 16 bits that is only moved keeps the bits of a NaN, and any other is rounded only as
// it is stored.
void ws_emit_graph(const ws_graph_t* graph, ws_text_t* source) {
  ws_emit_declarations(graph, source);
  ws_text_append(source,
                 "WS_FUNCTION void ws_compute(ws_values_t* values, const ws_scalars_t* scalars, "
                 "ws_i64 index) {\n");
  for (ws_node_id_t id = 0; id < graph->node_count; id++) ws_emit_node(graph, id, source);
  for (int i = 0; i < graph->output_count; i++) {
    const ws_node_t* node = &graph->nodes[graph->outputs[i]];
    ws_text_printf(source, "  values->a%d = ", graph->input_count + i);
    const bool may_be_wide = node->dtype == WS_FLOAT16;
    const char* from_bits = may_be_wide && node->kind != WS_NODE_INPUT ? "ws_half_of_bits" : "";
    if (!ws_dtype_is_half(node->dtype) || !emit_stored(graph, node, from_bits, source))
      ws_text_printf(source, "%s(%c%d)", may_be_wide ? "ws_to_half" : ws_packer(node->dtype).text,
                     is_rounded(node) ? 'u' : 't', graph->outputs[i]);
    ws_text_append(source, ";\n");
  }
  ws_text_append(source, "}\n");
}
