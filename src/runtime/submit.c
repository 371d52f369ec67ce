#include "runtime/submit.h"

#include "base/hooks.h"
#include "runtime/current.h"
#include "runtime/stream.h"

// Host work smaller than this is over sooner than the host program's lock could change hands.
enum { BRIEF_BYTES = 64 << 10 };

typedef struct command_t {
  ws_device_t* device;
  size_t count;
  const ws_argument_t* arguments;  // of a copy: its buffers
  bool is_brief;                   // on the host
  // A launch:
  const ws_entry_t* entry;
  const ws_geometry_t* geometry;
  // A copy:
  ws_direction_t direction;
  ws_place_t to, from;
  size_t size;
} command_t;

static bool is_buffer(const ws_argument_t* argument) { return argument->kind >= WS_ARGUMENT_READ; }

static ws_use_t* find_use(ws_buffer_t* buffer, const ws_stream_t* stream) {
  for (int i = 0; i < buffer->use_count; i++)
    if (buffer->uses[i].stream == stream) return &buffer->uses[i];
  return NULL;
}

// A reader for which the buffer has no room counts as a writer, which replaces all earlier uses.
static bool is_exclusive(const ws_argument_t* argument, const ws_stream_t* stream) {
  return argument->kind == WS_ARGUMENT_WRITE ||
         (argument->buffer->use_count == WS_MAX_BUFFER_USES && !find_use(argument->buffer, stream));
}

// Makes `stream` wait for the work of other streams that conflicts with the command.
static ws_status_t order(const command_t* command, ws_stream_t* stream) {
  for (size_t i = 0; i < command->count; i++) {
    const ws_argument_t* argument = &command->arguments[i];
    if (!is_buffer(argument)) continue;
    const ws_buffer_t* buffer = argument->buffer;
    for (const ws_use_t* use = buffer->uses; use < buffer->uses + buffer->use_count; use++)
      if (use->stream != stream)
        WS_TRY(ws_stream_join(stream, use->stream,
                              is_exclusive(argument, stream) ? use->touched : use->wrote));
  }
  return WS_OK;
}

// Gives the command, which is now queued, a ticket, and notes it in its buffers.
static void stamp(const command_t* command, ws_stream_t* stream) {
  const uint64_t ticket = atomic_load_explicit(&stream->submitted, memory_order_relaxed) + 1;
  atomic_store_explicit(&stream->submitted, ticket, memory_order_release);
  for (size_t i = 0; i < command->count; i++) {
    const ws_argument_t* argument = &command->arguments[i];
    if (!is_buffer(argument)) continue;
    ws_buffer_t* buffer = argument->buffer;
    ws_use_t* use = find_use(buffer, stream);
    if (is_exclusive(argument, stream)) {
      buffer->uses[0] = (ws_use_t){stream, ticket, ticket};
      buffer->use_count = 1;
    } else if (use) {
      use->touched = ticket;
    } else {
      buffer->uses[buffer->use_count++] = (ws_use_t){stream, ticket, 0};
    }
  }
}

static ws_status_t issue(const command_t* command, void* queue) {
  const ws_device_t* device = command->device;
  if (!command->entry)
    return device->backend->copy(device->target, queue, command->direction, command->to,
                                 command->from, command->size);

  void* values[WS_MAX_ARGUMENTS];
  size_t sizes[WS_MAX_ARGUMENTS];
  ws_memory_t pointers[WS_MAX_ARGUMENTS];
  for (size_t i = 0; i < command->count; i++) {
    const ws_argument_t* argument = &command->arguments[i];
    if (is_buffer(argument)) {
      pointers[i].address = argument->buffer->memory.address + (uint64_t)argument->offset;
      values[i] = &pointers[i];
      sizes[i] = sizeof pointers[i];
    } else {
      values[i] = argument->kind == WS_ARGUMENT_BYTES ? (void*)argument->data : NULL;
      sizes[i] = argument->size;
    }
  }
  return device->backend->launch(device->target, queue, &command->entry->function,
                                 command->geometry,
                                 (ws_raw_arguments_t){command->count, values, sizes});
}

static ws_status_t issue_blocking(const command_t* command, void* queue) {
  ws_blocking_begin();
  const ws_status_t status = issue(command, queue);
  ws_blocking_end();
  return status;
}

static ws_status_t submit(const command_t* command) {
  ws_device_t* device = command->device;
  if (device->backend->is_host)
    return command->is_brief ? issue(command, NULL) : issue_blocking(command, NULL);

  ws_stream_t* stream = ws_stream_current(device);
  const bool waits = !command->entry && command->direction != WS_WITHIN_DEVICE;
  ws_mutex_lock(&device->lock);
  ws_status_t status = order(command, stream);
  if (!status && waits) {
    // Other threads go on meanwhile, so the buffers may have new uses to order before stamping.
    ws_mutex_unlock(&device->lock);
    status = issue_blocking(command, stream->queue);
    if (status || command->direction == WS_DOWNLOAD) return status;
    ws_mutex_lock(&device->lock);
    status = order(command, stream);
  } else if (!status) {
    status = issue(command, stream->queue);
  }
  if (!status) stamp(command, stream);
  ws_mutex_unlock(&device->lock);
  return status;
}

ws_status_t ws_submit_launch(const ws_entry_t* entry, const ws_geometry_t* geometry, size_t count,
                             const ws_argument_t* arguments) {
  // Planners give a built-in kernel one block only for little work. A user's may take any time.
  const bool is_brief = entry->program->is_builtin && geometry->grid[0] == 1;
  return submit(&(command_t){entry->program->device, count, arguments, is_brief, .entry = entry,
                             .geometry = geometry});
}

static ws_status_t submit_copy(ws_direction_t direction, ws_place_t to, ws_place_t from,
                               int64_t size, size_t count, const ws_argument_t* buffers) {
  if (!size) return WS_OK;
  return submit(&(command_t){buffers->buffer->device, count, buffers, size < BRIEF_BYTES,
                             .direction = direction, .to = to, .from = from, .size = (size_t)size});
}

ws_status_t ws_submit_copy(ws_buffer_t* to, int64_t to_offset, ws_buffer_t* from,
                           int64_t from_offset, int64_t size) {
  const ws_argument_t buffers[] = {ws_argument_read(from, 0), ws_argument_write(to, 0)};
  return submit_copy(WS_WITHIN_DEVICE, (ws_place_t){to->memory, to_offset},
                     (ws_place_t){from->memory, from_offset}, size, 2, buffers);
}

ws_status_t ws_submit_upload(ws_buffer_t* to, int64_t offset, const void* from, int64_t size) {
  const ws_argument_t buffer = ws_argument_write(to, 0);
  return submit_copy(WS_UPLOAD, (ws_place_t){to->memory, offset},
                     (ws_place_t){.memory.handle = (void*)from}, size, 1, &buffer);
}

ws_status_t ws_submit_download(void* to, ws_buffer_t* from, int64_t offset, int64_t size) {
  const ws_argument_t buffer = ws_argument_read(from, 0);
  return submit_copy(WS_DOWNLOAD, (ws_place_t){.memory.handle = to},
                     (ws_place_t){from->memory, offset}, size, 1, &buffer);
}
