// A map from byte strings to pointers that only grows. Look-ups take no lock.
#ifndef WS_BASE_MAP_H
#define WS_BASE_MAP_H

#include <stdatomic.h>

#include "base/error.h"

// Starts as {0}.
typedef struct ws_map_t {
  _Atomic(struct ws_map_table_t*) table;
} ws_map_t;

typedef void (*ws_map_release_t)(void* value);

// NULL if the key is absent.
void* ws_map_find(const ws_map_t* map, const void* key, size_t size);

// Takes over `*value`. If another thread has added the key meanwhile, releases it and sets `*value`
// to the one in the map. Also releases it on failure.
WS_MUST_CHECK ws_status_t ws_map_add(ws_map_t* map, const void* key, size_t size,
                                     ws_map_release_t release, void** value);

// No other thread may be using the map.
void ws_map_free(ws_map_t* map, ws_map_release_t release);

#endif
