// Reductions that pass over NaNs or other elements, and norms. Each makes a new row-major array.
#ifndef WARPSMITH_STATISTICS_H
#define WARPSMITH_STATISTICS_H

#include "warpsmith/reduce.h"

// NumPy's nansum, nanprod, nanmin, nanmax, nanargmin, nanargmax, nanmean, nanvar and nanstd. Where
// all elements are NaN, a sum is 0, a product 1, a position an error, and the others NaN. To find
// that error, the positions wait for the device.
WS_STATUS_API ws_reduce_without_nan(ws_reduce_op_t op, ws_array_t* array,
                                    const ws_reduce_desc_t* desc, ws_array_t** out_array);

// NumPy's where=, initial= and mean=.
typedef struct ws_subset_desc_t {
  size_t struct_size;
  ws_array_t* where;          // bools that broadcast to the array; default: all true
  const ws_value_t* initial;  // one more element, for sum, prod, min and max
  ws_array_t* mean;           // for var and std: the means, with the reduced axes kept
  bool skips_nan;             // as ws_reduce_without_nan does
} ws_subset_desc_t;

// Reduces the chosen elements. With a mask, min and max need an initial value. A mask or a mean
// costs temporary arrays of the array's size.
WS_STATUS_API ws_reduce_some(ws_reduce_op_t op, ws_array_t* array, const ws_reduce_desc_t* desc,
                             const ws_subset_desc_t* subset, ws_array_t** out_array);

// sum(abs(x) ** order) ** (1 / order) over desc's axes. Order 0 counts the elements that are not
// zero, and the infinities give the greatest and least magnitude. Integers count as float64.
WS_STATUS_API ws_vector_norm(ws_array_t* array, double order, const ws_reduce_desc_t* desc,
                             ws_array_t** out_array);

// Slides the vector `taps` along the vector `signal`. Element i of the `count` results is the sum
// of signal[i + j - lead] * taps[j], over each j at which the signal has an element.
WS_STATUS_API ws_correlate(ws_array_t* signal, ws_array_t* taps, int64_t lead, int64_t count,
                           ws_array_t** out_array);

#endif
