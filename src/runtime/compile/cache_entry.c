#include "runtime/compile/cache_entry.h"

#include "base/hash.h"
#include "runtime/compile/cache.h"

#define MAGIC "WSCACHE1"

enum { CHECKED_FROM = offsetof(ws_cache_header_t, key_size) };

void ws_cache_entry_encode(const ws_text_t* key, const ws_image_t* image, ws_text_t* entry) {
  ws_cache_header_t header = {.key_size = key->size,
                              .kernels_size = image->kernels.size,
                              .binary_size = image->binary.size};
  memcpy(header.magic, MAGIC, sizeof header.magic);
  ws_text_write(entry, &header, sizeof header);
  ws_text_write(entry, key->data, key->size);
  ws_text_write(entry, image->kernels.data, image->kernels.size);
  ws_text_write(entry, image->binary.data, image->binary.size);
  if (entry->failed) return;
  header.checksum = ws_hash(entry->data + CHECKED_FROM, entry->size - CHECKED_FROM);
  memcpy(entry->data, &header, sizeof header);
}

// Checks everything first, since a damaged binary can crash the driver that loads it.
bool ws_cache_entry_decode(const ws_text_t* entry, const ws_text_t* key, ws_image_t* image) {
  ws_cache_header_t header;
  if (entry->size < sizeof header + key->size) return false;
  memcpy(&header, entry->data, sizeof header);
  const size_t rest = entry->size - sizeof header - key->size;
  if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0 || header.key_size != key->size ||
      header.kernels_size > rest || header.binary_size != rest - header.kernels_size ||
      memcmp(entry->data + sizeof header, key->data, key->size) != 0 ||
      header.checksum != ws_hash(entry->data + CHECKED_FROM, entry->size - CHECKED_FROM))
    return false;
  const char* kernels = entry->data + sizeof header + key->size;
  ws_text_write(&image->kernels, kernels, header.kernels_size);
  ws_text_write(&image->binary, kernels + header.kernels_size, header.binary_size);
  if (!image->kernels.failed && !image->binary.failed) return true;
  ws_image_free(image);
  return false;
}
