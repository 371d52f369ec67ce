#include "base/os/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/loader_gate.h"
#include "base/os/system.h"
#include "base/os/thread.h"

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

static void list_toolkit_folders(ws_text_t* folders) {
  ws_library_list_added(folders);
  const char* roots[] = {ws_environment("CUDA_HOME"), ws_environment("CUDA_PATH"),
                         ws_environment("CONDA_PREFIX"), "/usr/local/cuda"};
  for (size_t i = 0; i < WS_COUNT_OF(roots); i++)
    if (roots[i]) ws_text_printf(folders, "%s/lib64%c%s/lib%c", roots[i], 0, roots[i], 0);
}

ws_library_t* ws_library_open(const char* path) {
  ws_loader_enter();
  ws_library_t* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  ws_loader_leave();
  return library;
}

ws_library_t* ws_library_try(const char* path, const char* origin, ws_text_t* log) {
  ws_library_t* library = ws_library_open(path);
  if (library)
    ws_text_printf(log, "loaded %s\n", ws_library_path(library));
  else
    ws_text_printf(log, "tried %s (%s): %s\n", path, origin, dlerror());
  return library;
}

ws_library_t* ws_library_search(const ws_library_search_t* search, ws_text_t* log) {
  const char* chosen = ws_environment(search->variable);
  if (chosen) return ws_library_try(chosen, search->variable, log);

  ws_text_t folders = {0};
  if (search->toolkit_folders) list_toolkit_folders(&folders);
  ws_library_t* library = NULL;
  for (const char* const* name = search->names; *name && !library; name++) {
    library = ws_library_try(*name, "on LD_LIBRARY_PATH and in the system's library folders", log);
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

// The loader takes a path that it has seen before for the same library, and descriptors are
// reused. So each path spells a serial number, in "./" and "/" steps that lead nowhere. It names
// the process by number, because a debugger would take /proc/self for its own.
static void unique_path(int descriptor, ws_text_t* path) {
  static _Atomic uint64_t serial;
  char process[32] = {0};
  if (readlink("/proc/self", process, sizeof process - 1) < 0) memcpy(process, "self", 5);
  ws_text_printf(path, "/proc/%s/fd/", process);
  for (uint64_t bits = ++serial; bits; bits >>= 1) ws_text_append(path, bits & 1 ? "./" : "/");
  ws_text_printf(path, "%d", descriptor);
}

ws_status_t ws_library_load_bytes(const void* data, size_t size, ws_library_t** out_library) {
  ws_file_t file = {.descriptor = memfd_create("warpsmith-kernel", MFD_CLOEXEC),
                    .path = "a kernel"};
  if (file.descriptor < 0) return WS_FAIL(WS_ERROR_IO, "cannot load a kernel: %s", strerror(errno));
  ws_text_t path = {0};
  unique_path(file.descriptor, &path);
  ws_status_t status = ws_text_status(&path);
  if (!status) status = ws_file_write(&file, data, size);
  if (!status && !(*out_library = ws_library_open(path.data)))
    status = WS_FAIL(WS_ERROR_COMPILE, "the compiled kernel does not load: %s", dlerror());
  ws_text_free(&path);
  ws_file_close(&file);
  return status;
}

void ws_library_close(ws_library_t* library) {
  ws_loader_enter();
  dlclose(library);
  ws_loader_leave();
}

void* ws_library_symbol(ws_library_t* library, const char* name) { return dlsym(library, name); }

const char* ws_library_path(ws_library_t* library) {
  struct link_map* map = NULL;
  return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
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
