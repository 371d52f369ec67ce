// Commands that outlive the call that made them.
#include <string.h>

#include "base/integer.h"
#include "base/memory.h"
#include "runtime/queue/command.h"

enum { BYTES_ALIGNMENT = 16 };

// One allocation, which goes on with the arguments' bytes.
typedef struct recorded_t {
  ws_command_t command;
  ws_entry_t entry;
  ws_geometry_t geometry;
  ws_argument_t arguments[];
} recorded_t;

static size_t padded(size_t size) { return (size_t)ws_round_up((int64_t)size, BYTES_ALIGNMENT); }

ws_command_t* ws_command_copy(const ws_command_t* command) {
  const size_t head = padded(sizeof(recorded_t) + command->count * sizeof(ws_argument_t));
  size_t size = head;
  for (size_t i = 0; i < command->count; i++)
    if (command->arguments[i].kind == WS_ARGUMENT_BYTES) size += padded(command->arguments[i].size);
  recorded_t* copy = ws_malloc(size);
  if (!copy) return NULL;
  copy->command = *command;
  copy->command.arguments = copy->arguments;
  if (command->kind == WS_COMMAND_LAUNCH) {
    copy->entry = *command->launch.entry;
    copy->geometry = *command->launch.geometry;
    copy->command.launch.entry = &copy->entry;
    copy->command.launch.geometry = &copy->geometry;
    ws_refcount_retain(&copy->entry.program->references);
  }
  char* bytes = (char*)copy + head;
  for (size_t i = 0; i < command->count; i++) {
    ws_argument_t* argument = &copy->arguments[i];
    *argument = command->arguments[i];
    if (argument->kind == WS_ARGUMENT_COUNTER) ws_refcount_retain(&argument->counter->references);
    if (argument->kind != WS_ARGUMENT_BYTES) continue;
    argument->data = memcpy(bytes, argument->data, argument->size);
    bytes += padded(argument->size);
  }
  return &copy->command;
}

void ws_command_free(ws_command_t* command) {
  for (size_t i = 0; i < command->count; i++)
    if (command->arguments[i].kind == WS_ARGUMENT_COUNTER)
      ws_counter_release(command->arguments[i].counter);
  if (command->kind == WS_COMMAND_LAUNCH) ws_program_release(command->launch.entry->program);
  free(command);
}
