#include "backend/cuda_source.h"

#include <inttypes.h>
#include <string.h>

#include "base/embedded.h"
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

void ws_cuda_source_describe(ws_image_t* image, const char* name, const char* symbol, size_t count,
                             const uint64_t* codes) {
  ws_text_printf(&image->kernels, "%s\t%s\t", name, symbol);
  for (size_t i = 0; i < count; i++) ws_text_printf(&image->kernels, "%" PRIu64 "\t\t\t", codes[i]);
  ws_text_append(&image->kernels, "\n");
}
