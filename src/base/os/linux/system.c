#include "base/os/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/posix/parts.h"
#include "base/os/thread.h"

int ws_nameless_file(void) { return memfd_create("warpsmith-output", MFD_CLOEXEC); }

char** ws_environment_list(void) { return environ; }

size_t ws_thread_stack_left(void) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes)) return SIZE_MAX;
  void* lowest = NULL;
  size_t size;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
}

int ws_processor_count(void) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return (int)WS_MAX(1, sysconf(_SC_NPROCESSORS_ONLN));
}

// Appends the value of the first line of the form "key : value".
static bool append_field(const char* lines, const char* key, ws_text_t* value) {
  const char* line = strstr(lines, key);
  const char* colon = line ? strstr(line, ": ") : NULL;
  if (colon) ws_text_write(value, colon + 2, strcspn(colon + 2, "\n"));
  return colon != NULL;
}

void ws_processor_describe(ws_text_t* name, ws_text_t* features) {
  ws_text_t lines = {0};
  ws_file_t file;
  // The first processor's entry is enough, and the whole file is slow to read on a large machine.
  enum { ENTRY_SIZE = 8192 };
  char* start = ws_text_extend(&lines, ENTRY_SIZE);
  size_t size = 0;
  if (start && ws_file_open("/proc/cpuinfo", &file) == WS_OK) {
    if (ws_file_read(&file, start, ENTRY_SIZE, &size)) size = 0;
    ws_file_close(&file);
  }
  ws_text_truncate(&lines, size);
  if (!append_field(ws_text_string(&lines), "\nmodel name", name)) ws_text_append(name, "CPU");
  if (!append_field(ws_text_string(&lines), "\nflags", features))
    append_field(ws_text_string(&lines), "\nFeatures", features);
  ws_text_free(&lines);
}

static long read_number(const char* folder, const char* name) {
  ws_text_t path = {0}, content = {0};
  ws_text_printf(&path, "%s/%s", folder, name);
  const long number = ws_file_read_all(ws_text_string(&path), &content)
                          ? -1
                          : strtol(ws_text_string(&content), NULL, 0);
  ws_text_free(&path);
  ws_text_free(&content);
  return number;
}

typedef struct gpu_search_t {
  int vendor;
  bool found;
} gpu_search_t;

static void check_pci_device(void* context, const char* path, const ws_file_info_t* info) {
  (void)info;
  enum { DISPLAY_CONTROLLER = 3 };
  gpu_search_t* search = context;
  if (read_number(path, "class") >> 16 == DISPLAY_CONTROLLER &&
      read_number(path, "vendor") == search->vendor)
    search->found = true;
}

bool ws_gpu_is_installed(int vendor) {
  if (vendor == WS_VENDOR_NVIDIA && access("/dev/nvidiactl", F_OK) == 0) return true;
  gpu_search_t search = {vendor, false};
  ws_folder_visit("/sys/bus/pci/devices", check_pci_device, &search);
  return search.found;
}
