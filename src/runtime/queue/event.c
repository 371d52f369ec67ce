// Events and timers.
#include "warpsmith/event.h"

#include "base/os/system.h"
#include "base/vector.h"
#include "runtime/queue/marker.h"
#include "runtime/queue/pending.h"
#include "runtime/queue/stream.h"
#include "runtime/replay/recording.h"

struct ws_event_t {
  ws_refcount_t references;
  ws_marker_t marker;
  double host_seconds;  // when it was made, which on the host is when it happened
};

static ws_device_t* device_of(const ws_event_t* event) { return event->marker.stream->device; }

static ws_status_t refuse_recording(void) {
  if (!ws_is_recording()) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE,
                 "events and timers cannot be recorded; put them around the replay instead");
}

// It has a ticket, so that whatever waits for the stream also waits for the event.
static ws_status_t place(ws_stream_t* stream, ws_marker_t* marker) {
  if (stream->device->backend->is_host) return ws_marker_place(stream, true, marker);
  WS_TRY(ws_stream_pace(stream));
  ws_mutex_lock(&stream->device->lock);
  const ws_status_t status = ws_marker_place(stream, true, marker);
  if (!status) marker->ticket = ws_stream_advance(stream, NULL);
  ws_mutex_unlock(&stream->device->lock);
  return status;
}

ws_status_t ws_event_create(ws_stream_t* stream, ws_event_t** out_event) {
  WS_REQUIRE(out_event);
  WS_TRY(refuse_recording());
  WS_TRY(stream ? ws_device_open(stream->device) : ws_stream_get_current(NULL, &stream));
  WS_TRY(ws_pending_issue(NULL, stream));
  ws_event_t* event = ws_malloc(sizeof *event);
  if (!event) return WS_FAIL_HOST_MEMORY();
  *event = (ws_event_t){.references = 1, .host_seconds = ws_clock_seconds()};
  ws_status_t status;
  WS_WITH_ROOM(stream->device, status, place(stream, &event->marker));
  if (status)
    free(event);
  else
    *out_event = event;
  return status;
}

void ws_event_retain(ws_event_t* event) {
  if (event) ws_refcount_retain(&event->references);
}

void ws_event_release(ws_event_t* event) {
  if (!event || !ws_refcount_release(&event->references)) return;
  ws_marker_clear(&event->marker);
  free(event);
}

ws_status_t ws_event_query(ws_event_t* event, bool* out_is_done) {
  WS_REQUIRE(event && out_is_done);
  WS_TRY(ws_device_open(device_of(event)));
  return ws_device_result(device_of(event), ws_marker_query(&event->marker, out_is_done));
}

ws_status_t ws_event_synchronize(ws_event_t* event) {
  WS_REQUIRE(event);
  WS_TRY(ws_device_open(device_of(event)));
  WS_TRY(ws_device_result(device_of(event), ws_marker_wait(&event->marker)));
  return ws_stream_settle(event->marker.stream);
}

ws_status_t ws_event_elapsed(ws_event_t* start, ws_event_t* end, double* out_seconds) {
  WS_REQUIRE(start && end && out_seconds);
  ws_device_t* device = device_of(start);
  if (device != device_of(end))
    return WS_FAIL(WS_ERROR_VALUE, "the events are on %s and %s, which have different clocks",
                   device->id, device_of(end)->id);
  WS_TRY(ws_event_synchronize(start));
  WS_TRY(ws_event_synchronize(end));
  double seconds = end->host_seconds - start->host_seconds;
  if (!device->backend->is_host)
    WS_TRY(
        ws_device_result(device, device->backend->event_elapsed(device->target, start->marker.event,
                                                                end->marker.event, &seconds)));
  *out_seconds = seconds;
  return WS_OK;
}

ws_status_t ws_stream_wait_event(ws_stream_t* stream, ws_event_t* event) {
  WS_REQUIRE(stream && event);
  WS_TRY(refuse_recording());
  ws_device_t* device = stream->device;
  WS_TRY(ws_pending_issue(NULL, stream));
  if (device != device_of(event)) return ws_event_synchronize(event);
  WS_TRY(ws_device_open(device));
  if (device->backend->is_host) return WS_OK;
  WS_TRY(ws_device_result(device, ws_stream_pace(stream)));
  stream->surplus += WS_HEAVY_COMMAND - 1;
  ws_mutex_lock(&device->lock);
  const ws_status_t status =
      device->backend->event_join(device->target, stream->queue, event->marker.event);
  if (!status) ws_stream_advance(stream, NULL);
  ws_mutex_unlock(&device->lock);
  return ws_device_result(device, status);
}

struct ws_timer_t {
  ws_event_t* start;
  ws_event_t** ends;  // one for each stream that got work
  size_t end_count, end_capacity;
  int stream_count;
  uint64_t tickets[];  // each stream's latest at the start, by its number
};

ws_status_t ws_timer_start(ws_device_t* device, ws_timer_t** out_timer) {
  WS_REQUIRE(out_timer);
  ws_stream_t* current;
  WS_TRY(ws_stream_get_current(device, &current));
  WS_TRY(ws_pending_issue(current->device, NULL));
  const ws_stream_t* newest = current->device->streams;
  ws_timer_t* timer = ws_calloc(1, sizeof *timer + (size_t)(newest->number + 1) * sizeof(uint64_t));
  if (!timer) return WS_FAIL_HOST_MEMORY();
  timer->stream_count = newest->number + 1;
  for (const ws_stream_t* stream = newest; stream; stream = stream->next)
    timer->tickets[stream->number] = stream->submitted;
  const ws_status_t status = ws_event_create(current, &timer->start);
  if (status)
    free(timer);
  else
    *out_timer = timer;
  return status;
}

ws_status_t ws_timer_stop(ws_timer_t* timer) {
  WS_REQUIRE(timer);
  if (timer->end_count) return WS_FAIL(WS_ERROR_VALUE, "the timer has already stopped");
  WS_TRY(ws_pending_issue(device_of(timer->start), NULL));
  for (ws_stream_t* stream = device_of(timer->start)->streams; stream; stream = stream->next) {
    const uint64_t before =
        stream->number < timer->stream_count ? timer->tickets[stream->number] : 0;
    if (stream->submitted == before && stream != timer->start->marker.stream) continue;
    if (!WS_RESERVE(timer->ends, timer->end_count, timer->end_capacity))
      return WS_FAIL_HOST_MEMORY();
    WS_TRY(ws_event_create(stream, &timer->ends[timer->end_count]));
    timer->end_count++;
  }
  return WS_OK;
}

ws_status_t ws_timer_seconds(ws_timer_t* timer, double* out_seconds) {
  WS_REQUIRE(timer && out_seconds);
  if (!timer->end_count)
    return WS_FAIL(WS_ERROR_VALUE, "the timer is still running; read it once it has stopped");
  double longest = 0;
  for (size_t i = 0; i < timer->end_count; i++) {
    double seconds = 0;
    WS_TRY(ws_event_elapsed(timer->start, timer->ends[i], &seconds));
    longest = WS_MAX(longest, seconds);
  }
  *out_seconds = longest;
  return WS_OK;
}

void ws_timer_release(ws_timer_t* timer) {
  if (!timer) return;
  ws_event_release(timer->start);
  for (size_t i = 0; i < timer->end_count; i++) ws_event_release(timer->ends[i]);
  free(timer->ends);
  free(timer);
}
