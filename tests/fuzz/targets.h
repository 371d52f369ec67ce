// What libFuzzer calls, one function for each parser, with what must hold of any input.
// tests/c/test_parsers.c runs them on the files of corpus/, where what the fuzzer finds is kept.
#ifndef WS_TESTS_FUZZ_TARGETS_H
#define WS_TESTS_FUZZ_TARGETS_H

#include <stdio.h>
#include <stdlib.h>

#include "array/io/npy_header.h"
#include "backend/cpu/code.h"
#include "backend/cuda/ptx.h"
#include "backend/opencl/log.h"
#include "base/hash.h"
#include "base/lines.h"
#include "graph/emit.h"
#include "graph/indexed.h"
#include "graph/snippet.h"
#include "module/declarations.h"
#include "module/signature.h"
#include "runtime/compile/cache.h"
#include "runtime/compile/cache_entry.h"
#include "runtime/compile/includes.h"
#include "warpsmith/fields.h"

static inline void hold(bool condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n  last error: %s\n", what, ws_last_error());
  abort();
}
#define HOLD(condition) hold(condition, #condition)

// A zero-terminated copy with no room to spare, so that a sanitizer sees any read past it.
static inline char* exact_string(const char* data, size_t size) {
  char* text = calloc(size + 1, 1);
  HOLD(text != NULL);
  return size ? memcpy(text, data, size) : text;
}

// The input up to the next form feed, which is then passed.
static inline char* take_part(const char** data, size_t* size) {
  const char* end = *size ? memchr(*data, '\f', *size) : NULL;
  const size_t length = end ? (size_t)(end - *data) : *size;
  char* part = exact_string(*data, length);
  *data += length + (end != NULL);
  *size -= length + (end != NULL);
  return part;
}

// A header that is read can be written, and then reads the same.
static inline void check_round_trip(const ws_layout_t* layout) {
  ws_text_t header = {0}, swaps = {0};
  ws_axes_t axes;
  ws_layout_t again = ws_layout_in(&axes, NULL, 0);
  HOLD(!ws_npy_header_write(layout, &header) && header.size % 64 == 0);
  const int version = (unsigned char)header.data[WS_NPY_MAGIC_SIZE];
  HOLD(!ws_npy_header_parse(header.data + (version == 1 ? 10 : 12), version, &again, &swaps));
  HOLD(again.dtype == layout->dtype && ws_shape_equal(&again, layout));
  ws_text_free(&header);
  ws_text_free(&swaps);
}

// Each target returns whether the parser accepted the input.
static inline bool fuzz_npy_header(const char* data, size_t size) {
  char* text = exact_string(data, size);
  bool is_accepted = false;
  for (int version = 2; version <= 3; version++) {
    ws_axes_t axes;
    ws_layout_t layout = ws_layout_in(&axes, NULL, 0);
    ws_text_t swaps = {0};
    const ws_status_t status = ws_npy_header_parse(text, version, &layout, &swaps);
    HOLD(!status || status == WS_ERROR_VALUE || status == WS_ERROR_TYPE);
    if (!status) {
      HOLD(swaps.size == (size_t)layout.dtype->size);
      check_round_trip(&layout);
      char* declaration = NULL;
      HOLD(!layout.dtype->fields || !ws_dtype_declaration(layout.dtype, "thing", &declaration));
      ws_string_free(declaration);
    }
    is_accepted |= !status;
    ws_text_free(&swaps);
  }
  free(text);
  return is_accepted;
}

// A table of kernels, then their source.
static inline bool fuzz_signature(const char* data, size_t size) {
  char *table = take_part(&data, &size), *source = take_part(&data, &size);
  ws_strings_t names = {0};
  bool is_accepted = false;
  ws_signature_list(table, &names);
  for (size_t i = 0; i < names.count; i++) {
    const char* line = ws_signature_find(table, names.items[i]);
    ws_signature_t signature = {0};
    if (line && !ws_signature_parse(line, *source ? source : NULL, &signature)) {
      HOLD(ws_string_starts_with(signature.text.data, signature.name));
      is_accepted = true;
    }
    ws_signature_free(&signature);
  }
  ws_strings_free(&names);
  free(table);
  free(source);
  return is_accepted;
}

static inline bool fuzz_declarations(const char* data, size_t size) {
  char* source = exact_string(data, size);
  ws_strings_t kernels = {0};
  ws_declarations_list(source, &kernels, &kernels);
  for (size_t i = 0; i < kernels.count; i++) {
    ws_strings_t parameters = {0};
    ws_declarations_parameters(source, kernels.items[i], &parameters);
    HOLD(parameters.count % 2 == 0);
    HOLD(ws_declarations_count(source, kernels.items[i]) > 0);
    (void)ws_declarations_thread_bound(source, kernels.items[i]);
    ws_strings_free(&parameters);
  }
  const bool is_accepted = kernels.count > 0;
  ws_strings_free(&kernels);
  free(source);
  return is_accepted;
}

static inline bool fuzz_ptx(const char* data, size_t size) {
  char* ptx = exact_string(data, size);
  ws_text_t table = {0};
  ws_ptx_list_variables(ptx, &table);
  const bool is_accepted = ws_ptx_parameter_is_float(ptx, "k", 1) && table.size;
  HOLD(!table.size || table.data[table.size - 1] == '\n');
  ws_text_free(&table);
  free(ptx);
  return is_accepted;
}

