// The Python literals that .npy headers are made of. On failure, a message is a predicate that
// lacks its subject.
#ifndef WS_ARRAY_IO_NPY_LITERAL_H
#define WS_ARRAY_IO_NPY_LITERAL_H

#include "base/text.h"
#include "layout/layout.h"

#define WS_NPY_MALFORMED() WS_FAIL(WS_ERROR_VALUE, "has a damaged header")

typedef struct ws_literal_t {
  const char* at;
  bool is_utf8;  // otherwise Latin-1
} ws_literal_t;

// Whether `text` comes next, after any white space. ws_literal_accept also moves past it.
bool ws_literal_has(ws_literal_t* literal, const char* text);
bool ws_literal_accept(ws_literal_t* literal, const char* text);
// Ends an item of a sequence: takes a comma, or sees the bracket that closes it.
bool ws_literal_end_item(ws_literal_t* literal, const char* closer);

// Appends a string's value, in UTF-8.
WS_MUST_CHECK ws_status_t ws_literal_read_string(ws_literal_t* literal, ws_text_t* string);
// Adds a tuple's extents to `shape`, which has room for `most` in all.
WS_MUST_CHECK ws_status_t ws_literal_read_shape(ws_literal_t* literal, int most, int* ndim,
                                                int64_t* shape);

void ws_literal_write_string(const char* string, ws_text_t* text);
void ws_literal_write_shape(int ndim, const int64_t* shape, ws_text_t* text);

#endif
