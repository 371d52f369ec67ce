#include "runtime/queue/submit.h"

#include <string.h>

#include "base/hooks.h"
#include "runtime/device/current.h"
#include "runtime/memory/pinned.h"
#include "runtime/memory/staging.h"
#include "runtime/memory/storage.h"
#include "runtime/queue/command.h"
#include "runtime/replay/batch.h"
#include "runtime/replay/recording.h"

// Host work smaller than this is over sooner than the host program's lock could change hands.
enum { BRIEF_BYTES = 64 << 10 };

ws_status_t ws_submit_to(const ws_command_t* command, ws_stream_t* stream) {
  ws_device_t* device = command->device;
  ws_status_t status = ws_stream_pace(stream);
  if (!status) status = ws_command_run(command, stream);
  if (!status) return WS_OK;
  // Some drivers find memory only when a buffer is first used, so any command may run out of it.
  if (ws_pool_has_made_room(device, &status)) status = ws_command_run(command, stream);
  return ws_pool_result(device, status);
}

static ws_status_t send(const ws_command_t* command) {
  ws_recording_t* recording = ws_recording_current();
  if (recording) return ws_recording_add(recording, command);
  if (command->device->backend->is_host) return ws_command_run(command, NULL);
  return ws_batch_add(command) ? WS_OK : ws_submit_to(command, ws_stream_current(command->device));
}

ws_status_t ws_submit(const ws_command_t* command) {
  WS_TRY(ws_device_open(command->device));
  WS_OFFER(ws_pending_offer(command));
  ws_argument_t arguments[WS_MAX_ARGUMENTS];
  memcpy(arguments, command->arguments, command->count * sizeof *arguments);
  // Reads come first, since a write says that there are values.
  for (ws_argument_kind_t kind = WS_ARGUMENT_READ; kind <= WS_ARGUMENT_WRITE; kind++)
    for (ws_argument_t* at = arguments; at < arguments + command->count; at++)
      if (at->kind == kind)
        WS_TRY(ws_buffer_access(at->buffer, ws_argument_access(at), &at->storage));
  ws_command_t resolved = *command;
  resolved.arguments = arguments;
  return send(&resolved);
}

ws_status_t ws_submit_launch(const ws_entry_t* entry, const ws_geometry_t* geometry, size_t count,
                             const ws_argument_t* arguments) {
  const ws_program_t* program = entry->program;
  // Planners give a built-in kernel one block only for little work. A user's may take any time.
  return ws_submit(&(ws_command_t){WS_COMMAND_LAUNCH, program->is_builtin && geometry->grid[0] == 1,
                                   !program->is_builtin, program->device, entry->name, count,
                                   arguments, .launch = {entry, geometry}});
}

ws_status_t ws_submit_call(ws_device_t* device, const char* name, ws_call_t call, size_t count,
                           const ws_argument_t* arguments) {
  return ws_submit(&(ws_command_t){WS_COMMAND_CALL, .device = device, .name = name, .count = count,
                                   .arguments = arguments, .call = call});
}

static ws_status_t submit_span(ws_command_kind_t kind, ws_direction_t direction, int64_t size,
                               size_t count, const ws_argument_t* ends) {
  if (!size) return WS_OK;
  return ws_submit(&(ws_command_t){kind, size < BRIEF_BYTES, .device = ends->buffer->device,
                                   .count = count, .arguments = ends,
                                   .span = {direction, (size_t)size, NULL}});
}

static ws_status_t submit_copy(ws_direction_t direction, ws_buffer_t* to, int64_t to_offset,
                               ws_buffer_t* from, int64_t from_offset, int64_t size) {
  const ws_argument_t ends[] = {ws_argument_read(from, from_offset),
                                ws_argument_write(to, to_offset)};
  return submit_span(WS_COMMAND_COPY, direction, size, 2, ends);
}

ws_status_t ws_submit_copy(ws_buffer_t* to, int64_t to_offset, ws_buffer_t* from,
                           int64_t from_offset, int64_t size) {
  return submit_copy(WS_WITHIN_DEVICE, to, to_offset, from, from_offset, size);
}

ws_status_t ws_submit_zero(ws_buffer_t* buffer, int64_t offset, int64_t size) {
  const ws_argument_t argument = ws_argument_write(buffer, offset);
  return submit_span(WS_COMMAND_ZERO, WS_WITHIN_DEVICE, size, 1, &argument);
}

ws_status_t ws_submit_pinned_copy(ws_direction_t direction, ws_buffer_t* buffer, int64_t offset,
                                  ws_buffer_t* pinned, void* host, int64_t size) {
  const int64_t start = (char*)host - (char*)pinned->storage->memory.handle;
  return direction == WS_UPLOAD ? submit_copy(direction, buffer, offset, pinned, start, size)
                                : submit_copy(direction, pinned, start, buffer, offset, size);
}

static ws_status_t transfer(ws_direction_t direction, ws_buffer_t* buffer, int64_t offset,
                            void* host, int64_t size) {
  ws_device_t* device = buffer->device;
  WS_TRY(ws_device_open(device));
  ws_stream_t* stream = ws_stream_current(device);
  ws_storage_t* storage;
  WS_TRY(ws_buffer_access(buffer, direction == WS_UPLOAD ? WS_ACCESS_WRITE : WS_ACCESS_READ,
                          &storage));
  ws_buffer_t* pinned = ws_pinned_find(device, host, size);
  ws_status_t status;
  if (pinned) {
    status = ws_submit_pinned_copy(direction, buffer, offset, pinned, host, size);
    if (!status) status = ws_stream_wait(stream);
    ws_buffer_release(pinned);
  } else {
    WS_WITH_ROOM(device, status,
                 ws_transfer_pageable(stream, direction, storage, offset, host, size));
  }
  return status || direction == WS_UPLOAD ? status : ws_stream_settle(stream);
}

// The values go now to a buffer that the recording keeps, and each replay copies them from there.
static ws_status_t record_upload(ws_buffer_t* to, int64_t offset, const void* from, int64_t size) {
  ws_buffer_t* values = NULL;
  ws_recording_t* recording = ws_recording_suspend();
  ws_status_t status = ws_buffer_allocate(to->device, size, &values);
  if (!status) status = transfer(WS_UPLOAD, values, 0, (void*)from, size);
  ws_recording_resume(recording);
  if (!status) status = ws_submit_copy(to, offset, values, 0, size);
  ws_buffer_release(values);
  return status;
}

ws_status_t ws_submit_upload(ws_buffer_t* to, int64_t offset, const void* from, int64_t size) {
  if (!size) return WS_OK;
  return ws_is_recording() ? record_upload(to, offset, from, size)
                           : transfer(WS_UPLOAD, to, offset, (void*)from, size);
}

ws_status_t ws_submit_download(void* to, ws_buffer_t* from, int64_t offset, int64_t size) {
  if (ws_is_recording())
    return WS_FAIL(WS_ERROR_VALUE,
                   "cannot read an array's values while recording, since the work has not run. "
                   "That rules out get, item, printing, branching on an array, and results whose "
                   "shape depends on values; do those outside the recording");
  return size ? transfer(WS_DOWNLOAD, from, offset, to, size) : WS_OK;
}
