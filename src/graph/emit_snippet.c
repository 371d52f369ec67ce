// Users' snippets to source, with the type-generic maths that they use.
#include <string.h>

#include "base/embedded.h"
#include "base/token.h"
#include "graph/emit.h"
#include "graph/emit_special.h"
#include "layout/fields.h"

// Each is defined by the macro of kernels/snippet/generic.h that `form` names. Only those that a
// snippet calls are defined, which keeps compiles short.
static const struct {
  const char* form;
  const char* names;
} families[] = {
    {"REAL_1",
     "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor "
     "lgamma log log10 log1p log2 logb rint round rsqrt sin sinh sqrt tan tanh tgamma trunc"},
    {"REAL_2", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"},
    {"REAL_3", "fma"},
    {"TEST", "isfinite isinf isnan signbit"},
    {"OWN_1", "abs"},
    {"OWN_2", "max min"},
};

// Those that also take complex values, beyond the few of kernels/snippet/complex.h.
static const struct {
  const char* file;
  const char* names;
} complex_families[WS_COMPLEX_FILES] = {
    {"$[complex_exponential]", "cos cosh exp2 expm1 log10 log1p log2 sin sinh tan tanh"},
    {"$[complex_inverse]", "acos acosh asin asinh atan atanh"},
    {"$[special_complex]", "digamma erf erfc erfcx gamma log_ndtr loggamma ndtr psi rgamma"},
};

bool ws_is_generic_function(const char* name) {
  for (size_t i = 0; i < WS_COUNT_OF(families); i++)
    if (ws_source_has_token(families[i].names, name)) return true;
  return false;
}

static bool has_field(const ws_dtype_t* dtype, ws_token_t name) {
  for (size_t i = 0; i < ws_dtype_field_count(dtype); i++) {
    const ws_field_t* field = ws_dtype_field(dtype, i);
    if (ws_token_is(name, field->name) || has_field(field->dtype, name)) return true;
  }
  return false;
}

// Such a name must be our macro, which leaves a member alone, and not the driver's.
static bool graph_has_field(const ws_graph_t* graph, ws_token_t name) {
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->dtype && has_field(node->dtype, name)) return true;
    for (int i = 0; node->snippet && i < node->snippet->type_count; i++)
      if (has_field(node->snippet->types[i].dtype, name)) return true;
  }
  return false;
}

static bool calls(const char* text, ws_token_t name, const char* suffix) {
  for (ws_token_t token; (token = ws_token_next(&text)).length;)
    if (token.length == name.length + strlen(suffix) &&
        memcmp(token.start, name.start, name.length) == 0 &&
        ws_string_starts_with(token.start + name.length, suffix) &&
        ws_token_is(ws_token_peek(text), "("))
      return true;
  return false;
}

static bool graph_calls(const ws_graph_t* graph, ws_token_t name, const char* suffix) {
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++)
    if (node->snippet && (calls(node->snippet->body.data, name, suffix) ||
                          calls(node->snippet->preamble.data, name, suffix)))
      return true;
  return false;
}

void ws_snippets_find_complex_needs(const ws_graph_t* graph, const char** out_needs) {
  for (int i = 0; i < WS_COMPLEX_FILES; i++) {
    const char* names = complex_families[i].names;
    for (ws_token_t name; (name = ws_token_next(&names)).length;)
      if (graph_calls(graph, name, "")) out_needs[i] = complex_families[i].file;
  }
}

static void emit_complex_functions(const ws_graph_t* graph, const ws_dtype_t* dtype,
                                   ws_text_t* source) {
  const char* type = dtype->compute_type;
  ws_text_printf(source, "#define WS_T %s\n#define WS_OF(name) name##_%s\n#define WS_PART %s\n",
                 type, dtype->tag, ws_dtype_real(dtype)->compute_type);
  ws_embedded_append(source, "snippet/complex.h");
  for (int i = 0; i < WS_COMPLEX_FILES; i++) {
    const char* names = complex_families[i].names;
    for (ws_token_t name; (name = ws_token_next(&names)).length;)
      if (graph_calls(graph, name, ""))
        ws_text_printf(source, "WS_OVERLOAD %s ws_generic_%.*s(%s z) { return ws_%.*s_%s(z); }\n",
                       type, (int)name.length, name.start, type, (int)name.length, name.start,
                       dtype->tag);
  }
}

