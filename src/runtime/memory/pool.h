// A device's cache of freed buffers, and its accounts.
#ifndef WS_RUNTIME_MEMORY_POOL_H
#define WS_RUNTIME_MEMORY_POOL_H

#include "base/os/thread.h"
#include "runtime/memory/buffer.h"

enum { WS_POOL_BINS_PER_DOUBLING = 8, WS_POOL_BINS = 64 * WS_POOL_BINS_PER_DOUBLING };

typedef struct ws_storage_list_t {
  ws_storage_t* first;
  _Atomic int64_t count, bytes;  // may be read without the lock
} ws_storage_list_t;

void ws_storage_list_add(ws_storage_list_t* list, ws_storage_t* storage);
ws_storage_t* ws_storage_list_take(ws_storage_list_t* list);

typedef struct ws_pool_t {
  ws_mutex_t lock;
  uint64_t used, cached, peak_used, limit;
  ws_storage_t* bins[WS_POOL_BINS];  // by capacity; the latest to be freed comes first
  ws_storage_t* newest;       // starts the list of all buffers, cached and foreign ones included
  ws_storage_list_t escaped;  // freed, and counted as cached, but perhaps still in use
  ws_storage_list_t retired;  // foreign ones that wait for queued work
  struct ws_pinned_block_t* pinned;  // freed and idle host memory, the latest first
} ws_pool_t;

void ws_pool_init(ws_device_t* device);
// Whether its accounts allow that many more bytes.
bool ws_pool_has_room(ws_device_t* device, int64_t size);

// Counts memory that a vendor's library holds for us as used. A negative size takes that back.
void ws_pool_charge(ws_device_t* device, int64_t size);

// A higher layer that keeps buffers which it can make again. ws_device_trim has it release those of
// a device, and so does a lack of memory. There is one such layer: the plans of ops/fft.
typedef void (*ws_pool_holder_t)(const ws_device_t* device);
void ws_pool_set_holder(ws_pool_holder_t release);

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

// An allocation is enrolled once it is whole, and then ends with ws_pool_forget, which frees the
// struct.
void ws_pool_enrol(ws_storage_t* storage);
void ws_pool_forget(ws_storage_t* storage);

#endif
