// Buffers, and the gate through which their memory is reached.
//
// A buffer is an identity: what arrays refer to. Its storage comes when it is first needed, and is
// described in storage.h, which only the runtime may include. So every read, write and escape of
// that memory passes ws_buffer_access.
#ifndef WS_RUNTIME_MEMORY_BUFFER_H
#define WS_RUNTIME_MEMORY_BUFFER_H

#include <stdatomic.h>
#include <warpsmith/device.h>

#include "backend/backend.h"
#include "base/integer.h"

// Storage starts at a multiple of this, and its capacity is one. A kernel may read the whole of an
// aligned 16 bytes of which it needs a part.
enum { WS_BUFFER_ALIGNMENT = 64 };

typedef struct ws_storage_t ws_storage_t;

typedef struct ws_buffer_t {
  ws_refcount_t references;
  ws_device_t* device;
  int64_t size;
  _Atomic(ws_storage_t*) storage;  // NULL until it is needed
  atomic_bool is_shared;           // its memory is another's, or has escaped
  bool is_borrowed;                // its extent says nothing of the memory around it
  _Atomic(const char*) visitor;    // stands for the one thread that has looked at its storage

  // These are src/schedule/'s.
  atomic_int holders;                 // lists of pending work that use it
  _Atomic(struct ws_list_t*) writer;  // the one of them that writes it
  atomic_int slot;                    // where the latest keeps it
} ws_buffer_t;

// A buffer without storage. This opens the device if need be.
WS_MUST_CHECK ws_status_t ws_buffer_create(ws_device_t* device, int64_t size,
                                           ws_buffer_t** out_buffer);
// One with storage from the device's pool, for work that must not fail half way.
WS_MUST_CHECK ws_status_t ws_buffer_allocate(ws_device_t* device, int64_t size,
                                             ws_buffer_t** out_buffer);
// The same for an array that its user will fill, perhaps between replays. So in a recording, it
// shares no memory with an earlier temporary.
WS_MUST_CHECK ws_status_t ws_buffer_allocate_apart(ws_device_t* device, int64_t size,
                                                   ws_buffer_t** out_buffer);
// A buffer over the live allocation that holds the address, which escapes. NULL if there is none.
WS_MUST_CHECK ws_status_t ws_buffer_find(ws_device_t* device, uint64_t address,
                                         ws_buffer_t** out_buffer);
// The bounds of that allocation. False if there is none.
bool ws_allocation_find(ws_device_t* device, uint64_t address, uint64_t* out_start,
                        uint64_t* out_end);

static inline void ws_buffer_retain(ws_buffer_t* buffer) {
  ws_refcount_retain(&buffer->references);
}

// Queued work may still use its storage.
void ws_buffer_release(ws_buffer_t* buffer);

typedef enum ws_access_t {
  WS_ACCESS_READ,
  WS_ACCESS_WRITE,  // and perhaps read
  // Others learn the address. From now on any of a user's kernels may touch the memory, and the
  // pool reuses it only after all work on the device, other libraries' included, has been done.
  WS_ACCESS_ESCAPE,
} ws_access_t;

// The gate. It issues the pending work that must come first, gives the buffer storage if it has
// none, and refuses to read what has no values.
WS_MUST_CHECK ws_status_t ws_buffer_access(ws_buffer_t* buffer, ws_access_t access,
                                           ws_storage_t** out_storage);
// Passes the gate, and gives the memory itself. Nothing orders its use, so that suits an escape,
// and the host's own device.
WS_MUST_CHECK ws_status_t ws_buffer_reach(ws_buffer_t* buffer, ws_access_t access,
                                          ws_memory_t* out_memory);

// Whether work on it may be put off: nobody else sees its memory, and it has values.
bool ws_buffer_can_wait(const ws_buffer_t* buffer);
// These are for a buffer that nothing will read again.
void ws_buffer_discard(ws_buffer_t* buffer);
bool ws_buffer_can_bequeath(const ws_buffer_t* buffer);
// The heir has its size, and no storage.
void ws_buffer_bequeath(ws_buffer_t* buffer, ws_buffer_t* heir);
// Whether a live buffer might change its storage: no other thread or recording knows the old one.
bool ws_buffer_can_move(const ws_buffer_t* buffer);
// Exchanges its storage with that of a temporary of its size. False if it no longer can.
bool ws_buffer_move(ws_buffer_t* buffer, ws_buffer_t* temporary);
// A buffer at address 0, in which an element's address is its offset. It lasts as long as the
// process.
WS_MUST_CHECK ws_status_t ws_buffer_origin(ws_device_t* device, ws_buffer_t** out_buffer);

// Whether its memory is another's.
bool ws_buffer_is_foreign(const ws_buffer_t* buffer);
bool ws_buffer_has_escaped(const ws_buffer_t* buffer);
// How many bytes after its start an address lies. False unless it has storage with addresses.
bool ws_buffer_locate(const ws_buffer_t* buffer, uint64_t address, int64_t* out_offset);
// The same for the start of another buffer. False if the two cannot share memory.
bool ws_buffer_locate_other(const ws_buffer_t* buffer, const ws_buffer_t* other,
                            int64_t* out_offset);

// Tells one write of the buffer from the next. `stream` is NULL where that is not known.
typedef struct ws_version_t {
  const void* stream;
  uint64_t ticket;
} ws_version_t;
ws_version_t ws_buffer_version(const ws_buffer_t* buffer);

#endif
