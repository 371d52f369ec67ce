#include "base/error.h"
#include "base/memory.h"
#include "runtime/device/device.h"
#include "runtime/memory/foreign.h"
#include "runtime/memory/storage.h"
#include "runtime/queue/pending.h"
#include "runtime/replay/recording.h"

// The addresses of these are the values of `visitor`.
static _Thread_local char this_thread;
static const char several_threads, moving;

// Comes before any look at the storage, which after that never moves behind this thread's back.
static ws_storage_t* visit(const ws_buffer_t* buffer) {
  _Atomic(const char*)* visitor = &((ws_buffer_t*)buffer)->visitor;
  for (const char* seen; (seen = *visitor) != &this_thread && seen != &several_threads;)
    if (seen != &moving) atomic_compare_exchange_weak(visitor, &seen, &several_threads);
  return buffer->storage;
}

static ws_buffer_t* create(ws_device_t* device, int64_t size) {
  ws_buffer_t* buffer = ws_malloc(sizeof *buffer);
  if (buffer)
    *buffer =
        (ws_buffer_t){.references = 1, .device = device, .size = size, .visitor = &this_thread};
  return buffer;
}

ws_status_t ws_buffer_create(ws_device_t* device, int64_t size, ws_buffer_t** out_buffer) {
  WS_TRY(ws_device_open(device));
  return (*out_buffer = create(device, size)) ? WS_OK : WS_FAIL_HOST_MEMORY();
}

static ws_status_t attach(ws_buffer_t* buffer, bool reuses) {
  ws_storage_t *storage, *none = NULL;
  if (buffer->size >= WS_LARGE_BUFFER) ws_pending_shed(buffer);
  WS_TRY(ws_storage_allocate(buffer->device, buffer->size, reuses, &storage));
  if (!atomic_compare_exchange_strong(&buffer->storage, &none, storage))
    ws_storage_release(storage);
  return WS_OK;
}

static ws_status_t allocate(ws_device_t* device, int64_t size, bool reuses,
                            ws_buffer_t** out_buffer) {
  ws_buffer_t* buffer;
  WS_TRY(ws_buffer_create(device, size, &buffer));
  const ws_status_t status = attach(buffer, reuses);
  if (status)
    free(buffer);
  else
    *out_buffer = buffer;
  return status;
}

ws_status_t ws_buffer_allocate(ws_device_t* device, int64_t size, ws_buffer_t** out_buffer) {
  return allocate(device, size, true, out_buffer);
}

ws_status_t ws_buffer_allocate_apart(ws_device_t* device, int64_t size, ws_buffer_t** out_buffer) {
  return allocate(device, size, false, out_buffer);
}

ws_status_t ws_storage_share(ws_storage_t* storage, ws_buffer_t** out_buffer) {
  ws_buffer_t* buffer = create(storage->device, storage->size);
  if (!buffer) {
    ws_storage_release(storage);
    return WS_FAIL_HOST_MEMORY();
  }
  buffer->storage = storage;
  buffer->is_shared = true;
  buffer->is_borrowed = storage->is_foreign && !storage->context;
  *out_buffer = buffer;
  return WS_OK;
}

ws_status_t ws_buffer_find(ws_device_t* device, uint64_t address, ws_buffer_t** out_buffer) {
  *out_buffer = NULL;
  ws_storage_t* storage = ws_storage_find(device, address);
  if (!storage) return WS_OK;
  const ws_status_t status =
      storage->has_escaped || storage->is_foreign ? WS_OK : ws_pending_issue(device, NULL);
  if (status) {
    ws_storage_release(storage);
    return status;
  }
  ws_storage_escape(storage);
  return ws_storage_share(storage, out_buffer);
}

bool ws_allocation_find(ws_device_t* device, uint64_t address, uint64_t* out_start,
                        uint64_t* out_end) {
  ws_storage_t* storage = ws_storage_find(device, address);
  if (!storage) return false;
  *out_start = storage->memory.address;
  *out_end = *out_start + (uint64_t)storage->size;
  ws_storage_release(storage);
  return true;
}

void ws_buffer_release(ws_buffer_t* buffer) {
  if (!buffer || (buffer->references > 1 && !ws_refcount_release(&buffer->references))) return;
  ws_storage_release(buffer->storage);
  free(buffer);
}

ws_status_t ws_storage_admit(ws_storage_t* storage, ws_access_t access) {
  if (!storage->awaits_replay || access == WS_ACCESS_ESCAPE || ws_is_recording()) return WS_OK;
  if (access == WS_ACCESS_READ)
    return WS_FAIL(
        WS_ERROR_VALUE,
        "this array was made in a recording, and has no values until that has been replayed");
  storage->awaits_replay = false;
  return WS_OK;
}

