// The dtype in a .npy header: a string such as '<f4', or for records a list of fields.
#ifndef WS_ARRAY_IO_NPY_DTYPE_H
#define WS_ARRAY_IO_NPY_DTYPE_H

#include "array/io/npy_literal.h"

// Appends to `swaps` a byte for each byte of an element: the width of the big-endian number that
// starts there, or 0.
WS_MUST_CHECK ws_status_t ws_npy_dtype_parse(ws_literal_t* literal, const ws_dtype_t** out_dtype,
                                             ws_text_t* swaps);

WS_MUST_CHECK ws_status_t ws_npy_dtype_write(const ws_dtype_t* dtype, ws_text_t* header);

#endif
