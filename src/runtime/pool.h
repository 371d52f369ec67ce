// A device's cache of freed buffers, and its accounts.
#ifndef WS_RUNTIME_POOL_H
#define WS_RUNTIME_POOL_H

#include "base/thread.h"
#include "runtime/buffer.h"

enum { WS_POOL_BINS_PER_DOUBLING = 8, WS_POOL_BINS = 64 * WS_POOL_BINS_PER_DOUBLING };

typedef struct ws_pool_t {
  ws_mutex_t lock;
  uint64_t used, cached, peak_used, limit;
  ws_buffer_t* bins[WS_POOL_BINS];  // by capacity; the latest to be freed comes first
} ws_pool_t;

void ws_pool_init(ws_pool_t* pool);

#endif
