#include "base/os/thread.h"

#include "base/os/thread_parts.h"

// More than the number of places that ask for a clean-up.
enum { MAX_CLEANUPS = 16 };

static _Thread_local void (*cleanups[MAX_CLEANUPS])(void);

void ws_thread_run_cleanups(void* unused) {
  (void)unused;
  for (int i = 0; i < MAX_CLEANUPS && cleanups[i]; i++) cleanups[i]();
}

void ws_thread_at_exit(void (*cleanup)(void)) {
  ws_thread_watch_exit();
  for (int i = 0; i < MAX_CLEANUPS; i++) {
    if (!cleanups[i]) cleanups[i] = cleanup;
    if (cleanups[i] == cleanup) return;
  }
}
