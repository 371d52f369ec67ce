// The header of a .npy file: a Python dict literal with the keys descr, fortran_order and shape.
#ifndef WS_ARRAY_IO_NPY_HEADER_H
#define WS_ARRAY_IO_NPY_HEADER_H

#include "base/text.h"
#include "layout/layout.h"

#define WS_NPY_MAGIC "\x93NUMPY"
enum { WS_NPY_MAGIC_SIZE = 6, WS_NPY_UTF8_VERSION = 3 };

// Fills in a layout from ws_layout_in, and an empty `swaps`, which must be freed even on failure:
// for each byte of an element, the width of the big-endian number that starts there, or 0. On
// failure, the message is a predicate that lacks its subject.
WS_MUST_CHECK ws_status_t ws_npy_header_parse(const char* text, int version, ws_layout_t* layout,
                                              ws_text_t* swaps);

// Fills an empty text with all that comes before the data of a row-major array, in the lowest
// version that can describe it.
WS_MUST_CHECK ws_status_t ws_npy_header_write(const ws_layout_t* layout, ws_text_t* header);

#endif
