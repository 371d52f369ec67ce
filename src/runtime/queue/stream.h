// Streams from the inside. A stream numbers its commands with tickets, which start at 1.
#ifndef WS_RUNTIME_QUEUE_STREAM_H
#define WS_RUNTIME_QUEUE_STREAM_H

#include "base/hooks.h"
#include "runtime/queue/marker.h"

enum {
  WS_REMEMBERED_JOINS = 8,
  // A driver's queue holds about a thousand commands, and a launch into a full one waits where the
  // host program's lock cannot be released. So a stream stays within twice this many.
  WS_PACE = 384,
  // Other commands count as this many launches. In NVIDIA's OpenCL, a copy takes the room of three.
  WS_HEAVY_COMMAND = 4,
  WS_REMEMBERED_NAMES = 1024,
};

// Streams are never freed: a released one is handed out again. So a buffer may point to the
// streams that used it without keeping them alive.
struct ws_stream_t {
  ws_refcount_t references;
  ws_device_t* device;
  ws_stream_t* next;
  int number;
  _Atomic(void*) queue;
  atomic_int kind;             // a ws_stream_kind_t, or one of stream.c's own
  atomic_bool is_shared;       // others may queue work on it, which has no tickets
  _Atomic uint64_t submitted;  // changes under the device's lock
  _Atomic uint64_t completed;  // at least this ticket is known to be done
  // Under the device's lock: tickets of other streams that this one already waits for.
  struct {
    ws_stream_t* stream;
    uint64_t ticket;
    uint64_t follower;  // this stream's first ticket behind the wait
  } joined[WS_REMEMBERED_JOINS];
  _Atomic uint64_t surplus;  // the room that commands have taken in the queue, beyond their tickets
  // The marker belongs to the thread that has set `next_pace` to the largest value.
  _Atomic uint64_t next_pace;
  ws_marker_t pace_marker;
  // This one belongs to the thread that has set the flag.
  atomic_bool is_queried;
  ws_marker_t query_marker;
  // The latest tickets of a user's kernel, and of a command that names an escaped buffer.
  _Atomic uint64_t last_opaque, last_escaped;
  // Under the device's lock: the kernels of the latest tickets, or NULL. One that is known to be
  // done may have been freed.
  const char* names[WS_REMEMBERED_NAMES];
};

// Like ws_stream_create_kind, for a device whose back end has opened it.
WS_MUST_CHECK ws_status_t ws_stream_acquire(ws_device_t* device, int kind,
                                            ws_stream_t** out_stream);

// Makes later work on `stream` wait for a ticket of `other`. Needs the device's lock.
WS_MUST_CHECK ws_status_t ws_stream_join(ws_stream_t* stream, ws_stream_t* other, uint64_t ticket);

// The ticket for a command that was just queued. Needs the device's lock.
static inline uint64_t ws_stream_advance(ws_stream_t* stream, const char* kernel_name) {
  const uint64_t ticket = atomic_load_explicit(&stream->submitted, memory_order_relaxed) + 1;
  stream->names[ticket % WS_REMEMBERED_NAMES] = kernel_name;
  atomic_store_explicit(&stream->submitted, ticket, memory_order_release);
  return ticket;
}

// The room that all of the stream's commands have taken in the driver's queue, in launches.
static inline uint64_t ws_stream_load(const ws_stream_t* stream) {
  return stream->submitted + stream->surplus;
}

WS_MUST_CHECK ws_status_t ws_stream_pace_now(ws_stream_t* stream);

// Call before queueing a command, with no lock held. Whenever the load has grown by WS_PACE, it
// waits for the place where it last did so. The status is the back end's own.
WS_MUST_CHECK static inline ws_status_t ws_stream_pace(ws_stream_t* stream) {
  const uint64_t load = ws_stream_load(stream), due = stream->next_pace;
  // A wait that nothing could interrupt is put off while the driver still has room.
  return load < due || (load < due + WS_PACE / 3 && ws_hooks_are_suspended())
             ? WS_OK
             : ws_stream_pace_now(stream);
}

// Notes that a ticket is done, and so is all that it waited for. Takes the device's lock.
void ws_stream_complete(ws_stream_t* stream, uint64_t ticket);

// Waits for the stream's work. The host program can interrupt it.
WS_MUST_CHECK ws_status_t ws_stream_wait(ws_stream_t* stream);
// Nothing interrupts this one, and the status is the back end's own.
WS_MUST_CHECK ws_status_t ws_stream_drain(ws_stream_t* stream);
// Follows each wait that a user asked for: releases foreign memory that the finished work held, and
// reports an error flag that a replay has set.
WS_MUST_CHECK ws_status_t ws_stream_settle(ws_stream_t* stream);

#endif
