// Surviving the processor's traps: a bad address, a division by zero, an illegal instruction.
#ifndef WS_BASE_OS_TRAP_H
#define WS_BASE_OS_TRAP_H

#include <stdbool.h>

#include "base/workers.h"

typedef enum ws_trap_kind_t {
  WS_TRAP_NONE,
  WS_TRAP_ADDRESS,
  WS_TRAP_DIVISION,
  WS_TRAP_INSTRUCTION,
  WS_TRAP_ABANDONED,
} ws_trap_kind_t;

typedef struct ws_trap_t {
  ws_trap_kind_t kind;
  bool has_address;
  uintptr_t address;
} ws_trap_t;

// Installs the signal handlers, again if another library has replaced them. They pass on every
// signal that no guarded task raised. It looks at most once in a millisecond, so it is cheap.
void ws_trap_install(void);

// Runs the task on this thread. If it traps, it is abandoned there.
ws_trap_t ws_trap_guard(ws_task_t task, void* context, int64_t first, int64_t last);

// Leaves the task that this thread is running under a guard.
_Noreturn void ws_trap_abandon(void);

#endif
