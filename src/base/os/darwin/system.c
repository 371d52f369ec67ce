#include "base/os/system.h"

#include <crt_externs.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/posix/parts.h"
#include "base/os/thread.h"

int ws_nameless_file(void) {
  const char* folder = ws_environment("TMPDIR");
  char path[WS_MAX_PATH];
  snprintf(path, sizeof path, "%s/warpsmith-XXXXXX", folder ? folder : "/tmp");
  const int file = mkostemp(path, O_CLOEXEC);
  if (file >= 0) unlink(path);
  return file;
}

char** ws_environment_list(void) { return *_NSGetEnviron(); }

size_t ws_thread_stack_left(void) {
  const char* top = pthread_get_stackaddr_np(pthread_self());
  return pthread_get_stacksize_np(pthread_self()) -
         (size_t)(top - (const char*)__builtin_frame_address(0));
}

int ws_processor_count(void) { return (int)WS_MAX(1, sysconf(_SC_NPROCESSORS_ONLN)); }

static bool append_setting(const char* key, ws_text_t* text) {
  char value[1024] = "";
  size_t size = sizeof value - 1;
  if (sysctlbyname(key, value, &size, NULL, 0)) return false;
  ws_text_printf(text, "%s%s", text->size ? " " : "", value);
  return true;
}

// The name of Apple's own processors says all that they can do.
void ws_processor_describe(ws_text_t* name, ws_text_t* features) {
  if (!append_setting("machdep.cpu.brand_string", name)) ws_text_append(name, "CPU");
  append_setting("machdep.cpu.features", features);
  append_setting("machdep.cpu.leaf7_features", features);
}

// The system has a driver for each GPU that it can use, so none waits for one to be installed.
bool ws_gpu_is_installed(int vendor) {
  (void)vendor;
  return false;
}
