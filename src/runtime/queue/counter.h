// A number that advances each time that a launch is issued with it, be that plainly or in a replay.
// It is how a random generator keeps its place.
#ifndef WS_RUNTIME_QUEUE_COUNTER_H
#define WS_RUNTIME_QUEUE_COUNTER_H

#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"

typedef struct ws_counter_t {
  ws_refcount_t references;
  _Atomic uint64_t value;
} ws_counter_t;

WS_MUST_CHECK static inline ws_status_t ws_counter_create(uint64_t value,
                                                          ws_counter_t** out_counter) {
  ws_counter_t* counter = ws_malloc(sizeof *counter);
  if (!counter) return WS_FAIL_HOST_MEMORY();
  atomic_init(&counter->references, 1);
  atomic_init(&counter->value, value);
  *out_counter = counter;
  return WS_OK;
}

static inline void ws_counter_release(ws_counter_t* counter) {
  if (counter && ws_refcount_release(&counter->references)) free(counter);
}

#endif
