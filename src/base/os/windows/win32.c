#include "base/os/windows/win32.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "base/os/file_parts.h"

enum { ROOM_FOR_A_NAME = 32, LONG_PREFIX = 4 };

wchar_t* ws_wide_copy(const char* string) {
  const int count = MultiByteToWideChar(CP_UTF8, 0, string, -1, NULL, 0);
  wchar_t* copy = ws_calloc((size_t)count + 1, sizeof *copy);
  if (copy) MultiByteToWideChar(CP_UTF8, 0, string, -1, copy, count);
  return copy;
}

ws_wide_path_t ws_wide_path(const char* path) {
  ws_wide_path_t given, whole;
  const DWORD room = WS_MAX_PATH - 2 * LONG_PREFIX;
  const DWORD length =
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, WS_MAX_PATH)
          ? GetFullPathNameW(given.text, room, whole.text, NULL)
          : 0;
  if (!length || length >= room) whole.text[0] = 0;
  if (!*whole.text || length < MAX_PATH - ROOM_FOR_A_NAME || whole.text[2] == '?') return whole;
  const bool is_remote = whole.text[0] == '\\';
  wcscpy(given.text, is_remote ? L"\\\\?\\UNC" : L"\\\\?\\");
  wcscat(given.text, whole.text + is_remote);
  return given;
}

void ws_text_append_wide(ws_text_t* text, const wchar_t* string) {
  const int count = (int)wcslen(string);
  const int size = WideCharToMultiByte(CP_UTF8, 0, string, count, NULL, 0, NULL, NULL);
  char* bytes = ws_text_extend(text, (size_t)size);
  if (bytes) WideCharToMultiByte(CP_UTF8, 0, string, count, bytes, size, NULL, NULL);
}

void ws_text_append_path(ws_text_t* text, const wchar_t* path) {
  const size_t start = text->size;
  if (wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0) {
    ws_text_append(text, "/");
    path += 7;
  } else if (wcsncmp(path, L"\\\\?\\", LONG_PREFIX) == 0) {
    path += LONG_PREFIX;
  }
  ws_text_append_wide(text, path);
  for (size_t i = start; i < text->size; i++)
    if (text->data[i] == '\\') text->data[i] = '/';
}

void ws_text_append_reason(ws_text_t* text, DWORD error) {
  wchar_t reason[512];
  DWORD length = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      NULL, error, 0, reason, WS_COUNT_OF(reason), NULL);
  while (length && wcschr(L". \r\n", reason[length - 1])) length--;
  reason[length] = 0;
  ws_text_append_wide(text, reason);
  ws_text_printf(text, " (error %lu)", error);
}

static int errno_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY: return ENOMEM;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_INVALID_NAME: return EINVAL;
    default: return EIO;
  }
}

ws_status_t ws_win32_fail(const char* action, const char* path) {
  const DWORD error = GetLastError();
  ws_text_t reason = {0};
  ws_text_append_reason(&reason, error);
  const ws_status_t status = ws_file_fail(action, path, errno_of(error), ws_text_string(&reason));
  ws_text_free(&reason);
  return status;
}

bool ws_path_is_absolute(const char* path) {
  return *path == '/' || *path == '\\' ||
         (*path && path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

bool ws_next_folder(const char** list, ws_text_t* folder) {
  while (*list && **list) {
    const char* start = *list + (**list == '"');
    *list += strcspn(*list, ";");
    *list += **list == ';';
    if (!ws_path_is_absolute(start)) continue;
    ws_text_write(folder, start, strcspn(start, "\";"));
    return true;
  }
  return false;
}
