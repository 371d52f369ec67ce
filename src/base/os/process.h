// Running other programs. Nothing passes through a shell.
#ifndef WS_BASE_OS_PROCESS_H
#define WS_BASE_OS_PROCESS_H

#include "base/text.h"

// Appends the path of the program `name`, looked up on PATH unless it has a slash.
bool ws_process_find(const char* name, ws_text_t* path);

// Runs arguments[0] to its end, and appends all that it printed to `output`. The list ends with
// NULL. A program that runs and fails is no error: it sets `*out_succeeded` to false.
WS_MUST_CHECK ws_status_t ws_process_run(const char* const* arguments, ws_text_t* output,
                                         bool* out_succeeded);

#endif
