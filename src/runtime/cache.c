// An entry is a header, then the whole key, the table of kernels and the binary. Holding the key
// itself means that two keys with one hash are never confused.
#include "runtime/cache.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/hooks.h"
#include "base/system.h"
#include "base/thread.h"

#define MAGIC "WSCACHE1"  // ends with the format's version
#define SUFFIX ".wsc"

enum { MEMORY_BYTES = 32 << 20 };

typedef struct header_t {
  char magic[8];
  uint64_t checksum;  // of all that follows it
  uint64_t key_size, kernels_size, binary_size;
} header_t;
enum { CHECKED_FROM = offsetof(header_t, key_size) };

typedef struct remembered_t {
  struct remembered_t* older;
  uint64_t hash;
  ws_text_t entry;
} remembered_t;

static ws_mutex_t memory_lock = WS_MUTEX_INIT;
static remembered_t* newest;
static _Atomic uint64_t compiles, disk_hits;

void ws_cache_count_compile(void) { compiles++; }

void ws_image_free(ws_image_t* image) {
  ws_text_free(&image->binary);
  ws_text_free(&image->kernels);
}

static void encode(const ws_text_t* key, const ws_image_t* image, ws_text_t* entry) {
  header_t header = {.key_size = key->size,
                     .kernels_size = image->kernels.size,
                     .binary_size = image->binary.size};
  memcpy(header.magic, MAGIC, sizeof header.magic);
  ws_text_write(entry, &header, sizeof header);
  ws_text_write(entry, key->data, key->size);
  ws_text_write(entry, image->kernels.data, image->kernels.size);
  ws_text_write(entry, image->binary.data, image->binary.size);
  if (entry->failed) return;
  header.checksum = ws_hash(entry->data + CHECKED_FROM, entry->size - CHECKED_FROM);
  memcpy(entry->data, &header, sizeof header);
}

// Checks everything first, since a damaged binary can crash the driver that loads it.
static bool decode(const ws_text_t* entry, const ws_text_t* key, ws_image_t* image) {
  header_t header;
  if (entry->size < sizeof header + key->size) return false;
  memcpy(&header, entry->data, sizeof header);
  const size_t rest = entry->size - sizeof header - key->size;
  if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0 || header.key_size != key->size ||
      header.kernels_size > rest || header.binary_size != rest - header.kernels_size ||
      memcmp(entry->data + sizeof header, key->data, key->size) != 0 ||
      header.checksum != ws_hash(entry->data + CHECKED_FROM, entry->size - CHECKED_FROM))
    return false;
  const char* kernels = entry->data + sizeof header + key->size;
  ws_text_write(&image->kernels, kernels, header.kernels_size);
  ws_text_write(&image->binary, kernels + header.kernels_size, header.binary_size);
  if (!image->kernels.failed && !image->binary.failed) return true;
  ws_image_free(image);
  return false;
}

// Takes over the entry, and forgets the oldest ones beyond the bound.
static void remember(uint64_t hash, ws_text_t* entry) {
  remembered_t* item = malloc(sizeof *item);
  if (!item) return;
  ws_mutex_lock(&memory_lock);
  *item = (remembered_t){newest, hash, *entry};
  *entry = (ws_text_t){0};
  newest = item;
  size_t total = 0;
  for (remembered_t** link = &newest; (item = *link);) {
    total += item->entry.capacity;
    if (total <= MEMORY_BYTES) {
      link = &item->older;
      continue;
    }
    *link = item->older;
    ws_text_free(&item->entry);
    free(item);
  }
  ws_mutex_unlock(&memory_lock);
}

static bool recall(uint64_t hash, const ws_text_t* key, ws_image_t* image) {
  bool found = false;
  ws_mutex_lock(&memory_lock);
  for (const remembered_t* item = newest; item && !found; item = item->older)
    found = item->hash == hash && decode(&item->entry, key, image);
  ws_mutex_unlock(&memory_lock);
  return found;
}

typedef struct path_t {
  char text[WS_MAX_PATH];
} path_t;

