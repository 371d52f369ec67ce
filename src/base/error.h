// Raising errors: a status, and a message for the calling thread.
#ifndef WS_BASE_ERROR_H
#define WS_BASE_ERROR_H

#include "base/memory.h"
#include "warpsmith/base.h"

#define WS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define WS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define WS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WS_MAX(a, b) ((a) > (b) ? (a) : (b))

// Sets this thread's message. The arguments may include ws_last_error(), to add context.
__attribute__((cold)) void ws_error_set(const char* format, ...) WS_PRINTF(1);

// Adds an errno and a file to the message that was just set.
void ws_error_set_file(int number, const char* path);

// Sets the message and evaluates to `status`.
#define WS_FAIL(status, ...) (ws_error_set(__VA_ARGS__), (ws_status_t)(status))
#define WS_FAIL_HOST_MEMORY() (ws_memory_explain(), WS_ERROR_MEMORY)

// Returns from the calling function if `call` fails.
#define WS_TRY(call)                       \
  do {                                     \
    const ws_status_t try_status = (call); \
    if (try_status) return try_status;     \
  } while (0)

// Drops a status where failure needs no answer.
#define WS_IGNORE(call) ((void)!(call))

// Returns from a public function whose caller passed NULL where a pointer is required.
#define WS_REQUIRE(pointers)                                                                 \
  do {                                                                                       \
    if (!(pointers))                                                                         \
      return WS_FAIL(WS_ERROR_VALUE, "%s was given NULL; it needs %s", __func__, #pointers); \
  } while (0)

// Copies a caller's descriptor, of whichever release, into `out_desc`; missing members are zero.
ws_status_t ws_desc_read(const void* desc, size_t size, void* out_desc);
// Fills in as much of a caller's struct as its struct_size says that it has.
ws_status_t ws_desc_write(const void* desc, size_t size, void* out_desc);

#endif
