#include "base/os/trap.h"

#include <malloc.h>

#include "base/os/windows/frame.h"
#include "base/os/windows/win32.h"

enum { ALLOCATION_IN_TEB = 0x1478 };

static _Thread_local struct {
  ws_fiber_t escape;
  ws_trap_t trap;
  DWORD code;
} self;

static ws_trap_kind_t kind_of(DWORD code) {
  switch (code) {
    case EXCEPTION_ACCESS_VIOLATION:
    case EXCEPTION_IN_PAGE_ERROR:
    case EXCEPTION_GUARD_PAGE:
    case EXCEPTION_STACK_OVERFLOW: return WS_TRAP_ADDRESS;
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
    case EXCEPTION_INT_OVERFLOW: return WS_TRAP_DIVISION;
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_PRIV_INSTRUCTION: return WS_TRAP_INSTRUCTION;
    default: return WS_TRAP_NONE;
  }
}

// Nothing is unwound, since kernels have no tables for that.
static LONG CALLBACK handle(EXCEPTION_POINTERS* exception) {
  const EXCEPTION_RECORD* record = exception->ExceptionRecord;
  const ws_trap_kind_t kind = kind_of(record->ExceptionCode);
  if (!kind || !self.escape) return EXCEPTION_CONTINUE_SEARCH;
  const uintptr_t address =
      record->NumberParameters >= 2 ? record->ExceptionInformation[1] : UINTPTR_MAX;
  self.trap = (ws_trap_t){kind, address != UINTPTR_MAX, address};
  self.code = record->ExceptionCode;
  ws_frame_t* frame = self.escape;
  NT_TIB* thread = (NT_TIB*)NtCurrentTeb();
  if (thread->StackBase == frame->bounds.base) frame->bounds.limit = thread->StackLimit;
  thread->StackBase = frame->bounds.base;
  thread->StackLimit = frame->bounds.limit;
  *(void**)((char*)thread + ALLOCATION_IN_TEB) = frame->bounds.allocation;
  exception->ContextRecord->Rsp = (uintptr_t)frame;
  exception->ContextRecord->Rip = (uintptr_t)ws_fiber_resume;
  return EXCEPTION_CONTINUE_EXECUTION;
}

static BOOL CALLBACK add_handler(INIT_ONCE* once, void* parameter, void** context) {
  (void)once, (void)parameter, (void)context;
  return AddVectoredExceptionHandler(TRUE, handle) != NULL;
}

void ws_trap_install(void) {
  static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
  InitOnceExecuteOnce(&once, add_handler, NULL, NULL);
}

ws_trap_t ws_trap_guard(ws_task_t task, void* context, int64_t first, int64_t last) {
  self.trap = (ws_trap_t){.kind = WS_TRAP_NONE};
  self.code = 0;
  ws_fiber_call(&self.escape, &(ws_task_call_t){task, context, first, last});
  self.escape = NULL;
  // A guard page traps only once.
  DWORD old;
  if (self.code == EXCEPTION_STACK_OVERFLOW) _resetstkoflw();
  if (self.code == EXCEPTION_GUARD_PAGE)  // NOLINTNEXTLINE(performance-no-int-to-ptr)
    VirtualProtect((void*)self.trap.address, 1, PAGE_READWRITE | PAGE_GUARD, &old);
  return self.trap;
}

void ws_trap_abandon(void) {
  self.trap = (ws_trap_t){.kind = WS_TRAP_ABANDONED};
  ws_frame_t* frame = self.escape;
  const NT_TIB* thread = (NT_TIB*)NtCurrentTeb();
  if (thread->StackBase == frame->bounds.base) frame->bounds.limit = thread->StackLimit;
  ws_fiber_t left;
  ws_fiber_switch(&left, &self.escape);
  __builtin_unreachable();
}
