// Traces from the inside. trace.c collects entries, and trace_report.c writes them out.
#ifndef WS_RUNTIME_PROFILE_TRACE_H
#define WS_RUNTIME_PROFILE_TRACE_H

#include "runtime/device/device.h"
#include "warpsmith/trace.h"

struct ws_trace_t {
  double origin;        // by the host's clock
  size_t first;         // where it starts in the process's log
  uint64_t generation;  // of that log
  size_t missed;        // entries that have no times, or for which there was no memory
  atomic_bool is_stopping, has_stopped;
  ws_trace_entry_t* entries;
  size_t count;
};

// How many traces have started and not stopped.
extern atomic_int ws_open_traces;

static inline bool ws_is_tracing(void) {
  return atomic_load_explicit(&ws_open_traces, memory_order_relaxed) != 0;
}

// What a copy in each direction is called.
extern const char* const ws_direction_names[];

// An entry whose work is being done or queued.
typedef struct ws_timing_t {
  ws_trace_entry_t entry;
  void *start, *end;  // the back end's events, until they have been read
  double asked;       // by the host's clock
  bool has_times;
} ws_timing_t;

// These bracket the work that `timing->entry` describes: on `stream`, or on the host if that is
// NULL. They may run under the device's lock, and never make the work fail.
void ws_timing_begin(ws_timing_t* timing, ws_stream_t* stream);
void ws_timing_end(ws_timing_t* timing, ws_stream_t* stream);
// In place of the second, for work that was never queued.
void ws_timing_cancel(ws_timing_t* timing);

WS_MUST_CHECK ws_status_t ws_trace_check_stopped(const ws_trace_t* trace);

#endif
