#include "runtime/memory/pool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"
#include "runtime/device/current.h"
#include "runtime/memory/foreign.h"
#include "runtime/memory/pinned.h"
#include "runtime/memory/storage.h"
#include "runtime/queue/pending.h"
#include "runtime/queue/stream.h"
#include "runtime/replay/batch.h"
#include "runtime/replay/recording.h"

#define ACCOUNTS_MARK " bytes are used, "

enum {
  SMALLEST = 512,
  LARGEST_STEP = 2 << 20,
  // The cache may always grow to this; beyond it, only to the most that was ever in use at once.
  FREE_ALLOWANCE = 256 << 20,
  // How far a search goes: so an allocation is at most a quarter too large, and a look-up is quick.
  BINS_SEARCHED = 2,
  BUFFERS_SEARCHED = 16,
  // Reusing escaped buffers takes a wait for the whole device, so they gather up to these.
  MAX_ESCAPED_BYTES = 64 << 20,
  MAX_ESCAPED_COUNT = 1024,
};

void ws_storage_list_add(ws_storage_list_t* list, ws_storage_t* storage) {
  storage->next = list->first;
  list->first = storage;
  list->count++;
  list->bytes += storage->capacity;
}

ws_storage_t* ws_storage_list_take(ws_storage_list_t* list) {
  ws_storage_t* first = list->first;
  list->first = NULL;
  list->count = 0;
  list->bytes = 0;
  return first;
}

void ws_pool_enrol(ws_storage_t* storage) {
  ws_pool_t* pool = &storage->device->pool;
  ws_mutex_lock(&pool->lock);
  storage->older = pool->newest;
  if (storage->older) storage->older->newer_link = &storage->older;
  storage->newer_link = &pool->newest;
  pool->newest = storage;
  ws_mutex_unlock(&pool->lock);
}

void ws_pool_forget(ws_storage_t* storage) {
  ws_pool_t* pool = &storage->device->pool;
  ws_mutex_lock(&pool->lock);
  *storage->newer_link = storage->older;
  if (storage->older) storage->older->newer_link = storage->newer_link;
  ws_mutex_unlock(&pool->lock);
  free(storage);
}

static bool retain_if_live(ws_storage_t* storage) {
  size_t count = storage->references;
  while (count && !atomic_compare_exchange_weak(&storage->references, &count, count + 1)) continue;
  return count > 0;
}

ws_storage_t* ws_storage_find(ws_device_t* device, uint64_t address) {
  ws_mutex_lock(&device->pool.lock);
  ws_storage_t* storage = device->pool.newest;
  while (storage &&
         !(address - storage->memory.address < (uint64_t)storage->size && retain_if_live(storage)))
    storage = storage->older;
  ws_mutex_unlock(&device->pool.lock);
  return storage;
}

// Rounding up by at most 1/32 lets arrays of nearly one size share buffers.
static int64_t capacity_for(int64_t size) {
  if (size <= SMALLEST) return SMALLEST;
  const int64_t step = INT64_C(1) << (ws_log2_up((uint64_t)size) - 6);
  const int64_t unit = WS_MIN(WS_MAX(step, SMALLEST), LARGEST_STEP);
  return (size + unit - 1) & -unit;
}

static int bin_for(int64_t capacity) {
  const int doubling = 63 - __builtin_clzll((uint64_t)capacity);
  return doubling * WS_POOL_BINS_PER_DOUBLING + (int)(capacity >> (doubling - 3) & 7);
}

// Any storage would be safe, but one that another stream still uses would make this stream wait.
static bool is_ready_for(const ws_storage_t* storage, const ws_stream_t* stream) {
  for (const ws_use_t* use = storage->uses; use < storage->uses + storage->use_count; use++)
    if (use->stream != stream && use->touched > use->stream->completed) return false;
  return true;
}

static ws_storage_t* take_cached(ws_pool_t* pool, int64_t capacity, const ws_stream_t* stream) {
  const int first = bin_for(capacity);
  for (int bin = first; bin < first + BINS_SEARCHED; bin++) {
    ws_storage_t** link = &pool->bins[bin];
    for (int i = 0; *link && i < BUFFERS_SEARCHED; i++, link = &(*link)->next) {
      ws_storage_t* storage = *link;
      if (storage->capacity < capacity || !is_ready_for(storage, stream)) continue;
      *link = storage->next;
      pool->cached -= (uint64_t)storage->capacity;
      pool->used += (uint64_t)storage->capacity;
      return storage;
    }
  }
  return NULL;
}

