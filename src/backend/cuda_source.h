// What the two back ends that compile CUDA source share.
#ifndef WS_BACKEND_CUDA_SOURCE_H
#define WS_BACKEND_CUDA_SOURCE_H

#include "backend/backend.h"

// Appends, after a user's source, the templates of kernels/cuda/signature.h, and stand-ins that let
// `&::name` compile for each of `kernels` that the source does not declare.
void ws_cuda_source_append_probes(ws_text_t* text, const ws_strings_t* kernels);

// The length of a kernel's name without the parameters that may follow it.
size_t ws_cuda_source_name_length(const char* kernel);
// Appends the expression for a kernel's address.
void ws_cuda_source_append_address(ws_text_t* text, const char* kernel);

// Appends a kernel's line to an image's table.
void ws_cuda_source_describe(ws_image_t* image, const char* name, const char* symbol, size_t count,
                             const unsigned long long* codes);

// The headers that the library supplies, by the names that a source includes.
enum { WS_MAX_HEADERS = 96 };
typedef struct ws_headers_t {
  int count;
  const char *names[WS_MAX_HEADERS], *contents[WS_MAX_HEADERS];
} ws_headers_t;

// Lists those of the C library, and stand-ins for those of CUDA's that the folder `toolkit` lacks.
// It is NULL if there is none.
void ws_cuda_headers_list(const char* toolkit, ws_headers_t* out_headers);

bool ws_cuda_source_may_include(const ws_source_t* source);

#endif
