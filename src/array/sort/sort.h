// Sorting, for the functions that build on it.
#ifndef WS_ARRAY_SORT_SORT_H
#define WS_ARRAY_SORT_SORT_H

#include "array/basics/array.h"

// Sorts numbers along one axis, and gives the int64 positions from which they come.
WS_MUST_CHECK ws_status_t ws_sort_with_indices(const ws_array_t* array, ws_array_t** out_indices,
                                               ws_array_t** out_sorted);

#endif
