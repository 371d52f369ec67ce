// The fortified longjmp refuses to leave a fiber's stack.
#undef _FORTIFY_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include "base/os/trap.h"

#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/os/platform.h"
#include "base/os/system.h"
#include "base/os/thread.h"

enum { MAX_EARLIER = 8, SIGNAL_STACK = 128 << 10, MAX_REPEATS = 64 };
static const double recheck_seconds = 1e-3;

// The handlers that ours has replaced, the latest last.
static struct {
  int number;
  ws_trap_kind_t kind;
  atomic_int count;
  struct sigaction earlier[MAX_EARLIER];
} signals[] = {{.number = SIGSEGV, .kind = WS_TRAP_ADDRESS},
               {.number = SIGBUS, .kind = WS_TRAP_ADDRESS},
               {.number = SIGFPE, .kind = WS_TRAP_DIVISION},
               {.number = SIGILL, .kind = WS_TRAP_INSTRUCTION}};

static _Thread_local struct {
  sigjmp_buf* volatile escape;
  ws_trap_t trap;
  bool has_stack;
  void* stack;
  int depth, repeats;  // of passing signals on
  void* repeated;
} self;

// A handler that ours replaced may in turn have replaced ours, and hand the signal back: by calling
// ours, or by returning so that the fault happens again. Either way the next one down gets it.
static void pass_on(size_t index, siginfo_t* info, void* context) {
  const int number = signals[index].number;
  self.repeats = number != SIGFPE && info->si_addr == self.repeated ? self.repeats + 1 : 0;
  self.repeated = info->si_addr;
  const int level = signals[index].count - 1 - self.depth - self.repeats / MAX_REPEATS;
  const struct sigaction* earlier = level < 0 ? NULL : &signals[index].earlier[level];
  if (!earlier || earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  self.depth++;
  if (earlier->sa_flags & SA_SIGINFO)
    earlier->sa_sigaction(number, info, context);
  else
    earlier->sa_handler(number);
  self.depth--;
}

static void handle(int number, siginfo_t* info, void* context) {
  size_t index = 0;
  while (signals[index].number != number) index++;
  if (!self.escape) {
    pass_on(index, info, context);
    return;
  }
  const bool has_address = info->si_code > 0 && WS_PER_SYSTEM(info->si_code != SI_KERNEL, , true);
  self.trap = (ws_trap_t){signals[index].kind, has_address, (uintptr_t)info->si_addr};
  siglongjmp(*self.escape, 1);
}

// SA_NODEFER leaves the signal unblocked, so a guard need not save the mask with a system call.
static void install(size_t index) {
  struct sigaction found,
      action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
  sigemptyset(&action.sa_mask);
  if (sigaction(signals[index].number, NULL, &found) || found.sa_sigaction == handle) return;
  int level = 0;
  while (level < WS_MIN(signals[index].count, MAX_EARLIER - 1) &&
         signals[index].earlier[level].sa_handler != found.sa_handler)
    level++;
  signals[index].earlier[level] = found;
  signals[index].count = level + 1;
  sigaction(signals[index].number, &action, NULL);
}

void ws_trap_install(void) {
  static ws_mutex_t lock = WS_MUTEX_INIT;
  static _Atomic double next;
  const double now = ws_clock_seconds();
  if (now < atomic_load_explicit(&next, memory_order_relaxed)) return;
  ws_mutex_lock(&lock);
  for (size_t i = 0; i < WS_COUNT_OF(signals); i++) install(i);
  next = now + recheck_seconds;
  ws_mutex_unlock(&lock);
}

static void drop_stack(void) {
  stack_t current;
  if (sigaltstack(NULL, &current) || current.ss_sp != self.stack) return;  // someone may restore it
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  free(self.stack);
  self.has_stack = false;
}

// A task that overflows its stack leaves none for the handler.
static void provide_stack(void) {
  stack_t current;
  self.has_stack = true;
  if (sigaltstack(NULL, &current) || !(current.ss_flags & SS_DISABLE)) return;
  if (!(self.stack = ws_malloc(SIGNAL_STACK))) return;
  sigaltstack(&(stack_t){.ss_sp = self.stack, .ss_size = SIGNAL_STACK}, NULL);
  ws_thread_at_exit(drop_stack);
}

ws_trap_t ws_trap_guard(ws_task_t task, void* context, int64_t first, int64_t last) {
  if (!self.has_stack) provide_stack();
  sigjmp_buf here;
  // macOS notes that the signal stack has been left only if the mask is restored too.
  if (sigsetjmp(here, WS_PER_SYSTEM(false, , true))) {
    self.escape = NULL;
    return self.trap;
  }
  self.escape = &here;
  task(context, first, last);
  self.escape = NULL;
  return (ws_trap_t){.kind = WS_TRAP_NONE};
}

void ws_trap_abandon(void) {
  self.trap = (ws_trap_t){.kind = WS_TRAP_ABANDONED};
  siglongjmp(*self.escape, 1);
}
