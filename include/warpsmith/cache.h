// The cache of compiled kernels.
#ifndef WARPSMITH_CACHE_H
#define WARPSMITH_CACHE_H

#include "warpsmith/base.h"

typedef struct ws_cache_info_t {
  size_t struct_size;
  uint64_t compiles;   // programs compiled by this process
  uint64_t disk_hits;  // programs that this process loaded from the disk instead
  // WARPSMITH_CACHE_DIR, else a folder in the user's cache folder; empty if there is neither.
  // Valid until this thread's next call of ws_cache_info.
  const char* path;
  // WARPSMITH_CACHE_SIZE, in bytes. Beyond it, the least recently used entries are removed.
  uint64_t limit;
} ws_cache_info_t;

// The caller sets out_info->struct_size.
WS_STATUS_API ws_cache_info(ws_cache_info_t* out_info);

// Counts the entries on the disk and their bytes.
WS_STATUS_API ws_cache_usage(uint64_t* out_entries, uint64_t* out_bytes);

// Removes the entries on the disk and the drafts that stopped processes left, and no other file.
WS_STATUS_API ws_cache_clear(void);

#endif