static bool uses_generator(const ws_text_t* text) {
  return strstr(text->data, "ws_random_") || strstr(text->data, "ws_philox");
}

// The wrappers go to `source`, and the macros that send calls to them to `macros`.
static void emit_generic_functions(const ws_graph_t* graph, ws_text_t* source, ws_text_t* macros) {
  for (size_t i = 0; i < WS_COUNT_OF(families); i++) {
    const char *form = families[i].form, *names = families[i].names;
    for (ws_token_t name; (name = ws_token_next(&names)).length;) {
      const bool is_generic = graph_calls(graph, name, "") || graph_has_field(graph, name),
                 is_single = graph_calls(graph, name, "f");
      const int length = (int)name.length;
      if (is_generic || is_single)
        ws_text_printf(source, "WS_DEFINE_%s(ws_generic_%.*s, %.*s)\n", form, length, name.start,
                       length, name.start);
      if (is_generic)
        ws_text_printf(macros,
                       "#undef %.*s\n#define %.*s(...) WS_CALL_%s(ws_generic_%.*s, __VA_ARGS__)\n",
                       length, name.start, length, name.start, form, length, name.start);
      if (is_single)
        ws_text_printf(
            macros, "#undef %.*sf\n#define %.*sf(...) WS_SINGLE_%s(ws_generic_%.*s, __VA_ARGS__)\n",
            length, name.start, length, name.start, form, length, name.start);
    }
  }
}

static const ws_dtype_t* parameter_dtype(const ws_graph_t* graph, const ws_node_t* node, int i) {
  return graph->nodes[graph->arguments[node->first_argument + i]].dtype;
}

void ws_emit_snippet_head(const ws_graph_t* graph, ws_node_id_t id, ws_text_t* source) {
  const ws_node_t* node = &graph->nodes[id];
  ws_text_printf(source, "WS_FUNCTION void ws_snippet_%d(", id);
  for (int i = 0; i < node->argument_count; i++)
    ws_text_printf(source, "%s%s%s ws_%d", i ? ", " : "",
                   parameter_dtype(graph, node, i)->compute_type,
                   i < node->snippet->input_count ? "" : "*", i);
  ws_text_append(source, ")");
}

static void emit_named_type(const ws_snippet_parameter_t* type, ws_text_t* source) {
  const ws_dtype_t* dtype = type->dtype;
  ws_text_printf(source, "#undef %s\n#define %s %s\n", type->name, type->name, dtype->compute_type);
  if (!dtype->fields || strcmp(type->name, dtype->name) != 0) return;
  const int lanes = dtype->fields->lanes;
  ws_text_printf(source, "#ifndef WS_MAKES_%s\n#define WS_MAKES_%s\nWS_FUNCTION %s ws_make_%s(",
                 dtype->tag, dtype->tag, dtype->compute_type, dtype->tag);
  for (int i = 0; i < lanes; i++)
    ws_text_printf(source, "%s%s ws_%d", i ? ", " : "", dtype->fields->items[i].dtype->compute_type,
                   i);
  ws_text_printf(source, ") { const %s ws_vector = {", dtype->compute_type);
  for (int i = 0; i < lanes; i++) ws_text_printf(source, "ws_%d, ", i);
  ws_text_printf(source, "}; return ws_vector; }\n#define make_%s ws_make_%s\n#endif\n",
                 dtype->name, dtype->tag);
}

