// Events, which mark a place in a stream, and timers. Neither can be used while recording.
#ifndef WARPSMITH_EVENT_H
#define WARPSMITH_EVENT_H

#include "warpsmith/stream.h"

typedef struct ws_event_t ws_event_t;

// An event that happens when the work that `stream` holds now is done. A NULL stream is the current
// one of the current device.
WS_STATUS_API ws_event_create(ws_stream_t* stream, ws_event_t** out_event);
// These add and drop a reference. The last release frees it.
WS_API void ws_event_retain(ws_event_t* event);
WS_API void ws_event_release(ws_event_t* event);

// Whether it has happened. Does not wait.
WS_STATUS_API ws_event_query(ws_event_t* event, bool* out_is_done);
// Waits until it has happened.
WS_STATUS_API ws_event_synchronize(ws_event_t* event);
// Waits for two events of one device, and gives the time between them by that device's clock.
WS_STATUS_API ws_event_elapsed(ws_event_t* start, ws_event_t* end, double* out_seconds);

// Makes later work on `stream` wait for the event. For an event of another device, this call waits.
WS_STATUS_API ws_stream_wait_event(ws_stream_t* stream, ws_event_t* event);

typedef struct ws_timer_t ws_timer_t;

// The time starts when the current stream of `device` gets here. A NULL device is the current one.
WS_STATUS_API ws_timer_start(ws_device_t* device, ws_timer_t** out_timer);
// It ends when the work queued since the start is done, on all of the device's streams. This call
// does not wait, and must not be concurrent with another on the same timer.
WS_STATUS_API ws_timer_stop(ws_timer_t* timer);
// Waits for the end.
WS_STATUS_API ws_timer_seconds(ws_timer_t* timer, double* out_seconds);
// Frees the timer.
WS_API void ws_timer_release(ws_timer_t* timer);

#endif
