// What kernels and programs are called in traces and in reports of faults.
#ifndef WS_RUNTIME_COMPILE_KERNEL_NAME_H
#define WS_RUNTIME_COMPILE_KERNEL_NAME_H

#include "base/error.h"

// Starts a line of generated source, the rest of which says what the kernel computes.
#define WS_LABEL_MARK "// ws_label "

typedef struct ws_name_t {
  char text[512];
} ws_name_t;

// The folder of the file that defines the kernel, then its labels: "warpsmith::reduce(float32 abs
// sum)".
ws_name_t ws_name_builtin(const char* source);
// The kernels of an image's table.
ws_name_t ws_name_program(const char* table);

// Replaces a name by an equal one that is never freed, since reports outlive modules.
WS_MUST_CHECK ws_status_t ws_name_intern(const char** name);

#endif
