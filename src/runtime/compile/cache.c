// The latest entries in memory, in front of the folder.
#include "runtime/compile/cache.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/os/thread.h"
#include "runtime/compile/cache_entry.h"
#include "runtime/compile/cache_folder.h"

enum { MEMORY_BYTES = 32 << 20 };

typedef struct remembered_t {
  struct remembered_t* older;
  uint64_t hash;
  ws_text_t entry;
} remembered_t;

static ws_mutex_t memory_lock = WS_MUTEX_INIT;
static remembered_t* newest;
static _Atomic uint64_t compiles, disk_hits;

void ws_cache_count_compile(void) { compiles++; }

void ws_image_free(ws_image_t* image) {
  ws_text_free(&image->binary);
  ws_text_free(&image->kernels);
}

static atomic_bool is_in_use;

// A thread that the child lacks may have been changing the list.
static void reset_after_fork(void) {
  if (is_in_use) newest = NULL;
  is_in_use = false;
}

static void lock_memory(void) {
  static atomic_bool watches_forks;
  if (!atomic_exchange(&watches_forks, true)) ws_process_at_fork(reset_after_fork);
  ws_mutex_lock(&memory_lock);
  is_in_use = true;
}

static void unlock_memory(void) {
  is_in_use = false;
  ws_mutex_unlock(&memory_lock);
}

// Takes over the entry, and forgets the oldest ones beyond the bound.
static void remember(uint64_t hash, ws_text_t* entry) {
  remembered_t* item = ws_malloc(sizeof *item);
  if (!item) return;
  lock_memory();
  *item = (remembered_t){newest, hash, *entry};
  *entry = (ws_text_t){0};
  newest = item;
  size_t total = 0;
  for (remembered_t** link = &newest; (item = *link);) {
    total += item->entry.capacity;
    if (total <= MEMORY_BYTES) {
      link = &item->older;
      continue;
    }
    *link = item->older;
    ws_text_free(&item->entry);
    free(item);
  }
  unlock_memory();
}

static bool recall(uint64_t hash, const ws_text_t* key, ws_image_t* image) {
  bool found = false;
  lock_memory();
  for (const remembered_t* item = newest; item && !found; item = item->older)
    found = item->hash == hash && ws_cache_entry_decode(&item->entry, key, image);
  unlock_memory();
  return found;
}

bool ws_cache_find(const ws_text_t* key, ws_image_t* image) {
  const uint64_t hash = ws_hash(key->data, key->size);
  if (recall(hash, key, image)) return true;
  ws_text_t entry = {0};
  const bool found =
      ws_cache_folder_read(hash, &entry) && ws_cache_entry_decode(&entry, key, image);
  if (found) {
    disk_hits++;
    ws_cache_folder_touch(hash);
    remember(hash, &entry);
  }
  ws_text_free(&entry);
  return found;
}

void ws_cache_store(const ws_text_t* key, const ws_image_t* image) {
  const uint64_t hash = ws_hash(key->data, key->size);
  ws_text_t entry = {0};
  ws_cache_entry_encode(key, image, &entry);
  if (!entry.failed) {
    ws_cache_folder_write(hash, &entry);
    remember(hash, &entry);
  }
  ws_text_free(&entry);
}

ws_status_t ws_cache_info(ws_cache_info_t* out_info) {
  static _Thread_local ws_path_t folder;
  folder = ws_cache_folder();
  const ws_cache_info_t info = {sizeof info, compiles, disk_hits, folder.text, ws_cache_limit()};
  return ws_desc_write(&info, sizeof info, out_info);
}
