#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char* ws_text_extend(ws_text_t* text, size_t size) {
  if (size > SIZE_MAX / 4 - text->size) text->failed = true;
  if (text->failed) return NULL;
  if (!text->data || text->size + size >= text->capacity) {
    const size_t capacity = WS_MAX(2 * text->capacity, text->size + size + 64);
    char* data = ws_realloc(text->data, capacity);
    if (!data) {
      text->failed = true;
      return NULL;
    }
    text->data = data;
    text->capacity = capacity;
  }
  text->size += size;
  text->data[text->size] = '\0';
  return text->data + text->size - size;
}

void ws_text_write(ws_text_t* text, const void* data, size_t size) {
  char* end = ws_text_extend(text, size);
  if (end && size) memcpy(end, data, size);
}

void ws_text_append(ws_text_t* text, const char* string) {
  ws_text_write(text, string, strlen(string));
}

void ws_text_printf(ws_text_t* text, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char* end = ws_text_extend(text, length);
  if (!end) return;
  va_start(arguments, format);
  vsnprintf(end, length + 1, format, arguments);
  va_end(arguments);
}

void ws_text_quote(ws_text_t* text, const char* string) {
  ws_text_append(text, "\"");
  for (; *string; string++) {
    if ((unsigned char)*string < ' ')
      ws_text_printf(text, "\\u%04x", *string);
    else
      ws_text_printf(text, *string == '"' || *string == '\\' ? "\\%c" : "%c", *string);
  }
  ws_text_append(text, "\"");
}

void ws_text_truncate(ws_text_t* text, size_t size) {
  if (size >= text->size) return;
  text->size = size;
  text->data[size] = '\0';
}

const char* ws_text_string(const ws_text_t* text) { return text->data ? text->data : ""; }

ws_status_t ws_text_status(const ws_text_t* text) {
  return text->failed ? WS_FAIL_HOST_MEMORY() : WS_OK;
}

void ws_text_free(ws_text_t* text) {
  free(text->data);
  *text = (ws_text_t){0};
}

char* ws_string_copy(const char* string) {
  const size_t size = strlen(string) + 1;
  char* copy = ws_malloc(size);
  return copy ? memcpy(copy, string, size) : NULL;
}

bool ws_string_starts_with(const char* string, const char* prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ws_bytes_contain(const char* bytes, size_t size, const char* part, size_t part_size) {
  for (size_t at = 0; at + part_size <= size; at++)
    if (!part_size || (bytes[at] == *part && memcmp(bytes + at, part, part_size) == 0)) return true;
  return false;
}
