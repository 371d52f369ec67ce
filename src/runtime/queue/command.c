#include "runtime/queue/command.h"

#include <string.h>

#include "base/hooks.h"
#include "runtime/memory/storage.h"
#include "runtime/profile/trace.h"

static ws_use_t* find_use(ws_storage_t* storage, const ws_stream_t* stream) {
  for (int i = 0; i < storage->use_count; i++)
    if (storage->uses[i].stream == stream) return &storage->uses[i];
  return NULL;
}

// A reader for which the storage has no room counts as a writer, which replaces all earlier uses.
static bool is_exclusive(const ws_argument_t* argument, const ws_stream_t* stream) {
  return argument->kind == WS_ARGUMENT_WRITE ||
         (argument->storage->use_count == WS_MAX_STORAGE_USES &&
          !find_use(argument->storage, stream));
}

static bool names_escaped(const ws_command_t* command) {
  for (size_t i = 0; i < command->count; i++)
    if (ws_argument_is_buffer(&command->arguments[i]) && command->arguments[i].storage->has_escaped)
      return true;
  return false;
}

// Any of a user's kernels conflicts with any command that names an escaped buffer.
static ws_status_t order_escaped(const ws_command_t* command, ws_stream_t* stream) {
  const bool has_escaped = names_escaped(command);
  for (ws_stream_t* other = command->device->streams; other; other = other->next) {
    if (other == stream) continue;
    if (has_escaped) WS_TRY(ws_stream_join(stream, other, other->last_opaque));
    if (command->is_opaque) WS_TRY(ws_stream_join(stream, other, other->last_escaped));
  }
  return WS_OK;
}

ws_status_t ws_command_order(const ws_command_t* command, ws_stream_t* stream) {
  for (size_t i = 0; i < command->count; i++) {
    const ws_argument_t* argument = &command->arguments[i];
    if (!ws_argument_is_buffer(argument)) continue;
    const ws_storage_t* storage = argument->storage;
    for (const ws_use_t* use = storage->uses; use < storage->uses + storage->use_count; use++)
      if (use->stream != stream)
        WS_TRY(ws_stream_join(stream, use->stream,
                              is_exclusive(argument, stream) ? use->touched : use->wrote));
  }
  return command->device->escaped_count ? order_escaped(command, stream) : WS_OK;
}

void ws_command_stamp(const ws_command_t* command, ws_stream_t* stream) {
  const uint64_t ticket = ws_stream_advance(stream, command->name);
  if (command->is_opaque) atomic_store_explicit(&stream->last_opaque, ticket, memory_order_relaxed);
  for (size_t i = 0; i < command->count; i++) {
    const ws_argument_t* argument = &command->arguments[i];
    if (!ws_argument_is_buffer(argument)) continue;
    ws_storage_t* storage = argument->storage;
    if (storage->has_escaped) stream->last_escaped = ticket;
    ws_use_t* use = find_use(storage, stream);
    if (is_exclusive(argument, stream)) {
      storage->uses[0] = (ws_use_t){stream, ticket, ticket};
      storage->use_count = 1;
    } else if (use) {
      use->touched = ticket;
    } else {
      storage->uses[storage->use_count++] = (ws_use_t){stream, ticket, 0};
    }
  }
}

ws_raw_arguments_t ws_command_bind(const ws_command_t* command, bool is_for_real,
                                   ws_bound_t* bound) {
  for (size_t i = 0; i < command->count; i++) {
    const ws_argument_t* argument = &command->arguments[i];
    if (argument->kind < WS_ARGUMENT_COUNTER) {
      bound->values[i] = argument->kind == WS_ARGUMENT_BYTES ? (void*)argument->data : NULL;
      bound->sizes[i] = argument->size;
      continue;
    }
    bound->words[i].address =
        ws_argument_is_buffer(argument)
            ? argument->storage->memory.address + (uint64_t)argument->offset
            : atomic_fetch_add(&argument->counter->value, is_for_real ? argument->step : 0);
    bound->values[i] = &bound->words[i];
    bound->sizes[i] = sizeof bound->words[i];
  }
  return (ws_raw_arguments_t){command->count, bound->values, bound->sizes};
}

ws_place_t ws_command_place(const ws_command_t* command, ws_argument_kind_t kind) {
  for (const ws_argument_t* at = command->arguments; at < command->arguments + command->count; at++)
    if (at->kind == kind) return (ws_place_t){at->storage->memory, at->offset};
  return (ws_place_t){.memory.handle = command->span.host};
}

