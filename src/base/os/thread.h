// Locks, and what happens when a thread ends or the process forks.
#ifndef WS_BASE_OS_THREAD_H
#define WS_BASE_OS_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

// A forked child finds every lock free, whichever of its parent's threads held it. What a lock
// guards must be whole at any moment, or be looked after with the functions at the end.
typedef struct ws_mutex_t {
  pthread_mutex_t raw;
  atomic_uint generation;  // of the process that it was made in
} ws_mutex_t;
#define WS_MUTEX_INIT \
  { PTHREAD_MUTEX_INITIALIZER, 0 }

// How many forks lie between the process that loaded the library and this one.
extern unsigned ws_process_generation;

void ws_mutex_renew(ws_mutex_t* mutex);

static inline void ws_mutex_init(ws_mutex_t* mutex) {
  pthread_mutex_init(&mutex->raw, NULL);
  atomic_store_explicit(&mutex->generation, ws_process_generation, memory_order_release);
}

static inline void ws_mutex_lock(ws_mutex_t* mutex) {
  if (atomic_load_explicit(&mutex->generation, memory_order_acquire) != ws_process_generation)
    ws_mutex_renew(mutex);
  pthread_mutex_lock(&mutex->raw);
}

static inline bool ws_mutex_try_lock(ws_mutex_t* mutex) {
  if (atomic_load_explicit(&mutex->generation, memory_order_acquire) != ws_process_generation)
    ws_mutex_renew(mutex);
  return pthread_mutex_trylock(&mutex->raw) == 0;
}

static inline void ws_mutex_unlock(ws_mutex_t* mutex) { pthread_mutex_unlock(&mutex->raw); }
static inline void ws_mutex_destroy(ws_mutex_t* mutex) { pthread_mutex_destroy(&mutex->raw); }

// Has `cleanup` called when the calling thread ends. Asking twice for one function calls it once.
void ws_thread_at_exit(void (*cleanup)(void));

// Has `reset` called in the child after each fork.
void ws_process_at_fork(void (*reset)(void));
// Has `lock` called before each fork, and `unlock` after it in both processes.
void ws_process_around_fork(void (*lock)(void), void (*unlock)(void));

#endif
