// A growing string, which may also hold binary data.
#ifndef WS_BASE_TEXT_H
#define WS_BASE_TEXT_H

#include "base/error.h"

// Starts as {0}. Appending never reports failure: check ws_text_status once, before use.
typedef struct ws_text_t {
  char* data;
  size_t size, capacity;
  bool failed;
} ws_text_t;

// Adds `size` bytes for the caller to fill. NULL if there is no memory.
char* ws_text_extend(ws_text_t* text, size_t size);
void ws_text_write(ws_text_t* text, const void* data, size_t size);
void ws_text_append(ws_text_t* text, const char* string);
void ws_text_printf(ws_text_t* text, const char* format, ...) WS_PRINTF(2);
// Appends `string` in double quotes, escaped for JSON.
void ws_text_quote(ws_text_t* text, const char* string);
void ws_text_truncate(ws_text_t* text, size_t size);

// Zero-terminated, and never NULL.
const char* ws_text_string(const ws_text_t* text);
WS_MUST_CHECK ws_status_t ws_text_status(const ws_text_t* text);
// Makes the text this thread's error message, frees it, and evaluates to `status`.
#define WS_FAIL_WITH_TEXT(status, text) \
  (ws_error_set("%s", ws_text_string(text)), ws_text_free(text), (ws_status_t)(status))
void ws_text_free(ws_text_t* text);

// A copy to free(), or NULL if there is no memory.
char* ws_string_copy(const char* string);
bool ws_string_starts_with(const char* string, const char* prefix);
bool ws_bytes_contain(const char* bytes, size_t size, const char* part, size_t part_size);

#endif
