#include "base/memory.h"

#include <stdatomic.h>

#include "base/error.h"

static _Atomic(const ws_host_cache_t*) host_cache;
static _Thread_local size_t refused;

void ws_memory_set_cache(const ws_host_cache_t* cache) { host_cache = cache; }

void ws_memory_make_room(size_t size) {
  const ws_host_cache_t* cache = host_cache;
  refused = size;
  if (cache) cache->release();
}

void ws_memory_explain(void) {
  const ws_host_cache_t* cache = host_cache;
  if (refused)
    ws_error_set("cannot allocate %zu bytes of host memory", refused);
  else
    ws_error_set("out of host memory");
  if (cache) cache->explain();
}
