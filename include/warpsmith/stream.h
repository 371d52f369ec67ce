// Streams: queues of work on one device. Work that shares an array is ordered across streams by
// the library; other work may overlap.
#ifndef WARPSMITH_STREAM_H
#define WARPSMITH_STREAM_H

#include "warpsmith/device.h"

typedef struct ws_stream_t ws_stream_t;

// A NULL device is the current one.
WS_STATUS_API ws_stream_create(ws_device_t* device, ws_stream_t** out_stream);
WS_API void ws_stream_retain(ws_stream_t* stream);
// Work that is already queued still runs.
WS_API void ws_stream_release(ws_stream_t* stream);

// Where this thread's work on `device` goes now. The caller gets no reference.
WS_STATUS_API ws_stream_get_current(ws_device_t* device, ws_stream_t** out_stream);

WS_API ws_device_t* ws_stream_device(const ws_stream_t* stream);
// The driver's own CUstream or cl_command_queue. NULL on the CPU.
WS_API void* ws_stream_handle(const ws_stream_t* stream);

// Until the matching pop, the stream's device is this thread's default, and the thread's work on
// that device goes to the stream.
WS_STATUS_API ws_stream_push(ws_stream_t* stream);
WS_STATUS_API ws_stream_pop(ws_stream_t* stream);

// Waits for the work that was queued through this library.
WS_STATUS_API ws_stream_synchronize(ws_stream_t* stream);

#endif
