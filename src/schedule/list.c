// A thread holds one list's lock at a time, and none of the host program's code runs meanwhile.
#include "schedule/list.h"

#include <string.h>
#include <warpsmith/schedule.h>

#include "base/hooks.h"
#include "base/memory.h"
#include "base/os/system.h"
#include "base/os/thread.h"
#include "runtime/device/current.h"
#include "runtime/replay/recording.h"
#include "schedule/run.h"

// Lists are never freed. That of a thread which has ended goes to the next new one.
typedef struct ws_list_t {
  struct ws_list_t* next;
  ws_mutex_t lock;
  atomic_bool is_owned;
  _Atomic(ws_stream_t*) stream;  // of all of its work, with a reference; NULL if there is none
  // That of a recording which takes the work, or 0. Such work is private to its thread.
  _Atomic uint64_t recording;
  atomic_int length;  // its count of notes, for a look without the lock
  ws_runner_t runner;
  ws_work_t work;
} ws_list_t;

static _Atomic(ws_list_t*) lists;

static _Thread_local struct {
  ws_list_t* list;
  ws_mode_t mode;
  int eager_depth, fusing_depth;
  size_t steps;
} thread;

ws_mode_t ws_mode_get(void) { return thread.mode; }

ws_mode_t ws_mode_set(ws_mode_t mode) {
  const ws_mode_t earlier = thread.mode;
  thread.mode = mode;
  return earlier;
}

bool ws_list_is_open(void) {
  enum { UNKNOWN, DEFERS, EAGER };
  static atomic_int setting;
  if (!setting) {
    const char* text = ws_environment("WARPSMITH_EAGER");
    setting = text && strcmp(text, "0") != 0 ? EAGER : DEFERS;
  }
  return thread.mode == WS_MODE_NOTING && !thread.eager_depth && setting == DEFERS;
}

void ws_list_count_step(void) { thread.steps++; }
size_t ws_step_count(void) { return thread.steps; }

static void lock(ws_list_t* list) {
  ws_hooks_suspend();
  if (ws_mutex_try_lock(&list->lock)) return;
  ws_blocking_begin();
  ws_mutex_lock(&list->lock);
  ws_blocking_end();
}

static ws_status_t unlock(ws_list_t* list, ws_status_t status) {
  atomic_store_explicit(&list->length, list->work.note_count, memory_order_relaxed);
  ws_mutex_unlock(&list->lock);
  const ws_status_t warned = ws_hooks_resume();
  return status ? status : warned;
}

// ---- Threads and forks ----

static _Thread_local ws_list_t* locked_for_fork;

static void lock_all(void) {
  for (ws_list_t* list = locked_for_fork = lists; list; list = list->next)
    ws_mutex_lock(&list->lock);
}

static void unlock_all(void) {
  for (ws_list_t* list = locked_for_fork; list; list = list->next) ws_mutex_unlock(&list->lock);
}

static void give_up_list(void) {
  if (thread.list && !thread.list->recording) thread.list->is_owned = false;
  thread.list = NULL;
}

// NULL if there is no memory, and then work is simply not deferred.
static ws_list_t* own_list(void) {
  if (thread.list) return thread.list;
  static atomic_bool watches_forks;
  if (!atomic_exchange(&watches_forks, true)) ws_process_around_fork(lock_all, unlock_all);
  ws_thread_at_exit(give_up_list);
  for (ws_list_t* list = lists; list; list = list->next)
    if (!atomic_exchange(&list->is_owned, true)) return thread.list = list;
  ws_list_t* list = ws_calloc(1, sizeof *list);
  if (!list || !(list->runner.planner = ws_planner_create())) {
    free(list);
    return NULL;
  }
  ws_mutex_init(&list->lock);
  ws_work_init(&list->work);
  list->is_owned = true;
  list->next = lists;
  while (!atomic_compare_exchange_weak(&lists, &list->next, list)) continue;
  return thread.list = list;
}

typedef struct shared_task_t {
  ws_task_t task;
  void* context;
} shared_task_t;

