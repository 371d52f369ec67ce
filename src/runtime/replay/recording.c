#include "runtime/replay/recording.h"

#include <string.h>

#include "base/vector.h"
#include "runtime/memory/storage.h"
#include "runtime/queue/pending.h"

enum { TEMPORARIES_SEARCHED = 256 };

atomic_int ws_open_recordings;
static _Thread_local ws_recording_t* current;

ws_recording_t* ws_recording_of_thread(void) { return current; }

bool ws_recording_is_open(void) { return current != NULL; }

ws_recording_t* ws_recording_suspend(void) {
  ws_recording_t* recording = current;
  current = NULL;
  return recording;
}

void ws_recording_resume(ws_recording_t* recording) { current = recording; }

ws_status_t ws_recording_begin(ws_recording_t** out_recording) {
  WS_REQUIRE(out_recording);
  static _Atomic uint64_t last_serial;
  WS_TRY(ws_pending_issue_own(false));
  ws_recording_t* recording = ws_calloc(1, sizeof *recording);
  if (!recording) return WS_FAIL_HOST_MEMORY();
  recording->references = 2;  // one is the thread's
  recording->serial = ++last_serial;
  recording->outer = current;
  ws_mutex_init(&recording->lock);
  ws_open_recordings++;
  *out_recording = current = recording;
  return WS_OK;
}

static void release_nothing(void* value) { (void)value; }

ws_status_t ws_recording_end(ws_recording_t* recording) {
  WS_REQUIRE(recording);
  if (recording != current)
    return WS_FAIL(WS_ERROR_VALUE, "this is not the recording that this thread began last");
  const ws_status_t status = ws_pending_issue_own(true);
  recording->is_incomplete = status != WS_OK;
  current = recording->outer;
  ws_open_recordings--;
  ws_map_free(&recording->places, release_nothing);
  free(recording->temporaries);
  recording->has_ended = true;
  ws_recording_release(recording);
  return status;
}

size_t ws_recording_length(const ws_recording_t* recording) {
  if (recording == current) WS_IGNORE(ws_pending_issue_own(false));
  return recording ? recording->command_count : 0;
}

// The map's values are numbers.
typedef union place_t {
  void* value;
  size_t number;
} place_t;

static ws_status_t hold(ws_recording_t* self, const ws_argument_t* argument) {
  ws_storage_t* storage = argument->storage;
  if (argument->kind == WS_ARGUMENT_WRITE && storage->born_in == self->serial)
    storage->awaits_replay = true;
  place_t place = {ws_map_find(&self->places, &storage, sizeof(void*))};
  if (place.number) {
    if (argument->kind == WS_ARGUMENT_WRITE) self->storages[place.number - 1].kind = argument->kind;
    return WS_OK;
  }
  if (!WS_RESERVE(self->storages, self->storage_count, self->storage_capacity) ||
      !WS_RESERVE(self->temporaries, self->temporary_count, self->temporary_capacity))
    return WS_FAIL_HOST_MEMORY();
  place.number = self->storage_count + 1;
  WS_TRY(ws_map_add(&self->places, &storage, sizeof(void*), release_nothing, &place.value));
  ws_refcount_retain(&storage->references);
  self->storages[self->storage_count++] = *argument;
  if (storage->born_in == self->serial) self->temporaries[self->temporary_count++] = storage;
  return WS_OK;
}

bool ws_recording_reuse(ws_recording_t* recording, const ws_device_t* device, int64_t capacity,
                        ws_storage_t** out_storage) {
  if (device != recording->device) return false;
  ws_storage_t** temporaries = recording->temporaries;
  const size_t count = recording->temporary_count;
  for (size_t age = 0; age < WS_MIN(count, (size_t)TEMPORARIES_SEARCHED); age++) {
    const size_t i = count - 1 - age;
    ws_storage_t* storage = temporaries[i];
    const bool suits =
        storage->capacity >= capacity && storage->capacity <= capacity + capacity / 4;
    if (storage->references > 1 || storage->has_escaped || !suits) continue;
    memmove(&temporaries[i], &temporaries[i + 1], age * sizeof(void*));
    ws_refcount_retain(&storage->references);
    *out_storage = temporaries[count - 1] = storage;
    return true;
  }
  return false;
}

static void add_name(ws_recording_t* recording, const char* name) {
  for (int i = 0; i < recording->name_count; i++)
    if (recording->names[i] == name || strcmp(recording->names[i], name) == 0) return;
  if (recording->name_count < WS_MAX_RECORDED_NAMES)
    recording->names[recording->name_count++] = name;
}

ws_status_t ws_recording_check_room(const ws_recording_t* recording, size_t count, int64_t times) {
  if ((uint64_t)times <= (WS_MAX_RECORDED_COMMANDS - recording->command_count) / count)
    return WS_OK;
  return WS_FAIL(
      WS_ERROR_VALUE,
      "a recording holds at most %d commands; record one pass of a loop, and replay that "
      "many times",
      WS_MAX_RECORDED_COMMANDS);
}

ws_status_t ws_recording_add(ws_recording_t* recording, const ws_command_t* command) {
  WS_TRY(ws_recording_check_room(recording, 1, 1));
  if (recording->device && recording->device != command->device)
    return WS_FAIL(WS_ERROR_VALUE,
                   "this recording holds work for %s, and cannot hold work for %s too; make one "
                   "for each device",
                   recording->device->id, command->device->id);
  recording->device = command->device;
  for (size_t i = 0; i < command->count; i++)
    if (ws_argument_is_buffer(&command->arguments[i]))
      WS_TRY(hold(recording, &command->arguments[i]));
  ws_command_t* copy =
      WS_RESERVE(recording->commands, recording->command_count, recording->command_capacity)
          ? ws_command_copy(command)
          : NULL;
  if (!copy) return WS_FAIL_HOST_MEMORY();
  recording->commands[recording->command_count++] = copy;
  recording->is_opaque |= command->is_opaque;
  recording->has_calls |= command->kind == WS_COMMAND_CALL;
  if (command->name) add_name(recording, command->name);
  return WS_OK;
}

ws_status_t ws_recording_add_check(ws_recording_t* recording, ws_check_t* check) {
  if (!WS_RESERVE(recording->checks, recording->check_count, recording->check_capacity))
    return WS_FAIL_HOST_MEMORY();
  ws_check_retain(check);
  recording->checks[recording->check_count++] = check;
  return WS_OK;
}

void ws_recording_retain(ws_recording_t* recording) {
  if (recording) ws_refcount_retain(&recording->references);
}

void ws_recording_release(ws_recording_t* recording) {
  if (!recording || !ws_refcount_release(&recording->references)) return;
  for (int i = 0; i < WS_SCHEDULE_COUNT; i++)
    ws_schedule_free(recording->device, recording->schedules[i]);
  for (size_t i = 0; i < recording->command_count; i++) ws_command_free(recording->commands[i]);
  for (size_t i = 0; i < recording->storage_count; i++)
    ws_storage_release(recording->storages[i].storage);
  for (size_t i = 0; i < recording->check_count; i++) ws_check_release(recording->checks[i]);
  free(recording->commands);
  free(recording->storages);
  free(recording->checks);
  ws_mutex_destroy(&recording->lock);
  free(recording);
}
