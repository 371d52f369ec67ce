#include "base/os/shared_object.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/library.h"
#include "base/os/posix/loader_gate.h"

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

ws_status_t ws_shared_object_load(const ws_text_t* content, ws_shared_object_t** out_object) {
  ws_file_t file = {.descriptor = memfd_create("warpsmith-kernel", MFD_CLOEXEC),
                    .path = "a kernel"};
  if (file.descriptor < 0) return WS_FAIL(WS_ERROR_IO, "cannot load a kernel: %s", strerror(errno));
  ws_text_t path = {0};
  unique_path(file.descriptor, &path);
  ws_status_t status = ws_text_status(&path);
  if (!status) status = ws_file_write(&file, content->data, content->size);
  if (!status && !(*out_object = (ws_shared_object_t*)ws_library_open(path.data)))
    status = WS_FAIL(WS_ERROR_COMPILE, "the compiled kernel does not load: %s", dlerror());
  ws_text_free(&path);
  ws_file_close(&file);
  return status;
}

void ws_shared_object_unload(ws_shared_object_t* object) {
  ws_loader_enter();
  dlclose(object);
  ws_loader_leave();
}

void* ws_shared_object_symbol(ws_shared_object_t* object, const char* name) {
  return dlsym(object, name);
}
