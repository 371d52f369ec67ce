// Copies between an allocation and pageable host memory. A GPU cannot reach such memory, so threads
// move it piece by piece through pinned slots, while the GPU moves the pieces before.
#ifndef WS_RUNTIME_MEMORY_STAGING_H
#define WS_RUNTIME_MEMORY_STAGING_H

#include "runtime/device/device.h"

// Returns once the host memory has been read or written, which for a small upload may be long
// before the device has the bytes. It goes past any recording.
WS_MUST_CHECK ws_status_t ws_transfer_pageable(ws_stream_t* stream, ws_direction_t direction,
                                               ws_storage_t* storage, int64_t offset, void* host,
                                               int64_t size);

#endif
