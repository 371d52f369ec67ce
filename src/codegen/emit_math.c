#include "codegen/emit_math.h"

#include <string.h>

#include "base/embedded.h"

// Each is appended once for every dtype that needs it, and may use those before it.
static const struct {
  ws_math_t math;
  ws_kind_t kind;
  const char* path;
} typed_files[] = {
    {WS_MATH_MORE, WS_KIND_UNSIGNED, "math/integer_more.h"},
    {WS_MATH_MORE, WS_KIND_SIGNED, "math/integer_more.h"},
    {WS_MATH_MORE, WS_KIND_FLOAT, "math/real_more.h"},
    {WS_MATH_MORE, WS_KIND_COMPLEX, "math/complex_more.h"},
    {WS_MATH_EXPONENTIAL, WS_KIND_COMPLEX, "math/complex_exponential.h"},
    {WS_MATH_INVERSE, WS_KIND_COMPLEX, "math/complex_inverse.h"},
};

static void emit_typed(const ws_dtype_t* dtype, const char* path, ws_text_t* source) {
  const ws_dtype_t* part = ws_dtype_real(dtype);
  ws_text_printf(source,
                 "\n#define WS_T %s\n#define WS_OF(name) name##_%s\n#define WS_UNSIGNED %s\n"
                 "#define WS_PART %s\n#define WS_REAL(digits) %s\n",
                 dtype->compute_type, dtype->tag, dtype->size == 8 ? "ws_u64" : "ws_u32",
                 part->compute_type, part == WS_FLOAT64 ? "digits" : "digits##f");
  ws_embedded_append(source, path);
  ws_text_append(source,
                 "#undef WS_T\n#undef WS_OF\n#undef WS_UNSIGNED\n#undef WS_PART\n#undef WS_REAL\n");
}

void ws_emit_math(const ws_graph_t* graph, ws_text_t* source) {
  unsigned needs[WS_DTYPE_COUNT] = {0};
  bool needs_elementary = false;
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->kind != WS_NODE_OP) continue;
    const char* expression = ws_op_expression((ws_op_t)node->number, node->domain);
    needs_elementary |= strstr(expression, "WS_MATH") != NULL;
    if (!strstr(expression, "$t")) continue;
    const unsigned math = ws_op_row((ws_op_t)node->number)->math;
    needs[(node->domain == WS_FLOAT16 ? WS_FLOAT32 : node->domain)->code] |= math;
    needs_elementary |= node->domain->kind == WS_KIND_FLOAT && (math & WS_MATH_MORE);
  }
  if (needs_elementary) ws_embedded_append(source, "math/elementary.h");
  for (int code = 0; code < WS_DTYPE_COUNT; code++) {
    const ws_dtype_t* dtype = ws_dtype_from_code((ws_dtype_code_t)code);
    for (size_t i = 0; i < WS_COUNT_OF(typed_files); i++)
      if ((needs[code] & typed_files[i].math) && typed_files[i].kind == dtype->kind)
        emit_typed(dtype, typed_files[i].path, source);
  }
}
