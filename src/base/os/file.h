// Files and folders. Paths are UTF-8 on Windows. Errors name the path and the system's reason.
#ifndef WS_BASE_OS_FILE_H
#define WS_BASE_OS_FILE_H

#include "base/text.h"

enum { WS_MAX_PATH = 4096 };

typedef struct ws_file_t {
  int descriptor;    // on Windows a handle, which has 32 significant bits
  const char* path;  // borrowed
  // While writing: where the data goes first, and the file that it will replace. Both are empty
  // for a pipe or a device, which is written directly.
  ws_text_t draft, target;
} ws_file_t;

typedef struct ws_file_info_t {
  uint64_t size;
  int64_t modified;  // nanoseconds since 1970
  bool is_regular;
  bool is_private;  // this user's, and nobody else may write it
} ws_file_info_t;

// The last part of a path.
const char* ws_path_name(const char* path);
bool ws_path_is_absolute(const char* path);

// False if there is no such file.
bool ws_file_info(const char* path, ws_file_info_t* out_info);

WS_MUST_CHECK ws_status_t ws_file_open(const char* path, ws_file_t* out_file);
// Reads fewer than `size` bytes only at the end of the file.
WS_MUST_CHECK ws_status_t ws_file_read(ws_file_t* file, void* data, size_t size, size_t* out_size);
// Appends the whole file to `content`.
WS_MUST_CHECK ws_status_t ws_file_read_all(const char* path, ws_text_t* content);

// So too, if it is a private regular file of at most `limit` bytes. The file that is checked is the
// one that is read, whatever happens to its name meanwhile.
bool ws_file_read_private(const char* path, uint64_t limit, ws_text_t* content);
// Sets the time of modification to now, if it can.
void ws_file_touch(const char* path);

typedef enum ws_file_mode_t {
  WS_FILE_SCRATCH,  // for this user alone; replaces even a link; may be lost if the power fails
  WS_FILE_DURABLE,  // with the usual permissions; on the disk before it replaces the old file
} ws_file_mode_t;

// Starts a file that appears at `path`, whole, on ws_file_commit, or not at all.
WS_MUST_CHECK ws_status_t ws_file_create(const char* path, ws_file_mode_t mode,
                                         ws_file_t* out_file);
WS_MUST_CHECK ws_status_t ws_file_write(ws_file_t* file, const void* data, size_t size);
WS_MUST_CHECK ws_status_t ws_file_commit(ws_file_t* file, ws_file_mode_t mode);
// Discards a created file that was not committed.
void ws_file_close(ws_file_t* file);
// Creates, writes and commits a scratch file.
WS_MUST_CHECK ws_status_t ws_file_write_all(const char* path, const void* data, size_t size);

// Whether it is what a process left that stopped long ago between creating and committing.
bool ws_file_is_abandoned_draft(const char* path, const ws_file_info_t* info);

WS_MUST_CHECK ws_status_t ws_file_remove(const char* path);

// Creates what is missing of `path`, for this user alone.
WS_MUST_CHECK ws_status_t ws_folder_create(const char* path);
// Creates an empty private folder, and appends its path.
WS_MUST_CHECK ws_status_t ws_folder_create_temporary(ws_text_t* path);
// Makes a symbolic link to a folder.
WS_MUST_CHECK ws_status_t ws_folder_link(const char* folder, const char* link);
// Removes a folder and the files in it, as far as it can.
void ws_folder_remove(const char* path);

typedef void (*ws_folder_visitor_t)(void* context, const char* path, const ws_file_info_t* info);
// Visits each entry. A folder that cannot be read has none. is_private may be left false.
void ws_folder_visit(const char* path, ws_folder_visitor_t visit, void* context);

#endif