static void add_to_bin(ws_pool_t* pool, ws_storage_t* storage) {
  ws_storage_t** bin = &pool->bins[bin_for(storage->capacity)];
  storage->next = *bin;
  *bin = storage;
}

// Waits until nobody's work can touch the escaped buffers, and puts them in the bins.
static void reclaim_escaped(ws_device_t* device) {
  ws_pool_t* pool = &device->pool;
  ws_mutex_lock(&pool->lock);
  ws_storage_t* storage = ws_storage_list_take(&pool->escaped);
  ws_mutex_unlock(&pool->lock);
  if (!storage) return;
  ws_blocking_begin();
  // A fault is sticky, so the next call meets it again.
  if (ws_device_drain(device) && device->backend->synchronize)
    WS_IGNORE(device->backend->synchronize(device->target));
  ws_blocking_end();
  ws_mutex_lock(&pool->lock);
  for (ws_storage_t* next; storage; storage = next) {
    next = storage->next;
    add_to_bin(pool, storage);
  }
  ws_mutex_unlock(&pool->lock);
}

static void free_cached(ws_device_t* device) {
  ws_pool_t* pool = &device->pool;
  ws_storage_t* bins[WS_POOL_BINS];
  ws_mutex_lock(&pool->lock);
  memcpy(bins, pool->bins, sizeof bins);
  memset(pool->bins, 0, sizeof bins);
  for (int bin = 0; bin < WS_POOL_BINS; bin++)
    for (const ws_storage_t* storage = bins[bin]; storage; storage = storage->next)
      pool->cached -= (uint64_t)storage->capacity;
  ws_mutex_unlock(&pool->lock);

  const bool is_usable = ws_device_drain(device);
  for (int bin = 0; bin < WS_POOL_BINS; bin++) {
    for (ws_storage_t *storage = bins[bin], *next; storage; storage = next) {
      next = storage->next;
      if (is_usable)
        device->backend->free(device->target, storage->memory, (size_t)storage->capacity);
      ws_pool_forget(storage);
    }
  }
}

static _Atomic(ws_device_t*) cpu;

// The cpu's cached buffers are idle, so this waits for nothing.
static void release_host_cache(void) {
  if (!cpu) return;
  free_cached(cpu);
  ws_pinned_trim(cpu);
}

static void explain_host_cache(void) { WS_IGNORE(ws_pool_fail(cpu, ws_last_error())); }

void ws_pool_init(ws_device_t* device) {
  static const ws_host_cache_t host_cache = {release_host_cache, explain_host_cache};
  ws_mutex_init(&device->pool.lock);
  device->pool.limit = WS_NO_LIMIT;
  if (!device->backend->is_host) return;
  cpu = device;
  ws_memory_set_cache(&host_cache);
}

static _Atomic(ws_pool_holder_t) holder;

void ws_pool_set_holder(ws_pool_holder_t release) { holder = release; }

static ws_status_t trim_cache(ws_device_t* device) {
  WS_IGNORE(ws_pending_issue(device, NULL));  // what fails stays pending, and is met again
  ws_batch_issue();
  ws_blocking_begin();
  // The long wait comes first, while it is safe to give up.
  const ws_status_t status = device->is_usable ? ws_device_wait(device) : WS_OK;
  if (status != WS_ERROR_INTERRUPTED) {
    reclaim_escaped(device);
    free_cached(device);
    ws_foreign_reap(device);
  }
  ws_blocking_end();
  return status;
}

ws_status_t ws_device_trim(ws_device_t* device) {
  WS_REQUIRE(device);
  const ws_pool_holder_t release = holder;
  if (release) release(device);
  const ws_status_t status = trim_cache(device);
  if (status != WS_ERROR_INTERRUPTED) ws_pinned_trim(device);
  return status;
}

