// Source that has been compiled, or found in the cache, and loaded on a device.
#ifndef WS_RUNTIME_COMPILE_PROGRAM_H
#define WS_RUNTIME_COMPILE_PROGRAM_H

#include "base/map.h"
#include "runtime/device/device.h"

typedef struct ws_program_t {
  ws_refcount_t references;
  ws_device_t* device;
  void* module;
  bool is_builtin, has_user_code;
  ws_text_t kernels;  // the image's table
  ws_text_t binary;   // not kept for a built-in one
} ws_program_t;

// A kernel that can be launched. It holds a reference to its program.
typedef struct ws_entry_t {
  ws_program_t* program;
  ws_function_t function;
  const char* name;  // for people; it lasts as long as the process
} ws_entry_t;

// Each program is loaded anew, and so has its own variables. On WS_ERROR_COMPILE, the message is
// the compiler's log.
WS_MUST_CHECK ws_status_t ws_program_create(ws_device_t* device, const ws_source_t* source,
                                            ws_program_t** out_program);
// Loads code that a user compiled.
WS_MUST_CHECK ws_status_t ws_program_load(ws_device_t* device, const void* binary, size_t size,
                                          ws_program_t** out_program);
// After the last release, it is unloaded once the device has done what it holds.
void ws_program_release(ws_program_t* program);

WS_MUST_CHECK ws_status_t ws_entry_create(ws_program_t* program, const char* symbol,
                                          const char* name, ws_entry_t** out_entry);
// Takes a ws_entry_t, and suits a map.
void ws_entry_free(void* entry);

#endif