ws_status_t ws_buffer_access(ws_buffer_t* buffer, ws_access_t access, ws_storage_t** out_storage) {
  visit(buffer);
  if (buffer->holders || ws_is_recording()) WS_TRY(ws_pending_settle(buffer, access));
  if (!buffer->storage) WS_TRY(attach(buffer, true));
  ws_storage_t* storage = buffer->storage;
  WS_TRY(ws_storage_admit(storage, access));
  if (access == WS_ACCESS_ESCAPE) {
    buffer->is_shared = true;
    ws_storage_escape(storage);
  }
  *out_storage = storage;
  return WS_OK;
}

ws_status_t ws_buffer_reach(ws_buffer_t* buffer, ws_access_t access, ws_memory_t* out_memory) {
  ws_storage_t* storage;
  WS_TRY(ws_buffer_access(buffer, access, &storage));
  *out_memory = storage->memory;
  return WS_OK;
}

bool ws_buffer_can_wait(const ws_buffer_t* buffer) {
  const ws_storage_t* storage = visit(buffer);
  return !storage || !(buffer->is_shared || storage->has_escaped ||
                       (storage->awaits_replay && !ws_is_recording()));
}

void ws_buffer_discard(ws_buffer_t* buffer) {
  ws_storage_t* storage = buffer->storage;
  atomic_store_explicit(&buffer->storage, NULL, memory_order_relaxed);
  ws_storage_release(storage);
}

bool ws_buffer_can_bequeath(const ws_buffer_t* buffer) {
  const ws_storage_t* storage = visit(buffer);
  return storage && storage->references == 1 && !ws_is_recording();
}

void ws_buffer_bequeath(ws_buffer_t* buffer, ws_buffer_t* heir) {
  heir->storage = atomic_exchange(&buffer->storage, NULL);
}

bool ws_buffer_can_move(const ws_buffer_t* buffer) {
  return buffer->visitor == &this_thread && !buffer->is_shared && ws_buffer_can_bequeath(buffer);
}

bool ws_buffer_move(ws_buffer_t* buffer, ws_buffer_t* temporary) {
  const char* expected = &this_thread;
  if (!atomic_compare_exchange_strong(&buffer->visitor, &expected, &moving)) return false;
  temporary->storage = atomic_exchange(&buffer->storage, temporary->storage);
  buffer->visitor = &this_thread;
  return true;
}

ws_status_t ws_buffer_origin(ws_device_t* device, ws_buffer_t** out_buffer) {
  if ((*out_buffer = device->origin)) return WS_OK;
  ws_buffer_t *made, *none = NULL;
  WS_TRY(ws_buffer_wrap(device, (ws_memory_t){0}, 0, NULL, NULL, &made));
  made->is_shared = false;
  if (!atomic_compare_exchange_strong(&device->origin, &none, made)) ws_buffer_release(made);
  *out_buffer = device->origin;
  return WS_OK;
}

bool ws_buffer_locate(const ws_buffer_t* buffer, uint64_t address, int64_t* out_offset) {
  const ws_storage_t* storage = visit(buffer);
  if (!storage || !buffer->device->backend->has_addresses) return false;
  *out_offset = (int64_t)(address - storage->memory.address);
  return true;
}

bool ws_buffer_locate_other(const ws_buffer_t* buffer, const ws_buffer_t* other,
                            int64_t* out_offset) {
  const ws_storage_t* storage = visit(other);
  return storage && other->device == buffer->device &&
         ws_buffer_locate(buffer, storage->memory.address, out_offset);
}

bool ws_buffer_is_foreign(const ws_buffer_t* buffer) {
  return buffer->is_shared && buffer->storage->is_foreign;
}

bool ws_buffer_has_escaped(const ws_buffer_t* buffer) {
  return buffer->is_shared && buffer->storage->has_escaped;
}

// Memory may change unseen on the host, once it has escaped, by pending work, and in a replay.
ws_version_t ws_buffer_version(const ws_buffer_t* buffer) {
  static const char never;
  if (buffer->device->backend->is_host || buffer->is_shared || buffer->writer || ws_is_recording())
    return (ws_version_t){0};
  ws_version_t version = {.stream = &never};
  const ws_storage_t* storage = visit(buffer);
  ws_mutex_lock(&buffer->device->lock);
  if (storage && storage->use_count && storage->uses[0].wrote)
    version = (ws_version_t){storage->uses[0].stream, storage->uses[0].wrote};
  ws_mutex_unlock(&buffer->device->lock);
  return version;
}
