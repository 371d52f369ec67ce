// A growing list of strings that it owns.
#ifndef WS_BASE_STRING_LIST_H
#define WS_BASE_STRING_LIST_H

#include "base/text.h"

// Starts as {0}. Adding never reports failure: check ws_strings_status once, before use.
typedef struct ws_strings_t {
  const char** items;  // followed by NULL, once there are any
  size_t count;
  bool failed;
} ws_strings_t;

void ws_strings_add_span(ws_strings_t* list, const char* start, size_t length);
void ws_strings_add(ws_strings_t* list, const char* string);
// Takes over the text.
void ws_strings_add_text(ws_strings_t* list, ws_text_t* text);
void ws_strings_add_all(ws_strings_t* list, size_t count, const char* const* strings);

bool ws_strings_contain(const ws_strings_t* list, const char* string);
WS_MUST_CHECK ws_status_t ws_strings_status(const ws_strings_t* list);
void ws_strings_free(ws_strings_t* list);

#endif
