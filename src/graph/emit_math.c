// The records and the files of kernels/math that a program needs, each once.
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "graph/emit.h"
#include "graph/emit_special.h"
#include "layout/fields.h"

typedef struct math_t {
  ws_text_t* source;
  ws_text_t done;  // "[path tag]" for each
  const char* snippet_needs[WS_COMPLEX_FILES];
} math_t;

static bool is_first(math_t* math, const char* path, const ws_dtype_t* dtype) {
  char mark[128];
  snprintf(mark, sizeof mark, "[%s %s]", path, dtype->tag);
  if (math->done.failed || strstr(ws_text_string(&math->done), mark)) return false;
  ws_text_append(&math->done, mark);
  return true;
}

static const char* content_of(const char* path) {
  for (const ws_embedded_file_t* file = ws_embedded_files; file->path; file++)
    if (strcmp(file->path, path) == 0) return file->content;
  return "";
}

static void emit_file(math_t* math, const char* name, size_t length, const ws_dtype_t* dtype);

static void emit_needs(math_t* math, const char* text, const ws_dtype_t* dtype) {
  for (const char* at = text; (at = strchr(at, '$')); at++) {
    if (at[1] != '[' && at[1] != '{') continue;
    const ws_dtype_t* own = at[1] == '[' ? dtype : ws_dtype_real(dtype);
    emit_file(math, at + 2, strcspn(at + 2, "]}"), own);
  }
}

static void emit_basics(math_t* math, const ws_dtype_t* dtype) {
  if (dtype->kind == WS_KIND_FLOAT) return;
  const char* name = dtype->kind == WS_KIND_COMPLEX ? "complex" : "integer";
  emit_file(math, name, strlen(name), dtype);
}

static void emit_file(math_t* math, const char* name, size_t length, const ws_dtype_t* dtype) {
  char path[96];
  snprintf(path, sizeof path, "math/%.*s.h", (int)length, name);
  if (!is_first(math, path, dtype)) return;
  emit_basics(math, dtype);
  emit_needs(math, content_of(path), dtype);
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

static void emit_type(math_t* math, const ws_dtype_t* dtype) {
  if (dtype->kind == WS_KIND_COMPLEX) {
    emit_basics(math, dtype);
    for (int i = 0; i < WS_COMPLEX_FILES; i++)
      if (math->snippet_needs[i]) emit_needs(math, math->snippet_needs[i], dtype);
  }
  if (!ws_dtype_is_record(dtype) || !is_first(math, "record", dtype)) return;
  for (int i = 0; i < dtype->fields->count; i++) emit_type(math, dtype->fields->items[i].dtype);
  ws_source_restart_lines(math->source, "records");
  ws_emit_record(dtype, math->source);
}

void ws_emit_math(const ws_graph_t* graph, ws_text_t* source) {
  math_t math = {.source = source};
  ws_snippets_find_complex_needs(graph, math.snippet_needs);
  const ws_node_t* const end = graph->nodes + graph->node_count;
  for (const ws_node_t* node = graph->nodes; node < end; node++) {
    for (int i = 0; node->snippet && i < node->snippet->type_count; i++)
      emit_type(&math, node->snippet->types[i].dtype);
  }
  for (const ws_node_t* node = graph->nodes; node < end; node++) {
    if (node->dtype) emit_type(&math, node->dtype);
    if (node->dtype && node->kind == WS_NODE_DRAW) {
      if (is_first(&math, "generator", WS_UINT32)) ws_embedded_append(source, "random/generator.h");
      emit_needs(&math, "$[draw]", node->dtype);
    }
    if (node->kind != WS_NODE_OP || ws_dtype_is_record(node->domain)) continue;
    const char* expression = node->expression;
    if (strstr(expression, "$t")) emit_basics(&math, ws_dtype_widen_half(node->domain));
    emit_needs(&math, expression, ws_dtype_widen_half(node->domain));
  }
  ws_text_t special = {0};
  ws_special_find_needs(graph, &special);
  emit_needs(&math, ws_text_string(&special), WS_FLOAT32);
  source->failed |= math.done.failed || special.failed;
  ws_text_free(&special);
  ws_text_free(&math.done);
}
