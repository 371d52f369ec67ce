#include "base/embedded.h"

#include <string.h>

void ws_source_restart_lines(ws_text_t* source, const char* name) {
  ws_text_append(source, "\n#line 1 \"");
  for (; *name; name++) ws_text_write(source, strchr("\"\\\r\n", *name) ? "_" : name, 1);
  ws_text_append(source, "\"\n");
}

void ws_embedded_append(ws_text_t* source, const char* path) {
  const ws_embedded_file_t* file = ws_embedded_files;
  while (file->path && strcmp(file->path, path) != 0) file++;
  ws_source_restart_lines(source, path);
  ws_text_append(source, file->path ? file->content : "#error this file is not embedded\n");
}
