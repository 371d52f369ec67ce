// Indexing by arrays and masks, as NumPy does it, for elements of any dtype.
//
// A position may count from the end. One that is out of range touches no memory: the call waits
// for its kernel and fails with WS_ERROR_INDEX, or in a replay, the next synchronisation does. A
// call whose result's shape depends on values waits too, and so cannot be recorded.
#ifndef WARPSMITH_INDEXING_H
#define WARPSMITH_INDEXING_H

#include "warpsmith/array.h"
#include "warpsmith/ops.h"

// An array of positions, or a mask of bools, as an index. The index borrows it.
WS_API ws_index_t ws_index_array(ws_array_t* array);

// array[indices]: a new row-major array, or a view if no index is an array.
WS_STATUS_API ws_array_select(ws_array_t* array, size_t count, const ws_index_t* indices,
                              ws_array_t** out_array);
// array[indices] = source: broadcasts and casts, and is safe if any of them overlap. Of the values
// for a repeated position, the last stays. Setting a number through one mask does not wait.
WS_STATUS_API ws_array_assign_at(ws_array_t* array, size_t count, const ws_index_t* indices,
                                 ws_value_t source);

// What becomes of a position that is out of range. Only the first has to wait.
typedef enum ws_bounds_t {
  WS_BOUNDS_RAISE = 0,
  WS_BOUNDS_WRAP = 1,
  WS_BOUNDS_CLIP = 2,  // a negative position becomes 0
} ws_bounds_t;

// Below, `axis` points to an axis, which may count from the end. NULL stands for all elements in
// row-major order.

// The result has the axes of `positions` in place of `axis`.
WS_STATUS_API ws_take(ws_array_t* array, ws_array_t* positions, const int64_t* axis,
                      ws_bounds_t bounds, ws_array_t** out_array);
// `positions` has the array's rank, and the two broadcast along the other axes.
WS_STATUS_API ws_take_along_axis(ws_array_t* array, ws_array_t* positions, const int64_t* axis,
                                 ws_bounds_t bounds, ws_array_t** out_array);
WS_STATUS_API ws_put_along_axis(ws_array_t* array, ws_array_t* positions, ws_value_t source,
                                const int64_t* axis, ws_bounds_t bounds);

// array[position] = op(array[position], value) for each row-major position, also where they repeat.
// `values` has the shape of `positions`, or no axes. A position that is out of range is skipped,
// and nothing waits. The array holds integers or floats of 32 or 64 bits, and `op` is add,
// multiply, minimum, maximum, fmin, fmax, or bitwise and, or or xor. On a GPU the order of the
// updates varies.
WS_STATUS_API ws_combine_at(ws_op_t op, ws_array_t* array, ws_array_t* positions,
                            ws_array_t* values);
// NumPy's reduceat: for each of a vector of `starts`, the reduction along an axis from there up to
// the next start or the end; or the element alone, if the next start is no later. `op` is one of
// ws_combine_at's, and only add takes complex numbers. `dtype` is that of the arithmetic and the
// result, and NULL means the array's. This waits for the device, to check the starts.
WS_STATUS_API ws_reduce_at(ws_op_t op, ws_array_t* array, ws_array_t* starts, int64_t axis,
                           const ws_dtype_t* dtype, ws_array_t** out_array);

// `counts` is an integer, or an array of one for all or one for each position along the axis.
WS_STATUS_API ws_repeat(ws_array_t* array, ws_value_t counts, const int64_t* axis,
                        ws_array_t** out_array);

// Where the elements that are not zero lie, in row-major order, as int64.

// `out_arrays` receives an array for each axis, of which there must be at least one.
WS_STATUS_API ws_nonzero(ws_array_t* array, ws_array_t** out_arrays);
// Their row-major positions.
WS_STATUS_API ws_flatnonzero(ws_array_t* array, ws_array_t** out_array);
// A row for each element, with a column for each axis.
WS_STATUS_API ws_argwhere(ws_array_t* array, ws_array_t** out_array);

#endif
