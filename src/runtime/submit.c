#include "runtime/submit.h"

#include "base/hooks.h"
#include "runtime/command.h"
#include "runtime/current.h"
#include "runtime/pinned.h"
#include "runtime/record.h"
#include "runtime/staging.h"

// Host work smaller than this is over sooner than the host program's lock could change hands.
enum { BRIEF_BYTES = 64 << 10 };

ws_status_t ws_arguments_admit(size_t count, const ws_argument_t* arguments) {
  bool awaits = false;
  for (const ws_argument_t* at = arguments; at < arguments + count; at++) {
    if (!ws_argument_is_buffer(at) || !at->buffer->awaits_replay) continue;
    if (at->kind == WS_ARGUMENT_READ) return ws_buffer_check_values(at->buffer);
    awaits = true;
  }
  for (const ws_argument_t* at = arguments; awaits && at < arguments + count; at++)
    if (at->kind == WS_ARGUMENT_WRITE) at->buffer->awaits_replay = false;
  return WS_OK;
}

static ws_status_t submit(const ws_command_t* command) {
  ws_device_t* device = command->device;
  WS_TRY(ws_device_open(device));
  ws_recording_t* recording = ws_recording_current();
  if (recording) return ws_recording_add(recording, command);
  WS_TRY(ws_arguments_admit(command->count, command->arguments));
  if (device->backend->is_host) return ws_command_run(command, NULL);
  ws_stream_t* stream = ws_stream_current(device);
  ws_status_t status = ws_stream_pace(stream);
  if (!status) status = ws_command_run(command, stream);
  if (!status) return WS_OK;
  // Some drivers find memory only when a buffer is first used, so any command may run out of it.
  if (ws_pool_has_made_room(device, &status)) status = ws_command_run(command, stream);
  return ws_pool_result(device, status);
}

ws_status_t ws_submit_launch(const ws_entry_t* entry, const ws_geometry_t* geometry, size_t count,
                             const ws_argument_t* arguments) {
  const ws_program_t* program = entry->program;
  // Planners give a built-in kernel one block only for little work. A user's may take any time.
  return submit(&(ws_command_t){WS_COMMAND_LAUNCH, program->is_builtin && geometry->grid[0] == 1,
                                !program->is_builtin, program->device, entry->name, count,
                                arguments, .launch = {entry, geometry}});
}

ws_status_t ws_submit_call(ws_device_t* device, const char* name, ws_call_t call, size_t count,
                           const ws_argument_t* arguments) {
  return submit(&(ws_command_t){WS_COMMAND_CALL, .device = device, .name = name, .count = count,
                                .arguments = arguments, .call = call});
}

static ws_status_t submit_span(ws_command_kind_t kind, const ws_span_t* span, size_t count,
                               const ws_argument_t* buffers) {
  if (!span->size) return WS_OK;
  return submit(&(ws_command_t){kind, span->size < BRIEF_BYTES, .device = buffers->buffer->device,
                                .count = count, .arguments = buffers, .span = span});
}

static ws_status_t submit_copy(ws_direction_t direction, ws_buffer_t* to, int64_t to_offset,
                               ws_buffer_t* from, int64_t from_offset, int64_t size) {
  const ws_span_t span = {
      direction, {to->memory, to_offset}, {from->memory, from_offset}, (size_t)size};
  const ws_argument_t buffers[] = {ws_argument_read(from, 0), ws_argument_write(to, 0)};
  return submit_span(WS_COMMAND_COPY, &span, 2, buffers);
}

ws_status_t ws_submit_copy(ws_buffer_t* to, int64_t to_offset, ws_buffer_t* from,
                           int64_t from_offset, int64_t size) {
  return submit_copy(WS_WITHIN_DEVICE, to, to_offset, from, from_offset, size);
}

ws_status_t ws_submit_zero(ws_buffer_t* buffer, int64_t offset, int64_t size) {
  const ws_span_t span = {.to = {buffer->memory, offset}, .size = (size_t)size};
  const ws_argument_t argument = ws_argument_write(buffer, 0);
  return submit_span(WS_COMMAND_ZERO, &span, 1, &argument);
}

ws_status_t ws_submit_pinned_copy(ws_direction_t direction, ws_buffer_t* buffer, int64_t offset,
                                  ws_buffer_t* pinned, void* host, int64_t size) {
  const int64_t start = (char*)host - (char*)pinned->memory.handle;
  return direction == WS_UPLOAD ? submit_copy(direction, buffer, offset, pinned, start, size)
                                : submit_copy(direction, pinned, start, buffer, offset, size);
}

static ws_status_t transfer(ws_direction_t direction, ws_buffer_t* buffer, int64_t offset,
                            void* host, int64_t size) {
  ws_device_t* device = buffer->device;
  WS_TRY(ws_device_open(device));
  ws_stream_t* stream = ws_stream_current(device);
  const ws_argument_t use =
      (direction == WS_UPLOAD ? ws_argument_write : ws_argument_read)(buffer, 0);
  WS_TRY(ws_arguments_admit(1, &use));
  ws_buffer_t* pinned = ws_pinned_find(device, host, size);
  ws_status_t status;
  if (pinned) {
    status = ws_submit_pinned_copy(direction, buffer, offset, pinned, host, size);
    if (!status) status = ws_stream_wait(stream);
    ws_buffer_release(pinned);
  } else {
    WS_WITH_ROOM(device, status,
                 ws_transfer_pageable(stream, direction, buffer, offset, host, size));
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
