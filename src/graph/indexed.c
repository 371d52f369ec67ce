// An indexed snippet's text and graph, for one form of call. kernels/snippet/indexed.h has the
// macros that the text uses.
#include "graph/indexed.h"

#include <string.h>

#include "base/embedded.h"
#include "base/hash.h"
#include "base/token.h"

typedef struct builder_t {
  const ws_indexed_source_t* source;
  const ws_indexed_form_t* form;
  ws_graph_t* graph;
  ws_text_t* body;
  int count;  // the snippet's parameters so far; number k is ws_k in the text
  ws_node_id_t nodes[WS_MAX_SNIPPET_PARAMETERS];
  ws_node_id_t elements[WS_MAX_INDEXED_PARAMETERS];
} builder_t;

bool ws_indexed_counts(const ws_indexed_source_t* source, const ws_indexed_form_t* form) {
  // A reduction needs an operand, and x[i] stays as it is unless x is passed by element.
  return !form->fuses &&
         (source->names_index || !form->elements || source->subscripted & ~form->elements);
}

static int pass(builder_t* builder, ws_node_id_t node) {
  if (builder->count < WS_MAX_SNIPPET_PARAMETERS)
    builder->nodes[builder->count++] = node;
  else if (!builder->graph->status)
    builder->graph->status = WS_FAIL(WS_ERROR_VALUE, "the parameters of %s have too many bytes",
                                     builder->source->desc.name);
  return builder->count - 1;
}

static void declare_value(builder_t* builder, size_t index) {
  const ws_indexed_parameter_t* parameter = &builder->source->parameters[index];
  const int words = (parameter->dtype->size + 7) / 8;
  ws_text_printf(builder->body, "union { ws_u64 from[%d]; %s to; } ws_value_%zu = {{", words,
                 parameter->type, index);
  for (int word = 0; word < words; word++)
    ws_text_printf(builder->body, "ws_%d, ",
                   pass(builder, ws_graph_scalar(builder->graph, WS_UINT64)));
  ws_text_printf(builder->body, "}}; %s %s = ws_value_%zu.to; ", parameter->type, parameter->name,
                 index);
}

static void declare_pointer(builder_t* builder, size_t index) {
  const ws_indexed_source_t* source = builder->source;
  const ws_indexed_parameter_t* parameter = &source->parameters[index];
  const char *type = parameter->type, *name = parameter->name;
  if (ws_set_has(builder->form->elements, index)) {
    const ws_dtype_t* carrier = source->carriers[index];
    const bool is_unread = builder->form->fuses && ws_set_has(source->overwritten, index);
    builder->elements[index] =
        (is_unread ? ws_graph_zero : ws_graph_input)(builder->graph, carrier);
    ws_text_printf(builder->body, "WS_REREAD(%s, %s, ws_element_of_%zu, ws_%d); %s %s %s[1] = ",
                   carrier->compute_type, type, index, pass(builder, builder->elements[index]),
                   type, ws_set_has(source->assigned, index) ? "" : "const", name);
    ws_text_printf(builder->body, "{ws_element_of_%zu.to}; ", index);
    return;
  }
  const char* qualifier = parameter->is_const ? "const" : "";
  ws_text_printf(builder->body, "WS_GLOBAL %s %s* %s = ", type, qualifier, name);
  if (ws_set_has(builder->form->nulls, index)) {
    ws_text_append(builder->body, "0; ");
    return;
  }
  const ws_dtype_t* address = parameter->is_const ? &ws_read_address : &ws_write_address;
  ws_text_printf(builder->body, "(WS_GLOBAL %s*)ws_%d; ", type,
                 pass(builder, ws_graph_input(builder->graph, address)));
}

static void declare_parameters(builder_t* builder) {
  const ws_indexed_desc_t* desc = &builder->source->desc;
  for (int i = 0; i < 3; i++) pass(builder, ws_graph_scalar(builder->graph, WS_INT64));
  bool has_own_n = false;
  for (size_t i = 0; i < desc->parameter_count; i++) {
    (desc->parameters[i].is_pointer ? declare_pointer : declare_value)(builder, i);
    has_own_n |= ws_token_is(ws_token_peek(desc->parameters[i].name), "n");
  }
  if (!has_own_n) ws_text_printf(builder->body, "%s n = ws_0; ", desc->index_type);
  if (builder->form->fuses && builder->source->names_index)
    ws_text_printf(builder->body, "%s i = ws_1 + ws_2 * ws_%d; ", desc->index_type,
                   pass(builder, ws_graph_index(builder->graph)));
  if (!ws_indexed_counts(builder->source, builder->form)) return;
  const int moving = pass(builder, ws_graph_input(builder->graph, &ws_read_address));
  const int staying = pass(builder, ws_graph_input(builder->graph, &ws_read_address));
  ws_text_printf(builder->body, "%s i = ws_1 + ws_2 * (ws_i64)(ws_%d - ws_%d); ", desc->index_type,
                 moving, staying);
}

