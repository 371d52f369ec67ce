// Streams from the inside. A stream numbers its commands with tickets, which start at 1.
#ifndef WS_RUNTIME_STREAM_H
#define WS_RUNTIME_STREAM_H

#include "runtime/device.h"

enum { WS_REMEMBERED_JOINS = 8 };

// Streams are never freed: a released one is handed out again. So a buffer may point to the
// streams that used it without keeping them alive.
struct ws_stream_t {
  ws_refcount_t references;
  ws_device_t* device;
  ws_stream_t* next;
  int number;
  void* queue;
  _Atomic uint64_t submitted;  // changes under the device's lock
  _Atomic uint64_t completed;  // at least this ticket is known to be done
  // Under the device's lock: tickets of other streams that this one already waits for.
  struct {
    const ws_stream_t* stream;
    uint64_t ticket;
  } joined[WS_REMEMBERED_JOINS];
};

// Like ws_stream_create, for a device whose back end has opened it.
WS_MUST_CHECK ws_status_t ws_stream_acquire(ws_device_t* device, ws_stream_t** out_stream);

// Makes later work on `stream` wait for a ticket of `other`. Needs the device's lock.
WS_MUST_CHECK ws_status_t ws_stream_join(ws_stream_t* stream, ws_stream_t* other, uint64_t ticket);

#endif
