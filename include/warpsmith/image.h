// Filters, connected components and interpolation of n-dimensional images. Images hold bools,
// integers, float32 or float64, and results are new row-major arrays.
#ifndef WARPSMITH_IMAGE_H
#define WARPSMITH_IMAGE_H

#include "warpsmith/array.h"

#define WS_IMAGE_MAX_RANK 8

// How the elements a b c d continue past their ends.
typedef enum ws_boundary_t {
  WS_BOUNDARY_REFLECT = 0,   // b a | a b c d | d c
  WS_BOUNDARY_MIRROR = 1,    // c b | a b c d | c b
  WS_BOUNDARY_NEAREST = 2,   // a a | a b c d | d d
  WS_BOUNDARY_WRAP = 3,      // c d | a b c d | a b
  WS_BOUNDARY_CONSTANT = 4,  // k k | a b c d | k k
  // The next two are for interpolation only, which never goes past the first and last elements.
  WS_BOUNDARY_CUT = 5,      // a point beyond them is the constant
  WS_BOUNDARY_OVERLAP = 6,  // it wraps, and they count as one point
} ws_boundary_t;

typedef enum ws_window_op_t {
  WS_WINDOW_CORRELATE = 0,  // the sum of the elements times the weights
  WS_WINDOW_SPARSE = 1,     // the same, but an element whose weight is zero is left out
  // The same, for an odd number of weights along one axis that mirror each other, or do so with
  // the other sign. Mirrored elements are combined first.
  WS_WINDOW_EVEN = 2,
  WS_WINDOW_ODD = 3,
  // In the rest, an element whose weight is NaN is left out.
  WS_WINDOW_MINIMUM = 4,
  WS_WINDOW_MAXIMUM = 5,
  WS_WINDOW_RANK = 6,  // the element at position `rank` in ascending order
} ws_window_op_t;

typedef struct ws_filter_desc_t {
  size_t struct_size;
  ws_window_op_t filter;
  // The window, with as many axes as the image. Sums are computed in its dtype, which is float32,
  // float64 or, for sums only, int64.
  ws_array_t* weights;
  // Along each axis, how far the window of result i starts before element i. Default: half of it.
  const int64_t* before;
  const int64_t* shape;     // of the result. Default: the image's
  const ws_dtype_t* dtype;  // of the result, to which floats are truncated. Default: the image's
  ws_boundary_t boundary;
  double constant;
  double divisor;     // of a sum of floats; 0 for none
  bool adds_weights;  // to the elements, before the minimum or maximum is taken
  bool is_full;       // promises that no weight is NaN
  int64_t rank;
} ws_filter_desc_t;

// Computes each element of the result from a window of the image.
WS_STATUS_API ws_image_filter(ws_array_t* image, const ws_filter_desc_t* desc,
                              ws_array_t** out_array);

// Applies `first`, and then `second` to its result. A short line along the last axis but one,
// followed by one along the last axis, takes a GPU one pass over the image.
WS_STATUS_API ws_image_filter_pair(ws_array_t* image, const ws_filter_desc_t* first,
                                   const ws_filter_desc_t* second, ws_array_t** out_array);

// Numbers the groups of connected nonzero elements from 1, in row-major order, as int32; the rest
// get 0. `links` has a flag for each of the 3^ndim elements around one, in row-major order, and is
// symmetric about its centre. `out_count` receives the number of groups, as an array of no axes.
WS_STATUS_API ws_image_label(ws_array_t* image, const bool* links, ws_array_t** out_labels,
                             ws_array_t** out_count);

typedef struct ws_resample_desc_t {
  size_t struct_size;
  // One of these two says where to sample, and is float32 or float64. `coordinates` has a first
  // axis of length ndim, and then the result's shape. `transform` is an ndim by ndim matrix M and
  // two more columns, p and q: result i comes from the point M (i + p) + q.
  ws_array_t *coordinates, *transform;
  const int64_t* shape;  // of a transform's result. Default: the image's
  // A bit for each axis along which every point is a whole number, which saves work.
  uint32_t whole_axes;
  int order;                // of the B-splines whose coefficients the image holds: 0 to 3
  const ws_dtype_t* dtype;  // of the result; integers are rounded and clamped. Default: the image's
  ws_boundary_t boundary;
  double constant;
} ws_resample_desc_t;

// Evaluates at each point the B-splines whose coefficients the image holds.
WS_STATUS_API ws_image_resample(ws_array_t* image, const ws_resample_desc_t* desc,
                                ws_array_t** out_array);

#endif
