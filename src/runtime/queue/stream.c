#include "runtime/queue/stream.h"

#include <stdlib.h>

#include "base/hooks.h"
#include "base/os/system.h"
#include "runtime/device/current.h"
#include "runtime/memory/foreign.h"
#include "runtime/queue/flag.h"
#include "runtime/queue/marker.h"
#include "runtime/queue/pending.h"

// A stream over another library's queue is FOREIGN. Before and after that it is VACANT, and borrows
// the default stream's queue.
enum { FOREIGN = WS_STREAM_LEGACY + 1, VACANT };

ws_status_t ws_stream_acquire(ws_device_t* device, int kind, ws_stream_t** out_stream) {
  for (ws_stream_t* stream = device->streams; stream; stream = stream->next) {
    size_t unused = 0;
    if (stream->kind != kind || !atomic_compare_exchange_strong(&stream->references, &unused, 1))
      continue;
    *out_stream = stream;
    return WS_OK;
  }
  ws_stream_t* stream = ws_calloc(1, sizeof *stream);
  if (!stream) return WS_FAIL_HOST_MEMORY();
  void* queue = kind == VACANT ? device->default_stream->queue : NULL;
  const ws_status_t status =
      queue || device->backend->is_host
          ? WS_OK
          : device->backend->queue_create(device->target, (ws_stream_kind_t)kind, &queue);
  if (status) {
    free(stream);
    return status;
  }
  stream->references = 1;
  stream->queue = queue;
  stream->kind = kind;
  stream->next_pace = WS_PACE;
  stream->device = device;
  ws_mutex_lock(&device->lock);
  stream->next = device->streams;
  stream->number = stream->next ? stream->next->number + 1 : 0;
  device->streams = stream;
  ws_mutex_unlock(&device->lock);
  *out_stream = stream;
  return WS_OK;
}

ws_status_t ws_stream_create(ws_device_t* device, ws_stream_t** out_stream) {
  return ws_stream_create_kind(device, WS_STREAM_INDEPENDENT, out_stream);
}

ws_status_t ws_stream_create_kind(ws_device_t* device, ws_stream_kind_t kind,
                                  ws_stream_t** out_stream) {
  WS_REQUIRE(out_stream);
  if ((unsigned)kind > WS_STREAM_LEGACY)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no kind of stream", (int)kind);
  WS_TRY(ws_device_or_current(device, &device));
  WS_TRY(ws_device_open(device));
  ws_status_t status;
  WS_WITH_ROOM(device, status, ws_stream_acquire(device, kind, out_stream));
  if (!status) (*out_stream)->is_shared = kind == WS_STREAM_LEGACY;
  return status;
}

ws_status_t ws_stream_wrap(ws_device_t* device, void* handle, ws_stream_t** out_stream) {
  WS_REQUIRE(out_stream);
  WS_TRY(ws_device_or_current(device, &device));
  if (!device->backend->synchronize)
    return WS_FAIL(WS_ERROR_VALUE, "only a cuda device can use another library's stream, not %s",
                   device->id);
  WS_TRY(ws_device_open(device));
  WS_TRY(ws_stream_acquire(device, VACANT, out_stream));
  (*out_stream)->kind = FOREIGN;
  (*out_stream)->queue = handle;
  (*out_stream)->is_shared = true;
  return WS_OK;
}

ws_status_t ws_stream_get_current(ws_device_t* device, ws_stream_t** out_stream) {
  WS_REQUIRE(out_stream);
  WS_TRY(ws_device_or_current(device, &device));
  WS_TRY(ws_device_open(device));
  *out_stream = ws_stream_current(device);
  return WS_OK;
}

void ws_stream_retain(ws_stream_t* stream) {
  if (stream) ws_refcount_retain(&stream->references);
}

void ws_stream_release(ws_stream_t* stream) {
  if (!stream) return;
  const bool is_foreign = stream->kind == FOREIGN;
  if (!ws_refcount_release(&stream->references) || !is_foreign) return;
  ws_device_t* device = stream->device;
  if (device->is_usable && ws_stream_drain(stream) == WS_ERROR_KERNEL_FAULT) ws_device_lose(device);
  stream->is_shared = false;
  stream->queue = device->default_stream->queue;
  stream->kind = VACANT;
}

ws_device_t* ws_stream_device(const ws_stream_t* stream) { return stream->device; }

void* ws_stream_handle(ws_stream_t* stream) {
  WS_IGNORE(ws_pending_issue(NULL, stream));
  stream->is_shared = true;
  return stream->queue;
}

static void raise_completed(ws_stream_t* stream, uint64_t ticket) {
  uint64_t completed = stream->completed;
  while (completed < ticket &&
         !atomic_compare_exchange_weak(&stream->completed, &completed, ticket))
    continue;
}

