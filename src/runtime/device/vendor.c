#include "runtime/device/vendor.h"

#include <string.h>

#include "base/hooks.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/os/system.h"
#include "base/os/thread.h"

typedef struct loaded_t {
  ws_library_t* library;
  ws_text_t refusal;  // why the file that the user named is of no use
} loaded_t;

static ws_map_t tried;

static ws_status_t load_once(const ws_vendor_t* vendor, loaded_t** out_loaded) {
  if ((*out_loaded = ws_map_find(&tried, &vendor, sizeof(void*)))) return WS_OK;
  loaded_t* loaded = *out_loaded = ws_calloc(1, sizeof *loaded);
  if (!loaded) return WS_FAIL_HOST_MEMORY();
  const char* chosen = ws_environment(vendor->variable);
  if (!chosen || strcmp(chosen, "none") != 0) loaded->library = vendor->load(&loaded->refusal);
  if (loaded->library || !chosen) ws_text_free(&loaded->refusal);
  return ws_map_add(&tried, &vendor, sizeof(void*), free, (void**)out_loaded);
}

ws_status_t ws_vendor_load(const ws_vendor_t* vendor, ws_library_t** out_library) {
  static ws_mutex_t lock = WS_MUTEX_INIT;
  *out_library = NULL;
  if (!vendor) return WS_OK;
  loaded_t* loaded = ws_map_find(&tried, &vendor, sizeof(void*));
  if (!loaded) {
    ws_blocking_begin();
    ws_mutex_lock(&lock);
    const ws_status_t status = load_once(vendor, &loaded);
    ws_mutex_unlock(&lock);
    ws_blocking_end();
    if (status) return status;
  }
  *out_library = loaded->library;
  if (!loaded->refusal.size) return WS_OK;
  return WS_FAIL(WS_ERROR_DRIVER,
                 "the library that %s names cannot be used:\n%sName another, unset it, or set it "
                 "to 'none' for Warpsmith's own kernels",
                 vendor->variable, loaded->refusal.data);
}
