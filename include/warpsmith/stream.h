// Streams: queues of work on one device. Work that shares an array is ordered across streams by
// the library; other work may overlap.
#ifndef WARPSMITH_STREAM_H
#define WARPSMITH_STREAM_H

#include "warpsmith/device.h"

typedef struct ws_stream_t ws_stream_t;

// A NULL device is the current one.
WS_STATUS_API ws_stream_create(ws_device_t* device, ws_stream_t** out_stream);

// How a stream relates to CUDA's legacy default stream, on which some libraries work. On other back
// ends the kinds are all alike.
typedef enum ws_stream_kind_t {
  WS_STREAM_INDEPENDENT = 0,  // what ws_stream_create makes
  WS_STREAM_BLOCKING = 1,     // it and the legacy stream wait for each other
  WS_STREAM_LEGACY = 2,       // it is the legacy stream
} ws_stream_kind_t;

// Like ws_stream_create, for a stream of that kind.
WS_STATUS_API ws_stream_create_kind(ws_device_t* device, ws_stream_kind_t kind,
                                    ws_stream_t** out_stream);
// A stream over another library's CUstream, in the device's primary context. That must exist until
// the last release, which waits for our work on it.
WS_STATUS_API ws_stream_wrap(ws_device_t* device, void* handle, ws_stream_t** out_stream);

// Adds a reference.
WS_API void ws_stream_retain(ws_stream_t* stream);
// Work that is already queued still runs.
WS_API void ws_stream_release(ws_stream_t* stream);

// Where this thread's work on `device` goes now. The caller gets no reference.
WS_STATUS_API ws_stream_get_current(ws_device_t* device, ws_stream_t** out_stream);

// The device that it queues work for.
WS_API ws_device_t* ws_stream_device(const ws_stream_t* stream);
// The driver's own CUstream or cl_command_queue. NULL on the CPU.
WS_API void* ws_stream_handle(ws_stream_t* stream);

// Until the matching pop, the stream's device is this thread's default, and the thread's work on
// that device goes to the stream.
WS_STATUS_API ws_stream_push(ws_stream_t* stream);
WS_STATUS_API ws_stream_pop(ws_stream_t* stream);

// Whether all of its work is done. It does not wait for any.
WS_STATUS_API ws_stream_query(ws_stream_t* stream, bool* out_is_done);
// Also waits for what others have queued through the handle.
WS_STATUS_API ws_stream_synchronize(ws_stream_t* stream);

#endif
