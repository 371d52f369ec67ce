#include "runtime/compile/cache_folder.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"
#include "base/os/platform.h"
#include "base/os/system.h"
#include "runtime/compile/cache.h"

#define SUFFIX ".wsc"
#define LIMIT_VARIABLE "WARPSMITH_CACHE_SIZE"
#define MAKE_PRIVATE                                                                        \
  WS_PER_SYSTEM("run 'chmod go-w' on it", "take their permission away in its Security tab", \
                "run 'chmod go-w' on it")

enum {
  DEFAULT_LIMIT = 512 << 20,
  LARGEST_ENTRY = 1 << 30,
  HASH_DIGITS = 16,
  // A process counts the folder again after writing this share of the limit, since others write
  // too. Evicting leaves as much room.
  SLACK_SHARE = 16,
};

ws_path_t ws_cache_folder(void) {
  const char* const places[][2] = {
      {"WARPSMITH_CACHE_DIR", ""},
      {"XDG_CACHE_HOME", "/warpsmith"},
      {WS_PER_SYSTEM("HOME", "LOCALAPPDATA", "HOME"),
       WS_PER_SYSTEM("/.cache/warpsmith", "\\warpsmith\\cache", "/Library/Caches/warpsmith")}};
  ws_path_t folder = {""};
  for (size_t i = 0; i < WS_COUNT_OF(places) && !*folder.text; i++) {
    const char* root = ws_environment(places[i][0]);
    if (root && strlen(root) < sizeof folder.text - 64)
      snprintf(folder.text, sizeof folder.text, "%s%s", root, places[i][1]);
  }
  return folder;
}

// A whole number of bytes, or of K, M or G, each 1024 of the one before.
static bool parse_size(const char* text, uint64_t* out_size) {
  static const char units[] = "KkMmGg";
  const size_t digits = strspn(text, "0123456789");
  const char* unit = text[digits] ? strchr(units, text[digits]) : NULL;
  const int shift = unit ? 10 + (int)(unit - units) / 2 * 10 : 0;
  const uint64_t count = strtoull(text, NULL, 10);
  if (!digits || text[digits + (unit != NULL)] || count > (uint64_t)INT64_MAX >> shift)
    return false;
  *out_size = count << shift;
  return true;
}

uint64_t ws_cache_limit(void) {
  const char* text = ws_environment(LIMIT_VARIABLE);
  uint64_t limit;
  return text && parse_size(text, &limit) ? limit : DEFAULT_LIMIT;
}

static ws_status_t warn(ws_text_t* message) {
  const ws_status_t status = message->failed ? WS_OK : ws_warn(message->data);
  ws_text_free(message);
  return status;
}

ws_status_t ws_cache_check_folder(void) {
  static atomic_bool is_checked;
  if (atomic_exchange(&is_checked, true)) return WS_OK;
  ws_text_t message = {0};
  const char* size = ws_environment(LIMIT_VARIABLE);
  if (size && !parse_size(size, &(uint64_t){0})) {
    ws_text_printf(&message, LIMIT_VARIABLE " is '%s', which is no size such as 2G; using %dM",
                   size, DEFAULT_LIMIT >> 20);
    WS_TRY(warn(&message));
  }
  const ws_path_t folder = ws_cache_folder();
  ws_file_info_t info;
  if (!ws_cache_limit() || !ws_file_info(folder.text, &info) || info.is_private) return WS_OK;
  ws_text_printf(
      &message,
      "compiled kernels are not cached in '%s', because other users can write there; " MAKE_PRIVATE
      ", or set WARPSMITH_CACHE_DIR to a folder of your own",
      folder.text);
  return warn(&message);
}

static ws_path_t path_in(ws_path_t folder, uint64_t hash) {
  const size_t length = strlen(folder.text);
  snprintf(folder.text + length, sizeof folder.text - length, "/%016" PRIx64 SUFFIX, hash);
  return folder;
}

// Entries hold code that will run, so a folder that others can write is not used.
static bool is_usable(const ws_path_t* folder) {
  ws_file_info_t info;
  return ws_cache_limit() && ws_file_info(folder->text, &info) && info.is_private;
}

