#include "base/os/library.h"

#include <stdio.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/library_parts.h"
#include "base/os/platform.h"
#include "base/os/system.h"
#include "base/os/thread.h"

#define SEARCH_PATH                                                       \
  WS_PER_SYSTEM("on LD_LIBRARY_PATH and in the system's library folders", \
                "in the program's folder and in System32", "in the system's library folders")

static ws_mutex_t folders_lock = WS_MUTEX_INIT;
static ws_text_t added_folders;  // each ends with a zero byte

ws_status_t ws_add_library_path(const char* folder) {
  WS_REQUIRE(folder);
  ws_mutex_lock(&folders_lock);
  ws_text_write(&added_folders, folder, strlen(folder) + 1);
  const ws_status_t status = ws_text_status(&added_folders);
  added_folders.failed = false;
  ws_mutex_unlock(&folders_lock);
  return status;
}

void ws_library_list_added(ws_text_t* folders) {
  ws_mutex_lock(&folders_lock);
  ws_text_write(folders, added_folders.data, added_folders.size);
  ws_mutex_unlock(&folders_lock);
}

ws_library_t* ws_library_try(const char* path, const char* origin, ws_text_t* log) {
  ws_library_t* library = ws_library_open(path);
  if (library) {
    ws_text_printf(log, "loaded %s\n", ws_library_path(library));
  } else {
    ws_text_printf(log, "tried %s (%s): ", path, origin);
    ws_library_explain(path, log);
    ws_text_append(log, "\n");
  }
  return library;
}

ws_library_t* ws_library_search(const ws_library_search_t* search, ws_text_t* log) {
  const char* chosen = ws_environment(search->variable);
  if (chosen) return ws_library_try(chosen, search->variable, log);

  ws_text_t folders = {0};
  if (search->toolkit_folders) {
    ws_library_list_added(&folders);
    ws_library_list_toolkits(&folders);
  }
  ws_library_t* library = NULL;
  for (const char* const* name = search->names; *name && !library; name++) {
    library = ws_library_try(*name, SEARCH_PATH, log);
    for (size_t at = 0; at < folders.size && !library; at += strlen(folders.data + at) + 1) {
      char path[WS_MAX_PATH];
      ws_file_info_t info;
      snprintf(path, sizeof path, "%s/%s", folders.data + at, *name);
      if (ws_file_info(path, &info)) library = ws_library_try(path, "a toolkit folder", log);
    }
  }
  for (size_t at = 0; at < folders.size && !library; at += strlen(folders.data + at) + 1)
    ws_text_printf(log, "also looked in %s\n", folders.data + at);
  ws_text_free(&folders);
  return library;
}

bool ws_library_bind(ws_library_t* library, const ws_entry_point_t* entries, size_t count,
                     void* table, ws_text_t* log) {
  for (size_t i = 0; i < count; i++) {
    void* function = ws_library_symbol(library, entries[i].symbol);
    if (!function && !entries[i].optional) {
      ws_text_printf(log, "%s has no %s: it is too old, or another library\n",
                     ws_library_path(library), entries[i].symbol);
      return false;
    }
    memcpy((char*)table + entries[i].offset, &function, sizeof function);
  }
  return true;
}