static void take_share(void* context, int64_t first, int64_t last) {
  const shared_task_t* shared = context;
  const bool is_worker = !ws_hooks_are_suspended();
  if (is_worker) ws_hooks_suspend();
  const ws_mode_t mode = ws_mode_set(WS_MODE_RUNNING);
  shared->task(shared->context, first, last);
  ws_mode_set(mode);
  if (is_worker) WS_IGNORE(ws_hooks_resume());
}

void ws_pending_share(int64_t count, ws_task_t task, void* context) {
  ws_blocking_begin();
  ws_workers_run(count, take_share, &(shared_task_t){task, context});
  ws_blocking_end();
}

// ---- Running ----

static uint64_t current_recording(void) {
  const ws_recording_t* recording = ws_recording_current();
  return recording ? recording->serial : 0;
}

static ws_list_t* as_holder(ws_list_t* list) { return list->recording ? NULL : list; }

static bool can_run(const ws_list_t* list) {
  return list->stream &&
         (!list->recording || (list == thread.list && list->recording == current_recording()));
}

static void close_if_empty(ws_list_t* list) {
  if (list->work.note_count) return;
  ws_stream_t* stream = list->stream;
  atomic_store_explicit(&list->stream, NULL, memory_order_release);
  atomic_store_explicit(&list->recording, 0, memory_order_relaxed);
  ws_stream_release(stream);
}

// Runs its first notes. It is locked.
static ws_status_t run(ws_list_t* list, int count, bool insists) {
  ws_stream_t* stream = list->stream;
  const ws_mode_t mode = ws_mode_set(WS_MODE_RUNNING);
  ws_recording_t* recording = list->recording || !ws_is_recording() ? NULL : ws_recording_suspend();
  const bool is_current = ws_stream_current(stream->device) == stream;
  ws_status_t status = is_current ? WS_OK : ws_stream_push(stream);
  if (!status) {
    status = ws_work_run(&list->work, as_holder(list), &list->runner, count,
                         insists || list->recording, &thread.steps);
    if (!is_current) WS_IGNORE(ws_stream_pop(stream));
  }
  if (recording) ws_recording_resume(recording);
  close_if_empty(list);
  ws_mode_set(mode);
  return status;
}

static ws_status_t run_all(ws_list_t* list, bool insists) {
  return can_run(list) ? run(list, list->work.note_count, insists) : WS_OK;
}

// A full queue is waited for here, where the host program can interrupt.
static ws_status_t pace(const ws_list_t* list) {
  ws_stream_t* stream = list->stream;
  if (!stream || stream->device->backend->is_host || !stream->device->is_usable) return WS_OK;
  const uint64_t coming = (uint64_t)WS_MIN(list->length, WS_PACE / 2);
  return ws_stream_load(stream) + coming < stream->next_pace
             ? WS_OK
             : ws_device_result(stream->device, ws_stream_pace_now(stream));
}

static ws_status_t issue(ws_list_t* list, bool insists) {
  WS_TRY(pace(list));
  lock(list);
  return unlock(list, run_all(list, insists));
}

ws_status_t ws_pending_issue(const ws_device_t* device, const ws_stream_t* stream) {
  ws_status_t status = WS_OK;
  for (ws_list_t* list = lists; list && thread.mode == WS_MODE_NOTING; list = list->next) {
    const ws_stream_t* own = list->stream;
    if (!own || (device && own->device != device) || (stream && own != stream)) continue;
    const ws_status_t result = issue(list, false);
    if (result) status = result;
  }
  return status;
}

ws_status_t ws_pending_issue_own(bool is_last) {
  ws_list_t* list = thread.list;
  if (!list || !list->stream || thread.mode != WS_MODE_NOTING) return WS_OK;
  lock(list);
  const ws_status_t status = run_all(list, false);
  if (is_last && list->recording && can_run(list)) {
    ws_work_retire(&list->work, NULL, NULL);
    close_if_empty(list);
  }
  return unlock(list, status);
}

