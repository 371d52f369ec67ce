#include "base/os/loaded.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>

#include "base/os/file.h"

ws_library_t* ws_library_find_loaded(const char* prefix) {
  const char* path;
  for (uint32_t i = 0; (path = _dyld_get_image_name(i)); i++)
    if (ws_string_starts_with(ws_path_name(path), prefix)) return ws_library_open(path);
  return NULL;
}

// No call gives a handle's file, but opening a loaded file gives its handle.
const char* ws_library_path(ws_library_t* library) {
  const char* path;
  for (uint32_t i = 0; (path = _dyld_get_image_name(i)); i++) {
    void* handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
    if (handle) dlclose(handle);
    if (handle == library) return path;
  }
  return "";
}
