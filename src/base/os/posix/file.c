#include "base/os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/file_parts.h"
#include "base/os/platform.h"
#include "base/os/system.h"

enum { NANOSECONDS = 1000000000 };

static ws_status_t fail(const char* action, const char* path) {
  const int reason = errno;
  return ws_file_fail(action, path, reason, strerror(reason));
}

static ws_file_info_t summarize(struct stat facts) {
  const struct timespec modified = WS_PER_SYSTEM(facts.st_mtim, , facts.st_mtimespec);
  return (ws_file_info_t){
      .size = (uint64_t)facts.st_size,
      .modified = (int64_t)modified.tv_sec * NANOSECONDS + modified.tv_nsec,
      .is_regular = S_ISREG(facts.st_mode),
      .is_private = facts.st_uid == geteuid() && !(facts.st_mode & (S_IWGRP | S_IWOTH)),
  };
}

bool ws_file_info(const char* path, ws_file_info_t* out_info) {
  struct stat facts;
  if (stat(path, &facts)) return false;
  *out_info = summarize(facts);
  return true;
}

ws_status_t ws_file_open(const char* path, ws_file_t* out_file) {
  *out_file = (ws_file_t){.descriptor = open(path, O_RDONLY | O_CLOEXEC), .path = path};
  return out_file->descriptor < 0 ? fail("open", path) : WS_OK;
}

ws_status_t ws_file_read(ws_file_t* file, void* data, size_t size, size_t* out_size) {
  size_t done = 0;
  while (done < size) {
    const ssize_t count = read(file->descriptor, (char*)data + done, size - done);
    if (count == 0) break;
    if (count > 0)
      done += (size_t)count;
    else if (errno != EINTR)
      return fail("read", file->path);
  }
  *out_size = done;
  return WS_OK;
}

bool ws_file_read_private(const char* path, uint64_t limit, ws_text_t* content) {
  // Opening a pipe must not wait.
  ws_file_t file = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), .path = path};
  struct stat facts;
  ws_file_info_t info = {0};
  if (file.descriptor >= 0 && fstat(file.descriptor, &facts) == 0) info = summarize(facts);
  return ws_file_read_if_private(&file, info, limit, content);
}

void ws_file_touch(const char* path) { utimensat(AT_FDCWD, path, NULL, 0); }

// Where a chain of symbolic links ends, whether or not a file is there yet.
static ws_status_t follow_links(const char* path, ws_text_t* target) {
  enum { MAX_LINKS = 40 };
  char next[WS_MAX_PATH];
  for (int links = 0; links <= MAX_LINKS; links++) {
    WS_TRY(ws_text_status(target));
    const ssize_t length = readlink(ws_text_string(target), next, sizeof next);
    if (length < 0) return WS_OK;
    const char* slash = next[0] == '/' ? NULL : strrchr(target->data, '/');
    ws_text_truncate(target, slash ? (size_t)(slash + 1 - target->data) : 0);
    ws_text_write(target, next, (size_t)length);
  }
  errno = ELOOP;
  return fail("write", path);
}

// A durable draft lies beside the file that a link points to, so that renaming it keeps the link.
static ws_status_t open_draft(ws_file_t* file, ws_file_mode_t mode) {
  const mode_t permissions = mode == WS_FILE_DURABLE ? 0666 : 0600;
  ws_text_append(&file->target, file->path);
  WS_TRY(mode == WS_FILE_DURABLE ? follow_links(file->path, &file->target)
                                 : ws_text_status(&file->target));
  do {
    WS_TRY(ws_file_name_draft(file, (unsigned)getpid()));
    file->descriptor = open(file->draft.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  } while (file->descriptor < 0 && errno == EEXIST);
  return file->descriptor < 0 ? fail("write", file->path) : WS_OK;
}

ws_status_t ws_file_create(const char* path, ws_file_mode_t mode, ws_file_t* out_file) {
  *out_file = (ws_file_t){.descriptor = -1, .path = path};
  struct stat old;
  const bool exists = mode == WS_FILE_DURABLE && stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    out_file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return out_file->descriptor < 0 ? fail("write", path) : WS_OK;
  }
  if (exists && access(path, W_OK)) return fail("write", path);
  const ws_status_t status = open_draft(out_file, mode);
  if (status)
    ws_file_close(out_file);
  else if (exists)
    fchmod(out_file->descriptor, old.st_mode & 0777);
  return status;
}

