// Arrays that grow one item at a time. Their capacity is their count, rounded up to a power of two.
#ifndef WS_BASE_VECTOR_H
#define WS_BASE_VECTOR_H

#include <stdlib.h>

#include "base/error.h"

// Makes room for one more item. On failure, sets `*status` and returns the items as they were.
static inline void* ws_vector_reserve(void* items, int count, size_t size, ws_status_t* status) {
  if (*status || (count & (count - 1))) return items;
  void* grown = realloc(items, (size_t)WS_MAX(2 * count, 1) * size);
  if (!grown) *status = WS_FAIL_HOST_MEMORY();
  return grown ? grown : items;
}

// Does nothing if `status` is, or becomes, a failure.
#define WS_APPEND(items, count, item, status)                                  \
  do {                                                                         \
    (items) = ws_vector_reserve((items), (count), sizeof *(items), &(status)); \
    if (!(status)) (items)[(count)++] = (item);                                \
  } while (0)

#endif
