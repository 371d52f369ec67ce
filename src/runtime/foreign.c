#include "runtime/foreign.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/command.h"
#include "runtime/current.h"
#include "warpsmith/foreign.h"

// A program that never waits keeps at most about this much of others' memory from them.
enum { MAX_RETIRED_BYTES = 256 << 20, MAX_RETIRED_COUNT = 256 };

static ws_buffer_t* create(ws_device_t* device, int64_t size, void (*release)(void* context),
                           void* context) {
  ws_buffer_t* buffer = ws_malloc(sizeof *buffer);
  if (buffer)
    *buffer = (ws_buffer_t){.references = 1,
                            .device = device,
                            .capacity = size,
                            .is_foreign = true,
                            .release = release,
                            .context = context};
  return buffer;
}

static bool has_too_many_retired(const ws_device_t* device) {
  const ws_buffer_list_t* retired = &device->pool.retired;
  return retired->bytes > MAX_RETIRED_BYTES || retired->count > MAX_RETIRED_COUNT;
}

ws_status_t ws_buffer_wrap(ws_device_t* device, ws_memory_t memory, int64_t size,
                           void (*release)(void* context), void* context,
                           ws_buffer_t** out_buffer) {
  WS_TRY(ws_device_open(device));
  if (has_too_many_retired(device)) {
    WS_TRY(ws_device_wait(device));
    ws_foreign_reap(device);
  }
  ws_buffer_t* buffer = create(device, size, release, context);
  if (!buffer) return WS_FAIL_HOST_MEMORY();
  buffer->memory = memory;
  buffer->size = size;
  ws_pool_enrol(buffer);
  *out_buffer = buffer;
  return WS_OK;
}

void ws_device_defer(ws_device_t* device, int64_t size, void (*release)(void* context),
                     void* context) {
  if (device->pool.retired.count > MAX_RETIRED_COUNT && ws_device_drain(device))
    ws_foreign_reap(device);
  ws_buffer_t* buffer = create(device, size, release, context);
  if (!buffer) {
    if (ws_device_drain(device)) release(context);
    return;
  }
  buffer->awaits_all = true;
  ws_pool_enrol(buffer);
  ws_buffer_release(buffer);
}

void ws_buffer_escape(ws_buffer_t* buffer) {
  if (atomic_exchange(&buffer->has_escaped, true)) return;
  ws_device_t* device = buffer->device;
  device->escaped_count++;
  if (!device->is_usable) return;
  // A kernel that is given the address must follow the work that came before the escape.
  ws_mutex_lock(&device->lock);
  for (const ws_use_t* use = buffer->uses; use < buffer->uses + buffer->use_count; use++)
    if (use->touched > use->stream->last_escaped) use->stream->last_escaped = use->touched;
  ws_mutex_unlock(&device->lock);
}

// The latest ticket of `stream` that may touch the buffer.
static uint64_t last_use(const ws_buffer_t* buffer, const ws_stream_t* stream) {
  uint64_t ticket = buffer->has_escaped ? stream->last_opaque : 0;
  for (const ws_use_t* use = buffer->uses; use < buffer->uses + buffer->use_count; use++)
    if (use->stream == stream) ticket = WS_MAX(ticket, use->touched);
  return ticket;
}

static bool is_busy_on(ws_buffer_t* buffer, const ws_stream_t* stream) {
  ws_mutex_lock(&buffer->device->lock);
  const uint64_t ticket = last_use(buffer, stream);
  ws_mutex_unlock(&buffer->device->lock);
  return ticket > stream->completed;
}

ws_status_t ws_buffer_hand_over(ws_buffer_t* buffer, void* foreign_queue) {
  ws_device_t* device = buffer->device;
  WS_TRY(ws_device_open(device));
  for (ws_stream_t* stream = device->streams; stream; stream = stream->next)
    if (stream->queue != foreign_queue && is_busy_on(buffer, stream))
      WS_TRY(ws_device_result(
          device, device->backend->queue_join(device->target, foreign_queue, stream->queue)));
  return WS_OK;
}

ws_status_t ws_buffer_wait(ws_buffer_t* buffer) {
  WS_TRY(ws_device_open(buffer->device));
  for (ws_stream_t* stream = buffer->device->streams; stream; stream = stream->next)
    if (is_busy_on(buffer, stream)) WS_TRY(ws_stream_wait(stream));
  return WS_OK;
}

ws_status_t ws_buffer_take_over(ws_buffer_t* buffer, void* foreign_queue) {
  ws_device_t* device = buffer->device;
  WS_TRY(ws_device_open(device));
  if (device->backend->is_host) return WS_OK;
  ws_stream_t* stream = ws_stream_current(device);
  ws_status_t status =
      stream->queue == foreign_queue
          ? WS_OK
          : device->backend->queue_join(device->target, stream->queue, foreign_queue);
  const ws_argument_t written = ws_argument_write(buffer, 0);
  if (!status)
    status = ws_command_run(
        &(ws_command_t){WS_COMMAND_NONE, .device = device, .count = 1, .arguments = &written},
        stream);
  return ws_device_result(device, status);
}

ws_status_t ws_device_of_address(const void* address, ws_device_t** out_device) {
  WS_REQUIRE(out_device);
  ws_device_t* first;
  const ws_loaded_backend_t* cuda;
  WS_TRY(ws_device_find("cuda", &first));
  WS_TRY(ws_backend_load(0, &cuda));
  for (ws_device_t* device = cuda->devices; device < cuda->devices + cuda->device_count; device++) {
    if (device->is_inherited) return ws_device_refuse(device);
    if (!device->backend->holds(device->target, (uintptr_t)address)) continue;
    *out_device = device;
    return WS_OK;
  }
  return WS_FAIL(WS_ERROR_VALUE, "the address 0x%" PRIxPTR " is in no usable CUDA device's memory",
                 (uintptr_t)address);
}

static bool is_idle(const ws_buffer_t* buffer) {
  for (const ws_stream_t* stream = buffer->device->streams; stream; stream = stream->next)
    if ((buffer->awaits_all ? stream->submitted : last_use(buffer, stream)) > stream->completed)
      return false;
  return true;
}

void ws_foreign_retire(ws_buffer_t* buffer) {
  ws_device_t* device = buffer->device;
  const bool calls_back = buffer->release && device->is_usable;
  if (calls_back && !is_idle(buffer)) {
    ws_mutex_lock(&device->pool.lock);
    ws_buffer_list_add(&device->pool.retired, buffer);
    ws_mutex_unlock(&device->pool.lock);
    return;
  }
  if (calls_back) buffer->release(buffer->context);
  ws_pool_forget(buffer);
}

void ws_foreign_reap(ws_device_t* device) {
  ws_pool_t* pool = &device->pool;
  if (!pool->retired.count) return;
  ws_mutex_lock(&pool->lock);
  ws_buffer_t* buffer = ws_buffer_list_take(&pool->retired);
  ws_mutex_unlock(&pool->lock);
  for (ws_buffer_t* next; buffer; buffer = next) {
    next = buffer->next;
    ws_foreign_retire(buffer);
  }
}
