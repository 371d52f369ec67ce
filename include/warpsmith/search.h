// Searching sorted arrays, sets, and counting. The order is that of warpsmith/sort.h.
#ifndef WARPSMITH_SEARCH_H
#define WARPSMITH_SEARCH_H

#include "warpsmith/array.h"

// Wherever a descriptor is taken, NULL means all the defaults.

typedef struct ws_search_desc_t {
  size_t struct_size;
  bool right;  // a value goes after its equals, not before them
  // Positions that put the array in order, if it is not. Checking them waits for the device.
  ws_array_t* sorter;
} ws_search_desc_t;

// The int64 positions at which `values`, an array or a number, would go into one ascending axis.
WS_STATUS_API ws_searchsorted(ws_array_t* sorted, ws_value_t values, const ws_search_desc_t* desc,
                              ws_array_t** out_positions);

// Whether each of `values` equals one of `members`, or with `invert`, none. Either may be a number.
WS_STATUS_API ws_isin(ws_value_t values, ws_value_t members, bool invert, ws_array_t** out_array);

typedef struct ws_unique_desc_t {
  size_t struct_size;
  // Compare whole slices along this axis. Default: single elements, in row-major order.
  const int64_t* axis;
  bool equal_nan;  // NaNs count as one value, unless they are in slices
} ws_unique_desc_t;

// The distinct values, ascending. Any of the other outputs may be NULL. They are int64: where each
// value first occurs, which value each element has, and how often each value occurs. This waits for
// the device, and so cannot be recorded.
WS_STATUS_API ws_unique(ws_array_t* array, const ws_unique_desc_t* desc, ws_array_t** out_values,
                        ws_array_t** out_indices, ws_array_t** out_inverse,
                        ws_array_t** out_counts);

// How often each integer from 0 occurs along one axis, as int64; or with `weights`, which may be
// NULL, the float64 sums of theirs. This waits for the device, and so cannot be recorded.
WS_STATUS_API ws_bincount(ws_array_t* array, ws_array_t* weights, int64_t min_length,
                          ws_array_t** out_array);

typedef struct ws_histogram_desc_t {
  size_t struct_size;
  int64_t bins;         // of equal width; default: 10
  const double* range;  // their first and last edge; default: the least and greatest element
  ws_array_t* edges;    // in place of those two
  ws_array_t* weights;  // with the array's shape; they give the result its dtype
  bool density;         // scale the result so that its integral is 1
} ws_histogram_desc_t;

// NumPy's histogram: a bin includes its first edge, and the last bin its last too. This waits for
// the device, except with `range`. `out_edges` may be NULL.
WS_STATUS_API ws_histogram(ws_array_t* array, const ws_histogram_desc_t* desc,
                           ws_array_t** out_counts, ws_array_t** out_edges);

typedef struct ws_histogramdd_desc_t {
  size_t struct_size;
  ws_array_t* weights;  // one for each point
  bool is_even;         // a hint, for speed, that each axis's edges are about equally far apart
} ws_histogramdd_desc_t;

// The histogram of points, given as up to 32 vectors of coordinates, each with a vector of
// ascending edges. The result has an axis for each: int64 counts, or the float64 sums of the
// weights. Nothing waits, and the edges' order is not checked.
WS_STATUS_API ws_histogramdd(size_t count, ws_array_t* const* coordinates, ws_array_t* const* edges,
                             const ws_histogramdd_desc_t* desc, ws_array_t** out_sums);

#endif
