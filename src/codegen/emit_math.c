// The files of kernels/math that a program needs, each instantiated once for a dtype.
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "codegen/emit.h"

typedef struct math_t {
  ws_text_t* source;
  ws_text_t done;  // "[path tag]" for each
} math_t;

static void emit_file(math_t* math, const char* name, size_t length, const ws_dtype_t* dtype);

static void emit_needs(math_t* math, const char* text, const ws_dtype_t* dtype) {
  for (const char* at = text; (at = strchr(at, '$')); at++) {
    if (at[1] != '[' && at[1] != '{') continue;
    const ws_dtype_t* own = at[1] == '[' ? dtype : ws_dtype_real(dtype);
    emit_file(math, at + 2, strcspn(at + 2, "]}"), own);
  }
}

static const char* basic_file(const ws_dtype_t* dtype) {
  if (dtype->kind == WS_KIND_COMPLEX) return "complex";
  return dtype->kind == WS_KIND_FLOAT ? "real" : "integer";
}

static void emit_basics(math_t* math, const ws_dtype_t* dtype) {
  emit_file(math, basic_file(dtype), strlen(basic_file(dtype)), dtype);
}

static void emit_file(math_t* math, const char* name, size_t length, const ws_dtype_t* dtype) {
  char path[96], mark[128];
  snprintf(path, sizeof path, "math/%.*s.h", (int)length, name);
  snprintf(mark, sizeof mark, "[%s %s]", path, dtype->tag);
  if (math->done.failed || strstr(ws_text_string(&math->done), mark)) return;
  ws_text_append(&math->done, mark);
  emit_basics(math, dtype);
  for (const ws_embedded_file_t* file = ws_embedded_files; file->path; file++)
    if (strcmp(file->path, path) == 0) emit_needs(math, file->content, dtype);
  ws_text_printf(math->source,
                 "\n#define WS_T %s\n#define WS_OF(name) name##_%s\n#define WS_UNSIGNED %s\n"
                 "#define WS_PART %s\n#define WS_OF_PART(name) name##_%s\n"
                 "#define WS_PART_SIZE %d\n",
                 dtype->compute_type, dtype->tag, ws_wrapping_type(dtype),
                 ws_dtype_real(dtype)->compute_type, ws_dtype_real(dtype)->tag,
                 ws_dtype_real(dtype)->size);
  ws_embedded_append(math->source, path);
  ws_text_append(math->source,
                 "#undef WS_T\n#undef WS_OF\n#undef WS_UNSIGNED\n#undef WS_PART\n"
                 "#undef WS_OF_PART\n#undef WS_PART_SIZE\n");
}

static bool has_snippet(const ws_graph_t* graph) {
  for (int i = 0; i < graph->node_count; i++)
    if (graph->nodes[i].kind == WS_NODE_SNIPPET) return true;
  return false;
}

void ws_emit_math(const ws_graph_t* graph, ws_text_t* source) {
  math_t math = {.source = source};
  const char* snippet_needs = "";
  for (const ws_embedded_file_t* file = ws_embedded_files; file->path; file++)
    if (strcmp(file->path, "snippet/complex.h") == 0 && has_snippet(graph))
      snippet_needs = file->content;
  for (const ws_node_t* node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->dtype && node->dtype->kind == WS_KIND_COMPLEX) {
      emit_basics(&math, node->dtype);
      emit_needs(&math, snippet_needs, node->dtype);
    }
    if (node->kind != WS_NODE_OP) continue;
    const char* expression = ws_op_row((ws_op_t)node->number)->expressions[node->domain->kind];
    if (strstr(expression, "$t")) emit_basics(&math, ws_helper_dtype(node->domain));
    emit_needs(&math, expression, ws_helper_dtype(node->domain));
  }
  source->failed |= math.done.failed;
  ws_text_free(&math.done);
}
