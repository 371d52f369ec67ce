#include "base/os/padded.h"

#include <stdint.h>

#include "base/error.h"
#include "base/integer.h"
#include "base/memory.h"
#include "base/os/space.h"
#include "base/os/thread.h"

enum {
  PAGE = 4096,
  CACHE_LINE = 64,
  // From this size on, an allocation is a region of its own, in huge pages. Smaller ones share
  // regions, since a process may have only some 65,000 mappings.
  LARGE = WS_HUGE_PAGE,
  LARGE_ROOM = PAGE + WS_OVERRUN_BYTES,
  SHARED_REGION = 32 << 20,
  MAX_SLOTS = SHARED_REGION / (2 * WS_OVERRUN_BYTES),
};

static char* map_region(size_t size, bool wants_huge_pages) {
  char* region = ws_region_map(size, wants_huge_pages);
  if (region) return region;
  ws_memory_make_room(size);
  return ws_region_map(size, wants_huge_pages);
}

// Arrays start at different places of their pages. Otherwise they would share sets of the cache,
// and a processor would take a load from one for that of a recent store to another, and wait.
static size_t stagger(size_t number, size_t places) { return number * 11 % places * CACHE_LINE; }

static char* allocate_large(size_t size) {
  static atomic_size_t count;
  char* region = map_region(size + LARGE_ROOM, true);
  return region ? region + stagger(count++, PAGE / CACHE_LINE) : NULL;
}

// A region that is cut into slots of one size.
typedef struct shelf_t {
  struct shelf_t* next;
  char* region;
  size_t slot_size, taken_count;
  bool is_taken[MAX_SLOTS];
} shelf_t;

static ws_mutex_t lock = WS_MUTEX_INIT;
static shelf_t* shelves;  // the latest to be used comes first

static void lock_shelves(void) { ws_mutex_lock(&lock); }
static void unlock_shelves(void) { ws_mutex_unlock(&lock); }

// The room grows with the array, because a block of a 2-D grid overruns it by whole rows.
static size_t slot_size_for(size_t size) {
  return (size_t)1 << ws_log2_up(size + WS_MAX(size, WS_OVERRUN_BYTES));
}

static shelf_t* unlink_shelf(shelf_t** link) {
  shelf_t* shelf = *link;
  if (shelf) *link = shelf->next;
  return shelf;
}

static void push_shelf(shelf_t* shelf) {
  shelf->next = shelves;
  shelves = shelf;
}

// Uses `spare`, which may be NULL, or else a shelf that has room.
static char* take_slot(size_t size, shelf_t* spare) {
  const size_t slot_size = slot_size_for(size);
  lock_shelves();
  shelf_t** link = &shelves;
  while (!spare && *link &&
         ((*link)->slot_size != slot_size || (*link)->taken_count == SHARED_REGION / slot_size))
    link = &(*link)->next;
  shelf_t* shelf = spare ? spare : unlink_shelf(link);
  size_t slot = 0;
  if (shelf) {
    while (shelf->is_taken[slot]) slot++;
    shelf->is_taken[slot] = true;
    shelf->taken_count++;
    push_shelf(shelf);
  }
  unlock_shelves();
  if (!shelf) return NULL;
  return shelf->region + slot * slot_size + stagger(slot, -size % PAGE / CACHE_LINE + 1);
}

void* ws_padded_allocate(size_t size) {
  if (size >= LARGE) return allocate_large(size);
  static atomic_bool watches_forks;
  if (!atomic_exchange(&watches_forks, true)) ws_process_around_fork(lock_shelves, unlock_shelves);
  char* data = take_slot(size, NULL);
  if (data) return data;
  shelf_t* shelf = ws_calloc(1, sizeof *shelf);
  if (!shelf || !(shelf->region = map_region(SHARED_REGION, false))) {
    free(shelf);
    return NULL;
  }
  shelf->slot_size = slot_size_for(size);
  return take_slot(size, shelf);
}

void ws_padded_free(void* data, size_t size) {
  char* start = (char*)data - (uintptr_t)data % PAGE;
  if (size >= LARGE) {
    ws_region_unmap(start, size + LARGE_ROOM);
    return;
  }
  ws_region_discard(start, slot_size_for(size));
  lock_shelves();
  shelf_t** link = &shelves;
  while ((uintptr_t)data - (uintptr_t)(*link)->region >= SHARED_REGION) link = &(*link)->next;
  shelf_t* shelf = unlink_shelf(link);
  shelf->is_taken[(size_t)((char*)data - shelf->region) / shelf->slot_size] = false;
  const bool is_empty = !--shelf->taken_count;
  if (!is_empty) push_shelf(shelf);
  unlock_shelves();
  if (!is_empty) return;
  ws_region_unmap(shelf->region, SHARED_REGION);
  free(shelf);
}
