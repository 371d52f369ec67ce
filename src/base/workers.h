// The process's pool of worker threads.
#ifndef WS_BASE_WORKERS_H
#define WS_BASE_WORKERS_H

#include <stdint.h>

// Does items first to last - 1.
typedef void (*ws_task_t)(void* context, int64_t first, int64_t last);

// Threads that share a job, the caller included: WARPSMITH_NUM_THREADS, else the usable processors.
int ws_workers_count(void);

// Runs `task` over `count` items and returns when all are done. The calling thread takes part, and
// works alone if the pool is busy with another job.
void ws_workers_run(int64_t count, ws_task_t task, void* context);

#endif
