#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/thread.h"
#include "base/text.h"

// Short messages need no allocation, so running out of memory can always be reported.
static _Thread_local char short_message[512];
static _Thread_local char* long_message;
static _Thread_local char* file_path;
static _Thread_local int file_error;

static void drop_details(void) {
  free(long_message);
  free(file_path);
  long_message = file_path = NULL;
  file_error = 0;
}

void ws_error_set(const char* format, ...) {
  char start[sizeof short_message];
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(start, sizeof start, format, arguments);
  va_end(arguments);

  char* whole = length >= (int)sizeof start ? malloc((size_t)length + 1) : NULL;
  if (whole) {
    va_start(arguments, format);
    vsnprintf(whole, (size_t)length + 1, format, arguments);
    va_end(arguments);
    ws_thread_at_exit(drop_details);
  }
  drop_details();
  long_message = whole;
  memcpy(short_message, start, strlen(start) + 1);
}

const char* ws_last_error(void) { return long_message ? long_message : short_message; }

void ws_error_set_file(int number, const char* path) {
  char* copy = ws_string_copy(path);
  ws_thread_at_exit(drop_details);
  free(file_path);
  file_path = copy;
  file_error = copy ? number : 0;
}

int ws_last_error_number(void) { return file_error; }
const char* ws_last_error_path(void) { return file_path; }

const char* ws_status_name(ws_status_t status) {
#define STATUS_NAME(name, value, exception) [value] = #name,
  static const char* const names[] = {WS_STATUS_TABLE(STATUS_NAME)};
  return (size_t)status < WS_COUNT_OF(names) ? names[status] : "unknown status";
}

#define QUOTE(x) #x
#define VERSION(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)
const char* ws_version(void) {
  return VERSION(WS_VERSION_MAJOR, WS_VERSION_MINOR, WS_VERSION_PATCH);
}

void ws_string_free(char* text) { free(text); }

static ws_status_t read_struct_size(const void* desc, size_t* out_size) {
  if (!desc) return WS_FAIL(WS_ERROR_VALUE, "the descriptor is NULL");
  memcpy(out_size, desc, sizeof *out_size);
  if (*out_size < sizeof *out_size || *out_size > 4096)
    return WS_FAIL(
        WS_ERROR_VALUE,
        "the descriptor's struct_size is %zu; set it to the struct's size, as WS_DESC does",
        *out_size);
  return WS_OK;
}

ws_status_t ws_desc_read(const void* desc, size_t size, void* out_desc) {
  size_t given;
  WS_TRY(read_struct_size(desc, &given));
  for (size_t i = size; i < given; i++)
    if (((const char*)desc)[i])
      return WS_FAIL(WS_ERROR_VALUE,
                     "the descriptor sets a member that Warpsmith %s does not have; upgrade it",
                     ws_version());
  if (given < size) memset(out_desc, 0, size);
  memcpy(out_desc, desc, WS_MIN(given, size));
  return WS_OK;
}

ws_status_t ws_desc_write(const void* desc, size_t size, void* out_desc) {
  size_t given;
  WS_TRY(read_struct_size(out_desc, &given));
  memset(out_desc, 0, given);
  memcpy(out_desc, desc, WS_MIN(given, size));
  memcpy(out_desc, &given, sizeof given);
  return WS_OK;
}
