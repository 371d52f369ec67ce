// What a record's fields are called in source.
#ifndef WS_GRAPH_MEMBER_NAME_H
#define WS_GRAPH_MEMBER_NAME_H

#include "layout/fields.h"

typedef struct ws_member_name_t {
  char text[WS_MAX_FIELD_NAME + 2];
} ws_member_name_t;

// The field's own name where C, C++ and OpenCL C all allow it. A keyword gains an underscore, and
// any other name becomes ws_field_ and the field's position.
ws_member_name_t ws_member_name(const ws_dtype_t* record, int index);

// Whether `name` is an identifier that is neither a keyword nor reserved.
bool ws_name_is_free(const char* name);

#endif
