#include "graph/emit_special.h"

#include "base/token.h"
#include "graph/op_special.h"
#include "graph/snippet.h"

#define ENTRY(name, arity, file, kind) {#name, #name, #file, arity},

static const struct {
  const char *name, *function, *file;
  int arity;
} functions[] = {{"digamma", "psi", "special_gamma", 1},
                 {"i0", "i0", "special_bessel", 1},
                 WS_SPECIAL_FUNCTIONS(ENTRY)};

// The least depth in braces at which the text has the name before a parenthesis, or -1.
static int depth_of_call(const ws_text_t* text, const char* name) {
  const char* cursor = ws_text_string(text);
  int depth = 0, least = -1;
  for (ws_token_t token; (token = ws_token_next(&cursor)).length;) {
    depth += ws_token_is(token, "{") - ws_token_is(token, "}");
    if (ws_token_is(token, name) && ws_token_is(ws_token_peek(cursor), "(") &&
        (least < 0 || depth < least))
      least = depth;
  }
  return least;
}

// A function that a preamble defines for itself keeps the name.
static bool is_called(const ws_graph_t* graph, const char* name) {
  bool is_found = false;
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (!node->snippet || node->snippet->is_verbatim) continue;
    const int depth = depth_of_call(&node->snippet->preamble, name);
    if (depth == 0) return false;
    is_found |= depth > 0 || depth_of_call(&node->snippet->body, name) >= 0;
  }
  return is_found;
}

void ws_special_find_needs(const ws_graph_t* graph, ws_text_t* needs) {
  for (size_t i = 0; i < WS_COUNT_OF(functions); i++)
    if (is_called(graph, functions[i].name)) ws_text_printf(needs, "$[%s]", functions[i].file);
}

void ws_emit_special_calls(const ws_graph_t* graph, ws_text_t* source, ws_text_t* macros) {
  for (size_t i = 0; i < WS_COUNT_OF(functions); i++) {
    const char* name = functions[i].name;
    if (!is_called(graph, name)) continue;
    ws_text_printf(source, "WS_DEFINE_REAL_%d(ws_generic_%s, ws_special_%s)\n", functions[i].arity,
                   name, functions[i].function);
    ws_text_printf(macros,
                   "#undef %s\n#define %s(...) WS_CALL_REAL_%d(ws_generic_%s, __VA_ARGS__)\n", name,
                   name, functions[i].arity, name);
  }
}