// Empty if there is none.
static path_t cache_folder(void) {
  const char* const places[][2] = {
      {"WARPSMITH_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/warpsmith"}, {"HOME", "/.cache/warpsmith"}};
  path_t folder = {""};
  for (size_t i = 0; i < WS_COUNT_OF(places) && !*folder.text; i++) {
    const char* root = ws_environment(places[i][0]);
    if (root && strlen(root) < sizeof folder.text - 64)
      snprintf(folder.text, sizeof folder.text, "%s%s", root, places[i][1]);
  }
  return folder;
}

// Entries hold code that will run, so a folder that others can write is not used.
static bool entry_path(uint64_t hash, bool create, path_t* out_path) {
  *out_path = cache_folder();
  ws_file_info_t info;
  if (!*out_path->text || (create && ws_folder_create(out_path->text)) ||
      !ws_file_info(out_path->text, &info) || !info.is_private)
    return false;
  const size_t length = strlen(out_path->text);
  snprintf(out_path->text + length, sizeof out_path->text - length, "/%016" PRIx64 SUFFIX, hash);
  return true;
}

ws_status_t ws_cache_check_folder(void) {
  static atomic_bool is_checked;
  if (atomic_exchange(&is_checked, true)) return WS_OK;
  const path_t folder = cache_folder();
  ws_file_info_t info;
  if (!ws_file_info(folder.text, &info) || info.is_private) return WS_OK;
  ws_text_t warning = {0};
  ws_text_printf(&warning,
                 "compiled kernels are not cached in '%s', because other users can write there; "
                 "run 'chmod go-w' on it, or set WARPSMITH_CACHE_DIR to a folder of your own",
                 folder.text);
  const ws_status_t status = ws_warn(ws_text_string(&warning));
  ws_text_free(&warning);
  return status;
}

bool ws_cache_find(const ws_text_t* key, ws_image_t* image) {
  const uint64_t hash = ws_hash(key->data, key->size);
  if (recall(hash, key, image)) return true;
  path_t path;
  ws_file_info_t info;
  ws_text_t entry = {0};
  const bool found = entry_path(hash, false, &path) && ws_file_info(path.text, &info) &&
                     info.is_regular && info.is_private && !ws_file_read_all(path.text, &entry) &&
                     decode(&entry, key, image);
  if (found) {
    disk_hits++;
    remember(hash, &entry);
  }
  ws_text_free(&entry);
  return found;
}

void ws_cache_store(const ws_text_t* key, const ws_image_t* image) {
  const uint64_t hash = ws_hash(key->data, key->size);
  ws_text_t entry = {0};
  encode(key, image, &entry);
  path_t path;
  if (!entry.failed) {
    if (entry_path(hash, true, &path))
      WS_IGNORE(ws_file_write_all(path.text, entry.data, entry.size));
    remember(hash, &entry);
  }
  ws_text_free(&entry);
}

ws_status_t ws_cache_info(ws_cache_info_t* out_info) {
  static _Thread_local path_t folder;
  folder = cache_folder();
  const ws_cache_info_t info = {sizeof info, compiles, disk_hits, folder.text};
  return ws_desc_write(&info, sizeof info, out_info);
}

typedef struct survey_t {
  bool removes;
  uint64_t entries, bytes;
  ws_status_t status;
} survey_t;

static void survey_file(void* context, const char* path, const ws_file_info_t* info) {
  survey_t* survey = context;
  const char* name = strrchr(path, '/') + 1;
  if (!info->is_regular || strspn(name, "0123456789abcdef") != 16 || strcmp(name + 16, SUFFIX) != 0)
    return;
  survey->entries++;
  survey->bytes += info->size;
  if (survey->removes && !survey->status) survey->status = ws_file_remove(path);
}

ws_status_t ws_cache_usage(uint64_t* out_entries, uint64_t* out_bytes) {
  WS_REQUIRE(out_entries && out_bytes);
  WS_TRY(ws_cache_check_folder());
  survey_t survey = {0};
  ws_folder_visit(cache_folder().text, survey_file, &survey);
  *out_entries = survey.entries;
  *out_bytes = survey.bytes;
  return WS_OK;
}

ws_status_t ws_cache_clear(void) {
  survey_t survey = {.removes = true};
  ws_folder_visit(cache_folder().text, survey_file, &survey);
  return survey.status;
}
