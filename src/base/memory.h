// Host memory. What fails is tried again once the cpu's cache of freed arrays has been released, so
// all of the library's allocations come from here. They end with plain free.
#ifndef WS_BASE_MEMORY_H
#define WS_BASE_MEMORY_H

#include <stdbool.h>
#include <stdlib.h>

// Neither may allocate, call a hook, or take a lock that is held while something allocates.
typedef struct ws_host_cache_t {
  void (*release)(void);
  void (*explain)(void);  // adds its accounts to this thread's message
} ws_host_cache_t;

void ws_memory_set_cache(const ws_host_cache_t* cache);

// Call it when `size` bytes have been refused, before the second try.
__attribute__((cold)) void ws_memory_make_room(size_t size);

// Sets the message for the allocation that this thread was refused last.
__attribute__((cold)) void ws_memory_explain(void);

static inline void* ws_malloc(size_t size) {
  void* data = malloc(size);
  if (data) return data;
  ws_memory_make_room(size);
  return malloc(size);
}

static inline void* ws_calloc(size_t count, size_t size) {
  void* data = calloc(count, size);
  if (data) return data;
  ws_memory_make_room(count * size);
  return calloc(count, size);
}

// The size is not 0.
static inline void* ws_realloc(void* old, size_t size) {
  void* data = realloc(old, size);
  if (data) return data;
  ws_memory_make_room(size);
  return realloc(old, size);
}

#endif
