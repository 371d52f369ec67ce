// Threads, locks, and what happens when a thread ends or the process forks.
#ifndef WS_BASE_OS_THREAD_H
#define WS_BASE_OS_THREAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32

// These hold an SRWLOCK and a CONDITION_VARIABLE, without all the names of <windows.h>.
typedef struct ws_mutex_t {
  void* raw;
} ws_mutex_t;
typedef void* ws_condition_t;
#define WS_MUTEX_INIT \
  { NULL }
#define WS_CONDITION_INIT NULL

static inline void ws_mutex_init(ws_mutex_t* mutex) { mutex->raw = NULL; }
void ws_mutex_lock(ws_mutex_t* mutex);
bool ws_mutex_try_lock(ws_mutex_t* mutex);
void ws_mutex_unlock(ws_mutex_t* mutex);
static inline void ws_mutex_destroy(ws_mutex_t* mutex) { (void)mutex; }

extern unsigned ws_process_generation;  // always 0

#else

#include <pthread.h>

typedef pthread_cond_t ws_condition_t;
#define WS_CONDITION_INIT PTHREAD_COND_INITIALIZER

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

#endif

void ws_condition_init(ws_condition_t* condition);
// It may also return when nobody has woken it.
void ws_condition_wait(ws_condition_t* condition, ws_mutex_t* mutex);
void ws_condition_wake_all(ws_condition_t* condition);

// Starts a thread that is never joined, and that takes none of the host program's signals.
bool ws_thread_start(void (*run)(void));
// Calls `run` on a new thread with that much stack, and waits for it. False if none starts.
bool ws_thread_call(void* (*run)(void* context), void* context, size_t stack_size);
// The bytes of stack that the calling thread has not used.
size_t ws_thread_stack_left(void);

// Has `cleanup` called when the calling thread ends. Asking twice for one function calls it once.
void ws_thread_at_exit(void (*cleanup)(void));

// Has `reset` called in the child after each fork.
void ws_process_at_fork(void (*reset)(void));
// Has `lock` called before each fork, and `unlock` after it in both processes.
void ws_process_around_fork(void (*lock)(void), void (*unlock)(void));

#endif
