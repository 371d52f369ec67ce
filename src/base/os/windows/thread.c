#include "base/os/thread.h"

#include "base/os/thread_parts.h"
#include "base/os/windows/win32.h"

BOOLEAN NTAPI RtlDllShutdownInProgress(void);

unsigned ws_process_generation;

void ws_mutex_lock(ws_mutex_t* mutex) { AcquireSRWLockExclusive((SRWLOCK*)mutex); }
bool ws_mutex_try_lock(ws_mutex_t* mutex) { return TryAcquireSRWLockExclusive((SRWLOCK*)mutex); }
void ws_mutex_unlock(ws_mutex_t* mutex) { ReleaseSRWLockExclusive((SRWLOCK*)mutex); }

void ws_condition_init(ws_condition_t* condition) { *condition = NULL; }
void ws_condition_wait(ws_condition_t* condition, ws_mutex_t* mutex) {
  SleepConditionVariableSRW((CONDITION_VARIABLE*)condition, (SRWLOCK*)mutex, INFINITE, 0);
}
void ws_condition_wake_all(ws_condition_t* condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE*)condition);
}

static HANDLE start(LPTHREAD_START_ROUTINE run, void* context, size_t stack_size) {
  return CreateThread(NULL, stack_size, run, context, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
}

static DWORD WINAPI call_function(void* function) {
  ((void (*)(void))function)();
  return 0;
}

bool ws_thread_start(void (*run)(void)) {
  HANDLE thread = start(call_function, (void*)run, WS_THREAD_STACK);
  return thread && CloseHandle(thread);
}

typedef struct call_t {
  void* (*run)(void* context);
  void* context;
} call_t;

static DWORD WINAPI make_call(void* context) {
  const call_t* call = context;
  call->run(call->context);
  return 0;
}

bool ws_thread_call(void* (*run)(void* context), void* context, size_t stack_size) {
  call_t call = {run, context};
  HANDLE thread = start(make_call, &call, stack_size);
  if (!thread) return false;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  return true;
}

size_t ws_thread_stack_left(void) {
  ULONG_PTR lowest, highest;
  GetCurrentThreadStackLimits(&lowest, &highest);
  return (ULONG_PTR)&lowest - lowest;
}

static DWORD exit_key;

// When the process ends, its other threads are gone, and their locks stay held.
static void WINAPI on_exit_of_thread(void* unused) {
  if (!RtlDllShutdownInProgress()) ws_thread_run_cleanups(unused);
}

// Threads and handlers outlive a FreeLibrary, so the code must stay.
__attribute__((constructor)) static void start_up(void) {
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     (const wchar_t*)&exit_key, &self);
  exit_key = FlsAlloc(on_exit_of_thread);
}

void ws_thread_watch_exit(void) { FlsSetValue(exit_key, &exit_key); }

// Windows has no fork.
void ws_process_at_fork(void (*reset)(void)) { (void)reset; }
void ws_process_around_fork(void (*lock)(void), void (*unlock)(void)) { (void)lock, (void)unlock; }
