// Memory that is shared with others: theirs in our buffers, and ours in their hands.
#ifndef WS_RUNTIME_MEMORY_FOREIGN_H
#define WS_RUNTIME_MEMORY_FOREIGN_H

#include "runtime/device/device.h"

// A buffer over memory, or any handle, that is not the pool's. `release` may be NULL. It is called
// once the last reference has gone and queued work on the buffer is done, on any thread and with
// none of our locks held; but not if this call fails, nor once the device is lost or inherited.
WS_MUST_CHECK ws_status_t ws_buffer_wrap(ws_device_t* device, ws_memory_t memory, int64_t size,
                                         void (*release)(void* context), void* context,
                                         ws_buffer_t** out_buffer);

static inline void* ws_foreign_queue(intptr_t stream) {
  return (ws_memory_t){.address = (uint64_t)stream}.handle;
}

// The buffer escapes, and another library's stream waits for our work on it. With a stream of 0,
// this call waits.
WS_MUST_CHECK ws_status_t ws_buffer_hand_over(ws_buffer_t* buffer, intptr_t stream,
                                              ws_memory_t* out_memory);
// Makes our later work on the buffer wait for what that queue holds now. It may be one of ours.
WS_MUST_CHECK ws_status_t ws_buffer_take_over(ws_buffer_t* buffer, void* foreign_queue);

// Has `release` called like a foreign buffer's, once the device has done all that it holds now. It
// does not wait, so a program can end, or go on, while a kernel of its runs. `size` counts the
// bytes that stay held meanwhile.
void ws_device_defer(ws_device_t* device, int64_t size, void (*release)(void* context),
                     void* context);

// Releases the retired buffers whose work is known to be done.
void ws_foreign_reap(ws_device_t* device);

#endif
