#include "base/os/file.h"

#include <string.h>
#include <wchar.h>

#include "base/os/file_parts.h"
#include "base/os/windows/privacy.h"

// Another process may replace or remove a file that is open here.
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define TICKS_BEFORE_1970 INT64_C(116444736000000000)

enum { LARGEST_PIECE = 1 << 30, RENAME_TRIES = 10, RENAME_PAUSE_MILLISECONDS = 20 };

static HANDLE handle_of(const ws_file_t* file) { return LongToHandle(file->descriptor); }

static HANDLE open_existing(const char* path, DWORD access, DWORD flags) {
  return CreateFileW(ws_wide_path(path).text, access, SHARE_ALL, NULL, OPEN_EXISTING, flags, NULL);
}

static ws_file_info_t summarize(DWORD attributes, FILETIME time, DWORD size_high, DWORD size_low) {
  const int64_t ticks = (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
  return (ws_file_info_t){.size = (uint64_t)size_high << 32 | size_low,
                          .modified = (int64_t)((uint64_t)(ticks - TICKS_BEFORE_1970) * 100),
                          .is_regular = !(attributes & FILE_ATTRIBUTE_DIRECTORY)};
}

static ws_file_info_t describe(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION facts;
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts))
    return (ws_file_info_t){0};
  ws_file_info_t info = summarize(facts.dwFileAttributes, facts.ftLastWriteTime,
                                  facts.nFileSizeHigh, facts.nFileSizeLow);
  info.is_private = ws_handle_is_private(file);
  return info;
}

bool ws_file_info(const char* path, ws_file_info_t* out_info) {
  HANDLE file =
      open_existing(path, READ_CONTROL | FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS);
  if (file == INVALID_HANDLE_VALUE) return false;
  *out_info = describe(file);
  CloseHandle(file);
  return true;
}

ws_status_t ws_file_open(const char* path, ws_file_t* out_file) {
  *out_file =
      (ws_file_t){.descriptor = HandleToLong(open_existing(path, GENERIC_READ, 0)), .path = path};
  return out_file->descriptor < 0 ? ws_win32_fail("open", path) : WS_OK;
}

ws_status_t ws_file_read(ws_file_t* file, void* data, size_t size, size_t* out_size) {
  size_t done = 0;
  for (DWORD count = 1; done < size && count; done += count)
    if (!ReadFile(handle_of(file), (char*)data + done, (DWORD)WS_MIN(size - done, LARGEST_PIECE),
                  &count, NULL) &&
        GetLastError() != ERROR_BROKEN_PIPE)
      return ws_win32_fail("read", file->path);
  *out_size = done;
  return WS_OK;
}

bool ws_file_read_private(const char* path, uint64_t limit, ws_text_t* content) {
  ws_file_t file = {.descriptor = HandleToLong(open_existing(path, GENERIC_READ, 0)), .path = path};
  if (file.descriptor < 0) return false;
  return ws_file_read_if_private(&file, describe(handle_of(&file)), limit, content);
}

void ws_file_touch(const char* path) {
  HANDLE file = open_existing(path, FILE_WRITE_ATTRIBUTES, 0);
  if (file == INVALID_HANDLE_VALUE) return;
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  SetFileTime(file, NULL, NULL, &now);
  CloseHandle(file);
}

static ws_status_t open_draft(ws_file_t* file, ws_file_mode_t mode) {
  WS_TRY(ws_text_status(&file->target));
  do {
    WS_TRY(ws_file_name_draft(file, GetCurrentProcessId()));
    file->descriptor = HandleToLong(
        CreateFileW(ws_wide_path(file->draft.data).text, GENERIC_WRITE, SHARE_ALL,
                    mode == WS_FILE_SCRATCH ? ws_private_attributes() : NULL, CREATE_NEW, 0, NULL));
  } while (file->descriptor < 0 && GetLastError() == ERROR_FILE_EXISTS);
  return file->descriptor < 0 ? ws_win32_fail("write", file->path) : WS_OK;
}

// A durable draft lies beside the file that a link points to, so that renaming it keeps the link.
ws_status_t ws_file_create(const char* path, ws_file_mode_t mode, ws_file_t* out_file) {
  *out_file = (ws_file_t){.descriptor = -1, .path = path};
  if (mode == WS_FILE_DURABLE) {
    HANDLE old = open_existing(path, GENERIC_WRITE, 0);
    if (old == INVALID_HANDLE_VALUE) {
      if (GetLastError() != ERROR_FILE_NOT_FOUND) return ws_win32_fail("write", path);
    } else if (GetFileType(old) != FILE_TYPE_DISK) {
      out_file->descriptor = HandleToLong(old);
      return WS_OK;
    } else {
      ws_wide_path_t final;
      const DWORD length = GetFinalPathNameByHandleW(old, final.text, WS_MAX_PATH, 0);
      if (length && length < WS_MAX_PATH) ws_text_append_path(&out_file->target, final.text);
      CloseHandle(old);
    }
  }
  if (!out_file->target.size) ws_text_append(&out_file->target, path);
  const ws_status_t status = open_draft(out_file, mode);
  if (status) ws_file_close(out_file);
  return status;
}

ws_status_t ws_file_write(ws_file_t* file, const void* data, size_t size) {
  DWORD count;
  for (size_t done = 0; done < size; done += count)
    if (!WriteFile(handle_of(file), (const char*)data + done,
                   (DWORD)WS_MIN(size - done, LARGEST_PIECE), &count, NULL))
      return ws_win32_fail("write", file->path);
  return WS_OK;
}

