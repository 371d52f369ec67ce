// What each system adds to library.c.
#ifndef WS_BASE_OS_LIBRARY_PARTS_H
#define WS_BASE_OS_LIBRARY_PARTS_H

#include "base/os/library.h"

// Appends the folders where toolkits keep libraries, each with a zero byte after it.
void ws_library_list_toolkits(ws_text_t* folders);

// Appends why this thread's last ws_library_open, of `path`, failed.
void ws_library_explain(const char* path, ws_text_t* log);

#endif
