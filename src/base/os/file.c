#include "base/os/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "base/os/file_parts.h"
#include "base/os/platform.h"

#define DRAFT_PREFIX ".warpsmith-"
#define DRAFT_SUFFIX ".draft"

enum { DRAFT_SECONDS = 3600, NANOSECONDS = 1000000000 };

const char* ws_path_name(const char* path) {
  for (const char* separator; (separator = strpbrk(path, WS_PATH_SEPARATORS));)
    path = separator + 1;
  return path;
}

ws_status_t ws_file_fail(const char* action, const char* path, int number, const char* reason) {
  ws_error_set("cannot %s '%s': %s", action, path, reason);
  ws_error_set_file(number, path);
  return number == ENOENT ? WS_ERROR_NO_FILE : WS_ERROR_IO;
}

ws_status_t ws_file_name_draft(ws_file_t* file, unsigned process) {
  static atomic_uint serial;
  const char* target = ws_text_string(&file->target);
  ws_text_truncate(&file->draft, 0);
  ws_text_printf(&file->draft, "%.*s" DRAFT_PREFIX "%u-%u" DRAFT_SUFFIX,
                 (int)(ws_path_name(target) - target), target, process, serial++);
  return ws_text_status(&file->draft);
}

bool ws_file_is_abandoned_draft(const char* path, const ws_file_info_t* info) {
  const char* name = ws_path_name(path);
  return info->is_regular && ws_string_starts_with(name, DRAFT_PREFIX) &&
         strcmp(strrchr(name, '.'), DRAFT_SUFFIX) == 0 &&
         info->modified / NANOSECONDS < time(NULL) - DRAFT_SECONDS;
}

ws_status_t ws_file_read_all(const char* path, ws_text_t* content) {
  ws_file_t file;
  WS_TRY(ws_file_open(path, &file));
  char piece[16384];
  size_t size = sizeof piece;
  ws_status_t status = WS_OK;
  while (!status && size == sizeof piece) {
    status = ws_file_read(&file, piece, sizeof piece, &size);
    if (status) break;
    ws_text_write(content, piece, size);
    status = ws_text_status(content);
  }
  ws_file_close(&file);
  return status;
}

ws_status_t ws_file_write_all(const char* path, const void* data, size_t size) {
  ws_file_t file;
  WS_TRY(ws_file_create(path, WS_FILE_SCRATCH, &file));
  ws_status_t status = ws_file_write(&file, data, size);
  if (!status) status = ws_file_commit(&file, WS_FILE_SCRATCH);
  ws_file_close(&file);
  return status;
}

bool ws_file_read_if_private(ws_file_t* file, ws_file_info_t info, uint64_t limit,
                             ws_text_t* content) {
  char* data = info.is_regular && info.is_private && info.size <= limit
                   ? ws_text_extend(content, info.size)
                   : NULL;
  size_t size = 0;
  const bool is_read = data && !ws_file_read(file, data, info.size, &size) && size == info.size;
  ws_file_close(file);
  return is_read;
}
