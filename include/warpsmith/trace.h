// Traces: what was compiled, copied and run, by any thread on any device, and when.
#ifndef WARPSMITH_TRACE_H
#define WARPSMITH_TRACE_H

#include "warpsmith/device.h"

typedef struct ws_trace_t ws_trace_t;

// Traces may overlap, and each then holds all that happened between its own start and stop.
WS_STATUS_API ws_trace_start(ws_trace_t** out_trace);
// Waits for the traced work. If that fails, the trace still stops, and holds the work that ended.
WS_STATUS_API ws_trace_stop(ws_trace_t* trace);
// It need not have stopped.
WS_API void ws_trace_release(ws_trace_t* trace);

typedef enum ws_trace_kind_t {
  WS_TRACE_KERNEL = 0,   // or a call of a library such as cuBLAS
  WS_TRACE_COPY = 1,     // named upload, download, copy or zero
  WS_TRACE_COMPILE = 2,  // by the host's clock
  WS_TRACE_LOAD = 3,     // a program from the compile cache, likewise
} ws_trace_kind_t;

// Its strings last as long as the process.
typedef struct ws_trace_entry_t {
  size_t struct_size;
  ws_trace_kind_t kind;
  const char* name;
  ws_device_t* device;
  int stream;    // a number for the stream, or -1 for work that the host did
  int thread;    // a number for the thread that asked
  double start;  // seconds since the trace started
  double seconds;
  int64_t bytes;              // of a copy
  int64_t grid[3], block[3];  // of a launch
} ws_trace_entry_t;

// Such as "kernel". NULL for a value that is no kind.
WS_API const char* ws_trace_kind_name(ws_trace_kind_t kind);

// ---- These need a trace that has stopped ----

// Entries are in the order of their starts.
WS_STATUS_API ws_trace_count(const ws_trace_t* trace, size_t* out_count);
// Set out_entry->struct_size first.
WS_STATUS_API ws_trace_entry(const ws_trace_t* trace, size_t index, ws_trace_entry_t* out_entry);
// Writes Chrome's trace format, which Perfetto opens. A failure leaves an older file whole.
WS_STATUS_API ws_trace_save(const ws_trace_t* trace, const char* path);
// A table of the time by name, longest first. Free it with ws_string_free.
WS_STATUS_API ws_trace_table(const ws_trace_t* trace, char** out_text);

#endif
