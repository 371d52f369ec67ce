// A piece of work as data, and the three steps that queue it: order, issue, stamp.
#ifndef WS_RUNTIME_QUEUE_COMMAND_H
#define WS_RUNTIME_QUEUE_COMMAND_H

#include "runtime/queue/stream.h"
#include "runtime/queue/submit.h"

typedef enum ws_command_kind_t {
  WS_COMMAND_LAUNCH,
  WS_COMMAND_COPY,
  WS_COMMAND_ZERO,
  WS_COMMAND_CALL,
  WS_COMMAND_NONE,  // only names buffers, for work that is queued in another way
} ws_command_kind_t;

// The bytes of a copy or a fill. Its arguments are what it reads and writes, at their offsets. A
// copy that has only one has `host` at its other end.
typedef struct ws_span_t {
  ws_direction_t direction;
  size_t size;
  void* host;
} ws_span_t;

// It borrows all that it points to. The functions here take one whose arguments name storage.
typedef struct ws_command_t {
  ws_command_kind_t kind;
  bool is_brief;   // on the host: over sooner than the host program's lock could change hands
  bool is_opaque;  // runs a user's code, which may touch escaped buffers that it does not name
  ws_device_t* device;
  const char* name;  // of the kernel or call
  size_t count;
  const ws_argument_t* arguments;
  union {
    struct {
      const ws_entry_t* entry;
      const ws_geometry_t* geometry;
    } launch;
    ws_span_t span;
    ws_call_t call;
  };
} ws_command_t;

// Room for arguments as a back end takes them.
typedef struct ws_bound_t {
  void* values[WS_MAX_ARGUMENTS];
  size_t sizes[WS_MAX_ARGUMENTS];
  ws_memory_t words[WS_MAX_ARGUMENTS];
} ws_bound_t;

// The end of a copy or a fill that is read, or that is written.
ws_place_t ws_command_place(const ws_command_t* command, ws_argument_kind_t kind);

// Counters advance only if `is_for_real`.
ws_raw_arguments_t ws_command_bind(const ws_command_t* command, bool is_for_real,
                                   ws_bound_t* bound);

// Except on the host, the three steps need the device's lock, which is held from first to last.

// Makes `stream` wait for the work of other streams that conflicts with the command.
WS_MUST_CHECK ws_status_t ws_command_order(const ws_command_t* command, ws_stream_t* stream);
// Hands it to the back end, and to any trace. The host takes a NULL stream.
WS_MUST_CHECK ws_status_t ws_command_issue(const ws_command_t* command, ws_stream_t* stream);
// Gives it a ticket, and notes that in its buffers.
void ws_command_stamp(const ws_command_t* command, ws_stream_t* stream);

// All three, on that stream and past any recording. The status is the back end's own.
WS_MUST_CHECK ws_status_t ws_command_run(const ws_command_t* command, ws_stream_t* stream);

// The same as a caller needs it: it keeps pace, and tries again if memory lacks.
WS_MUST_CHECK ws_status_t ws_submit_to(const ws_command_t* command, ws_stream_t* stream);
// Runs a copy between storage and other host memory, likewise.
WS_MUST_CHECK ws_status_t ws_command_run_transfer(ws_stream_t* stream, ws_direction_t direction,
                                                  ws_storage_t* storage, int64_t offset, void* host,
                                                  int64_t size);
// Only orders the stream after others' work, as if it read or wrote the storage.
WS_MUST_CHECK ws_status_t ws_command_run_nothing(ws_stream_t* stream, ws_argument_kind_t kind,
                                                 ws_storage_t* storage);

// A copy that owns all but its buffers or storage. NULL if there is no memory.
ws_command_t* ws_command_copy(const ws_command_t* command);
void ws_command_free(ws_command_t* command);

#endif
