// Reductions that pass over NaNs, and norms. Each makes a new row-major array.
#ifndef WARPSMITH_STATISTICS_H
#define WARPSMITH_STATISTICS_H

#include "warpsmith/reduce.h"

// NumPy's nansum, nanprod, nanmin, nanmax, nanargmin, nanargmax, nanmean, nanvar and nanstd. Where
// all elements are NaN, a sum is 0, a product 1, a position an error, and the others NaN. To find
// that error, the positions wait for the device.
WS_STATUS_API ws_reduce_without_nan(ws_reduce_op_t op, ws_array_t* array,
                                    const ws_reduce_desc_t* desc, ws_array_t** out_array);

// sum(abs(x) ** order) ** (1 / order) over desc's axes. Order 0 counts the elements that are not
// zero, and the infinities give the greatest and least magnitude. Integers count as float64.
WS_STATUS_API ws_vector_norm(ws_array_t* array, double order, const ws_reduce_desc_t* desc,
                             ws_array_t** out_array);

#endif