static bool stands_in_way(const ws_list_t* list, const ws_buffer_t* buffer, ws_access_t access) {
  const int slot = can_run(list) ? ws_work_find_slot(&list->work, buffer, list->recording) : 0;
  return slot && (access != WS_ACCESS_READ || list->work.slots[slot].writes);
}

// Work that fails so stays pending, and is an error only for the buffers that it uses.
static bool is_held_back(ws_status_t status) {
  return status == WS_ERROR_MEMORY || status == WS_ERROR_COMPILE || status == WS_ERROR_IO;
}

static ws_status_t settle(ws_buffer_t* buffer, ws_access_t access, const ws_list_t* except,
                          bool insists) {
  for (ws_list_t* list = lists; list; list = list->next) {
    if (list == except || !can_run(list) ||
        (access == WS_ACCESS_READ && !list->recording && buffer->writer != list))
      continue;
    WS_TRY(pace(list));
    lock(list);
    ws_status_t status = stands_in_way(list, buffer, access) ? run_all(list, insists) : WS_OK;
    if (is_held_back(status) && !stands_in_way(list, buffer, access)) status = WS_OK;
    WS_TRY(unlock(list, status));
  }
  return WS_OK;
}

ws_status_t ws_pending_settle(ws_buffer_t* buffer, ws_access_t access) {
  return thread.mode == WS_MODE_NOTING ? settle(buffer, access, NULL, false) : WS_OK;
}

static void make_room(const ws_buffer_t* newcomer, bool frees) {
  ws_list_t* list = thread.list;
  if (thread.mode != WS_MODE_NOTING || !list || !list->stream) return;
  lock(list);
  bool hoards = false;
  int64_t promised = newcomer->size;
  for (int i = 1; i < list->work.slot_count; i++) {
    const ws_buffer_t* buffer = list->work.slots[i].buffer;
    hoards |= buffer->size >= WS_LARGE_BUFFER && buffer->storage && buffer->references == 1;
    if (!buffer->storage && buffer->references > 1) promised += buffer->size;
  }
  const bool is_due = (frees && hoards) || !ws_pool_has_room(newcomer->device, promised);
  WS_IGNORE(unlock(list, is_due ? run_all(list, false) : WS_OK));
}

void ws_pending_shed(const ws_buffer_t* newcomer) { make_room(newcomer, true); }

bool ws_list_has_room(const ws_buffer_t* newcomer) {
  make_room(newcomer, false);
  return ws_pool_has_room(newcomer->device, newcomer->size);
}

// ---- Noting ----

// Makes the list the writer of the draft's outputs. Else returns an operand that another list
// stands in the way of.
static int claim(ws_list_t* list, const ws_draft_t* draft, bool is_private, int* out_slots) {
  const int inputs = draft->note.input_count, count = ws_note_operands(&draft->note);
  for (int i = 0; i < count; i++) {
    const ws_buffer_t* buffer = draft->buffers[i];
    out_slots[i] = ws_work_find_slot(&list->work, buffer, is_private);
    if (!buffer) continue;
    const ws_list_t* writer = buffer->writer;
    if (i < inputs ? writer && writer != list : buffer->holders > (out_slots[i] && !is_private))
      return i;
  }
  for (int i = inputs; i < count && !is_private; i++) {
    ws_list_t* writer = NULL;
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): every output has a buffer
    if (ws_buffer_is_new(draft->buffers[i]))
      atomic_store_explicit(&draft->buffers[i]->writer, list, memory_order_relaxed);
    if (draft->buffers[i]->writer == list) continue;
    // NOLINTEND(clang-analyzer-core.NullDereference)
    if (atomic_compare_exchange_strong(&draft->buffers[i]->writer, &writer, list)) continue;
    for (int k = inputs; k < i; k++)
      if (!out_slots[k] || !list->work.slots[out_slots[k]].writes) draft->buffers[k]->writer = NULL;
    return i;
  }
  return -1;
}

static bool suits(const ws_list_t* list, const ws_stream_t* stream, uint64_t recording) {
  return !list->stream || (list->stream == stream && list->recording == recording);
}

