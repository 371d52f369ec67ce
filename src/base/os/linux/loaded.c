#include "base/os/loaded.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "base/os/posix/loader_gate.h"

typedef struct search_t {
  const char* prefix;
  ws_text_t path;
} search_t;

static int visit(struct dl_phdr_info* library, size_t size, void* context) {
  (void)size;
  search_t* search = context;
  const char* slash = strrchr(library->dlpi_name, '/');
  if (!slash || !ws_string_starts_with(slash + 1, search->prefix)) return 0;
  ws_text_append(&search->path, library->dlpi_name);
  return 1;
}

ws_library_t* ws_library_find_loaded(const char* prefix) {
  search_t search = {.prefix = prefix};
  ws_loader_enter();
  dl_iterate_phdr(visit, &search);
  ws_loader_leave();
  ws_library_t* library = search.path.size ? ws_library_open(search.path.data) : NULL;
  ws_text_free(&search.path);
  return library;
}

const char* ws_library_path(ws_library_t* library) {
  struct link_map* map = NULL;
  return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}
