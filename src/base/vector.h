// Arrays that grow one item at a time. Their capacity is their count, rounded up to a power of two.
#ifndef WS_BASE_VECTOR_H
#define WS_BASE_VECTOR_H

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

// Makes room for one more item. On failure, sets `*status` and returns the items as they were.
static inline void* ws_vector_reserve(void* items, int count, size_t size, ws_status_t* status) {
  if (*status || (count & (count - 1))) return items;
  void* grown = ws_realloc(items, (size_t)WS_MAX(2 * count, 1) * size);
  if (!grown) *status = WS_FAIL_HOST_MEMORY();
  return grown ? grown : items;
}

// Does nothing if `status` is, or becomes, a failure.
#define WS_APPEND(items, count, item, status)                                  \
  do {                                                                         \
    (items) = ws_vector_reserve((items), (count), sizeof *(items), &(status)); \
    if (!(status)) (items)[(count)++] = (item);                                \
  } while (0)

// ---- The same where the count also falls, and so the capacity is kept ----

// `pointer` is the address of the array's pointer.
static inline bool ws_reserve(void* pointer, size_t item_size, size_t count, size_t* capacity) {
  if (count < *capacity) return true;
  void* items;
  memcpy(&items, pointer, sizeof items);
  items = ws_realloc(items, (2 * count + 8) * item_size);
  if (!items) return false;
  memcpy(pointer, &items, sizeof items);
  *capacity = 2 * count + 8;
  return true;
}

// Makes room for items[count]. False, with nothing changed, if there is no memory.
// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may well be pointers
#define WS_RESERVE(items, count, capacity) ws_reserve(&(items), sizeof *(items), count, &(capacity))

#endif