// Runs what must go before the draft can be added. WS_DECLINED if that is not enough.
static ws_status_t make_way(ws_list_t* list, const ws_draft_t* draft, const ws_stream_t* stream,
                            uint64_t recording) {
  WS_TRY(pace(list));
  lock(list);
  ws_status_t status = WS_OK;
  if (can_run(list))
    status =
        run(list,
            suits(list, stream, recording) ? ws_work_find_cut(&list->work) : list->work.note_count,
            false);
  const bool is_clear = suits(list, stream, recording) && ws_work_has_room(&list->work, draft);
  if (is_held_back(status)) status = WS_OK;
  WS_TRY(unlock(list, status));
  return is_clear ? WS_OK : WS_DECLINED;
}

ws_status_t ws_list_add(ws_device_t* device, const ws_draft_t* draft) {
  ws_list_t* list = own_list();
  const ws_recording_t* open = ws_recording_current();
  if (!list || (open && open->device && open->device != device)) return WS_DECLINED;
  const uint64_t recording = open ? open->serial : 0;
  for (int slots[WS_NOTE_OPERANDS];;) {
    ws_stream_t* stream = ws_stream_current(device);
    lock(list);
    const bool is_clear = suits(list, stream, recording) && ws_work_has_room(&list->work, draft);
    const int blocked = is_clear ? claim(list, draft, open != NULL, slots) : -1;
    if (is_clear && blocked < 0) {
      if (!list->stream) {
        ws_stream_retain(stream);
        list->work.device = device;
        atomic_store_explicit(&list->recording, recording, memory_order_relaxed);
        atomic_store_explicit(&list->stream, stream, memory_order_release);
      }
      ws_work_add(&list->work, as_holder(list), draft, slots);
      return unlock(list, WS_OK);
    }
    WS_TRY(unlock(list, WS_OK));
    WS_TRY(is_clear ? settle(draft->buffers[blocked],
                             blocked < draft->note.input_count ? WS_ACCESS_READ : WS_ACCESS_WRITE,
                             list, false)
                    : make_way(list, draft, stream, recording));
    if (open && open->device && open->device != device) return WS_DECLINED;
  }
}

int64_t ws_list_sources(const ws_buffer_t* buffer) {
  ws_list_t* list = thread.list;
  if (!list || !buffer || buffer->storage) return 0;
  lock(list);
  const ws_slot_t* slot =
      &list->work.slots[ws_work_find_slot(&list->work, buffer, list->recording)];
  const int64_t sources =
      slot->buffer && ws_slot_is_expression(&list->work, slot) ? slot->sources : 0;
  WS_IGNORE(unlock(list, WS_OK));
  return sources;
}

// ---- The public functions ----

ws_status_t ws_evaluate(size_t count, ws_array_t* const* arrays) {
  WS_REQUIRE(arrays || !count);
  if (thread.mode != WS_MODE_NOTING) return WS_OK;
  for (size_t i = 0; i < count; i++) {
    WS_REQUIRE(arrays[i]);
    WS_TRY(settle(ws_array_operand(arrays[i])->buffer, WS_ACCESS_READ, NULL, true));
  }
  for (ws_list_t* list = lists; list && !count; list = list->next)
    if (list->stream) WS_TRY(issue(list, true));
  return WS_OK;
}

ws_status_t ws_eager_begin(void) {
  WS_TRY(ws_pending_issue_own(false));
  thread.eager_depth++;
  return WS_OK;
}

void ws_eager_end(void) { thread.eager_depth -= thread.eager_depth > 0; }

void ws_fusing_begin(void) { thread.fusing_depth++; }

ws_status_t ws_fusing_end(void) {
  thread.fusing_depth -= thread.fusing_depth > 0;
  const bool is_due =
      !thread.fusing_depth && thread.mode == WS_MODE_NOTING && thread.list && thread.list->stream;
  return is_due ? issue(thread.list, true) : WS_OK;
}
