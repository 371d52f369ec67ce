// Recording a device's work once, to run it any number of times with one call.
#ifndef WARPSMITH_RECORD_H
#define WARPSMITH_RECORD_H

#include "warpsmith/stream.h"

typedef struct ws_recording_t ws_recording_t;

// Until the matching end, this thread's launches, operations and copies are captured in order, and
// do not run. They must all be for one device. Numbers and uploads are kept by value; arrays are
// kept alive, and a replay sees what they hold by then. Reading a value back fails.
WS_STATUS_API ws_recording_begin(ws_recording_t** out_recording);
// Fails unless `recording` is what this thread began last. It also fails if pending work cannot be
// added; the recording has then ended, and cannot be replayed.
WS_STATUS_API ws_recording_end(ws_recording_t* recording);

// Whether this thread is recording.
WS_API bool ws_recording_is_open(void);

// How many commands it holds so far: launches, copies, fills and calls of a BLAS.
WS_API size_t ws_recording_length(const ws_recording_t* recording);

// Queues the work `times` times on the current stream. An error that a kernel finds, such as an
// index out of range, is reported by the next wait for that stream.
WS_STATUS_API ws_recording_replay(ws_recording_t* recording, int64_t times);

// Adds a reference.
WS_API void ws_recording_retain(ws_recording_t* recording);
// Replays that are already queued still run.
WS_API void ws_recording_release(ws_recording_t* recording);

#endif
