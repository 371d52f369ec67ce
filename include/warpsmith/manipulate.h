// Joining and rearranging arrays. An axis may count from the end.
#ifndef WARPSMITH_MANIPULATE_H
#define WARPSMITH_MANIPULATE_H

#include "warpsmith/array.h"

// ---- Views ----

// Adds axes of extent 1. `axes` are their positions in the result.
WS_STATUS_API ws_array_expand_dims(ws_array_t* array, int count, const int64_t* axes,
                                   ws_array_t** out_array);
// Drops axes of extent 1. NULL axes mean all such.
WS_STATUS_API ws_array_squeeze(ws_array_t* array, int count, const int64_t* axes,
                               ws_array_t** out_array);
// Reverses the elements along the axes. NULL axes mean all.
WS_STATUS_API ws_array_flip(ws_array_t* array, int count, const int64_t* axes,
                            ws_array_t** out_array);
// Axis sources[i] becomes axis destinations[i], and the others keep their order.
WS_STATUS_API ws_array_move_axes(ws_array_t* array, int count, const int64_t* sources,
                                 const int64_t* destinations, ws_array_t** out_array);
// Swaps the last two axes.
WS_STATUS_API ws_array_matrix_transpose(ws_array_t* array, ws_array_t** out_array);
// Replaces two axes by a last one, which runs along a diagonal: 0 is the main one, and those above
// it are positive. Unlike NumPy's, the view is writable.
WS_STATUS_API ws_array_diagonal(ws_array_t* array, int64_t diagonal, int64_t row_axis,
                                int64_t column_axis, ws_array_t** out_array);
// The parts of complex elements. A real array is its own real part, and its imaginary part is
// read-only zeros.
WS_STATUS_API ws_array_real(ws_array_t* array, ws_array_t** out_array);
WS_STATUS_API ws_array_imag(ws_array_t* array, ws_array_t** out_array);

// Whether two arrays have bytes in common. Exact for the views that slicing makes, and true where
// the question is too hard. Needs valid arrays.
WS_API bool ws_array_overlaps(const ws_array_t* a, const ws_array_t* b);

// Widens a shape to what it and `other` broadcast to. `shape` has room for WS_MAX_RANK extents.
WS_STATUS_API ws_broadcast_shapes(int* ndim, int64_t* shape, int other_ndim, const int64_t* other);

// ---- New row-major arrays ----

// Joins arrays along an axis that they have, or along a new one. A NULL dtype is their common one.
WS_STATUS_API ws_array_concat(size_t count, ws_array_t* const* arrays, int64_t axis,
                              const ws_dtype_t* dtype, ws_array_t** out_array);
WS_STATUS_API ws_array_stack(size_t count, ws_array_t* const* arrays, int64_t axis,
                             const ws_dtype_t* dtype, ws_array_t** out_array);

// Moves elements shifts[i] places along axes[i], and round from the end to the start. With NULL
// axes, the shifts move the elements in their row-major order.
WS_STATUS_API ws_array_roll(ws_array_t* array, int count, const int64_t* shifts,
                            const int64_t* axes, ws_array_t** out_array);
// Repeats the whole array. The last of `repetitions` is for the last axis.
WS_STATUS_API ws_array_tile(ws_array_t* array, int count, const int64_t* repetitions,
                            ws_array_t** out_array);

// What stands before and after 1 2 3.
typedef enum ws_pad_mode_t {
  WS_PAD_CONSTANT = 0,
  WS_PAD_EDGE = 1,       // 1 1 | 1 2 3 | 3 3
  WS_PAD_WRAP = 2,       // 2 3 | 1 2 3 | 1 2
  WS_PAD_REFLECT = 3,    // 3 2 | 1 2 3 | 2 1
  WS_PAD_SYMMETRIC = 4,  // 2 1 | 1 2 3 | 3 2
} ws_pad_mode_t;

// `widths` has two numbers for each axis: how many elements go before it, and how many after.
// `constants` has the values for those places in that mode; NULL means zeros.
WS_STATUS_API ws_array_pad(ws_array_t* array, const int64_t* widths, ws_pad_mode_t mode,
                           const ws_value_t* constants, ws_array_t** out_array);

// In each matrix of the last two axes, zeros above, or below, a diagonal. A vector is every row of
// a square matrix.
WS_STATUS_API ws_array_tril(ws_array_t* array, int64_t diagonal, ws_array_t** out_array);
WS_STATUS_API ws_array_triu(ws_array_t* array, int64_t diagonal, ws_array_t** out_array);

// The differences of neighbours along an axis, taken `times` times. For bool, whether they differ.
WS_STATUS_API ws_array_diff(ws_array_t* array, int64_t times, int64_t axis, ws_array_t** out_array);

#endif
