// Surviving the processor's trap on an integer division by zero.
#ifndef WS_BASE_TRAP_H
#define WS_BASE_TRAP_H

#include <stdbool.h>

#include "base/workers.h"

// Installs the signal handler. It passes on every signal that no guarded task raised.
void ws_trap_install(void);

// Runs the task on this thread. False if it trapped, and was abandoned there.
bool ws_trap_guard(ws_task_t task, void* context, int64_t first, int64_t last);

#endif
