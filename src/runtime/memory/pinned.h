// Users' pinned memory. Each allocation is a foreign buffer of its device, whose handle is the
// host's address, so copies on it are ordered, and keep it alive, like work on any other buffer.
// Pinning is slow, so a freed block goes to the device's pool once the work queued by then is done.
#ifndef WS_RUNTIME_MEMORY_PINNED_H
#define WS_RUNTIME_MEMORY_PINNED_H

#include "runtime/device/device.h"

// A new reference to the allocation of that device which holds the whole range, or NULL.
ws_buffer_t* ws_pinned_find(const ws_device_t* device, const void* data, int64_t size);

// Unpins the blocks that the pool holds.
void ws_pinned_trim(ws_device_t* device);

#endif
