#include "base/os/process.h"

#include <string.h>

#include "base/os/system.h"
#include "base/os/windows/privacy.h"

// Only an .exe is a program. A batch file would pass through a shell.
static bool complete_program(ws_text_t* path) {
  if (path->size < 4 || _stricmp(path->data + path->size - 4, ".exe") != 0)
    ws_text_append(path, ".exe");
  ws_file_info_t info;
  if (!path->failed && ws_file_info(path->data, &info) && info.is_regular) return true;
  ws_text_truncate(path, 0);
  return false;
}

bool ws_process_find(const char* name, ws_text_t* path) {
  if (ws_path_name(name) != name) {
    ws_text_append(path, name);
    return complete_program(path);
  }
  for (const char* list = ws_environment("PATH"); ws_next_folder(&list, path);) {
    ws_text_printf(path, "/%s", name);
    if (complete_program(path)) return true;
  }
  return false;
}

// As the C runtime reads it back: backslashes count only before a quote.
static void append_quoted(ws_text_t* line, const char* argument) {
  ws_text_append(line, line->size ? " \"" : "\"");
  for (const char* at = argument;; at++) {
    const size_t slashes = strspn(at, "\\");
    ws_text_write(line, at, slashes);
    if (!at[slashes] || at[slashes] == '"') ws_text_write(line, at, slashes);
    at += slashes;
    if (!*at) break;
    if (*at == '"') ws_text_append(line, "\\");
    ws_text_write(line, at, 1);
  }
  ws_text_append(line, "\"");
}

// The child inherits these two handles, and none of the host program's.
static bool spawn(const char* program, wchar_t* line, HANDLE* handles,
                  PROCESS_INFORMATION* out_child) {
  void* room[32];
  SIZE_T size = sizeof room;
  STARTUPINFOEXW start = {{.cb = sizeof start,
                           .dwFlags = STARTF_USESTDHANDLES,
                           .hStdInput = handles[0],
                           .hStdOutput = handles[1],
                           .hStdError = handles[1]},
                          (void*)room};
  if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) return false;
  const bool has_started =
      UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                handles, 2 * sizeof(HANDLE), NULL, NULL) &&
      CreateProcessW(ws_wide_path(program).text, line, NULL, NULL, TRUE,
                     EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS, NULL, NULL,
                     &start.StartupInfo, out_child);
  DeleteProcThreadAttributeList(start.lpAttributeList);
  return has_started;
}

// The output goes to a file. A pipe would stay open in any child that another thread starts
// meanwhile, and reading to its end would last as long as that child.
static ws_status_t run(const char* program, wchar_t* line, const char* log, bool* out_succeeded) {
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE handles[] = {
      CreateFileW(L"NUL", GENERIC_READ, sharing, &inherited, OPEN_EXISTING, 0, NULL),
      CreateFileW(ws_wide_path(log).text, GENERIC_WRITE, sharing, &inherited, CREATE_NEW,
                  FILE_ATTRIBUTE_TEMPORARY, NULL)};
  PROCESS_INFORMATION child = {0};
  const ws_status_t status = handles[0] != INVALID_HANDLE_VALUE &&
                                     handles[1] != INVALID_HANDLE_VALUE &&
                                     spawn(program, line, handles, &child)
                                 ? WS_OK
                                 : (ws_win32_fail("run", program), WS_ERROR_IO);
  for (size_t i = 0; i < WS_COUNT_OF(handles); i++) CloseHandle(handles[i]);
  if (status) return status;
  DWORD code = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  *out_succeeded = code == 0;
  return WS_OK;
}

static void drop_carriage_returns(ws_text_t* text, size_t start) {
  size_t size = start;
  for (size_t i = start; i < text->size; i++)
    if (text->data[i] != '\r') text->data[size++] = text->data[i];
  ws_text_truncate(text, size);
}

ws_status_t ws_process_run(const char* const* arguments, ws_text_t* output, bool* out_succeeded) {
  *out_succeeded = false;
  ws_text_t line = {0}, folder = {0}, log = {0};
  for (const char* const* argument = arguments; *argument; argument++)
    append_quoted(&line, *argument);
  wchar_t* wide = line.failed ? NULL : ws_wide_copy(line.data);
  ws_status_t status = wide ? ws_folder_create_temporary(&folder) : WS_FAIL_HOST_MEMORY();
  if (!status) {
    ws_text_printf(&log, "%s/output", folder.data);
    const size_t start = output->size;
    status = run(arguments[0], wide, ws_text_string(&log), out_succeeded);
    if (!status) status = ws_file_read_all(log.data, output);
    drop_carriage_returns(output, start);
    ws_folder_remove(folder.data);
  }
  free(wide);
  ws_text_free(&line);
  ws_text_free(&folder);
  ws_text_free(&log);
  return status;
}
