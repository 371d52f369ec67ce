// The one point through which all work reaches a device. Each command says which buffers it reads
// and writes, and is ordered here after the work of other streams that conflicts with it.
#ifndef WS_RUNTIME_QUEUE_SUBMIT_H
#define WS_RUNTIME_QUEUE_SUBMIT_H

#include "runtime/compile/program.h"
#include "runtime/memory/buffer.h"
#include "runtime/queue/counter.h"
#include "runtime/queue/pending.h"

enum { WS_MAX_ARGUMENTS = 256 };

typedef enum ws_argument_kind_t {
  WS_ARGUMENT_BYTES,
  WS_ARGUMENT_LOCAL,    // `size` bytes of OpenCL local memory
  WS_ARGUMENT_COUNTER,  // the counter's value, as 64 bits; it then advances by `step`
  WS_ARGUMENT_READ,
  WS_ARGUMENT_WRITE,  // and perhaps read
} ws_argument_kind_t;

typedef struct ws_argument_t {
  ws_argument_kind_t kind;
  union {
    const void* data;
    ws_buffer_t* buffer;
    ws_storage_t* storage;  // in its place, once the command has passed the gate
    ws_counter_t* counter;
  };
  union {
    size_t size;
    uint64_t step;
    int64_t offset;  // into the buffer; must be 0 where the back end has no addresses
  };
} ws_argument_t;

static inline ws_argument_t ws_argument_bytes(const void* data, size_t size) {
  return (ws_argument_t){WS_ARGUMENT_BYTES, .data = data, .size = size};
}

static inline ws_argument_t ws_argument_read(ws_buffer_t* buffer, int64_t offset) {
  return (ws_argument_t){WS_ARGUMENT_READ, .buffer = buffer, .offset = offset};
}

static inline ws_argument_t ws_argument_write(ws_buffer_t* buffer, int64_t offset) {
  return (ws_argument_t){WS_ARGUMENT_WRITE, .buffer = buffer, .offset = offset};
}

static inline ws_argument_t ws_argument_counter(ws_counter_t* counter, uint64_t step) {
  return (ws_argument_t){WS_ARGUMENT_COUNTER, .counter = counter, .step = step};
}

static inline bool ws_argument_is_buffer(const ws_argument_t* argument) {
  return argument->kind >= WS_ARGUMENT_READ;
}

static inline ws_access_t ws_argument_access(const ws_argument_t* argument) {
  return argument->kind == WS_ARGUMENT_READ ? WS_ACCESS_READ : WS_ACCESS_WRITE;
}

// Commands go to the calling thread's current stream, or to its recording if it has one. They keep
// none of the caller's memory. One that touches pending work may wait with it.

WS_MUST_CHECK ws_status_t ws_submit(const ws_command_t* command);

WS_MUST_CHECK ws_status_t ws_submit_launch(const ws_entry_t* entry, const ws_geometry_t* geometry,
                                           size_t count, const ws_argument_t* arguments);

// The two ranges are on one device, and do not overlap.
WS_MUST_CHECK ws_status_t ws_submit_copy(ws_buffer_t* to, int64_t to_offset, ws_buffer_t* from,
                                         int64_t from_offset, int64_t size);

WS_MUST_CHECK ws_status_t ws_submit_zero(ws_buffer_t* buffer, int64_t offset, int64_t size);

// Queues work through another library, on the driver's `queue`, or on the host does it. Each value
// points to an argument's bytes, a ws_memory_t for a buffer. Except on the host, it runs under the
// device's lock, and so must submit nothing. Each replay calls it again.
typedef ws_status_t (*ws_call_t)(ws_target_t* target, void* queue, void* const* values);

// `name` is for messages, and lives as long as the process.
WS_MUST_CHECK ws_status_t ws_submit_call(ws_device_t* device, const char* name, ws_call_t call,
                                         size_t count, const ws_argument_t* arguments);

// A copy between a buffer and pinned memory, as ws_pinned_find gives it. Nothing waits for it.
WS_MUST_CHECK ws_status_t ws_submit_pinned_copy(ws_direction_t direction, ws_buffer_t* buffer,
                                                int64_t offset, ws_buffer_t* pinned, void* host,
                                                int64_t size);

// These return once the host memory has been read or written. A recording keeps an upload's values,
// and refuses a download.
WS_MUST_CHECK ws_status_t ws_submit_upload(ws_buffer_t* to, int64_t offset, const void* from,
                                           int64_t size);
WS_MUST_CHECK ws_status_t ws_submit_download(void* to, ws_buffer_t* from, int64_t offset,
                                             int64_t size);

#endif