static ws_status_t issue(const ws_command_t* command, void* queue) {
  const ws_device_t* device = command->device;
  ws_bound_t bound;
  if (command->kind == WS_COMMAND_LAUNCH)
    return device->backend->launch(device->target, queue, &command->launch.entry->function,
                                   command->launch.geometry,
                                   ws_command_bind(command, true, &bound));
  if (command->kind == WS_COMMAND_COPY)
    return device->backend->copy(device->target, queue, command->span.direction,
                                 ws_command_place(command, WS_ARGUMENT_WRITE),
                                 ws_command_place(command, WS_ARGUMENT_READ), command->span.size);
  if (command->kind == WS_COMMAND_ZERO)
    return device->backend->zero(device->target, queue,
                                 ws_command_place(command, WS_ARGUMENT_WRITE), command->span.size);
  if (command->kind == WS_COMMAND_CALL)
    return command->call(device->target, queue, ws_command_bind(command, true, &bound).values);
  return WS_OK;
}

static ws_trace_entry_t describe(const ws_command_t* command) {
  ws_trace_entry_t entry = {.name = command->name, .device = command->device};
  if (command->kind == WS_COMMAND_LAUNCH) {
    memcpy(entry.grid, command->launch.geometry->grid, sizeof entry.grid);
    memcpy(entry.block, command->launch.geometry->block, sizeof entry.block);
  } else if (command->kind != WS_COMMAND_CALL) {
    entry.kind = WS_TRACE_COPY;
    entry.name =
        command->kind == WS_COMMAND_ZERO ? "zero" : ws_direction_names[command->span.direction];
    entry.bytes = (int64_t)command->span.size;
  }
  return entry;
}

__attribute__((cold)) static ws_status_t issue_traced(const ws_command_t* command,
                                                      ws_stream_t* stream) {
  ws_timing_t timing = {.entry = describe(command)};
  ws_timing_begin(&timing, stream);
  const ws_status_t status = issue(command, stream ? stream->queue : NULL);
  if (status)
    ws_timing_cancel(&timing);
  else
    ws_timing_end(&timing, stream);
  return status;
}

ws_status_t ws_command_issue(const ws_command_t* command, ws_stream_t* stream) {
  if (command->kind != WS_COMMAND_LAUNCH && stream) stream->surplus += WS_HEAVY_COMMAND - 1;
  return ws_is_tracing() && command->kind != WS_COMMAND_NONE
             ? issue_traced(command, stream)
             : issue(command, stream ? stream->queue : NULL);
}

ws_status_t ws_command_run(const ws_command_t* command, ws_stream_t* stream) {
  ws_device_t* device = command->device;
  const bool is_host = device->backend->is_host;
  // Another library may compile inside its call.
  const bool blocks = is_host ? !command->is_brief : command->kind == WS_COMMAND_CALL;
  if (blocks) ws_blocking_begin();
  ws_status_t status;
  if (is_host) {
    status = ws_command_issue(command, NULL);
  } else {
    ws_mutex_lock(&device->lock);
    status = ws_command_order(command, stream);
    if (!status) status = ws_command_issue(command, stream);
    if (!status) ws_command_stamp(command, stream);
    ws_mutex_unlock(&device->lock);
  }
  if (blocks) ws_blocking_end();
  return status;
}

ws_status_t ws_command_run_transfer(ws_stream_t* stream, ws_direction_t direction,
                                    ws_storage_t* storage, int64_t offset, void* host,
                                    int64_t size) {
  const ws_argument_t argument = {direction == WS_UPLOAD ? WS_ARGUMENT_WRITE : WS_ARGUMENT_READ,
                                  .storage = storage, .offset = offset};
  return ws_command_run(
      &(ws_command_t){WS_COMMAND_COPY, .device = storage->device, .count = 1,
                      .arguments = &argument, .span = {direction, (size_t)size, host}},
      stream);
}

ws_status_t ws_command_run_nothing(ws_stream_t* stream, ws_argument_kind_t kind,
                                   ws_storage_t* storage) {
  const ws_argument_t argument = {kind, .storage = storage};
  return ws_command_run(&(ws_command_t){WS_COMMAND_NONE, .device = storage->device, .count = 1,
                                        .arguments = &argument},
                        stream);
}
