#include "base/os/thread.h"

// More than the number of places that ask for a clean-up.
enum { MAX_CLEANUPS = 8 };

static _Thread_local void (*cleanups[MAX_CLEANUPS])(void);
static pthread_key_t exit_key;

static void run_cleanups(void* unused) {
  (void)unused;
  for (int i = 0; i < MAX_CLEANUPS && cleanups[i]; i++) cleanups[i]();
}

static void create_exit_key(void) { pthread_key_create(&exit_key, run_cleanups); }

void ws_thread_at_exit(void (*cleanup)(void)) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_exit_key);
  pthread_setspecific(exit_key, &exit_key);
  for (int i = 0; i < MAX_CLEANUPS; i++) {
    if (!cleanups[i]) cleanups[i] = cleanup;
    if (cleanups[i] == cleanup) return;
  }
}

unsigned ws_process_generation;
static pthread_mutex_t renewal_lock = PTHREAD_MUTEX_INITIALIZER;

static void start_generation(void) {
  ws_process_generation++;
  pthread_mutex_init(&renewal_lock, NULL);
}

__attribute__((constructor)) static void count_forks(void) { ws_process_at_fork(start_generation); }

void ws_mutex_renew(ws_mutex_t* mutex) {
  pthread_mutex_lock(&renewal_lock);
  if (mutex->generation != ws_process_generation) ws_mutex_init(mutex);
  pthread_mutex_unlock(&renewal_lock);
}

void ws_process_at_fork(void (*reset)(void)) { pthread_atfork(NULL, NULL, reset); }

void ws_process_around_fork(void (*lock)(void), void (*unlock)(void)) {
  pthread_atfork(lock, unlock, unlock);
}
