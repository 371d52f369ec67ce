#include "backend/cpu/run.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/texture.h"
#include "base/os/trap.h"

enum { FIRST_PAGE = 4096 };

static void name_position(const char* noun, int64_t number, const unsigned* extents,
                          ws_text_t* text) {
  ws_text_printf(text, "%s (%" PRId64 ", %" PRId64 ", %" PRId64 ")", noun, number % extents[0],
                 number / extents[0] % extents[1], number / extents[0] / extents[1]);
}

void ws_cpu_name_thread(const ws_cpu_worker_t* worker, unsigned thread, ws_text_t* text) {
  name_position("thread", thread, worker->run.ws_launch.ws_block, text);
}

// Takes over the message.
static void keep_fault(ws_cpu_worker_t* worker, ws_status_t status, ws_cpu_site_t site,
                       ws_text_t* message) {
  ws_cpu_job_t* job = worker->job;
  ws_mutex_lock(&job->lock);
  const bool is_first = worker->run.ws_block_number < job->fault_block;
  ws_text_free(is_first ? &job->message : message);
  if (is_first) {
    job->fault_block = worker->run.ws_block_number;
    job->status = status;
    job->message = *message;
    if (job->checker) ws_cpu_check_note(job->checker, site);
  }
  ws_mutex_unlock(&job->lock);
}

void ws_cpu_fault(ws_cpu_worker_t* worker, unsigned thread, const char* what, ws_cpu_site_t site,
                  ws_text_t* details) {
  ws_text_t message = {0};
  ws_text_printf(&message, "kernel %s: %s", worker->job->function->kernel->ws_name, what);
  if (site.ws_line) ws_text_printf(&message, " at %s:%d", site.ws_file, site.ws_line);
  name_position(", in block", worker->run.ws_block_number, worker->run.ws_launch.ws_grid, &message);
  ws_text_append(&message, ", ");
  ws_cpu_name_thread(worker, thread, &message);
  if (details->size) ws_text_printf(&message, ": %s", details->data);
  ws_text_free(details);
  keep_fault(worker, WS_ERROR_KERNEL_FAULT, site, &message);
  ws_trap_abandon();
}

void ws_cpu_give_up(ws_cpu_worker_t* worker, ws_status_t status) {
  ws_text_t message = {0};
  ws_text_append(&message, ws_last_error());
  keep_fault(worker, status, (ws_cpu_site_t){0}, &message);
  ws_trap_abandon();
}

static void fail(ws_cpu_run_t* run, unsigned thread, ws_cpu_site_t site, const char* what) {
  ws_cpu_fault((ws_cpu_worker_t*)run, thread, what, site, &(ws_text_t){0});
}

