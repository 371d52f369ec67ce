#include "base/trap.h"

#include <setjmp.h>
#include <signal.h>

#include "base/thread.h"

static struct sigaction earlier;
static _Thread_local sigjmp_buf* volatile escape;

static void handle(int number, siginfo_t* info, void* context) {
  if (escape) siglongjmp(*escape, 1);
  if (earlier.sa_flags & SA_SIGINFO) {
    earlier.sa_sigaction(number, info, context);
  } else if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) {
    earlier.sa_handler(number);
  } else {
    sigaction(number, &earlier, NULL);
    raise(number);
  }
}

// SA_NODEFER leaves the signal unblocked, so a guard need not save the mask with a system call.
static void install(void) {
  struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_NODEFER};
  sigemptyset(&action.sa_mask);
  sigaction(SIGFPE, &action, &earlier);
}

void ws_trap_install(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install);
}

bool ws_trap_guard(ws_task_t task, void* context, int64_t first, int64_t last) {
  sigjmp_buf here;
  if (sigsetjmp(here, false)) {
    escape = NULL;
    return false;
  }
  escape = &here;
  task(context, first, last);
  escape = NULL;
  return true;
}
