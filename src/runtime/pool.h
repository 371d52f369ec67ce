// A device's cache of freed buffers, and its accounts.
#ifndef WS_RUNTIME_POOL_H
#define WS_RUNTIME_POOL_H

#include "base/thread.h"
#include "runtime/buffer.h"

enum { WS_POOL_BINS_PER_DOUBLING = 8, WS_POOL_BINS = 64 * WS_POOL_BINS_PER_DOUBLING };

typedef struct ws_buffer_list_t {
  ws_buffer_t* first;
  _Atomic int64_t count, bytes;  // may be read without the lock
} ws_buffer_list_t;

static inline void ws_buffer_list_add(ws_buffer_list_t* list, ws_buffer_t* buffer) {
  buffer->next = list->first;
  list->first = buffer;
  list->count++;
  list->bytes += buffer->capacity;
}

static inline ws_buffer_t* ws_buffer_list_take(ws_buffer_list_t* list) {
  ws_buffer_t* first = list->first;
  list->first = NULL;
  list->count = 0;
  list->bytes = 0;
  return first;
}

typedef struct ws_pool_t {
  ws_mutex_t lock;
  uint64_t used, cached, peak_used, limit;
  ws_buffer_t* bins[WS_POOL_BINS];  // by capacity; the latest to be freed comes first
  ws_buffer_t* newest;       // starts the list of all buffers, cached and foreign ones included
  ws_buffer_list_t escaped;  // freed, and counted as cached, but perhaps still in use
  ws_buffer_list_t retired;  // foreign ones that wait for queued work
} ws_pool_t;

void ws_pool_init(ws_device_t* device);

// WS_ERROR_MEMORY, with a message that adds the device's accounts to `what`.
WS_MUST_CHECK ws_status_t ws_pool_fail(ws_device_t* device, const char* what);

// If `*status` is a lack of memory, releases the caches that may hold some, and says to try again.
// Needs none of our locks held.
bool ws_pool_has_made_room(ws_device_t* device, ws_status_t* status);
// As ws_device_result, and a lack of memory gets the device's accounts.
WS_MUST_CHECK ws_status_t ws_pool_result(ws_device_t* device, ws_status_t status);

// Sets `status` to that of `call`, which is made again if it runs out of the device's memory.
#define WS_WITH_ROOM(device, status, call)                           \
  do {                                                               \
    (status) = (call);                                               \
    if (ws_pool_has_made_room(device, &(status))) (status) = (call); \
    (status) = ws_pool_result(device, status);                       \
  } while (0)

// A buffer is enrolled once it is whole, and then ends with ws_pool_forget, which frees the struct.
void ws_pool_enrol(ws_buffer_t* buffer);
void ws_pool_forget(ws_buffer_t* buffer);

// Whether a buffer that is not in use would do, and not be wasted, where `capacity` is wanted.
static inline bool ws_buffer_suits(const ws_buffer_t* buffer, int64_t capacity) {
  return buffer->capacity >= capacity && buffer->capacity <= capacity + capacity / 4;
}

#endif
