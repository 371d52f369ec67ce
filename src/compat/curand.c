// cuRAND's tables for Sobol's sequences. Reading them needs no GPU.
#include <warpsmith/compat.h>

#include "base/error.h"
#include "base/integer.h"
#include "runtime/device/vendor.h"

#define VARIABLE "WARPSMITH_CURAND"

// Each for 32 bits, and then for 64.
typedef struct api_t {
  int (*directions[2])(const void** out_words, int set);
  int (*scrambles[2])(const void** out_words);
} api_t;

static api_t curand;

static ws_library_t* load(ws_text_t* log) {
  static const ws_entry_point_t entries[] = {
      {"curandGetDirectionVectors32", offsetof(api_t, directions[0]), false},
      {"curandGetDirectionVectors64", offsetof(api_t, directions[1]), false},
      {"curandGetScrambleConstants32", offsetof(api_t, scrambles[0]), false},
      {"curandGetScrambleConstants64", offsetof(api_t, scrambles[1]), false}};
  const char* const names[] = {
      WS_PER_SYSTEM("libcurand.so.10", "curand64_10.dll", "libcurand.10.dylib"), NULL};
  ws_library_t* library = ws_library_search(&(ws_library_search_t){VARIABLE, names, true}, log);
  return library && ws_library_bind(library, entries, WS_COUNT_OF(entries), &curand, log) ? library
                                                                                          : NULL;
}

// A set of 0 stands for the scrambling constants.
static ws_status_t find_table(int set, bool is_wide, const void** out_words) {
  static const ws_vendor_t vendor = {"cuRAND", VARIABLE, load};
  WS_REQUIRE(out_words);
  ws_library_t* library;
  WS_TRY(ws_vendor_load(&vendor, &library));
  *out_words = NULL;
  if (!library) return WS_OK;
  const int result =
      set ? curand.directions[is_wide](out_words, set) : curand.scrambles[is_wide](out_words);
  return result ? WS_FAIL(WS_ERROR_DRIVER, "cuRAND refuses its table with status %d", result)
                : WS_OK;
}

ws_status_t ws_curand_directions(int set, bool is_wide, const void** out_words) {
  WS_REQUIRE(set);
  return find_table(set, is_wide, out_words);
}

ws_status_t ws_curand_scrambles(bool is_wide, const void** out_words) {
  return find_table(0, is_wide, out_words);
}
