#include "runtime/compile/kernel_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"

static void append(ws_name_t* name, const char* before, const char* text, const char* ends) {
  const size_t size = strlen(name->text);
  snprintf(name->text + size, sizeof name->text - size, "%s%.*s", before, (int)strcspn(text, ends),
           text);
}

ws_name_t ws_name_builtin(const char* source) {
  const char *file = "kernel", *folder = file, *mark = "#line 1 \"";
  for (const char* at = source; (at = strpbrk(at, "#W")); at++) {
    if (ws_string_starts_with(at, mark)) file = at + strlen(mark);
    if (ws_string_starts_with(at, "WS_KERNEL(") || ws_string_starts_with(at, "WS_CPU_KERNEL("))
      folder = file;
  }
  ws_name_t name = {""};
  append(&name, "warpsmith::", folder, "/\"");
  const char* before = "(";
  for (const char* at = source; (at = strstr(at, "\n" WS_LABEL_MARK));) {
    at += strlen("\n" WS_LABEL_MARK);
    at += strspn(at, " ");
    if (*at == '\n') continue;
    append(&name, before, at, "\n");
    before = " ";
  }
  if (*before == ' ') append(&name, ")", "", "");
  return name;
}

ws_name_t ws_name_program(const char* table) {
  ws_name_t name = {""};
  for (const char* line = table; *line; line += strcspn(line, "\n"), line += *line != 0)
    if (*line != '.') append(&name, name.text[0] ? ", " : "", line, "\t\n");
  if (!name.text[0]) append(&name, "", "module", "");
  return name;
}

ws_status_t ws_name_intern(const char** name) {
  static ws_map_t names;
  void* kept = ws_map_find(&names, *name, strlen(*name));
  if (!kept) {
    if (!(kept = ws_string_copy(*name))) return WS_FAIL_HOST_MEMORY();
    WS_TRY(ws_map_add(&names, *name, strlen(*name), free, &kept));
  }
  *name = kept;
  return WS_OK;
}
