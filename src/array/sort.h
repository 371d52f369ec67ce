// What sorting, searching and counting share.
#ifndef WS_ARRAY_SORT_H
#define WS_ARRAY_SORT_H

#include "array/array.h"

// Fails unless both arrays are on one device. `name` is for messages.
WS_MUST_CHECK ws_status_t ws_array_check_together(const char* name, const ws_array_t* a,
                                                  const ws_array_t* b);

// Sorts a one-dimensional array, and gives the int64 positions from which the elements come.
WS_MUST_CHECK ws_status_t ws_sort_with_indices(const ws_array_t* array, ws_array_t** out_sorted,
                                               ws_array_t** out_indices);

#endif
