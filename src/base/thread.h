// Locks, and what happens when a thread ends or the process forks.
#ifndef WS_BASE_THREAD_H
#define WS_BASE_THREAD_H

#include <pthread.h>

typedef pthread_mutex_t ws_mutex_t;
#define WS_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER

static inline void ws_mutex_init(ws_mutex_t* mutex) { pthread_mutex_init(mutex, NULL); }
static inline void ws_mutex_destroy(ws_mutex_t* mutex) { pthread_mutex_destroy(mutex); }
static inline void ws_mutex_lock(ws_mutex_t* mutex) { pthread_mutex_lock(mutex); }
static inline void ws_mutex_unlock(ws_mutex_t* mutex) { pthread_mutex_unlock(mutex); }

// Has `cleanup` called when the calling thread ends. Asking twice for one function calls it once.
void ws_thread_at_exit(void (*cleanup)(void));

// Has `reset` called in the child after each fork.
void ws_process_at_fork(void (*reset)(void));
// Has `lock` called before each fork, and `unlock` after it in both processes.
void ws_process_around_fork(void (*lock)(void), void (*unlock)(void));

#endif