void ws_stream_complete(ws_stream_t* stream, uint64_t ticket) {
  raise_completed(stream, ticket);
  ws_mutex_lock(&stream->device->lock);
  for (int slot = 0; slot < WS_REMEMBERED_JOINS; slot++)
    if (stream->joined[slot].stream && stream->joined[slot].follower <= ticket)
      raise_completed(stream->joined[slot].stream, stream->joined[slot].ticket);
  ws_mutex_unlock(&stream->device->lock);
}

ws_status_t ws_stream_drain(ws_stream_t* stream) {
  const uint64_t ticket = stream->submitted;
  if (stream->completed >= ticket) return WS_OK;
  ws_blocking_begin();
  const ws_status_t status =
      stream->device->backend->queue_synchronize(stream->device->target, stream->queue);
  ws_blocking_end();
  if (!status) ws_stream_complete(stream, ticket);
  return status;
}

ws_status_t ws_stream_wait(ws_stream_t* stream) {
  WS_TRY(ws_device_open(stream->device));
  if (stream->completed >= stream->submitted) return WS_OK;
  if (!ws_can_interrupt()) return ws_device_result(stream->device, ws_stream_drain(stream));
  ws_marker_t marker = {0};
  ws_status_t status = ws_marker_place(stream, false, &marker);
  if (!status) status = ws_marker_wait(&marker);
  ws_marker_clear(&marker);
  return ws_device_result(stream->device, status);
}

ws_status_t ws_stream_pace_now(ws_stream_t* stream) {
  const uint64_t due = atomic_exchange(&stream->next_pace, UINT64_MAX);
  if (due == UINT64_MAX) return WS_OK;
  ws_marker_t* marker = &stream->pace_marker;
  ws_status_t status = marker->ticket > stream->completed ? ws_marker_wait(marker) : WS_OK;
  if (!status) status = ws_marker_place(stream, false, marker);
  stream->next_pace = status ? due : ws_stream_load(stream) + WS_PACE;
  return status;
}

// Even an idle queue takes a moment to pass a new marker, so that gets a moment, and is kept for
// the next query.
static ws_status_t query_by_marker(ws_stream_t* stream, uint64_t ticket) {
  const double moment = 1e-3;
  ws_marker_t* marker = &stream->query_marker;
  const bool is_new = !marker->event || marker->ticket < ticket;
  if (is_new) WS_TRY(ws_marker_place(stream, false, marker));
  const double deadline = ws_clock_seconds() + (is_new ? moment : 0);
  for (bool is_reached;; ws_sleep(0)) {
    WS_TRY(ws_marker_query(marker, &is_reached));
    if (is_reached || ws_clock_seconds() >= deadline) return WS_OK;
  }
}

ws_status_t ws_stream_query(ws_stream_t* stream, bool* out_is_done) {
  WS_REQUIRE(stream && out_is_done);
  ws_device_t* device = stream->device;
  WS_TRY(ws_device_open(device));
  WS_TRY(ws_pending_issue(NULL, stream));
  const uint64_t ticket = stream->submitted;
  bool is_done = stream->completed >= ticket;
  ws_status_t status = WS_OK;
  if (device->backend->queue_query) {
    status = device->backend->queue_query(device->target, stream->queue, &is_done);
    if (!status && is_done) ws_stream_complete(stream, ticket);
  } else if (!is_done && !atomic_exchange(&stream->is_queried, true)) {
    status = query_by_marker(stream, ticket);
    stream->is_queried = false;
    is_done = stream->completed >= ticket;
  }
  if (!status) *out_is_done = is_done;
  return ws_device_result(device, status);
}

ws_status_t ws_stream_settle(ws_stream_t* stream) {
  ws_foreign_reap(stream->device);
  return ws_checks_report(stream);
}

ws_status_t ws_stream_synchronize(ws_stream_t* stream) {
  WS_REQUIRE(stream);
  WS_TRY(ws_pending_issue(NULL, stream));
  if (stream->is_shared && !stream->device->backend->is_host) {
    ws_mutex_lock(&stream->device->lock);
    ws_stream_advance(stream, NULL);  // stands for the others' work
    ws_mutex_unlock(&stream->device->lock);
  }
  WS_TRY(ws_stream_wait(stream));
  return ws_stream_settle(stream);
}

// No event is recorded until a stream must wait, so work on one stream pays for none. The price is
// that the wait covers all that `other` holds by then.
ws_status_t ws_stream_join(ws_stream_t* stream, ws_stream_t* other, uint64_t ticket) {
  const int slot = other->number % WS_REMEMBERED_JOINS;
  if (ticket <= other->completed ||
      (stream->joined[slot].stream == other && ticket <= stream->joined[slot].ticket))
    return WS_OK;
  WS_TRY(stream->device->backend->queue_join(stream->device->target, stream->queue, other->queue));
  stream->surplus += WS_HEAVY_COMMAND;
  other->surplus += WS_HEAVY_COMMAND;
  stream->joined[slot].stream = other;
  stream->joined[slot].ticket = other->submitted;
  stream->joined[slot].follower = stream->submitted + 1;
  return WS_OK;
}
