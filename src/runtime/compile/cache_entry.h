// The bytes of one entry of the compile cache: a header, then the whole key, the table of kernels
// and the binary. Holding the key itself means that two keys with one hash are never confused.
#ifndef WS_RUNTIME_COMPILE_CACHE_ENTRY_H
#define WS_RUNTIME_COMPILE_CACHE_ENTRY_H

#include "backend/backend.h"

typedef struct ws_cache_header_t {
  char magic[8];      // ends with the format's version
  uint64_t checksum;  // of all that follows it
  uint64_t key_size, kernels_size, binary_size;
} ws_cache_header_t;

void ws_cache_entry_encode(const ws_text_t* key, const ws_image_t* image, ws_text_t* entry);

// Fills in an empty image. False unless the entry is whole, of this format, and for that key.
bool ws_cache_entry_decode(const ws_text_t* entry, const ws_text_t* key, ws_image_t* image);

#endif
