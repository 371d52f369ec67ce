// Running a recording: its commands one by one, or as chains where the back end has them.
#include <inttypes.h>

#include "base/hooks.h"
#include "base/vector.h"
#include "runtime/device/current.h"
#include "runtime/memory/storage.h"
#include "runtime/profile/trace.h"
#include "runtime/queue/marker.h"
#include "runtime/queue/pending.h"
#include "runtime/replay/recording.h"

enum {
  // A short recording is also chained with copies of itself, up to this length, since the gap
  // between two chains is that of several links.
  UNROLLED_COMMANDS = 1024,
  // A chain takes little room in a driver's queue. Its length counts too, at this many commands for
  // a launch, so that an interrupted replay leaves little to run.
  CHAINED_FOR_A_LAUNCH = 64,
};

// A launch in a chain whose arguments change with each run, since it has a counter.
typedef struct patch_t {
  const ws_command_t* command;
  void* link;
} patch_t;

// A stretch of commands. Numbers beyond the recording's last command start again at its first.
typedef struct step_t {
  size_t first, end;
  void* chain;  // NULL to issue them one by one
  patch_t* patches;
  size_t patch_count, patch_capacity;
} step_t;

// How to run some passes.
typedef struct ws_schedule_t {
  int64_t passes;
  step_t* steps;
  size_t step_count, step_capacity;
} ws_schedule_t;

void ws_schedule_free(const ws_device_t* device, ws_schedule_t* schedule) {
  if (!schedule) return;
  for (size_t i = 0; i < schedule->step_count; i++) {
    const step_t* step = &schedule->steps[i];
    const ws_chain_backend_t* chains = device->backend->chain;
    if (chains && step->chain && device->is_usable) chains->free(step->chain);
    free(step->patches);
  }
  free(schedule->steps);
  free(schedule);
}

static const ws_command_t* command_at(const ws_recording_t* recording, size_t number) {
  return recording->commands[number % recording->command_count];
}

static bool has_counter(const ws_command_t* command) {
  for (size_t i = 0; i < command->count; i++)
    if (command->arguments[i].kind == WS_ARGUMENT_COUNTER) return true;
  return false;
}

// Adding a link takes nothing from its counters; renewing it for a run does.
static ws_status_t set_launch(void* chain, patch_t* patch) {
  const ws_command_t* command = patch->command;
  ws_bound_t bound;
  const ws_raw_arguments_t arguments = ws_command_bind(command, patch->link != NULL, &bound);
  return command->device->backend->chain->set_launch(
      chain, &patch->link, &command->launch.entry->function, command->launch.geometry, arguments);
}

static ws_status_t add_link(step_t* step, const ws_command_t* command) {
  const ws_chain_backend_t* chains = command->device->backend->chain;
  if (command->kind == WS_COMMAND_ZERO)
    return chains->add_zero(step->chain, ws_command_place(command, WS_ARGUMENT_WRITE),
                            command->span.size);
  if (command->kind == WS_COMMAND_COPY)
    return chains->add_copy(step->chain, command->span.direction,
                            ws_command_place(command, WS_ARGUMENT_WRITE),
                            ws_command_place(command, WS_ARGUMENT_READ), command->span.size);
  patch_t patch = {command, NULL};
  WS_TRY(set_launch(step->chain, &patch));
  if (!has_counter(command)) return WS_OK;
  if (!WS_RESERVE(step->patches, step->patch_count, step->patch_capacity))
    return WS_FAIL_HOST_MEMORY();
  step->patches[step->patch_count++] = patch;
  return WS_OK;
}

static ws_status_t make_chain(const ws_recording_t* recording, step_t* step) {
  const ws_chain_backend_t* chains = recording->device->backend->chain;
  WS_TRY(chains->create(recording->device->target, &step->chain));
  if (!step->chain) return WS_OK;
  for (size_t i = step->first; i < step->end; i++) WS_TRY(add_link(step, command_at(recording, i)));
  return chains->finish(step->chain);
}

// Where a chain that starts at `first` must end: a call of another library cannot be a link.
static size_t chain_end(const ws_recording_t* recording, size_t first, size_t total) {
  size_t end = first;
  while (end < total && command_at(recording, end)->kind != WS_COMMAND_CALL) end++;
  return end;
}

static ws_status_t plan(const ws_recording_t* recording, ws_schedule_t* schedule) {
  const bool has_chains = recording->device->backend->chain != NULL;
  const size_t total = recording->command_count * (size_t)schedule->passes;
  for (size_t first = 0, end; first < total; first = end) {
    end = has_chains ? WS_MAX(chain_end(recording, first, total), first + 1) : total;
    if (!WS_RESERVE(schedule->steps, schedule->step_count, schedule->step_capacity))
      return WS_FAIL_HOST_MEMORY();
    step_t* step = &schedule->steps[schedule->step_count++];
    *step = (step_t){.first = first, .end = end};
    if (has_chains && end - first > 1) WS_TRY(make_chain(recording, step));
  }
  return WS_OK;
}

// The schedule with the most passes, up to `times`. Needs the recording's lock.
static ws_status_t choose_schedule(ws_recording_t* recording, int64_t times,
                                   const ws_schedule_t** out_schedule) {
  const bool unrolls = recording->device->backend->chain && !recording->has_calls;
  const int64_t most =
      unrolls ? WS_MIN(times, (int64_t)(UNROLLED_COMMANDS / recording->command_count)) : 1;
  int level = 0;
  int64_t passes = 1;
  for (; level + 1 < WS_SCHEDULE_COUNT && 4 * passes <= most; passes *= 4) level++;
  ws_schedule_t** kept = &recording->schedules[level];
  if (!*kept) {
    ws_schedule_t* schedule = ws_calloc(1, sizeof *schedule);
    if (!schedule) return WS_FAIL_HOST_MEMORY();
    schedule->passes = passes;
    const ws_status_t status = plan(recording, schedule);
    if (status) {
      ws_schedule_free(recording->device, schedule);
      return status;
    }
    *kept = schedule;
  }
  *out_schedule = *kept;
  return WS_OK;
}

