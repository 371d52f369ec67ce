#include "runtime/queue/marker.h"

#include "base/hooks.h"
#include "base/os/system.h"
#include "runtime/queue/stream.h"

// No driver's own wait can be interrupted, so ours polls. It stays awake at first, as a GPU's
// driver would, unless the device needs this processor. Then each nap is a small part of the time
// so far, which bounds what napping adds to a wait.
static const double busy_seconds = 100e-6, gpu_awake_seconds = 0.25, nap_share = 1.0 / 64,
                    longest_nap = 1e-3;

ws_status_t ws_marker_place(ws_stream_t* stream, bool is_timed, ws_marker_t* marker) {
  const ws_device_t* device = stream->device;
  ws_marker_clear(marker);
  *marker = (ws_marker_t){stream, stream->submitted, NULL};
  if (device->backend->is_host) return WS_OK;
  stream->surplus += WS_HEAVY_COMMAND;
  return device->backend->event_create(device->target, stream->queue, is_timed, &marker->event);
}

void ws_marker_clear(ws_marker_t* marker) {
  const ws_device_t* device = marker->event ? marker->stream->device : NULL;
  if (device && device->is_usable) device->backend->event_free(device->target, marker->event);
  *marker = (ws_marker_t){0};
}

ws_status_t ws_marker_query(const ws_marker_t* marker, bool* out_is_reached) {
  *out_is_reached = !marker->event;
  if (!marker->event) return WS_OK;
  const ws_device_t* device = marker->stream->device;
  WS_TRY(device->backend->event_query(device->target, marker->event, out_is_reached));
  if (*out_is_reached) ws_stream_complete(marker->stream, marker->ticket);
  return WS_OK;
}

ws_status_t ws_marker_drain(const ws_marker_t* marker) {
  if (!marker->event) return WS_OK;
  const ws_device_t* device = marker->stream->device;
  WS_TRY(device->backend->event_synchronize(device->target, marker->event));
  ws_stream_complete(marker->stream, marker->ticket);
  return WS_OK;
}

static ws_status_t poll_until_reached(const ws_marker_t* marker) {
  const double start = ws_clock_seconds();
  const double awake = marker->stream->device->target->is_gpu ? gpu_awake_seconds : busy_seconds;
  for (double deadline = 0;;) {
    bool is_reached;
    WS_TRY(ws_marker_query(marker, &is_reached));
    if (is_reached) return WS_OK;
    const double waited = ws_clock_seconds() - start;
    if (waited < busy_seconds) continue;
    WS_TRY(ws_check_interrupt(&deadline));
    ws_sleep(waited < awake ? 0 : WS_MIN(waited * nap_share, longest_nap));
  }
}

ws_status_t ws_marker_wait(const ws_marker_t* marker) {
  if (!marker->event) return WS_OK;
  ws_blocking_begin();
  const ws_status_t status =
      ws_can_interrupt() ? poll_until_reached(marker) : ws_marker_drain(marker);
  ws_blocking_end();
  return status;
}
