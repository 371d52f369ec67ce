// Version, errors, and the hooks through which a host program cooperates with the library.
#ifndef WARPSMITH_BASE_H
#define WARPSMITH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WS_VERSION_MAJOR 0
#define WS_VERSION_MINOR 2
#define WS_VERSION_PATCH 0

#ifdef __cplusplus
#define WS_LINKAGE extern "C"
#else
#define WS_LINKAGE extern
#endif

// The build of a DLL sets WS_EXPORTED.
#ifndef WS_EXPORTED
#define WS_EXPORTED __attribute__((visibility("default")))
#endif

#ifdef __GNUC__
#define WS_API WS_LINKAGE WS_EXPORTED
#define WS_MUST_CHECK __attribute__((warn_unused_result))
#else
#define WS_API WS_LINKAGE
#define WS_MUST_CHECK
#endif

// Each status: its name, its value, and the Python exception that stands for it.
#define WS_STATUS_TABLE(X)                                \
  X(WS_OK, 0, "")                                         \
  X(WS_ERROR_TYPE, 1, "TypeError")                        \
  X(WS_ERROR_VALUE, 2, "ValueError")                      \
  X(WS_ERROR_INDEX, 3, "IndexError")                      \
  X(WS_ERROR_AXIS, 4, "AxisError")                        \
  X(WS_ERROR_OVERFLOW, 5, "OverflowError")                \
  X(WS_ERROR_MEMORY, 6, "MemoryError")                    \
  X(WS_ERROR_NOT_FOUND, 7, "KeyError")                    \
  X(WS_ERROR_IO, 8, "OSError")                            \
  X(WS_ERROR_NO_FILE, 9, "FileNotFoundError")             \
  X(WS_ERROR_COMPILE, 10, "CompileError")                 \
  X(WS_ERROR_KERNEL_FAULT, 11, "KernelFault")             \
  X(WS_ERROR_DEVICE_UNAVAILABLE, 12, "DeviceUnavailable") \
  X(WS_ERROR_DRIVER, 13, "Error")                         \
  X(WS_ERROR_INTERRUPTED, 14, "KeyboardInterrupt")

#define WS_STATUS_ENUMERATOR(name, value, exception) name = (value),
typedef enum ws_status_t { WS_STATUS_TABLE(WS_STATUS_ENUMERATOR) } ws_status_t;
#undef WS_STATUS_ENUMERATOR

// Starts the declaration of a public function that can fail.
#define WS_STATUS_API WS_API WS_MUST_CHECK ws_status_t

// A descriptor is a struct whose first member is its own size, so that later releases can append
// members. Zero means the default for every other member. In C:
//   ws_array_empty(&WS_DESC(ws_array_desc_t, .ndim = 1, .shape = &n), &array);
#define WS_DESC(type, ...) ((type){.struct_size = sizeof(type), __VA_ARGS__})

// The version of the library that is running, such as "0.2.0".
WS_API const char* ws_version(void);

// The enumerator's own name, such as "WS_ERROR_TYPE".
WS_API const char* ws_status_name(ws_status_t status);

// Why this thread's latest failed call failed. Valid until its next call into the library.
WS_API const char* ws_last_error(void);

// If the operating system caused that failure: its errno, and the file concerned. Else 0 and NULL.
WS_API int ws_last_error_number(void);
WS_API const char* ws_last_error_path(void);

// Frees text that the library handed out.
WS_API void ws_string_free(char* text);

// Work that can take long enough for a person to wonder.
typedef enum ws_activity_t {
  WS_ACTIVITY_COMPILE = 0,  // of a program that the cache lacks
  WS_ACTIVITY_CHECK = 1,    // a launch in check mode, which may hold a compile
} ws_activity_t;

// The host program's functions that the library calls. Each may be NULL.
typedef struct ws_hooks_t {
  size_t struct_size;
  // Called around anything that waits or compiles, with none of the library's locks held. An
  // interpreter releases its own lock here. block_end receives what block_begin returned.
  void* (*block_begin)(void);
  void (*block_end)(void* token);
  // Receives warnings, which otherwise go to stderr. Returning false makes the call that warned
  // fail with WS_ERROR_INTERRUPTED.
  bool (*warn)(const char* message);
  // Asked some twenty times a second during a long wait for a device, on the thread that waits.
  // Returning true makes that call fail with WS_ERROR_INTERRUPTED. The device's work goes on.
  bool (*is_interrupted)(void);
  // Called when an activity begins and when it ends; the library shows no progress itself. `kernel`
  // names the kernel of a check, and is otherwise NULL. It runs on any thread, also on several at
  // once, and perhaps under the library's locks: it must not call the library or wait for a thread
  // that does.
  void (*progress)(ws_activity_t activity, const char* kernel, bool has_ended);
} ws_hooks_t;

// Installs hooks for the whole process. Call it before other threads use the library.
WS_STATUS_API ws_set_hooks(const ws_hooks_t* hooks);

// Adds a folder in which vendor libraries such as NVRTC are looked for. It has no effect on a
// back end that is already loaded.
WS_STATUS_API ws_add_library_path(const char* folder);

#endif
