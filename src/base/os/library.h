// Loading shared libraries at run time.
#ifndef WS_BASE_OS_LIBRARY_H
#define WS_BASE_OS_LIBRARY_H

#include "base/os/platform.h"
#include "base/text.h"

typedef struct ws_library_t ws_library_t;

// Where to look for a vendor's library.
typedef struct ws_library_search_t {
  const char* variable;      // if this environment variable is set, only the file it names is tried
  const char* const* names;  // best first; ends with NULL
  // Whether to go on, after the system's search path, to the folders of ws_add_library_path,
  // CUDA_HOME, CUDA_PATH, CONDA_PREFIX, and /usr/local/cuda or, on Windows, those on PATH.
  bool toolkit_folders;
} ws_library_search_t;

// Appends the folders of ws_add_library_path, each with a zero byte after it.
void ws_library_list_added(ws_text_t* folders);

// NULL if nothing loads. Appends a line to `log` for each file tried, with the loader's error.
ws_library_t* ws_library_search(const ws_library_search_t* search, ws_text_t* log);
// Tries one file, and logs it likewise. `origin` says where its name came from.
ws_library_t* ws_library_try(const char* path, const char* origin, ws_text_t* log);
// NULL if it does not load.
ws_library_t* ws_library_open(const char* path);

// NULL if there is no such symbol.
void* ws_library_symbol(ws_library_t* library, const char* name);
// The file that was loaded, with forward slashes.
const char* ws_library_path(ws_library_t* library);

// One function of a table of function pointers.
typedef struct ws_entry_point_t {
  const char* symbol;
  size_t offset;
  bool optional;
} ws_entry_point_t;

// Fills in `table`. If a required entry point is missing, says so in `log` and returns false.
bool ws_library_bind(ws_library_t* library, const ws_entry_point_t* entries, size_t count,
                     void* table, ws_text_t* log);

#endif
