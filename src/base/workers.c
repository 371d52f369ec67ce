#include "base/workers.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"
#include "base/os/system.h"
#include "base/os/thread.h"

enum {
  MAX_WORKERS = 1024,
  // Pieces per thread: enough that a thread which starts late or is descheduled delays little.
  PIECES = 16,
};
// Waking a sleeping thread takes about this long, so waiting this long awake first costs little.
static const double spin_seconds = 50e-6;

typedef struct job_t {
  ws_task_t task;
  void* context;
  int64_t count, piece;
  _Atomic int64_t next;
} job_t;

static struct {
  ws_mutex_t lock;
  ws_condition_t posted, left;
  job_t* job;  // NULL once it needs no more help
  bool busy, started;
  atomic_uint generation;  // counts jobs
  atomic_uint helpers;     // workers inside the job
} pool = {.lock = WS_MUTEX_INIT, .posted = WS_CONDITION_INIT, .left = WS_CONDITION_INIT};

int ws_workers_count(void) {
  static atomic_int count;
  if (!count) {
    const char* text = ws_environment("WARPSMITH_NUM_THREADS");
    const long asked = text ? strtol(text, NULL, 10) : 0;
    count = asked > 0 ? (int)WS_MIN(asked, MAX_WORKERS) : ws_processor_count();
  }
  return count;
}

static void work_on(job_t* job) {
  for (;;) {
    const int64_t first = atomic_fetch_add(&job->next, job->piece);
    if (first >= job->count) return;
    job->task(job->context, first, WS_MIN(first + job->piece, job->count));
  }
}

static void spin_until(const atomic_uint* word, unsigned value) {
  const double deadline = ws_clock_seconds() + spin_seconds;
  while (*word != value && ws_clock_seconds() < deadline) continue;
}

static void worker_main(void) {
  for (unsigned seen = 0;;) {
    spin_until(&pool.generation, seen + 1);
    ws_mutex_lock(&pool.lock);
    while (pool.generation == seen) ws_condition_wait(&pool.posted, &pool.lock);
    seen = pool.generation;
    job_t* job = pool.job;
    if (job) pool.helpers++;
    ws_mutex_unlock(&pool.lock);
    if (!job) continue;
    work_on(job);
    ws_mutex_lock(&pool.lock);
    if (--pool.helpers == 0) ws_condition_wake_all(&pool.left);
    ws_mutex_unlock(&pool.lock);
  }
}

// The workers do not exist in a forked child, which starts its own.
static void forget_workers(void) {
  ws_condition_init(&pool.posted);
  ws_condition_init(&pool.left);
  pool.job = NULL;
  pool.busy = pool.started = false;
  pool.generation = pool.helpers = 0;
}

static void start_workers(void) {
  static bool fork_handled;
  if (!fork_handled) ws_process_at_fork(forget_workers);
  fork_handled = pool.started = true;
  for (int i = 1; i < ws_workers_count(); i++)
    if (!ws_thread_start(worker_main)) break;  // fewer will do
}

static bool post(job_t* job) {
  ws_mutex_lock(&pool.lock);
  const bool available = !pool.busy;
  if (available) {
    if (!pool.started) start_workers();
    pool.busy = true;
    pool.job = job;
    pool.generation++;
    ws_condition_wake_all(&pool.posted);
  }
  ws_mutex_unlock(&pool.lock);
  return available;
}

void ws_workers_run(int64_t count, ws_task_t task, void* context) {
  job_t job = {task, context, count, ws_divide_up(count, (int64_t)PIECES * ws_workers_count()), 0};
  if (count <= 1 || ws_workers_count() == 1 || !post(&job)) {
    task(context, 0, count);
    return;
  }
  work_on(&job);
  spin_until(&pool.helpers, 0);
  ws_mutex_lock(&pool.lock);
  pool.job = NULL;
  while (pool.helpers) ws_condition_wait(&pool.left, &pool.lock);
  pool.busy = false;
  ws_mutex_unlock(&pool.lock);
}
