// A place in a stream that the host can wait for. Statuses are the back end's own.
#ifndef WS_RUNTIME_QUEUE_MARKER_H
#define WS_RUNTIME_QUEUE_MARKER_H

#include "runtime/device/device.h"

// Starts as {0}, which counts as reached.
typedef struct ws_marker_t {
  ws_stream_t* stream;
  uint64_t ticket;
  void* event;  // NULL on the host
} ws_marker_t;

// Marks the end of what the stream holds now, in place of whatever `marker` marked.
WS_MUST_CHECK ws_status_t ws_marker_place(ws_stream_t* stream, bool is_timed, ws_marker_t* marker);
void ws_marker_clear(ws_marker_t* marker);

WS_MUST_CHECK ws_status_t ws_marker_query(const ws_marker_t* marker, bool* out_is_reached);
// The host program can interrupt this wait, so it needs none of our locks held.
WS_MUST_CHECK ws_status_t ws_marker_wait(const ws_marker_t* marker);
// Nothing interrupts this one. It calls no hooks, and so suits a worker.
WS_MUST_CHECK ws_status_t ws_marker_drain(const ws_marker_t* marker);

#endif
