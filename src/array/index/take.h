// What the functions that work along one axis, or along all elements, share.
#ifndef WS_ARRAY_INDEX_TAKE_H
#define WS_ARRAY_INDEX_TAKE_H

#include "array/basics/array.h"

// The array, retained, and its axis. For NULL, or for an array of no dimensions, it is flattened,
// which may copy it.
WS_MUST_CHECK ws_status_t ws_array_along(ws_array_t* array, const int64_t* axis,
                                         ws_array_t** out_array, int* out_axis);

#endif
