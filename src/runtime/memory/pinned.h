// Users' pinned memory. Each allocation is a foreign buffer of its device, whose handle is the
// host's address, so copies on it are ordered, and keep it alive, like work on any other buffer.
#ifndef WS_RUNTIME_MEMORY_PINNED_H
#define WS_RUNTIME_MEMORY_PINNED_H

#include "runtime/device/device.h"

// A new reference to the allocation of that device which holds the whole range, or NULL.
ws_buffer_t* ws_pinned_find(const ws_device_t* device, const void* data, int64_t size);

#endif
