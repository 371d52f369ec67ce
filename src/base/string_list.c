#include "base/string_list.h"

#include <stdlib.h>
#include <string.h>

void ws_strings_add_text(ws_strings_t* list, ws_text_t* text) {
  const char** items =
      ws_text_extend(text, 0) ? ws_realloc(list->items, (list->count + 2) * sizeof *items) : NULL;
  if (!items) {
    list->failed = true;
    ws_text_free(text);
    return;
  }
  list->items = items;
  items[list->count++] = text->data;
  items[list->count] = NULL;
  *text = (ws_text_t){0};
}

void ws_strings_add_span(ws_strings_t* list, const char* start, size_t length) {
  ws_text_t text = {0};
  ws_text_write(&text, start, length);
  ws_strings_add_text(list, &text);
}

void ws_strings_add(ws_strings_t* list, const char* string) {
  ws_strings_add_span(list, string, strlen(string));
}

void ws_strings_add_all(ws_strings_t* list, size_t count, const char* const* strings) {
  for (size_t i = 0; i < count; i++) ws_strings_add(list, strings[i]);
}

bool ws_strings_contain(const ws_strings_t* list, const char* string) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i], string) == 0) return true;
  return false;
}

ws_status_t ws_strings_status(const ws_strings_t* list) {
  return list->failed ? WS_FAIL_HOST_MEMORY() : WS_OK;
}

void ws_strings_free(ws_strings_t* list) {
  for (size_t i = 0; i < list->count; i++) free((char*)list->items[i]);
  free(list->items);
  *list = (ws_strings_t){0};
}
