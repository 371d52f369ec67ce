#include "backend/opencl/log.h"

#include <stdlib.h>
#include <string.h>

#define UNNAMED "<kernel>:"
#define DIRECTIVE "#line "

static void append_place(const char* source, long physical, ws_text_t* text) {
  const char* name = UNNAMED;
  size_t length = strlen(UNNAMED) - 1;
  long line = 1;
  for (; physical > 1 && strchr(source, '\n'); physical--, source = strchr(source, '\n') + 1) {
    line++;
    if (!ws_string_starts_with(source, DIRECTIVE)) continue;
    char* rest;
    line = (int)strtol(source + strlen(DIRECTIVE), &rest, 10);  // as far as C counts lines
    if (!ws_string_starts_with(rest, " \"")) continue;
    name = rest + 2;
    length = strcspn(name, "\"\n");
  }
  ws_text_printf(text, "%.*s:%ld", (int)length, name, line);
}

void ws_opencl_log_relocate(const char* log, const char* source, ws_text_t* relocated) {
  for (const char* found; (found = strstr(log, UNNAMED));) {
    ws_text_write(relocated, log, (size_t)(found - log));
    char* rest;
    append_place(source, strtol(found + strlen(UNNAMED), &rest, 10), relocated);
    log = rest;
  }
  ws_text_append(relocated, log);
}
