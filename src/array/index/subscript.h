// NumPy's rules for an index that holds arrays: which axes each one covers, and where the axes of
// their common shape go.
#ifndef WS_ARRAY_INDEX_SUBSCRIPT_H
#define WS_ARRAY_INDEX_SUBSCRIPT_H

#include "array/basics/array.h"

// One array of the index. A mask of no dimensions covers a new axis of extent 1.
typedef struct ws_picker_t {
  const ws_array_t* array;
  int view_axis, axis_count;
  int source_axis;  // for messages
} ws_picker_t;

typedef struct ws_subscript_t {
  ws_operand_t view;  // what the other indices leave of the array
  uint64_t covered;   // a bit for each of the view's axes that an array indexes
  int kept;           // how many others it has
  int place;          // how many of those come before the arrays' axes in the result
  int count;
  ws_picker_t pickers[WS_MAX_RANK];
  ws_axes_t axes;
} ws_subscript_t;

WS_MUST_CHECK ws_status_t ws_subscript_parse(const ws_array_t* array, size_t count,
                                             const ws_index_t* indices,
                                             ws_subscript_t* out_subscript);

static inline bool ws_picker_is_mask(const ws_picker_t* picker) {
  return picker->array->operand.layout.dtype == WS_BOOL;
}

#endif
