// Compiled images, kept in memory and on the disk. A key is all that decides a compile's result.
// The cache is a convenience: whatever goes wrong with it reads as a miss.
#ifndef WS_RUNTIME_COMPILE_CACHE_H
#define WS_RUNTIME_COMPILE_CACHE_H

#include "backend/backend.h"
#include "warpsmith/cache.h"

// Warns, once, of a limit that is no size, and of a folder that others can write.
WS_MUST_CHECK ws_status_t ws_cache_check_folder(void);

// Fills in an empty image.
bool ws_cache_find(const ws_text_t* key, ws_image_t* image);
void ws_cache_store(const ws_text_t* key, const ws_image_t* image);

void ws_cache_count_compile(void);

void ws_image_free(ws_image_t* image);

#endif
