// A device's allocation, and the streams that have used it. Only the runtime sees this.
#ifndef WS_RUNTIME_MEMORY_STORAGE_H
#define WS_RUNTIME_MEMORY_STORAGE_H

#include <warpsmith/stream.h>

#include "runtime/memory/buffer.h"

// With more streams reading one allocation at once, they take turns.
enum { WS_MAX_STORAGE_USES = 4 };

// A stream's latest tickets that touched the storage at all, and that wrote it (or 0).
typedef struct ws_use_t {
  ws_stream_t* stream;
  uint64_t touched, wrote;
} ws_use_t;

// Buffers and recordings hold references to it.
struct ws_storage_t {
  ws_refcount_t references;
  ws_device_t* device;
  ws_memory_t memory;
  int64_t capacity;
  _Atomic int64_t size;                      // the bytes that were asked for
  struct ws_storage_t *older, **newer_link;  // among all of the device's, under the pool's lock
  struct ws_storage_t* next;                 // once it has no references
  uint64_t born_in;           // the serial number of the recording that allocated it, or 0
  atomic_bool awaits_replay;  // only that recording writes it, and has not run
  atomic_bool has_escaped;

  // Set if the memory is not the pool's.
  bool is_foreign;
  bool awaits_all;  // `release` waits for all of the device's work, not just this storage's
  void (*release)(void* context);
  void* context;

  // Under the device's lock. They outlast a trip through the pool, which makes reuse safe.
  int use_count;
  ws_use_t uses[WS_MAX_STORAGE_USES];
};

// Takes at least `size` bytes from the pool of an open device. With `reuses`, a recording may hand
// out one of its own dead temporaries instead.
WS_MUST_CHECK ws_status_t ws_storage_allocate(ws_device_t* device, int64_t size, bool reuses,
                                              ws_storage_t** out_storage);
// A new reference to the live storage that holds the address, or NULL. It looks at all of them.
ws_storage_t* ws_storage_find(ws_device_t* device, uint64_t address);
void ws_storage_release(ws_storage_t* storage);

// Refuses to read what awaits a replay, and notes that a write gives it values.
WS_MUST_CHECK ws_status_t ws_storage_admit(ws_storage_t* storage, ws_access_t access);
void ws_storage_escape(ws_storage_t* storage);
// A buffer that takes over a reference to shared storage, or releases it on failure.
WS_MUST_CHECK ws_status_t ws_storage_share(ws_storage_t* storage, ws_buffer_t** out_buffer);

// Takes foreign storage that has lost its last reference.
void ws_foreign_retire(ws_storage_t* storage);

#endif
