// Finding the elements that are not zero.
#ifndef WS_ARRAY_INDEX_NONZERO_H
#define WS_ARRAY_INDEX_NONZERO_H

#include "array/basics/array.h"

// Their indices in an array of that shape, which has the size of `array`. The result has a row for
// each element and a column for each axis, and lies in memory in `order`.
WS_MUST_CHECK ws_status_t ws_nonzero_indices(const ws_array_t* array, int ndim,
                                             const int64_t* shape, ws_order_t order,
                                             ws_array_t** out_indices);

// One column of such a result. It borrows the result's axes.
static inline ws_operand_t ws_nonzero_column(const ws_array_t* indices, int axis) {
  ws_operand_t column = indices->operand;
  column.layout.ndim = 1;
  if (column.layout.shape[0]) column.layout.offset += axis * column.layout.strides[1];
  return column;
}

#endif
