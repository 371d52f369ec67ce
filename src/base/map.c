#include "base/map.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/os/thread.h"

typedef struct entry_t {
  uint64_t hash;
  void* value;
  size_t size;
  unsigned char key[];
} entry_t;

// Open addressing, at most half full. Outgrown tables stay, since readers may still be in them.
typedef struct ws_map_table_t {
  struct ws_map_table_t* outgrown;
  size_t capacity, count;
  _Atomic(entry_t*) slots[];
} table_t;

// Additions are rare, so all maps share one lock.
static ws_mutex_t add_lock = WS_MUTEX_INIT;

void* ws_map_find(const ws_map_t* map, const void* key, size_t size) {
  table_t* table = atomic_load_explicit(&map->table, memory_order_acquire);
  if (!table) return NULL;
  const uint64_t hash = ws_hash(key, size);
  for (size_t i = hash;; i++) {
    const entry_t* entry =
        atomic_load_explicit(&table->slots[i & (table->capacity - 1)], memory_order_acquire);
    if (!entry) return NULL;
    if (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0)
      return entry->value;
  }
}

static void place(table_t* table, entry_t* entry) {
  size_t i = entry->hash;
  while (table->slots[i & (table->capacity - 1)]) i++;
  table->slots[i & (table->capacity - 1)] = entry;
  table->count++;
}

static bool insert(ws_map_t* map, const void* key, size_t size, void* value) {
  table_t* table = map->table;
  if (!table || 2 * table->count >= table->capacity) {
    const size_t capacity = table ? 2 * table->capacity : 8;
    table_t* grown = ws_calloc(1, sizeof *grown + capacity * sizeof grown->slots[0]);
    if (!grown) return false;
    grown->outgrown = table;
    grown->capacity = capacity;
    for (size_t i = 0; table && i < table->capacity; i++)
      if (table->slots[i]) place(grown, table->slots[i]);
    map->table = table = grown;
  }
  entry_t* entry = ws_malloc(sizeof *entry + size);
  if (!entry) return false;
  *entry = (entry_t){ws_hash(key, size), value, size};
  memcpy(entry->key, key, size);
  place(table, entry);
  return true;
}

ws_status_t ws_map_add(ws_map_t* map, const void* key, size_t size, ws_map_release_t release,
                       void** value) {
  ws_mutex_lock(&add_lock);
  void* earlier = ws_map_find(map, key, size);
  const bool added = !earlier && insert(map, key, size, *value);
  ws_mutex_unlock(&add_lock);
  if (added) return WS_OK;
  release(*value);
  *value = earlier;
  return earlier ? WS_OK : WS_FAIL_HOST_MEMORY();
}

void ws_map_free(ws_map_t* map, ws_map_release_t release) {
  table_t* table = map->table;
  for (size_t i = 0; table && i < table->capacity; i++) {
    entry_t* entry = table->slots[i];
    if (entry) release(entry->value);
    free(entry);
  }
  while (table) {
    table_t* outgrown = table->outgrown;
    free(table);
    table = outgrown;
  }
  map->table = NULL;
}
