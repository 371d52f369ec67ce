// Shared libraries that the process has loaded already.
#ifndef WS_BASE_OS_LOADED_H
#define WS_BASE_OS_LOADED_H

#include "base/os/library.h"

// The first whose file name starts with `prefix`, or NULL.
ws_library_t* ws_library_find_loaded(const char* prefix);

#endif