// The user's text, with x[0] for x[i] where x is passed by element.
static void write_user_text(const builder_t* builder) {
  const ws_indexed_desc_t* desc = &builder->source->desc;
  ws_source_restart_lines(builder->body, desc->name);
  const size_t start = builder->body->size;
  ws_text_printf(builder->body, "%s\n", desc->body);
  const char* cursor = desc->body;
  for (ws_token_t token; !builder->body->failed && (token = ws_token_next(&cursor)).length;) {
    for (size_t i = 0; i < desc->parameter_count; i++) {
      if (!ws_set_has(builder->form->elements, i) || !ws_token_is(token, desc->parameters[i].name))
        continue;
      ws_token_next(&cursor);
      builder->body->data[start + (size_t)(ws_token_next(&cursor).start - desc->body)] = '0';
    }
  }
}

static void write_statements(builder_t* builder) {
  const ws_indexed_source_t* source = builder->source;
  ws_text_append(builder->body, "do {\n#define return goto ws_done");
  write_user_text(builder);
  ws_text_append(builder->body, "; } while (0);\n#undef return\nws_done:;");
  const ws_parameter_set_t outputs = builder->form->elements & source->assigned;
  for (size_t i = 0; i < source->desc.parameter_count; i++)
    if (ws_set_has(outputs, i))
      ws_text_printf(builder->body, "{ WS_REREAD(%s, %s, ws_out, %s[0]); *ws_%d = ws_out.to; }",
                     source->parameters[i].type, source->carriers[i]->compute_type,
                     source->parameters[i].name, pass(builder, builder->elements[i]));
  if (!outputs) pass(builder, ws_graph_zero(builder->graph, &ws_read_address));
}

static void write_item(builder_t* builder) {
  const ws_dtype_t* carrier = builder->source->result_carrier;
  ws_text_append(builder->body, "ws_own_result_t ws_item = (");
  write_user_text(builder);
  ws_text_printf(builder->body,
                 "); WS_REREAD(ws_own_result_t, %s, ws_out, ws_item); *ws_%d = ws_out.to;",
                 carrier->compute_type, pass(builder, ws_graph_zero(builder->graph, carrier)));
}

// A macro is defined here, where it reaches none of the library's code.
static void write_option(const char* option, ws_text_t* text) {
  const bool defines = ws_string_starts_with(option, "-D");
  if (!defines && !ws_string_starts_with(option, "-U")) {
    ws_text_printf(text, "#pragma ws_option %s\n", option);
    return;
  }
  const char *name = option + 2, *value = strchr(name, '=');
  ws_text_printf(text, "#undef %.*s\n", (int)strcspn(name, "=("), name);
  if (defines)
    ws_text_printf(text, "#define %.*s %s\n", (int)strcspn(name, "="), name,
                   value ? value + 1 : "1");
}

static void write_preamble(const ws_indexed_desc_t* desc, ws_text_t* text) {
  ws_text_append(text, "\n#pragma ws_user_code\n");
  ws_embedded_append(text, "snippet/indexed.h");
  ws_text_append(text, "\n");
  for (size_t i = 0; i < desc->option_count; i++) write_option(desc->options[i], text);
  ws_source_restart_lines(text, "preamble");
  ws_text_printf(text, "%s\n", desc->preamble);
  if (!desc->combine) return;
  ws_text_printf(text, "typedef %s ws_own_result_t;", desc->result_type);
  ws_source_restart_lines(text, "combine");
  ws_text_printf(text, "WS_BEGIN_MERGE (%s\n) WS_END_STATE", desc->combine);
  ws_source_restart_lines(text, "identity");
  ws_text_printf(text, "WS_BEGIN_IDENTITY %s\nWS_END_STATE\n", desc->identity);
}

void ws_indexed_build(const ws_indexed_source_t* source, const ws_indexed_form_t* form,
                      ws_snippet_t* snippet, ws_graph_t* graph) {
  builder_t builder = {source, form, graph, .body = &snippet->body};
  snippet->is_verbatim = true;
  if (source->is_plain) ws_text_append(&snippet->preamble, "\n#pragma ws_exact");
  write_preamble(&source->desc, &snippet->preamble);
  ws_source_restart_lines(&snippet->preamble, "parameters");
  declare_parameters(&builder);
  snippet->input_count = builder.count;
  (source->result_carrier ? write_item : write_statements)(&builder);
  snippet->count = builder.count;
  if (!graph->status) graph->status = ws_text_status(&snippet->body);
  if (!graph->status) graph->status = ws_text_status(&snippet->preamble);
  ws_graph_call(graph, snippet, builder.nodes);
  for (int i = snippet->input_count; i < snippet->count; i++)
    ws_graph_output(graph, builder.nodes[i]);
  // The graph has judged the text around the user's too.
  graph->snippet_divides = ws_indexed_may_trap(source);
  graph->is_solitary = strchr(source->desc.body, '#');
  graph->setting = ws_hash(ws_text_string(&snippet->preamble), snippet->preamble.size) | 1;
}
