// What a stopped fiber leaves on its stack, and two more ways to use that.
#ifndef WS_BASE_OS_WINDOWS_FRAME_H
#define WS_BASE_OS_WINDOWS_FRAME_H

#include "base/os/fiber.h"
#include "base/workers.h"

// Windows keeps these for each thread, and checks a stack pointer against them.
typedef struct ws_stack_bounds_t {
  void *base, *limit, *allocation;
} ws_stack_bounds_t;

// A ws_fiber_t points to this.
typedef struct ws_frame_t {
  uint64_t vectors[20];
  ws_stack_bounds_t bounds;
  uint64_t registers[8];
  void (*resume)(void);
} ws_frame_t;

typedef struct ws_task_call_t {
  ws_task_t task;
  void* context;
  int64_t first, last;
} ws_task_call_t;

// Makes the call. A switch to `escape` meanwhile returns from this function at once.
void ws_fiber_call(ws_fiber_t* escape, const ws_task_call_t* call);

// Not a function: where a fiber goes on, once the stack pointer is at its frame.
void ws_fiber_resume(void);

#endif
