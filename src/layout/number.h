// Numbers on the host: their types, and their conversion to elements.
#ifndef WS_LAYOUT_NUMBER_H
#define WS_LAYOUT_NUMBER_H

#include "base/error.h"
#include "layout/dtype.h"
#include "warpsmith/value.h"

static inline bool ws_value_is_number(const ws_value_t* value) {
  return value->kind >= WS_VALUE_BOOL && value->kind <= WS_VALUE_COMPLEX;
}

ws_operand_type_t ws_number_type(const ws_value_t* number);
// Of a complex number, the real part.
double ws_number_real(const ws_value_t* number);
// Whether an integer or bool lies in an integer dtype's range.
bool ws_number_fits(const ws_value_t* number, const ws_dtype_t* dtype);

// Writes the number as an element of `dtype`, as NumPy's assignment does: a float is truncated to
// an integer, and it is an error if that is out of range or an imaginary part would be lost.
WS_MUST_CHECK ws_status_t ws_number_store(const ws_value_t* number, const ws_dtype_t* dtype,
                                          void* out_element);

typedef struct ws_number_text_t {
  char text[64];
} ws_number_text_t;

// For messages.
ws_number_text_t ws_number_text(const ws_value_t* number);

#endif