// A driver may also lack host memory, for its own tables, to pin, or because it runs there.
bool ws_pool_has_made_room(ws_device_t* device, ws_status_t* status) {
  if (*status != WS_ERROR_MEMORY) return false;
  release_host_cache();
  *status = ws_device_trim(device);  // which frees the cache even if its wait lacks memory
  return !*status || *status == WS_ERROR_MEMORY;
}

ws_status_t ws_pool_result(ws_device_t* device, ws_status_t status) {
  return status == WS_ERROR_MEMORY && !strstr(ws_last_error(), ACCOUNTS_MARK)
             ? ws_pool_fail(device, ws_last_error())
             : ws_device_result(device, status);
}

// Counts the bytes as used, then asks the back end for them.
static ws_status_t allocate_new(ws_device_t* device, ws_storage_t* storage) {
  ws_pool_t* pool = &device->pool;
  const uint64_t capacity = (uint64_t)storage->capacity;
  ws_mutex_lock(&pool->lock);
  const uint64_t held = pool->used + pool->cached + capacity;
  const bool fits = held <= WS_MIN(pool->limit, device->target->total_memory);
  if (fits) pool->used += capacity;
  ws_mutex_unlock(&pool->lock);
  if (!fits) return WS_ERROR_MEMORY;

  const ws_status_t status = device->backend->allocate(device->target, capacity, &storage->memory);
  ws_mutex_lock(&pool->lock);
  if (status) pool->used -= capacity;
  pool->peak_used = WS_MAX(pool->peak_used, pool->used);
  ws_mutex_unlock(&pool->lock);
  return ws_device_result(device, status);
}

static ws_memory_info_t read_accounts(ws_device_t* device) {
  ws_pool_t* pool = &device->pool;
  ws_mutex_lock(&pool->lock);
  const ws_memory_info_t info = {sizeof info, pool->used, pool->cached,
                                 device->target->total_memory, pool->limit};
  ws_mutex_unlock(&pool->lock);
  return info;
}

void ws_pool_charge(ws_device_t* device, int64_t size) {
  ws_mutex_lock(&device->pool.lock);
  device->pool.used += (uint64_t)size;
  ws_mutex_unlock(&device->pool.lock);
}

bool ws_pool_has_room(ws_device_t* device, int64_t size) {
  const ws_memory_info_t info = read_accounts(device);
  const int64_t most = device->target->max_allocation;
  return info.used + (uint64_t)size <= WS_MIN(info.limit, info.total) && (!most || size <= most);
}

ws_status_t ws_pool_fail(ws_device_t* device, const char* what) {
  const ws_memory_info_t info = read_accounts(device);
  const bool is_limited = info.limit < info.total;
  return WS_FAIL(WS_ERROR_MEMORY,
                 "%s on %s: %" PRIu64 ACCOUNTS_MARK "%" PRIu64 " cached, and %" PRIu64 " allowed%s",
                 what, device->id, info.used, info.cached, is_limited ? info.limit : info.total,
                 is_limited ? " by its memory limit" : ", less what other programs hold");
}

static ws_status_t fail_out_of_memory(ws_device_t* device, int64_t size) {
  const int64_t most = device->target->max_allocation;
  if (most && size > most)
    ws_error_set("cannot allocate %" PRId64
                 " bytes in one piece, where the driver promises %" PRId64 ",",
                 size, most);
  else
    ws_error_set("cannot allocate %" PRId64 " bytes", size);
  return ws_pool_fail(device, ws_last_error());
}

static ws_status_t grow(ws_device_t* device, int64_t size, bool trim_first,
                        ws_storage_t** out_storage) {
  ws_storage_t* storage = ws_calloc(1, sizeof *storage);
  if (!storage) return WS_FAIL_HOST_MEMORY();
  storage->device = device;
  storage->capacity = capacity_for(size);
  ws_status_t status = trim_first ? trim_cache(device) : WS_OK;
  if (!status) status = allocate_new(device, storage);
  if (ws_pool_has_made_room(device, &status)) status = allocate_new(device, storage);
  if (status == WS_ERROR_MEMORY) {  // the rounding may be all that does not fit
    storage->capacity = ws_round_up(WS_MAX(size, 1), SMALLEST);
    status = allocate_new(device, storage);
  }
  if (status) {
    free(storage);
    return status == WS_ERROR_MEMORY ? fail_out_of_memory(device, size) : status;
  }
  storage->references = 1;
  ws_pool_enrol(storage);
  *out_storage = storage;
  return WS_OK;
}

