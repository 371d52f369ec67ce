#include "runtime/memory/foreign.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/hooks.h"
#include "runtime/device/current.h"
#include "runtime/memory/storage.h"
#include "runtime/queue/command.h"
#include "warpsmith/foreign.h"

// A program that never waits keeps at most about this much of others' memory from them.
enum { MAX_RETIRED_BYTES = 256 << 20, MAX_RETIRED_COUNT = 256 };

static ws_storage_t* create(ws_device_t* device, int64_t size, void (*release)(void* context),
                            void* context) {
  ws_storage_t* storage = ws_malloc(sizeof *storage);
  if (storage)
    *storage = (ws_storage_t){.references = 1,
                              .device = device,
                              .capacity = size,
                              .is_foreign = true,
                              .release = release,
                              .context = context};
  return storage;
}

static bool has_too_many_retired(const ws_device_t* device) {
  const ws_storage_list_t* retired = &device->pool.retired;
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
  ws_storage_t* storage = create(device, size, NULL, context);
  if (!storage) return WS_FAIL_HOST_MEMORY();
  storage->memory = memory;
  storage->size = size;
  ws_pool_enrol(storage);
  WS_TRY(ws_storage_share(storage, out_buffer));
  storage->release = release;
  return WS_OK;
}

void ws_device_defer(ws_device_t* device, int64_t size, void (*release)(void* context),
                     void* context) {
  if (device->pool.retired.count > MAX_RETIRED_COUNT && ws_device_drain(device))
    ws_foreign_reap(device);
  ws_storage_t* storage = create(device, size, release, context);
  if (!storage) {
    if (ws_device_drain(device)) release(context);
    return;
  }
  storage->awaits_all = true;
  ws_pool_enrol(storage);
  ws_storage_release(storage);
}

void ws_storage_escape(ws_storage_t* storage) {
  if (atomic_exchange(&storage->has_escaped, true)) return;
  ws_device_t* device = storage->device;
  device->escaped_count++;
  if (!device->is_usable) return;
  // A kernel that is given the address must follow the work that came before the escape.
  ws_mutex_lock(&device->lock);
  for (const ws_use_t* use = storage->uses; use < storage->uses + storage->use_count; use++)
    if (use->touched > use->stream->last_escaped) use->stream->last_escaped = use->touched;
  ws_mutex_unlock(&device->lock);
}

// The latest ticket of `stream` that may touch the buffer.
static uint64_t last_use(const ws_storage_t* storage, const ws_stream_t* stream) {
  uint64_t ticket = storage->has_escaped ? stream->last_opaque : 0;
  for (const ws_use_t* use = storage->uses; use < storage->uses + storage->use_count; use++)
    if (use->stream == stream) ticket = WS_MAX(ticket, use->touched);
  return ticket;
}

static bool is_busy_on(ws_storage_t* storage, const ws_stream_t* stream) {
  ws_mutex_lock(&storage->device->lock);
  const uint64_t ticket = last_use(storage, stream);
  ws_mutex_unlock(&storage->device->lock);
  return ticket > stream->completed;
}

ws_status_t ws_buffer_hand_over(ws_buffer_t* buffer, intptr_t foreign, ws_memory_t* out_memory) {
  ws_device_t* device = buffer->device;
  ws_storage_t* storage;
  WS_TRY(ws_device_open(device));
  WS_TRY(ws_buffer_access(buffer, WS_ACCESS_READ, &storage));
  WS_TRY(ws_buffer_reach(buffer, WS_ACCESS_ESCAPE, out_memory));
  void* queue = ws_foreign_queue(foreign);
  for (ws_stream_t* stream = device->streams; stream; stream = stream->next) {
    if ((queue && stream->queue == queue) || !is_busy_on(storage, stream)) continue;
    WS_TRY(queue ? ws_device_result(
                       device, device->backend->queue_join(device->target, queue, stream->queue))
                 : ws_stream_wait(stream));
  }
  return WS_OK;
}

ws_status_t ws_buffer_take_over(ws_buffer_t* buffer, void* foreign_queue) {
  ws_device_t* device = buffer->device;
  ws_storage_t* storage;
  WS_TRY(ws_device_open(device));
  WS_TRY(ws_buffer_access(buffer, WS_ACCESS_WRITE, &storage));
  if (device->backend->is_host) return WS_OK;
  ws_stream_t* stream = ws_stream_current(device);
  ws_status_t status =
      stream->queue == foreign_queue
          ? WS_OK
          : device->backend->queue_join(device->target, stream->queue, foreign_queue);
  if (!status) status = ws_command_run_nothing(stream, WS_ARGUMENT_WRITE, storage);
  return ws_device_result(device, status);
}

static bool is_idle(const ws_storage_t* storage) {
  for (const ws_stream_t* stream = storage->device->streams; stream; stream = stream->next)
    if ((storage->awaits_all ? stream->submitted : last_use(storage, stream)) > stream->completed)
      return false;
  return true;
}

void ws_foreign_retire(ws_storage_t* storage) {
  ws_device_t* device = storage->device;
  const bool calls_back = storage->release && device->is_usable;
  if (calls_back && !is_idle(storage)) {
    ws_mutex_lock(&device->pool.lock);
    ws_storage_list_add(&device->pool.retired, storage);
    ws_mutex_unlock(&device->pool.lock);
    return;
  }
  if (calls_back) storage->release(storage->context);
  ws_pool_forget(storage);
}

void ws_foreign_reap(ws_device_t* device) {
  ws_pool_t* pool = &device->pool;
  if (!pool->retired.count || ws_hooks_are_suspended()) return;
  ws_mutex_lock(&pool->lock);
  ws_storage_t* storage = ws_storage_list_take(&pool->retired);
  ws_mutex_unlock(&pool->lock);
  for (ws_storage_t* next; storage; storage = next) {
    next = storage->next;
    ws_foreign_retire(storage);
  }
}