// A trace times each command, which the inside of a chain would hide.
static ws_status_t issue(const ws_recording_t* recording, const ws_schedule_t* schedule,
                         ws_stream_t* stream) {
  const bool is_traced = ws_is_tracing();
  for (size_t k = 0; k < schedule->step_count; k++) {
    const step_t* step = &schedule->steps[k];
    if (stream && step->chain && !is_traced) {
      for (size_t i = 0; i < step->patch_count; i++)
        WS_TRY(set_launch(step->chain, &step->patches[i]));
      stream->surplus += WS_HEAVY_COMMAND + (step->end - step->first) / CHAINED_FOR_A_LAUNCH;
      WS_TRY(recording->device->backend->chain->run(step->chain, stream->queue));
    } else {
      if (stream) stream->surplus += step->end - step->first;
      for (size_t i = step->first; i < step->end; i++)
        WS_TRY(ws_command_issue(command_at(recording, i), stream));
    }
  }
  return WS_OK;
}

// To other streams, the schedule is one command that uses all of the recording's buffers.
static ws_status_t run(const ws_recording_t* recording, const ws_schedule_t* schedule,
                       ws_stream_t* stream) {
  ws_device_t* device = recording->device;
  if (device->backend->is_host) return issue(recording, schedule, NULL);
  const ws_command_t whole = {WS_COMMAND_NONE, .is_opaque = recording->is_opaque, .device = device,
                              .count = recording->storage_count, .arguments = recording->storages};
  ws_mutex_lock(&device->lock);
  ws_status_t status = ws_command_order(&whole, stream);
  if (!status) {
    status = issue(recording, schedule, stream);
    // Even after a failure, a part may be queued.
    for (int i = 0; i < recording->name_count; i++) ws_stream_advance(stream, recording->names[i]);
    ws_command_stamp(&whole, stream);
  }
  ws_mutex_unlock(&device->lock);
  return status;
}

static ws_status_t run_passes(ws_recording_t* recording, int64_t times, ws_stream_t* stream) {
  double deadline = 0;
  bool has_retried = false;
  while (times > 0) {
    if (!recording->device->backend->is_host) WS_TRY(ws_stream_pace(stream));
    WS_TRY(ws_check_interrupt(&deadline));
    const ws_schedule_t* schedule = NULL;
    ws_mutex_lock(&recording->lock);
    ws_status_t status = choose_schedule(recording, times, &schedule);
    if (!status) status = run(recording, schedule, stream);
    ws_mutex_unlock(&recording->lock);
    // Only planning can be tried again: of a run that failed, a part may be queued.
    if (!schedule && !has_retried && ws_pool_has_made_room(recording->device, &status)) {
      has_retried = true;
      continue;
    }
    if (status || !schedule) return status;
    times -= schedule->passes;
  }
  return WS_OK;
}

static ws_status_t record_again(const ws_recording_t* recording, int64_t times,
                                ws_recording_t* outer) {
  WS_TRY(ws_recording_check_room(outer, recording->command_count, times));
  for (int64_t pass = 0; pass < times; pass++)
    for (size_t i = 0; i < recording->command_count; i++)
      WS_TRY(ws_recording_add(outer, recording->commands[i]));
  for (size_t i = 0; i < recording->check_count; i++)
    WS_TRY(ws_recording_add_check(outer, recording->checks[i]));
  return WS_OK;
}

// A replay passes the gate as one command.
static ws_status_t admit(const ws_recording_t* recording) {
  for (ws_argument_kind_t kind = WS_ARGUMENT_READ; kind <= WS_ARGUMENT_WRITE; kind++)
    for (size_t i = 0; i < recording->storage_count; i++)
      if (recording->storages[i].kind == kind)
        WS_TRY(ws_storage_admit(recording->storages[i].storage,
                                ws_argument_access(&recording->storages[i])));
  return WS_OK;
}

ws_status_t ws_recording_replay(ws_recording_t* recording, int64_t times) {
  WS_REQUIRE(recording);
  if (times < 0)
    return WS_FAIL(WS_ERROR_VALUE, "cannot replay %" PRId64 " times; give 0 or more", times);
  if (!recording->has_ended)
    return WS_FAIL(WS_ERROR_VALUE, "this recording has not ended; replay it afterwards");
  if (recording->is_incomplete)
    return WS_FAIL(WS_ERROR_VALUE, "this recording ended with an error; record the work again");
  if (!times || !recording->command_count) return WS_OK;
  ws_device_t* device = recording->device;
  WS_TRY(ws_device_open(device));
  WS_TRY(ws_pending_issue(device, NULL));
  if (ws_is_recording()) return record_again(recording, times, ws_recording_current());

  WS_TRY(admit(recording));
  ws_stream_t* stream = ws_stream_current(device);
  ws_blocking_begin();
  const ws_status_t status = run_passes(recording, times, stream);
  for (size_t i = 0; i < recording->check_count; i++) ws_check_arm(recording->checks[i], stream);
  ws_blocking_end();
  return ws_pool_result(device, status);
}
