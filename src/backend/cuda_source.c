#include "backend/cuda_source.h"

#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/os/file.h"
#include "base/token.h"

// A qualified name finds what a using-directive brings in only if nothing else has that name.
void ws_cuda_source_append_probes(ws_text_t* text, const ws_strings_t* kernels) {
  if (!kernels->count) return;
  ws_embedded_append(text, "cuda/signature.h");
  ws_text_append(text, "namespace ws_undeclared {\n");
  for (size_t i = 0; i < kernels->count; i++) {
    const ws_token_t token = ws_token_peek(kernels->items[i]);
    if (ws_token_is_identifier(token) && token.length == strlen(kernels->items[i]))
      ws_text_printf(text, "__device__ ws_no_kernel %s;\n", kernels->items[i]);
  }
  ws_text_append(text, "}\nusing namespace ws_undeclared;\n");
}

size_t ws_cuda_source_name_length(const char* kernel) {
  size_t length = strlen(kernel);
  if (!length || kernel[length - 1] != ')') return length;
  int depth = 0;
  do {
    length--;
    depth += (kernel[length] == ')') - (kernel[length] == '(');
  } while (depth && length);
  return length;
}

void ws_cuda_source_append_address(ws_text_t* text, const char* kernel) {
  const size_t length = ws_cuda_source_name_length(kernel);
  if (kernel[length])
    ws_text_printf(text, "static_cast<void (*)%s>(&::%.*s)", kernel + length, (int)length, kernel);
  else
    ws_text_printf(text, "&::%s", kernel);
}

void ws_cuda_source_describe(ws_image_t* image, const char* name, const char* symbol, size_t count,
                             const unsigned long long* codes) {
  ws_text_printf(&image->kernels, "%s\t%s\t", name, symbol);
  for (size_t i = 0; i < count; i++) ws_text_printf(&image->kernels, "%llu\t\t\t", codes[i]);
  ws_text_append(&image->kernels, "\n");
}

// Leaves out a header that `toolkit`, which may be NULL, has itself.
static void add_header(ws_headers_t* headers, const char* toolkit, const char* name,
                       const char* content) {
  char path[WS_MAX_PATH];
  ws_file_info_t info;
  snprintf(path, sizeof path, "%s/%s", toolkit ? toolkit : "", name);
  if (headers->count == WS_MAX_HEADERS || (toolkit && ws_file_info(path, &info))) return;
  headers->names[headers->count] = name;
  headers->contents[headers->count++] = content;
}

static void add_folder(ws_headers_t* headers, const char* toolkit, const char* folder) {
  for (const ws_embedded_file_t* file = ws_embedded_files; file->path; file++)
    if (ws_string_starts_with(file->path, folder))
      add_header(headers, toolkit, file->path + strlen(folder), file->content);
}

void ws_cuda_headers_list(const char* toolkit, ws_headers_t* out_headers) {
  static const char* const aliases[][2] = {
      {"cassert", "#include <assert.h>\n"}, {"cfloat", "#include <float.h>\n"},
      {"climits", "#include <limits.h>\n"}, {"cmath", "#include <math.h>\n"},
      {"cstddef", "#include <stddef.h>\n"}, {"cstdint", "#include <stdint.h>\n"},
      {"cstdio", "#include <stdio.h>\n"},   {"cstdlib", "#include <stdlib.h>\n"},
      {"cstring", "#include <string.h>\n"}, {"inttypes.h", "#include <stdint.h>\n"}};
  // What device code needs of these is built in.
  static const char* const needless[] = {"assert.h", "stdbool.h", "cuda.h",
                                         "device_launch_parameters.h", "math_functions.h"};
  static const char* const needless_in_toolkit[] = {"cuda_runtime.h",     "cuda_runtime_api.h",
                                                    "device_functions.h", "vector_functions.h",
                                                    "vector_types.h",     "curand.h"};
  out_headers->count = 0;
  add_folder(out_headers, NULL, "libc/");
  for (size_t i = 0; i < WS_COUNT_OF(aliases); i++)
    add_header(out_headers, NULL, aliases[i][0], aliases[i][1]);
  for (size_t i = 0; i < WS_COUNT_OF(needless); i++)
    add_header(out_headers, NULL, needless[i], "\n");

  add_folder(out_headers, toolkit, "toolkit/");
  for (size_t i = 0; i < WS_COUNT_OF(needless_in_toolkit); i++)
    add_header(out_headers, toolkit, needless_in_toolkit[i], "\n");
}

bool ws_cuda_source_may_include(const ws_source_t* source) {
  for (size_t i = 0; i < source->options.count; i++)
    if (strstr(source->options.items[i], "include")) return true;
  return (!source->is_builtin || source->has_user_code) && strstr(source->text, "include");
}
