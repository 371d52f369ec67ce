#include "base/os/posix/loader_gate.h"

#include "base/os/system.h"
#include "base/os/thread.h"

// The loader may itself be waiting for the fork: before glibc 2.36, closing a library takes the
// lock under which fork runs its handlers. So a fork waits only so long.
static const double patience_seconds = 2, nap_seconds = 20e-6;

static atomic_int inside, forks;
static _Thread_local int own;  // a driver may fork while it loads

void ws_loader_enter(void) {
  for (inside++; forks; inside++) {
    inside--;
    while (forks) ws_sleep(nap_seconds);
  }
  own++;
}

void ws_loader_leave(void) {
  own--;
  inside--;
}

static void close_gate(void) {
  forks++;
  const double deadline = ws_clock_seconds() + patience_seconds;
  while (inside > own && ws_clock_seconds() < deadline) ws_sleep(nap_seconds);
}

static void open_gate(void) { forks--; }

static void forget_other_threads(void) {
  forks = 0;
  inside = own;
}

// Being among the first, these run after the handlers that take locks, and before them in a child.
__attribute__((constructor)) static void watch_forks(void) {
  ws_process_around_fork(close_gate, open_gate);
  ws_process_at_fork(forget_other_threads);
}