// MoveFileEx refuses a target that anyone has open. ReplaceFile takes one whose readers allow that,
// and keeps its permissions. A virus scanner allows nothing, but lets go in a moment.
static bool replace(const wchar_t* target, const wchar_t* draft, ws_file_mode_t mode) {
  for (int tries = 1;; tries++) {
    if (mode == WS_FILE_DURABLE && ReplaceFileW(target, draft, NULL, 0, NULL, NULL)) return true;
    if (MoveFileExW(draft, target, MOVEFILE_REPLACE_EXISTING)) return true;
    const DWORD error = GetLastError();
    if (tries == RENAME_TRIES || (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION))
      return false;
    Sleep(RENAME_PAUSE_MILLISECONDS);
  }
}

ws_status_t ws_file_commit(ws_file_t* file, ws_file_mode_t mode) {
  if (!file->draft.size) return WS_OK;
  if (mode == WS_FILE_DURABLE && !FlushFileBuffers(handle_of(file)))
    return ws_win32_fail("write", file->path);
  CloseHandle(handle_of(file));
  file->descriptor = -1;
  const ws_wide_path_t draft = ws_wide_path(file->draft.data);
  const ws_status_t status = replace(ws_wide_path(file->target.data).text, draft.text, mode)
                                 ? WS_OK
                                 : ws_win32_fail("write", file->path);
  if (status) DeleteFileW(draft.text);
  return status;
}

void ws_file_close(ws_file_t* file) {
  if (file->descriptor >= 0) {
    CloseHandle(handle_of(file));
    if (file->draft.size) DeleteFileW(ws_wide_path(file->draft.data).text);
  }
  file->descriptor = -1;
  ws_text_free(&file->draft);
  ws_text_free(&file->target);
}

ws_status_t ws_file_remove(const char* path) {
  return DeleteFileW(ws_wide_path(path).text) || GetLastError() == ERROR_FILE_NOT_FOUND
             ? WS_OK
             : ws_win32_fail("remove", path);
}

static bool create_with_parents(wchar_t* path) {
  if (CreateDirectoryW(path, ws_private_attributes()) || GetLastError() == ERROR_ALREADY_EXISTS)
    return true;
  wchar_t* slash = wcsrchr(path, '\\');
  if (GetLastError() != ERROR_PATH_NOT_FOUND || !slash) return false;
  *slash = 0;
  const bool has_parent = create_with_parents(path);
  *slash = '\\';
  return has_parent && (CreateDirectoryW(path, ws_private_attributes()) ||
                        GetLastError() == ERROR_ALREADY_EXISTS);
}

ws_status_t ws_folder_create(const char* path) {
  ws_wide_path_t wide = ws_wide_path(path);
  return create_with_parents(wide.text) ? WS_OK : ws_win32_fail("create", path);
}

ws_status_t ws_folder_create_temporary(ws_text_t* path) {
  static LONG serial;
  ws_wide_path_t parent = {L""};
  GetTempPathW(WS_MAX_PATH, parent.text);
  do {
    ws_text_truncate(path, 0);
    ws_text_append_path(path, parent.text);
    ws_text_printf(path, "warpsmith-%lu-%ld", GetCurrentProcessId(), InterlockedIncrement(&serial));
    WS_TRY(ws_text_status(path));
    if (CreateDirectoryW(ws_wide_path(path->data).text, ws_private_attributes())) return WS_OK;
  } while (GetLastError() == ERROR_ALREADY_EXISTS);
  ws_text_truncate(path, 0);
  return WS_FAIL(WS_ERROR_IO, "cannot create a temporary folder; set TMP to a writable one");
}

ws_status_t ws_folder_link(const char* folder, const char* link) {
  const ws_wide_path_t path = ws_wide_path(link);
  const DWORD flags = SYMBOLIC_LINK_FLAG_DIRECTORY | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE;
  return CreateSymbolicLinkW(path.text, ws_wide_path(folder).text, flags) &&
                 GetFileAttributesW(path.text) != INVALID_FILE_ATTRIBUTES
             ? WS_OK
             : ws_win32_fail("link to", folder);
}

static void remove_entry(void* context, const char* path, const ws_file_info_t* info) {
  (void)context;
  (info->is_regular ? DeleteFileW : RemoveDirectoryW)(ws_wide_path(path).text);
}

void ws_folder_remove(const char* path) {
  ws_folder_visit(path, remove_entry, NULL);
  RemoveDirectoryW(ws_wide_path(path).text);
}

void ws_folder_visit(const char* path, ws_folder_visitor_t visit, void* context) {
  ws_text_t whole = {0};
  ws_text_printf(&whole, "%s/*", path);
  WIN32_FIND_DATAW entry;
  HANDLE search = !*path || whole.failed ? INVALID_HANDLE_VALUE
                                         : FindFirstFileW(ws_wide_path(whole.data).text, &entry);
  for (bool has_entry = search != INVALID_HANDLE_VALUE; has_entry;
       has_entry = FindNextFileW(search, &entry)) {
    if (wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0) continue;
    ws_text_truncate(&whole, strlen(path) + 1);
    ws_text_append_wide(&whole, entry.cFileName);
    const ws_file_info_t info = summarize(entry.dwFileAttributes, entry.ftLastWriteTime,
                                          entry.nFileSizeHigh, entry.nFileSizeLow);
    if (!whole.failed) visit(context, whole.data, &info);
  }
  if (search != INVALID_HANDLE_VALUE) FindClose(search);
  ws_text_free(&whole);
}
