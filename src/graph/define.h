// The macros through which a planner specialises a kernel's files.
#ifndef WS_GRAPH_DEFINE_H
#define WS_GRAPH_DEFINE_H

#include "base/text.h"

static inline void ws_source_define(ws_text_t* source, const char* name, int value) {
  ws_text_printf(source, "#undef %s\n#define %s %d\n", name, name, value);
}

// Defines name(X) as X(n) for each n from `first` up to `end`.
static inline void ws_source_list(ws_text_t* source, const char* name, int first, int end) {
  ws_text_printf(source, "#define %s(X)", name);
  for (int i = first; i < end; i++) ws_text_printf(source, " X(%d)", i);
  ws_text_append(source, "\n");
}

#endif
