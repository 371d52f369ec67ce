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

void ws_opencl_log_drop_noise(ws_text_t* log) {
  static const char noise[] = " is a kernel, so overriding noinline attribute.";
  size_t kept = 0;
  for (size_t at = 0, length; at < log->size; at += length) {
    const char *line = log->data + at, *end = memchr(line, '\n', log->size - at);
    length = end ? (size_t)(end - line) + 1 : log->size - at;
    if (ws_bytes_contain(line, length, noise, strlen(noise))) continue;
    memmove(log->data + kept, line, length);
    kept += length;
  }
  ws_text_truncate(log, kept);
}
