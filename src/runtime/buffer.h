// A device's allocation, and the streams that have used it.
#ifndef WS_RUNTIME_BUFFER_H
#define WS_RUNTIME_BUFFER_H

#include "backend/backend.h"
#include "base/integer.h"
#include "warpsmith/stream.h"

// Buffers start at a multiple of this, and their capacity is one. A kernel may read the whole of
// an aligned 16 bytes of which it needs a part.
enum { WS_BUFFER_ALIGNMENT = 64 };

// With more streams reading one buffer at once, they take turns.
enum { WS_MAX_BUFFER_USES = 4 };

// A stream's latest tickets that touched the buffer at all, and that wrote it (or 0).
typedef struct ws_use_t {
  ws_stream_t* stream;
  uint64_t touched, wrote;
} ws_use_t;

typedef struct ws_buffer_t {
  ws_refcount_t references;
  ws_device_t* device;
  ws_memory_t memory;
  int64_t capacity;
  _Atomic int64_t size;                     // the bytes that were asked for
  struct ws_buffer_t *older, **newer_link;  // among all of the device's, under the pool's lock
  struct ws_buffer_t* next;                 // once it has no references
  uint64_t born_in;           // the serial number of the recording that allocated it, or 0
  atomic_bool awaits_replay;  // only that recording writes it, and has not run
  atomic_bool has_escaped;
  // Set if the memory is not the pool's.
  bool is_foreign;
  bool awaits_all;  // `release` waits for all of the device's work, not just this buffer's
  void (*release)(void* context);
  void* context;
  // Under the device's lock. They outlast a trip through the pool, which makes reuse safe.
  int use_count;
  ws_use_t uses[WS_MAX_BUFFER_USES];
} ws_buffer_t;

// Takes at least `size` bytes from the device's pool, and opens the device if need be.
WS_MUST_CHECK ws_status_t ws_buffer_allocate(ws_device_t* device, int64_t size,
                                             ws_buffer_t** out_buffer);

// The same for an array that its user will fill, perhaps between replays. So in a recording, it
// shares no memory with an earlier temporary.
WS_MUST_CHECK ws_status_t ws_buffer_allocate_apart(ws_device_t* device, int64_t size,
                                                   ws_buffer_t** out_buffer);

// Fails if the buffer has no values to read.
WS_MUST_CHECK ws_status_t ws_buffer_check_values(const ws_buffer_t* buffer);

// A new reference to the live buffer that holds the address, or NULL. It looks at every buffer.
ws_buffer_t* ws_buffer_find(ws_device_t* device, uint64_t address);

static inline void ws_buffer_retain(ws_buffer_t* buffer) {
  ws_refcount_retain(&buffer->references);
}

// Queued work may still use the buffer.
void ws_buffer_release(ws_buffer_t* buffer);

#endif
