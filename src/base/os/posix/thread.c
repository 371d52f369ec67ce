#include "base/os/thread.h"

#include <signal.h>

#include "base/error.h"
#include "base/os/thread_parts.h"

static pthread_key_t exit_key;

static void create_exit_key(void) { pthread_key_create(&exit_key, ws_thread_run_cleanups); }

void ws_thread_watch_exit(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_exit_key);
  pthread_setspecific(exit_key, &exit_key);
}

void ws_condition_init(ws_condition_t* condition) { pthread_cond_init(condition, NULL); }
void ws_condition_wait(ws_condition_t* condition, ws_mutex_t* mutex) {
  pthread_cond_wait(condition, &mutex->raw);
}
void ws_condition_wake_all(ws_condition_t* condition) { pthread_cond_broadcast(condition); }

static bool start(void* (*run)(void*), void* context, size_t stack_size, pthread_t* out_thread) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes)) return false;
  const bool has_started = !pthread_attr_setstacksize(&attributes, stack_size) &&
                           !pthread_create(out_thread, &attributes, run, context);
  pthread_attr_destroy(&attributes);
  return has_started;
}

static void* call_function(void* function) {
  ((void (*)(void))function)();
  return NULL;
}

bool ws_thread_start(void (*run)(void)) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  for (size_t i = 0; i < WS_COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  const bool has_started = start(call_function, (void*)run, WS_THREAD_STACK, &thread);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (has_started) pthread_detach(thread);
  return has_started;
}

bool ws_thread_call(void* (*run)(void* context), void* context, size_t stack_size) {
  pthread_t thread;
  if (!start(run, context, stack_size, &thread)) return false;
  pthread_join(thread, NULL);
  return true;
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
