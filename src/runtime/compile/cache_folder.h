// The compile cache's folder. It has no lock: an entry appears by renaming and goes by unlinking,
// so any process may stop at any moment.
#ifndef WS_RUNTIME_COMPILE_CACHE_FOLDER_H
#define WS_RUNTIME_COMPILE_CACHE_FOLDER_H

#include "base/os/file.h"

typedef struct ws_path_t {
  char text[WS_MAX_PATH];
} ws_path_t;

// Empty if there is none.
ws_path_t ws_cache_folder(void);
// The most bytes of entries that it should hold.
uint64_t ws_cache_limit(void);

// Appends the entry that a key's hash names. False if there is none that can be trusted.
bool ws_cache_folder_read(uint64_t hash, ws_text_t* entry);
// Notes that the entry was used, which keeps it longer.
void ws_cache_folder_touch(uint64_t hash);
// Adds the entry if it can, and removes the least recently used ones beyond the limit.
void ws_cache_folder_write(uint64_t hash, const ws_text_t* entry);

#endif
