// Growing a plain array.
#ifndef WS_BASE_RESERVE_H
#define WS_BASE_RESERVE_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// `pointer` is the address of the array's pointer.
static inline bool ws_reserve(void* pointer, size_t item_size, size_t count, size_t* capacity) {
  if (count < *capacity) return true;
  void* items;
  memcpy(&items, pointer, sizeof items);
  items = realloc(items, (2 * count + 8) * item_size);
  if (!items) return false;
  memcpy(pointer, &items, sizeof items);
  *capacity = 2 * count + 8;
  return true;
}

// Makes room for items[count]. False, with nothing changed, if there is no memory.
// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may well be pointers
#define WS_RESERVE(items, count, capacity) ws_reserve(&(items), sizeof *(items), count, &(capacity))

#endif
