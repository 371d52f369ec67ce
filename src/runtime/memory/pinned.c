#include "runtime/memory/pinned.h"

#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"
#include "base/os/system.h"
#include "base/vector.h"
#include "runtime/memory/foreign.h"
#include "runtime/memory/storage.h"
#include "warpsmith/compat.h"
#include "warpsmith/transfer.h"

// A device's pool holds at most this many blocks, and this part of the host's memory.
enum { MAX_HELD_BLOCKS = 256, HELD_PARTS = 16, SMALLEST_BLOCK = 4096 };

typedef struct ws_pinned_block_t {
  ws_device_t* device;
  ws_pinned_t pinned;
  size_t size;
  struct ws_pinned_block_t* next;  // in the pool
} allocation_t;

static struct {
  ws_mutex_t lock;
  ws_buffer_t** buffers;  // by address
  atomic_size_t count;
  size_t capacity;
} live = {.lock = WS_MUTEX_INIT};

static void lock_live(void) { ws_mutex_lock(&live.lock); }
static void unlock_live(void) { ws_mutex_unlock(&live.lock); }

// How many allocations start at or before the address.
static size_t count_up_to(const void* data) {
  size_t low = 0, high = live.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (live.buffers[middle]->storage->memory.address <= (uintptr_t)data)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

ws_buffer_t* ws_pinned_find(const ws_device_t* device, const void* data, int64_t size) {
  if (!live.count) return NULL;
  lock_live();
  const size_t place = count_up_to(data);
  ws_buffer_t* buffer = place ? live.buffers[place - 1] : NULL;
  if (buffer && buffer->device == device &&
      (uintptr_t)data - buffer->storage->memory.address + (uint64_t)size <= (uint64_t)buffer->size)
    ws_buffer_retain(buffer);
  else
    buffer = NULL;
  unlock_live();
  return buffer;
}

static bool enrol(ws_buffer_t* buffer) {
  static atomic_bool watches_forks;
  if (!atomic_exchange(&watches_forks, true)) ws_process_around_fork(lock_live, unlock_live);
  lock_live();
  const bool has_room = WS_RESERVE(live.buffers, live.count, live.capacity);
  if (has_room) {
    const size_t place = count_up_to(buffer->storage->memory.handle);
    memmove(&live.buffers[place + 1], &live.buffers[place], (live.count - place) * sizeof(void*));
    live.buffers[place] = buffer;
    live.count++;
  }
  unlock_live();
  return has_room;
}

// Makes a live buffer of the allocation, or else releases it.
static ws_status_t adopt(allocation_t* allocation, size_t size, void (*release)(void* context)) {
  ws_buffer_t* buffer;
  const ws_status_t status =
      ws_buffer_wrap(allocation->device, (ws_memory_t){.handle = allocation->pinned.data},
                     (int64_t)size, release, allocation, &buffer);
  if (status) {
    release(allocation);
    return status;
  }
  if (enrol(buffer)) return WS_OK;
  ws_buffer_release(buffer);
  return WS_FAIL_HOST_MEMORY();
}

static ws_status_t pin(allocation_t* allocation) {
  ws_device_t* device = allocation->device;
  if (device->backend->is_host) {
    allocation->pinned.data = ws_pages_allocate(allocation->size);
    return allocation->pinned.data ? WS_OK : WS_ERROR_MEMORY;
  }
  ws_status_t status;
  ws_blocking_begin();
  WS_WITH_ROOM(device, status,
               device->backend->pin(device->target, allocation->size, &allocation->pinned));
  ws_blocking_end();
  return status;
}

// Takes a list.
static void unpin(allocation_t* allocation) {
  for (allocation_t* next; allocation; allocation = next) {
    const ws_device_t* device = allocation->device;
    if (device->backend->is_host) {
      ws_pages_free(allocation->pinned.data, allocation->size);
    } else if (device->is_usable) {
      ws_blocking_begin();
      device->backend->unpin(device->target, allocation->pinned);
      ws_blocking_end();
    }
    next = allocation->next;
    free(allocation);
  }
}

// Puts `newest`, unless that is NULL, in the pool, and unpins the oldest beyond `room` bytes.
static void hold(ws_device_t* device, allocation_t* newest, size_t room) {
  ws_mutex_lock(&device->pool.lock);
  allocation_t** link = &device->pool.pinned;
  if (newest) {
    newest->next = *link;
    *link = newest;
  }
  for (int i = 0; *link && i < MAX_HELD_BLOCKS && (*link)->size <= room; i++) {
    room -= (*link)->size;
    link = &(*link)->next;
  }
  allocation_t* surplus = *link;
  *link = NULL;
  ws_mutex_unlock(&device->pool.lock);
  unpin(surplus);
}

void ws_pinned_trim(ws_device_t* device) { hold(device, NULL, 0); }

static void give_back(void* context) {
  allocation_t* allocation = context;
  const size_t room = ws_physical_memory() / HELD_PARTS;
  if (allocation->size <= room)
    hold(allocation->device, allocation, room);
  else
    unpin(allocation);
}

// A kernel may know the memory by its address, and a driver waits for the device before it unpins.
static void give_back_when_idle(void* context) {
  const allocation_t* allocation = context;
  ws_device_defer(allocation->device, (int64_t)allocation->size, give_back, context);
}

// A block that is at most a quarter too large, or NULL.
static allocation_t* take_held(ws_device_t* device, size_t size, bool is_write_combined) {
  ws_foreign_reap(device);
  ws_mutex_lock(&device->pool.lock);
  allocation_t** link = &device->pool.pinned;
  while (*link && ((*link)->size < size || (*link)->size - size > size / 4 ||
                   (*link)->pinned.is_write_combined != is_write_combined))
    link = &(*link)->next;
  allocation_t* found = *link;
  if (found) {
    *link = found->next;
    found->next = NULL;
  }
  ws_mutex_unlock(&device->pool.lock);
  return found;
}

size_t ws_pinned_held_blocks(ws_device_t* device) {
  ws_foreign_reap(device);
  size_t count = 0;
  ws_mutex_lock(&device->pool.lock);
  for (const allocation_t* block = device->pool.pinned; block; block = block->next) count++;
  ws_mutex_unlock(&device->pool.lock);
  return count;
}

ws_status_t ws_pinned_allocate_as(ws_device_t* device, size_t size, bool is_write_combined,
                                  void** out_data) {
  WS_REQUIRE(out_data);
  WS_TRY(ws_device_or_current(device, &device));
  WS_TRY(ws_device_open(device));
  const size_t capacity = WS_MAX(size, SMALLEST_BLOCK);
  allocation_t* allocation = take_held(device, capacity, is_write_combined);
  if (!allocation) {
    if (!(allocation = ws_malloc(sizeof *allocation))) return WS_FAIL_HOST_MEMORY();
    *allocation =
        (allocation_t){device, {.is_write_combined = is_write_combined}, .size = capacity};
    const ws_status_t status = size < ws_physical_memory() ? pin(allocation) : WS_ERROR_MEMORY;
    if (status) {
      free(allocation);
      if (status == WS_ERROR_MEMORY) ws_error_set("cannot pin %zu bytes of host memory", size);
      return ws_pool_result(device, status);
    }
  }
  void* data = allocation->pinned.data;
  WS_TRY(adopt(allocation, size, give_back_when_idle));
  *out_data = data;
  return WS_OK;
}

ws_status_t ws_pinned_allocate(ws_device_t* device, size_t size, void** out_data) {
  return ws_pinned_allocate_as(device, size, false, out_data);
}

static void unpin_in_place(void* context) {
  allocation_t* allocation = context;
  const ws_device_t* device = allocation->device;
  if (!device->backend->is_host)
    device->backend->unpin_in_place(device->target, allocation->pinned.data);
  free(allocation);
}

static bool overlaps_pinned(char* data, size_t size) {
  lock_live();
  const size_t place = count_up_to(data + size - 1);
  const ws_buffer_t* last = place ? live.buffers[place - 1] : NULL;
  const bool overlaps =
      last && last->storage->memory.address + (uint64_t)last->size > (uintptr_t)data;
  unlock_live();
  return overlaps;
}

ws_status_t ws_pinned_register(ws_device_t* device, void* data, size_t size) {
  WS_REQUIRE(data && size);
  WS_TRY(ws_device_or_current(device, &device));
  const ws_backend_t* backend = device->backend;
  if (!backend->is_host && !backend->pin_in_place)
    return WS_FAIL(WS_ERROR_VALUE, "%s cannot pin existing memory; allocate pinned memory instead",
                   device->id);
  if (overlaps_pinned(data, size))
    return WS_FAIL(WS_ERROR_VALUE, "some of the %zu bytes at %p are pinned already", size, data);
  WS_TRY(ws_device_open(device));
  allocation_t* allocation = ws_malloc(sizeof *allocation);
  if (!allocation) return WS_FAIL_HOST_MEMORY();
  *allocation = (allocation_t){device, {.data = data}, .size = size};
  ws_blocking_begin();
  const ws_status_t status =
      backend->is_host ? WS_OK : backend->pin_in_place(device->target, data, size);
  ws_blocking_end();
  if (!status) return adopt(allocation, size, unpin_in_place);
  free(allocation);
  return ws_device_result(device, status);
}

void ws_pinned_free(void* data) {
  lock_live();
  const size_t place = count_up_to(data);
  ws_buffer_t* buffer = place && live.buffers[place - 1]->storage->memory.handle == data
                            ? live.buffers[place - 1]
                            : NULL;
  if (buffer) {
    memmove(&live.buffers[place - 1], &live.buffers[place], (live.count - place) * sizeof(void*));
    live.count--;
  }
  unlock_live();
  if (buffer && buffer->storage->release == unpin_in_place) ws_device_drain(buffer->device);
  ws_buffer_release(buffer);
}