// The inputs, the outputs and the body.
static inline bool fuzz_snippet(const char* data, size_t size) {
  char* parts[3];
  for (int i = 0; i < 3; i++) parts[i] = take_part(&data, &size);
  ws_snippet_t snippet = {0};
  const ws_status_t status = ws_snippet_init(&snippet, parts[0], parts[1], parts[2], NULL);
  HOLD(!status || status == WS_ERROR_VALUE);
  HOLD(status || (snippet.input_count < snippet.count));
  for (int i = 0; !status && i < snippet.count; i++)
    HOLD(*snippet.parameters[i].name &&
         !snippet.parameters[i].dtype != !snippet.parameters[i].letter);
  ws_snippet_free(&snippet);
  for (int i = 0; i < 3; i++) free(parts[i]);
  return !status;
}

// The body of an indexed snippet with a pointer x and a number k, then its preamble.
static inline bool fuzz_indexed(const char* data, size_t size) {
  char *body = take_part(&data, &size), *preamble = take_part(&data, &size);
  const ws_indexed_parameter_t parameters[] = {{"x", "float", WS_FLOAT32, true, false},
                                               {"k", "int", WS_INT32, false, false}};
  ws_indexed_source_t source = {0};
  ws_graph_t* graph;
  ws_snippet_t snippet = {0};
  ws_text_t text = {0};
  HOLD(!ws_graph_create(&graph));
  if (!ws_indexed_source_init(
          &source, &WS_DESC(ws_indexed_desc_t, 2, parameters, body, .preamble = preamble))) {
    ws_indexed_build(&source, &(ws_indexed_form_t){.elements = source.by_element}, &snippet, graph);
    HOLD(!graph->status);
    ws_emit_graph(graph, &text);
    ws_emit_snippets(graph, &text);
  }
  const bool is_by_element = source.by_element & source.assigned;
  ws_text_free(&text);
  ws_graph_free(graph, free);
  ws_snippet_free(&snippet);
  ws_indexed_source_free(&source);
  free(body);
  free(preamble);
  return is_by_element;
}

// An entry for the key "key". Its checksum is mended, which no search would manage.
static inline bool fuzz_cache_entry(const char* data, size_t size) {
  const size_t checked = offsetof(ws_cache_header_t, key_size);
  ws_text_t entry = {.data = exact_string(data, size), .size = size}, again = {0};
  const ws_text_t key = {.data = "key", .size = 3};
  if (size >= checked) {
    const uint64_t checksum = ws_hash(data + checked, size - checked);
    memcpy(entry.data + offsetof(ws_cache_header_t, checksum), &checksum, sizeof checksum);
  }
  ws_image_t image = {0};
  const bool is_accepted = ws_cache_entry_decode(&entry, &key, &image);
  if (is_accepted) {
    ws_cache_entry_encode(&key, &image, &again);
    HOLD(again.size == size && memcmp(again.data, entry.data, size) == 0);
    ws_image_free(&image);
    entry.data[size / 2] ^= 1;
    HOLD(!ws_cache_entry_decode(&entry, &key, &image));
  }
  ws_text_free(&again);
  free(entry.data);
  return is_accepted;
}

static inline bool is_header(const char* file) { return strstr(file, ".h"); }

// A shared library or an object file, with its table of lines. A cubin is one too.
static inline bool fuzz_elf(const char* data, size_t size) {
  ws_text_t file = {.data = exact_string(data, size), .size = size}, path = {0};
  const bool is_whole = ws_elf_is_whole(&file);
  bool has_line = false, has_variable = false;
  ws_elf_symbol_t symbol;
  for (size_t i = 0; is_whole && i < 64 && ws_elf_symbol(&file, i, &symbol); i++) {
    HOLD(ws_cpu_variable_name(symbol.name).length <= strlen(symbol.name));
    has_variable |= symbol.is_variable && !ws_elf_holds_address(&file, &symbol);
    has_line |= symbol.size && ws_lines_find(&file, symbol.value, is_header, &path);
  }
  if (is_whole) ws_elf_space_variables(&file, WS_CPU_GAP);
  ws_text_free(&path);
  free(file.data);
  return has_line && has_variable;
}

// A compiler's log, then the source.
static inline bool fuzz_opencl_log(const char* data, size_t size) {
  char *log = take_part(&data, &size), *source = take_part(&data, &size);
  ws_text_t relocated = {0};
  ws_opencl_log_relocate(log, source, &relocated);
  const bool has_changed = strcmp(ws_text_string(&relocated), log) != 0;
  HOLD(!has_changed || strstr(log, "<"));
  ws_text_free(&relocated);
  free(log);
  free(source);
  return has_changed;
}

// An option, then a source. Without slashes, what they name lies in the working folder.
static inline bool fuzz_includes(const char* data, size_t size) {
  char* parts[2];
  for (int i = 0; i < 2; i++) {
    parts[i] = take_part(&data, &size);
    for (char* at = parts[i]; (at = strchr(at, '/'));) *at = '_';
  }
  const ws_source_t source = {.text = parts[1],
                              .options = {.items = (const char*[]){parts[0], NULL}, .count = 1}};
  ws_text_t key = {0};
  const bool is_certain = ws_includes_fingerprint(&source, &key);
  ws_text_free(&key);
  for (int i = 0; i < 2; i++) free(parts[i]);
  return is_certain;
}

// tests/fuzz/run compiles this file once for each target.
#ifdef FUZZ_TARGET
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FUZZ_TARGET((const char*)data, size);
  return 0;
}
#endif

#endif