static ws_status_t take(ws_device_t* device, int64_t size, ws_storage_t** out_storage) {
  ws_pool_t* pool = &device->pool;
  const ws_stream_t* stream = ws_stream_current(device);
  for (;;) {
    ws_storage_t* storage = ws_batch_reuse(device, capacity_for(size));
    ws_mutex_lock(&pool->lock);
    if (!storage) storage = take_cached(pool, capacity_for(size), stream);
    const bool is_hoarding = pool->cached > WS_MAX(pool->peak_used, FREE_ALLOWANCE);
    ws_mutex_unlock(&pool->lock);
    if (storage) {
      atomic_store_explicit(&storage->references, 1, memory_order_relaxed);
      *out_storage = storage;
      return WS_OK;
    }
    if (pool->escaped.bytes < MAX_ESCAPED_BYTES && pool->escaped.count < MAX_ESCAPED_COUNT)
      return grow(device, size, is_hoarding, out_storage);
    reclaim_escaped(device);
  }
}

ws_status_t ws_storage_allocate(ws_device_t* device, int64_t size, bool reuses,
                                ws_storage_t** out_storage) {
  if (size > INT64_MAX / 2) return fail_out_of_memory(device, size);
  ws_recording_t* recording = ws_recording_current();
  if (recording && reuses &&
      ws_recording_reuse(recording, device, capacity_for(size), out_storage)) {
    if (size > (*out_storage)->size) (*out_storage)->size = size;
    return WS_OK;
  }
  WS_TRY(take(device, size, out_storage));
  atomic_store_explicit(&(*out_storage)->size, size, memory_order_relaxed);
  atomic_store_explicit(&(*out_storage)->awaits_replay, false, memory_order_relaxed);
  (*out_storage)->born_in = recording ? recording->serial : 0;
  return WS_OK;
}

void ws_storage_release(ws_storage_t* storage) {
  if (!storage || !ws_refcount_release(&storage->references)) return;
  ws_device_t* device = storage->device;
  const bool has_escaped = storage->has_escaped;
  if (has_escaped) device->escaped_count--;
  if (storage->is_foreign) {
    ws_foreign_retire(storage);
    return;
  }
  if (has_escaped)
    storage->has_escaped = false;
  else if (ws_batch_keep(storage))
    return;
  ws_pool_t* pool = &device->pool;
  ws_mutex_lock(&pool->lock);
  if (has_escaped && !device->backend->is_host)
    ws_storage_list_add(&pool->escaped, storage);
  else
    add_to_bin(pool, storage);
  pool->used -= (uint64_t)storage->capacity;
  pool->cached += (uint64_t)storage->capacity;
  ws_mutex_unlock(&pool->lock);
}

ws_status_t ws_device_memory(ws_device_t* device, ws_memory_info_t* out_info) {
  WS_REQUIRE(device);
  WS_IGNORE(ws_pending_issue(device, NULL));
  const ws_memory_info_t info = read_accounts(device);
  return ws_desc_write(&info, sizeof info, out_info);
}

ws_status_t ws_device_available_memory(ws_device_t* device, uint64_t* out_bytes) {
  WS_REQUIRE(device && out_bytes);
  WS_TRY(ws_device_open(device));
  WS_IGNORE(ws_pending_issue(device, NULL));
  if (device->backend->available_memory)
    return ws_device_result(device, device->backend->available_memory(device->target, out_bytes));
  ws_memory_info_t info = {.struct_size = sizeof info};
  WS_TRY(ws_device_memory(device, &info));
  *out_bytes = info.total - info.used - info.cached;
  return WS_OK;
}

ws_status_t ws_device_set_memory_limit(ws_device_t* device, uint64_t limit) {
  WS_REQUIRE(device);
  WS_IGNORE(ws_pending_issue(device, NULL));
  ws_pool_t* pool = &device->pool;
  ws_mutex_lock(&pool->lock);
  pool->limit = limit;
  const bool is_over = pool->used + pool->cached > limit;
  ws_mutex_unlock(&pool->lock);
  return is_over ? ws_device_trim(device) : WS_OK;
}
