#include <string.h>
#include <wchar.h>

#include "base/os/library_parts.h"
#include "base/os/loaded.h"
#include "base/os/system.h"
#include "base/os/windows/intern.h"
#include "base/os/windows/win32.h"

enum { MAX_MODULES = 4096 };

static _Thread_local DWORD last_error;

void ws_library_list_toolkits(ws_text_t* folders) {
  const char* roots[] = {ws_environment("CUDA_HOME"), ws_environment("CUDA_PATH"),
                         ws_environment("CONDA_PREFIX")};
  const char* const places[] = {"bin/x64", "bin", "Library/bin/x64", "Library/bin"};
  for (size_t i = 0; i < WS_COUNT_OF(roots); i++)
    for (size_t j = 0; roots[i] && ws_path_is_absolute(roots[i]) && j < WS_COUNT_OF(places); j++)
      ws_text_printf(folders, "%s/%s%c", roots[i], places[j], 0);
  for (const char* list = ws_environment("PATH"); ws_next_folder(&list, folders);)
    ws_text_write(folders, "", 1);
}

static bool has_folder(const char* path) { return ws_path_name(path) != path; }

// These flags leave out the working folder and PATH, for the library and for those that it needs.
static HMODULE load(const char* path, DWORD flags) {
  DWORD mode;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);  // or a bad file opens a dialog
  flags |= LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  wchar_t* name = ws_wide_copy(path);
  HMODULE library = has_folder(path) ? LoadLibraryExW(ws_wide_path(path).text, NULL,
                                                      flags | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR)
                                     : LoadLibraryExW(name, NULL, flags);
  last_error = GetLastError();
  free(name);
  SetThreadErrorMode(mode, NULL);
  return library;
}

// A DLL of one package may need those of another, as cuSOLVER does cuBLAS. So each of `folders`,
// up to `end`, is searched too, for this load only.
static HMODULE load_among(const char* path, const char* folders, const char* end) {
  if (folders == end) return load(path, 0);
  DLL_DIRECTORY_COOKIE added = AddDllDirectory(ws_wide_path(folders).text);
  HMODULE library = load_among(path, folders + strlen(folders) + 1, end);
  if (added) RemoveDllDirectory(added);
  return library;
}

static HMODULE load_with_packages(const char* path) {
  ws_text_t folders = {0};
  ws_library_list_added(&folders);
  const char* first = ws_text_string(&folders);
  HMODULE library = load_among(path, first, first + (folders.failed ? 0 : folders.size));
  ws_text_free(&folders);
  return library;
}

ws_library_t* ws_library_open(const char* path) {
  return (ws_library_t*)(has_folder(path) ? load_with_packages(path) : load(path, 0));
}

static bool is_present(const char* name, const char* dependent) {
  ws_text_t beside = {0};
  ws_text_printf(&beside, "%.*s%s", (int)(ws_path_name(dependent) - dependent), dependent, name);
  HMODULE library = has_folder(dependent) ? load(ws_text_string(&beside), 0) : NULL;
  ws_text_free(&beside);
  if (!library) library = load_with_packages(name);
  if (library) FreeLibrary(library);
  return library;
}

// Maps the file without running it, and tries each DLL of its import table. False if it is absent.
static bool name_missing_imports(const char* path, ws_text_t* log) {
  HMODULE library = load(path, DONT_RESOLVE_DLL_REFERENCES);
  if (!library) return false;
  const char* base = (const char*)library;
  const IMAGE_NT_HEADERS* headers =
      (const void*)(base + ((const IMAGE_DOS_HEADER*)library)->e_lfanew);
  const DWORD table =
      headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  ws_text_append(log, "it is there, but needs DLLs that do not load:");
  for (const IMAGE_IMPORT_DESCRIPTOR* import = (const void*)(base + table); table && import->Name;
       import++)
    if (!is_present(base + import->Name, path)) ws_text_printf(log, " %s", base + import->Name);
  ws_text_append(log, "; put them beside it, or install its package again");
  FreeLibrary(library);
  return true;
}

void ws_library_explain(const char* path, ws_text_t* log) {
  const DWORD error = last_error;
  if (error == ERROR_BAD_EXE_FORMAT)
    ws_text_append(
        log, "it, or a DLL that it needs, is 32-bit or damaged; install the 64-bit (x64) one");
  else if (error == ERROR_PROC_NOT_FOUND)
    ws_text_append(
        log, "a DLL that it needs is too old; update the driver or the package that brought it");
  else if (error != ERROR_MOD_NOT_FOUND)
    ws_text_append_reason(log, error);
  else if (!name_missing_imports(path, log))
    ws_text_append(log, "no such file");
}

void* ws_library_symbol(ws_library_t* library, const char* name) {
  return (void*)GetProcAddress((HMODULE)library, name);
}

static void append_module_path(HMODULE module, ws_text_t* text) {
  ws_wide_path_t path;
  if (GetModuleFileNameW(module, path.text, WS_MAX_PATH)) ws_text_append_path(text, path.text);
}

const char* ws_library_path(ws_library_t* library) {
  ws_text_t path = {0};
  append_module_path((HMODULE)library, &path);
  const char* kept = ws_intern(&path);
  return kept ? kept : "";
}

ws_library_t* ws_library_find_loaded(const char* prefix) {
  HMODULE modules[MAX_MODULES];
  DWORD size = 0;
  K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
  ws_library_t* library = NULL;
  for (size_t i = 0; !library && i < WS_MIN(size, sizeof modules) / sizeof(HMODULE); i++) {
    ws_text_t path = {0};
    append_module_path(modules[i], &path);
    if (ws_string_starts_with(ws_path_name(ws_text_string(&path)), prefix))
      library = ws_library_open(path.data);
    ws_text_free(&path);
  }
  return library;
}
