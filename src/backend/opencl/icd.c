#include "backend/opencl/icd.h"

#include <stdio.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/library.h"
#include "base/text.h"

typedef struct listing_t {
  int count, room;
  void** platforms;
  ws_text_t* log;
} listing_t;

static void add_platforms(listing_t* listing, ws_library_t* driver) {
  void* (*find)(const char*);
  int (*list)(unsigned, void**, unsigned*);
  void* address = ws_library_symbol(driver, "clGetExtensionFunctionAddress");
  memcpy(&find, &address, sizeof find);
  address = find ? find("clIcdGetPlatformIDsKHR") : NULL;
  memcpy(&list, &address, sizeof list);
  unsigned count = 0;
  const unsigned room = (unsigned)(listing->room - listing->count);
  if (list && room && !list(room, listing->platforms + listing->count, &count))
    listing->count += (int)WS_MIN(count, room);
}

// The file holds the name of a library beside it.
static void visit_file(void* context, const char* path, const ws_file_info_t* info) {
  listing_t* listing = context;
  const char* suffix = strrchr(path, '.');
  ws_text_t name = {0};
  if (info->is_regular && suffix && strcmp(suffix, ".icd") == 0 && !ws_file_read_all(path, &name)) {
    char beside[WS_MAX_PATH];
    const char* given = ws_text_string(&name);
    snprintf(beside, sizeof beside, "%.*s%.*s",
             ws_path_is_absolute(given) ? 0 : (int)(ws_path_name(path) - path), path,
             (int)strcspn(given, "\r\n"), given);
    ws_library_t* driver = ws_library_try(beside, path, listing->log);
    if (driver) add_platforms(listing, driver);
  }
  ws_text_free(&name);
}

int ws_icd_list_platforms(int room, void** out_platforms, ws_text_t* log) {
  listing_t listing = {0, room, out_platforms, log};
  ws_text_t folders = {0};
  ws_library_list_added(&folders);
  for (size_t at = 0; at < folders.size; at += strlen(folders.data + at) + 1)
    ws_folder_visit(folders.data + at, visit_file, &listing);
  ws_text_free(&folders);
  return listing.count;
}

void ws_icd_bind(void* platform, ws_opencl_api_t* api) {
  void** functions = *(void***)platform;
#define BIND(symbol, slot) memcpy(&api->symbol, &functions[slot], sizeof *functions);
  WS_OPENCL_SLOTS(BIND)
}