ws_status_t ws_file_write(ws_file_t* file, const void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = write(file->descriptor, (const char*)data + done, size - done);
    if (count >= 0)
      done += (size_t)count;
    else if (errno != EINTR)
      return fail("write", file->path);
  }
  return WS_OK;
}

ws_status_t ws_file_commit(ws_file_t* file, ws_file_mode_t mode) {
  if (!file->draft.size) return WS_OK;
  if (mode == WS_FILE_DURABLE && fsync(file->descriptor) && errno != EINVAL)
    return fail("write", file->path);
  if (rename(file->draft.data, file->target.data)) return fail("write", file->path);
  ws_text_free(&file->draft);
  return WS_OK;
}

void ws_file_close(ws_file_t* file) {
  if (file->descriptor >= 0) {
    close(file->descriptor);
    if (file->draft.size) unlink(file->draft.data);
  }
  file->descriptor = -1;
  ws_text_free(&file->draft);
  ws_text_free(&file->target);
}

ws_status_t ws_file_remove(const char* path) {
  return unlink(path) && errno != ENOENT ? fail("remove", path) : WS_OK;
}

ws_status_t ws_folder_create(const char* path) {
  char partial[WS_MAX_PATH];
  const size_t length = strlen(path);
  if (length >= sizeof partial) return WS_FAIL(WS_ERROR_IO, "the path '%s' is too long", path);
  for (size_t end = 1; end <= length; end++) {
    if (end < length && path[end] != '/') continue;
    memcpy(partial, path, end);
    partial[end] = '\0';
    if (mkdir(partial, 0700) && errno != EEXIST && end == length) return fail("create", path);
  }
  return WS_OK;
}

ws_status_t ws_folder_create_temporary(ws_text_t* path) {
  const char* parents[] = {ws_environment("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
  for (size_t i = 0; i < WS_COUNT_OF(parents); i++) {
    if (!parents[i]) continue;
    ws_text_printf(path, "%s/warpsmith-XXXXXX", parents[i]);
    WS_TRY(ws_text_status(path));
    if (mkdtemp(path->data)) return WS_OK;
    ws_text_truncate(path, 0);
  }
  return WS_FAIL(WS_ERROR_IO, "cannot create a temporary folder; set TMPDIR to a writable one");
}

static void remove_entry(void* context, const char* path, const ws_file_info_t* info) {
  (void)context, (void)info;
  unlink(path);
}

ws_status_t ws_folder_link(const char* folder, const char* link) {
  char absolute[WS_MAX_PATH];
  return realpath(folder, absolute) && !symlink(absolute, link) ? WS_OK : fail("link to", folder);
}

void ws_folder_remove(const char* path) {
  ws_folder_visit(path, remove_entry, NULL);
  rmdir(path);
}

void ws_folder_visit(const char* path, ws_folder_visitor_t visit, void* context) {
  DIR* folder = opendir(path);
  if (!folder) return;
  for (const struct dirent* entry; (entry = readdir(folder));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    char whole[WS_MAX_PATH];
    ws_file_info_t info;
    if (snprintf(whole, sizeof whole, "%s/%s", path, entry->d_name) < (int)sizeof whole &&
        ws_file_info(whole, &info))
      visit(context, whole, &info);
  }
  closedir(folder);
}

bool ws_path_is_absolute(const char* path) { return *path == '/'; }
