#include <dlfcn.h>

#include "base/os/library_parts.h"
#include "base/os/posix/loader_gate.h"
#include "base/os/system.h"

void ws_library_list_toolkits(ws_text_t* folders) {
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

void ws_library_explain(const char* path, ws_text_t* log) {
  (void)path;
  ws_text_printf(log, "%s", dlerror());
}

void* ws_library_symbol(ws_library_t* library, const char* name) { return dlsym(library, name); }