bool ws_cache_folder_read(uint64_t hash, ws_text_t* entry) {
  const ws_path_t folder = ws_cache_folder();
  return is_usable(&folder) &&
         ws_file_read_private(path_in(folder, hash).text, LARGEST_ENTRY, entry);
}

void ws_cache_folder_touch(uint64_t hash) { ws_file_touch(path_in(ws_cache_folder(), hash).text); }

typedef struct listed_t {
  int64_t used;
  uint64_t hash, size;
} listed_t;

typedef struct listing_t {
  bool tidies;
  uint64_t count, bytes;
  ws_text_t items;  // of listed_t
} listing_t;

static void list_file(void* context, const char* path, const ws_file_info_t* info) {
  listing_t* listing = context;
  if (listing->tidies && ws_file_is_abandoned_draft(path, info)) WS_IGNORE(ws_file_remove(path));
  const char* name = strrchr(path, '/') + 1;
  if (!info->is_regular || strspn(name, "0123456789abcdef") != HASH_DIGITS ||
      strcmp(name + HASH_DIGITS, SUFFIX) != 0)
    return;
  listing->count++;
  listing->bytes += info->size;
  const listed_t item = {info->modified, strtoull(name, NULL, 16), info->size};
  ws_text_write(&listing->items, &item, sizeof item);
}

static int by_last_use(const void* a, const void* b) {
  const int64_t first = ((const listed_t*)a)->used, second = ((const listed_t*)b)->used;
  return (first > second) - (first < second);
}

// Removes the oldest entries, but never `kept`, until `goal` bytes are left.
static ws_status_t evict(const ws_path_t* folder, listing_t* listing, uint64_t goal,
                         const uint64_t* kept) {
  WS_TRY(ws_text_status(&listing->items));
  listed_t* items = (listed_t*)listing->items.data;
  if (items) qsort(items, listing->count, sizeof *items, by_last_use);
  for (size_t i = 0; items && i < listing->count && (!goal || listing->bytes > goal); i++) {
    if (kept && items[i].hash == *kept) continue;
    WS_TRY(ws_file_remove(path_in(*folder, items[i].hash).text));
    listing->bytes -= items[i].size;
  }
  return WS_OK;
}

static void keep_within_limit(const ws_path_t* folder, uint64_t hash, uint64_t size) {
  static _Atomic int64_t allowance;  // what this process may write before it counts again
  if (atomic_fetch_sub(&allowance, (int64_t)size) >= (int64_t)size) return;
  const uint64_t limit = ws_cache_limit(), slack = limit / SLACK_SHARE;
  listing_t listing = {.tidies = true};
  ws_folder_visit(folder->text, list_file, &listing);
  if (listing.bytes > limit) WS_IGNORE(evict(folder, &listing, limit - slack, &hash));
  allowance = listing.bytes < limit ? (int64_t)WS_MIN(limit - listing.bytes, slack) : 0;
  ws_text_free(&listing.items);
}

void ws_cache_folder_write(uint64_t hash, const ws_text_t* entry) {
  const ws_path_t folder = ws_cache_folder();
  if (entry->size > WS_MIN(ws_cache_limit(), LARGEST_ENTRY) || !*folder.text ||
      ws_folder_create(folder.text) || !is_usable(&folder))
    return;
  if (!ws_file_write_all(path_in(folder, hash).text, entry->data, entry->size))
    keep_within_limit(&folder, hash, entry->size);
}

ws_status_t ws_cache_usage(uint64_t* out_entries, uint64_t* out_bytes) {
  WS_REQUIRE(out_entries && out_bytes);
  WS_TRY(ws_cache_check_folder());
  listing_t listing = {0};
  ws_folder_visit(ws_cache_folder().text, list_file, &listing);
  ws_text_free(&listing.items);
  *out_entries = listing.count;
  *out_bytes = listing.bytes;
  return WS_OK;
}

ws_status_t ws_cache_clear(void) {
  const ws_path_t folder = ws_cache_folder();
  listing_t listing = {.tidies = true};
  ws_folder_visit(folder.text, list_file, &listing);
  const ws_status_t status = evict(&folder, &listing, 0, NULL);
  ws_text_free(&listing.items);
  return status;
}