#define EXCHANGE(type)                                                                     \
  __atomic_compare_exchange_n((type*)address, (type*)expected, *(const type*)value, false, \
                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

static int exchange(void* address, void* expected, const void* value, size_t size) {
  return size == 8   ? EXCHANGE(uint64_t)
         : size == 4 ? EXCHANGE(uint32_t)
         : size == 2 ? EXCHANGE(uint16_t)
                     : EXCHANGE(uint8_t);
}

static void describe_trap(ws_trap_t trap, bool is_checkable, ws_text_t* message) {
  if (trap.kind == WS_TRAP_DIVISION) {
    ws_text_append(message,
                   " divided an integer by zero, or the smallest one by -1, and did not finish; "
                   "check the divisor first");
    return;
  }
  if (trap.kind == WS_TRAP_INSTRUCTION)
    ws_text_append(message, " reached code whose behaviour is undefined, such as a missing return");
  else if (!trap.has_address)
    ws_text_append(message, " accessed an invalid or misaligned address");
  else
    ws_text_printf(message, " accessed the unmapped address 0x%" PRIxPTR "%s", trap.address,
                   trap.address < FIRST_PAGE ? ", through a null pointer" : "");
  ws_text_append(message, ", and did not finish");
  if (is_checkable)
    ws_text_append(message, "; to find the line, use warpsmith run --check, or WARPSMITH_CHECK=1");
}

static void run_share(void* context, int64_t first, int64_t last) {
  ws_cpu_worker_t* worker = context;
  worker->job->function->entry(worker, first, last);
  if (worker->races) ws_races_join_block(worker);
}

static void run_blocks(void* context, int64_t first, int64_t last) {
  ws_cpu_job_t* job = context;
  if (first > job->fault_block) return;
  ws_cpu_worker_t worker = {.run = job->run, .job = job};
  worker.run.ws_block_number = first;
  const ws_trap_t trap = ws_trap_guard(run_share, &worker, first, last);
  if (trap.kind == WS_TRAP_NONE || trap.kind == WS_TRAP_ABANDONED) return;
  ws_text_t message = {0};
  ws_text_printf(&message, "kernel %s on the cpu, in ", job->function->kernel->ws_name);
  name_position("block", worker.run.ws_block_number, worker.run.ws_launch.ws_grid, &message);
  ws_text_append(&message, ",");
  describe_trap(trap, !job->checker, &message);
  keep_fault(&worker, WS_ERROR_KERNEL_FAULT, (ws_cpu_site_t){0}, &message);
}

static ws_cpu_launch_t describe_launch(const ws_geometry_t* geometry,
                                       ws_raw_arguments_t arguments) {
  ws_cpu_launch_t launch = {.ws_arguments = arguments.values};
  for (int axis = 0; axis < 3; axis++) {
    launch.ws_grid[axis] = (unsigned)geometry->grid[axis];
    launch.ws_block[axis] = (unsigned)geometry->block[axis];
  }
  return launch;
}

static int64_t count_blocks(const ws_geometry_t* geometry) {
  return geometry->grid[0] * geometry->grid[1] * geometry->grid[2];
}

ws_status_t ws_cpu_run(const ws_cpu_function_t* function, const ws_geometry_t* geometry,
                       ws_raw_arguments_t arguments, ws_cpu_checker_t* checker,
                       ws_cpu_pending_t** launched) {
  ws_cpu_job_t job = {.function = function,
                      .run = {.ws_launch = describe_launch(geometry, arguments),
                              .ws_wait = ws_cpu_wait,
                              .ws_finish = ws_cpu_finish,
                              .ws_fail = fail,
                              .ws_sample = ws_cpu_sample,
                              .ws_fetch = ws_cpu_fetch,
                              .ws_spawn = ws_cpu_spawn,
                              .ws_exchange = exchange,
                              .ws_move = memmove,
                              .ws_set = memset},
                      .checker = checker,
                      .launched = launched,
                      .lock = WS_MUTEX_INIT,
                      .fault_block = INT64_MAX};
  const size_t parameters = function->kernel->ws_signature[0] - 1;
  memcpy(job.run.ws_tail, arguments.values[parameters], sizeof job.run.ws_tail);
  if (checker) ws_cpu_check_prepare(&job);
  ws_trap_install();
  ws_workers_run(count_blocks(geometry), run_blocks, &job);
  fflush(stdout);
  return job.status ? WS_FAIL_WITH_TEXT(job.status, &job.message) : WS_OK;
}

typedef struct builtin_job_t {
  ws_cpu_entry_t entry;
  ws_cpu_launch_t launch;
  atomic_bool has_trapped;
  ws_trap_t trap;
} builtin_job_t;

static void run_builtin(void* context, int64_t first, int64_t last) {
  builtin_job_t* job = context;
  const ws_trap_t trap = ws_trap_guard(job->entry, &job->launch, first, last);
  if (trap.kind && !atomic_exchange(&job->has_trapped, true)) job->trap = trap;
}

ws_status_t ws_cpu_launch(ws_target_t* target, void* queue, const ws_function_t* function,
                          const ws_geometry_t* geometry, ws_raw_arguments_t arguments) {
  (void)target, (void)queue;
  const ws_cpu_function_t* self = function->handle;
  if (self->kernel) return ws_cpu_run_family(self, geometry, arguments);
  builtin_job_t job = {.entry = self->entry, .launch = describe_launch(geometry, arguments)};
  ws_trap_install();
  ws_workers_run(count_blocks(geometry), run_builtin, &job);
  if (!job.has_trapped) return WS_OK;
  ws_text_t message = {0};
  ws_text_append(&message, "a kernel on the cpu");
  describe_trap(job.trap, false, &message);
  return WS_FAIL_WITH_TEXT(WS_ERROR_KERNEL_FAULT, &message);
}
