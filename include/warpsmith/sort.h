// Sorting. Every sort is stable, and the order is NumPy's: -0.0 equals 0.0, NaN is the greatest
// value, and complex numbers go by their real parts first. Nothing here waits for the device.
#ifndef WARPSMITH_SORT_H
#define WARPSMITH_SORT_H

#include "warpsmith/array.h"

// Wherever one is taken, NULL means all the defaults.
typedef struct ws_sort_desc_t {
  size_t struct_size;
  bool descending;  // equal elements still keep their order
} ws_sort_desc_t;

// Sorts along `axis`, which may count from the end, into a new row-major array.
WS_STATUS_API ws_sort(const ws_array_t* array, int64_t axis, const ws_sort_desc_t* desc,
                      ws_array_t** out_array);
WS_STATUS_API ws_sort_in_place(ws_array_t* array, int64_t axis, const ws_sort_desc_t* desc);
// The int64 positions along `axis` from which the sorted elements come.
WS_STATUS_API ws_argsort(const ws_array_t* array, int64_t axis, const ws_sort_desc_t* desc,
                         ws_array_t** out_indices);

// Sorts one-dimensional keys, and moves the first axis of each payload in the same way. Payloads
// have any dtype and any further axes. `out_payloads` receives `count` new arrays.
WS_STATUS_API ws_sort_by_key(const ws_array_t* keys, size_t count, ws_array_t* const* payloads,
                             const ws_sort_desc_t* desc, ws_array_t** out_keys,
                             ws_array_t** out_payloads);

// The elements that a sort along the last axis would put at `count` ascending positions, which
// count from 0, along the result's last axis. A few ranks of long rows are found without sorting,
// and then a zero or a NaN may lose its sign.
WS_STATUS_API ws_select_ranks(ws_array_t* array, size_t count, const int64_t* ranks,
                              ws_array_t** out_array);
// A copy in which the element of each such rank is in its place, with none greater before it and
// none less after. The order is not stable. Short rows are sorted.
WS_STATUS_API ws_partition(ws_array_t* array, size_t count, const int64_t* ranks,
                           ws_array_t** out_array);
// The int64 positions from which those elements come.
WS_STATUS_API ws_argpartition(ws_array_t* array, size_t count, const int64_t* ranks,
                              ws_array_t** out_indices);

// As ws_argsort, by several keys of one shape. The last key decides, and earlier ones break ties.
WS_STATUS_API ws_lexsort(size_t count, ws_array_t* const* keys, int64_t axis,
                         const ws_sort_desc_t* desc, ws_array_t** out_indices);

#endif
