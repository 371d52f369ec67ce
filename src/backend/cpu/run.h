// A launch of a kernel on the CPU, as its parts see it: run.c shares the blocks among the workers,
// block.c schedules threads that wait for one another, and check.c and races.c are check mode.
#ifndef WS_BACKEND_CPU_RUN_H
#define WS_BACKEND_CPU_RUN_H

#include "backend/check.h"
#include "backend/cpu/children.h"
#include "base/os/thread.h"

typedef struct ws_cpu_checker_t ws_cpu_checker_t;
typedef struct ws_races_t ws_races_t;

typedef struct ws_cpu_job_t {
  const ws_cpu_function_t* function;
  ws_cpu_run_t run;             // what each worker starts from
  ws_cpu_checker_t* checker;    // NULL unless in check mode
  ws_cpu_pending_t** launched;  // under the lock
  // The fault of the lowest block that had one, so that a report does not depend on timing.
  ws_mutex_t lock;
  _Atomic int64_t fault_block;
  ws_status_t status;
  ws_text_t message;
} ws_cpu_job_t;

typedef struct ws_cpu_worker_t {
  ws_cpu_run_t run;
  ws_cpu_job_t* job;
  struct ws_cpu_block_t* block;  // once a thread has waited
  ws_races_t* races;             // in check mode
  ws_cpu_range_t recent;         // an allocation that is no argument, and was accessed
} ws_cpu_worker_t;

// ---- run.c ----

ws_status_t ws_cpu_launch(ws_target_t* target, void* queue, const ws_function_t* function,
                          const ws_geometry_t* geometry, ws_raw_arguments_t arguments);
ws_status_t ws_cpu_run(const ws_cpu_function_t* function, const ws_geometry_t* geometry,
                       ws_raw_arguments_t arguments, ws_cpu_checker_t* checker,
                       ws_cpu_pending_t** launched);

// Appends "thread (1, 0, 0)".
void ws_cpu_name_thread(const ws_cpu_worker_t* worker, unsigned thread, ws_text_t* text);
// Ends the worker's share with a report: what happened, at which line of which file, to whom, and
// then the details, which it frees.
_Noreturn void ws_cpu_fault(ws_cpu_worker_t* worker, unsigned thread, const char* what,
                            ws_cpu_site_t site, ws_text_t* details);
// Ends it with this thread's error.
_Noreturn void ws_cpu_give_up(ws_cpu_worker_t* worker, ws_status_t status);

// ---- block.c. See ws_wait and ws_finish in kernels/cpu/cuda_abi.h. ----

const ws_cpu_meeting_t* ws_cpu_wait(ws_cpu_run_t* run, unsigned thread, int whom, unsigned mask,
                                    unsigned long long value, ws_cpu_site_t site);
void ws_cpu_finish(ws_cpu_run_t* run);

// ---- check.c ----

// Gives a job what check mode adds.
void ws_cpu_check_prepare(ws_cpu_job_t* job);
// Notes the place of the fault that the job will report.
void ws_cpu_check_note(ws_cpu_checker_t* checker, ws_cpu_site_t site);
// The place of the call that returns to `code`, which counts from the library's base.
ws_cpu_site_t ws_cpu_check_site(const ws_cpu_worker_t* worker, uint64_t code);

// ---- races.c ----

// A __shared__ array, or the dynamic shared memory.
typedef struct ws_shared_array_t {
  int64_t place;  // from ws_shared
  int64_t size;
  int64_t cells;  // the total size of the arrays before it
  ws_text_t label;
} ws_shared_array_t;

// Gives the worker this thread's history of shared memory, for that many bytes.
void ws_races_begin(ws_cpu_worker_t* worker, int64_t bytes);
// These fault on a race.
void ws_races_access(ws_cpu_worker_t* worker, const ws_shared_array_t* array, int64_t offset,
                     int64_t size, unsigned thread, int how, const void* code);
void ws_races_join_block(ws_cpu_worker_t* worker);
// `is_whole` if they are all of the warp's lanes that have not ended.
void ws_races_join_lanes(ws_races_t* races, unsigned warp, unsigned lanes, bool is_whole);
// The thread may hold a lock, until the next barrier.
void ws_races_note_exchange(ws_cpu_worker_t* worker, unsigned thread);

WS_MUST_CHECK ws_status_t ws_cpu_launch_checked(const ws_function_t* function,
                                                const ws_geometry_t* geometry,
                                                ws_raw_arguments_t arguments, ws_check_t* check);

#endif