static void emit_function(const ws_graph_t* graph, ws_node_id_t id, ws_text_t* source) {
  const ws_node_t* node = &graph->nodes[id];
  const ws_snippet_t* snippet = node->snippet;
  for (int i = 0; i < snippet->count; i++)
    if (snippet->parameters[i].letter)
      ws_text_printf(source, "#undef %c\n#define %c %s\n", snippet->parameters[i].letter,
                     snippet->parameters[i].letter, parameter_dtype(graph, node, i)->compute_type);
  for (int i = 0; i < snippet->type_count; i++) emit_named_type(&snippet->types[i], source);
  ws_source_restart_lines(source, "preamble");
  ws_text_append(source, snippet->preamble.data);
  ws_source_restart_lines(source, "parameters");
  ws_emit_snippet_head(graph, id, source);
  ws_text_append(source, " {");
  for (int i = 0; i < snippet->count; i++)
    ws_text_printf(source, " %s %s = %sws_%d;", parameter_dtype(graph, node, i)->compute_type,
                   snippet->parameters[i].name, i < snippet->input_count ? "" : "*", i);
  // An early return must still store the outputs.
  ws_text_append(source, " {\n#define return goto ws_done");
  ws_source_restart_lines(source, "snippet");
  ws_text_printf(source, "%s\n; } ws_done:", snippet->body.data);
  for (int i = snippet->input_count; i < snippet->count; i++)
    ws_text_printf(source, " *ws_%d = %s;", i, snippet->parameters[i].name);
  ws_text_append(source, " }\n#undef return\n");
  for (int i = 0; i < snippet->count; i++)
    if (snippet->parameters[i].letter)
      ws_text_printf(source, "#undef %c\n", snippet->parameters[i].letter);
}

static void mark_numbers(const ws_dtype_t* dtype, bool* has_dtype) {
  if (!ws_dtype_is_record(dtype)) has_dtype[dtype->code] = true;
  for (size_t i = 0; i < ws_dtype_field_count(dtype); i++)
    mark_numbers(ws_dtype_field(dtype, i)->dtype, has_dtype);
}

// All snippets from the first on are verbatim, and have its preamble.
static void emit_verbatim(const ws_graph_t* graph, const ws_node_t* first, ws_text_t* source) {
  ws_text_append(source, first->snippet->preamble.data);
  for (const ws_node_t* node = first; node < graph->nodes + graph->node_count; node++) {
    if (!node->snippet) continue;
    ws_emit_snippet_head(graph, (ws_node_id_t)(node - graph->nodes), source);
    ws_text_printf(source, " { %s }\n", node->snippet->body.data);
  }
}

void ws_emit_snippets(const ws_graph_t* graph, ws_text_t* source) {
  bool has_snippet = false, has_generator = false, has_dtype[WS_DTYPE_COUNT] = {false};
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->snippet && node->snippet->is_verbatim) {
      emit_verbatim(graph, node, source);
      return;
    }
    has_snippet |= node->kind == WS_NODE_SNIPPET;
    has_generator |= node->snippet && (uses_generator(&node->snippet->body) ||
                                       uses_generator(&node->snippet->preamble));
    if (node->dtype) mark_numbers(node->dtype, has_dtype);
    for (int i = 0; node->snippet && i < node->snippet->type_count; i++)
      mark_numbers(node->snippet->types[i].dtype, has_dtype);
  }
  if (!has_snippet) return;

  ws_text_t macros = {0};
  if (has_generator) ws_embedded_append(source, "random/generator.h");
  ws_embedded_append(source, "snippet/generic.h");
  emit_generic_functions(graph, source, &macros);
  ws_emit_special_calls(graph, source, &macros);
  for (int code = WS_DTYPE_COMPLEX64; code <= WS_DTYPE_COMPLEX128; code++)
    if (has_dtype[code])
      emit_complex_functions(graph, ws_dtype_from_code((ws_dtype_code_t)code), source);
  ws_text_append(source, ws_text_string(&macros));
  source->failed |= macros.failed;
  ws_text_free(&macros);
  for (ws_node_id_t id = 0; id < graph->node_count; id++)
    if (graph->nodes[id].snippet) emit_function(graph, id, source);
}
