#include "base/os/system.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/os/file.h"

const char* ws_environment(const char* name) {
  const char* value = getenv(name);
  return value && *value ? value : NULL;
}

double ws_clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void ws_sleep(double seconds) {
  const int64_t nanoseconds = (int64_t)(seconds * 1e9), second = 1000000000;
  if (nanoseconds)
    nanosleep(&(struct timespec){nanoseconds / second, nanoseconds % second}, NULL);
  else
    sched_yield();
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

uint64_t ws_physical_memory(void) {
  return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

enum { HUGE_PAGE = 2 << 20, CACHE_LINE = 64 };

static void* try_pages(size_t size) {
  if (size < HUGE_PAGE)
    return aligned_alloc(CACHE_LINE, (size_t)ws_round_up((int64_t)size, CACHE_LINE));
  void* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  madvise(pages, size, MADV_HUGEPAGE);
  return pages;
}

void* ws_pages_allocate(size_t size) {
  void* pages = try_pages(size);
  if (pages) return pages;
  ws_memory_make_room(size);
  return try_pages(size);
}

void ws_pages_free(void* pages, size_t size) {
  if (size < HUGE_PAGE)
    free(pages);
  else if (pages)
    munmap(pages, size);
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
