// Windows' interface, and its strings and errors as the library has them.
#ifndef WS_BASE_OS_WINDOWS_WIN32_H
#define WS_BASE_OS_WINDOWS_WIN32_H

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00  // Windows 10
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// These need it first.
#include <aclapi.h>
#include <psapi.h>

#include "base/os/file.h"

typedef struct ws_wide_path_t {
  wchar_t text[WS_MAX_PATH];
} ws_wide_path_t;

// The absolute path, in the form that may be longer than MAX_PATH if it is. Empty if it is invalid.
ws_wide_path_t ws_wide_path(const char* path);

// A copy in UTF-16 to free(), or NULL.
wchar_t* ws_wide_copy(const char* string);
void ws_text_append_wide(ws_text_t* text, const wchar_t* string);
// So too, with forward slashes.
void ws_text_append_path(ws_text_t* text, const wchar_t* path);

void ws_text_append_reason(ws_text_t* text, DWORD error);
// Raises the thread's last error.
ws_status_t ws_win32_fail(const char* action, const char* path);

// Appends the next absolute folder of a list such as PATH, and moves past it. False at the end.
// Relative ones depend on the working folder, and are left out.
bool ws_next_folder(const char** list, ws_text_t* folder);

#endif
