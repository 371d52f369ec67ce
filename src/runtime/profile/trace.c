// Collects the entries of all open traces in one log, and puts them on the host's clock.
#include "runtime/profile/trace.h"

#include "base/os/system.h"
#include "base/vector.h"
#include "runtime/queue/pending.h"
#include "runtime/queue/stream.h"

// Beyond this many timings, those that are over give their events back.
enum { MAX_UNREAD = 256 };

// A driver only gives the time between two events, and CUDA's has 24 bits. So times count from an
// anchor, which moves on once it is this many seconds old.
static const double anchor_seconds = 1;

typedef struct device_clock_t {
  ws_device_t* device;
  void* anchor;
  double anchor_time;
  // What turns the device's time into the host's. No work starts before it was asked for, so this
  // is the least that says none did. It is exact if the device was ever idle.
  double offset;
} device_clock_t;

typedef struct log_t {
  ws_timing_t* timings;
  size_t count, capacity, first_unread;
  size_t dropped;
  device_clock_t* clocks;
  size_t clock_count, clock_capacity;
} log_t;

atomic_int ws_open_traces;
const char* const ws_direction_names[] = {
    [WS_UPLOAD] = "upload", [WS_DOWNLOAD] = "download", [WS_WITHIN_DEVICE] = "copy"};

static ws_mutex_t lock = WS_MUTEX_INIT;  // may be taken under a device's
static log_t the_log;
static uint64_t generation;  // changes when the log is emptied

static void free_event(const ws_device_t* device, void** event) {
  if (*event && device->is_usable) device->backend->event_free(device->target, *event);
  *event = NULL;
}

void ws_timing_cancel(ws_timing_t* timing) {
  free_event(timing->entry.device, &timing->start);
  free_event(timing->entry.device, &timing->end);
}

static device_clock_t* find_clock(const ws_device_t* device) {
  for (size_t i = 0; i < the_log.clock_count; i++)
    if (the_log.clocks[i].device == device) return &the_log.clocks[i];
  return NULL;
}

static bool add_clock(ws_device_t* device) {
  if (find_clock(device)) return true;
  if (!WS_RESERVE(the_log.clocks, the_log.clock_count, the_log.clock_capacity)) return false;
  the_log.clocks[the_log.clock_count++] = (device_clock_t){.device = device};
  return true;
}

static ws_status_t read_times(ws_timing_t* timing) {
  ws_trace_entry_t* entry = &timing->entry;
  const ws_device_t* device = entry->device;
  device_clock_t* clock = find_clock(device);
  const bool is_first = !clock->anchor;
  double since = 0;
  WS_TRY(
      device->backend->event_elapsed(device->target, timing->start, timing->end, &entry->seconds));
  if (!is_first)
    WS_TRY(device->backend->event_elapsed(device->target, clock->anchor, timing->start, &since));
  entry->start = clock->anchor_time + since;
  if (is_first || timing->asked - entry->start > clock->offset)
    clock->offset = timing->asked - entry->start;
  if (is_first || since > anchor_seconds) {
    free_event(device, &clock->anchor);
    clock->anchor = timing->start;
    clock->anchor_time = entry->start;
    timing->start = NULL;
  }
  return WS_OK;
}

// False while its work goes on. A failure here is met again, and reported, by the next wait.
static bool settle(ws_timing_t* timing) {
  if (!timing->end) return true;
  const ws_device_t* device = timing->entry.device;
  bool is_done;
  if (device->is_usable && !device->backend->event_query(device->target, timing->end, &is_done)) {
    if (!is_done) return false;
    timing->has_times = !read_times(timing);
  }
  ws_timing_cancel(timing);
  return true;
}

static int thread_number(void) {
  static atomic_int count;
  static _Thread_local int number;
  if (!number) number = ++count;
  return number - 1;
}

static void* mark(ws_stream_t* stream) {
  const ws_device_t* device = stream->device;
  void* event = NULL;
  stream->surplus += WS_HEAVY_COMMAND;
  return device->backend->event_create(device->target, stream->queue, true, &event) ? NULL : event;
}

void ws_timing_begin(ws_timing_t* timing, ws_stream_t* stream) {
  timing->entry.stream = stream ? stream->number : -1;
  timing->entry.thread = thread_number();
  timing->asked = ws_clock_seconds();
  if (stream) timing->start = mark(stream);
}

void ws_timing_end(ws_timing_t* timing, ws_stream_t* stream) {
  if (!stream) {
    timing->entry.start = timing->asked;
    timing->entry.seconds = ws_clock_seconds() - timing->asked;
    timing->has_times = true;
  } else if (timing->start && !(timing->end = mark(stream))) {
    ws_timing_cancel(timing);
  }
  ws_mutex_lock(&lock);
  if (ws_open_traces && (!stream || add_clock(stream->device)) &&
      WS_RESERVE(the_log.timings, the_log.count, the_log.capacity)) {
    the_log.timings[the_log.count++] = *timing;
    while (the_log.count - the_log.first_unread > MAX_UNREAD &&
           settle(&the_log.timings[the_log.first_unread]))
      the_log.first_unread++;
  } else {
    the_log.dropped += ws_open_traces != 0;
    ws_timing_cancel(timing);
  }
  ws_mutex_unlock(&lock);
}

// A child's traces start afresh. Another thread may have been changing the log, so it is left be.
static void reset_in_child(void) {
  ws_mutex_init(&lock);
  the_log = (log_t){0};
  ws_open_traces = 0;
  generation++;
}

ws_status_t ws_trace_start(ws_trace_t** out_trace) {
  WS_REQUIRE(out_trace);
  WS_TRY(ws_pending_issue(NULL, NULL));
  static atomic_bool watches_forks;
  if (!atomic_exchange(&watches_forks, true)) ws_process_at_fork(reset_in_child);
  ws_trace_t* trace = ws_calloc(1, sizeof *trace);
  if (!trace) return WS_FAIL_HOST_MEMORY();
  ws_mutex_lock(&lock);
  trace->origin = ws_clock_seconds();
  trace->first = the_log.count;
  trace->generation = generation;
  trace->missed = -the_log.dropped;
  ws_open_traces++;
  ws_mutex_unlock(&lock);
  *out_trace = trace;
  return WS_OK;
}

// Needs the lock.
static void leave_log(void) {
  if (--ws_open_traces) return;
  for (size_t i = the_log.first_unread; i < the_log.count; i++)
    ws_timing_cancel(&the_log.timings[i]);
  for (size_t i = 0; i < the_log.clock_count; i++)
    free_event(the_log.clocks[i].device, &the_log.clocks[i].anchor);
  free(the_log.timings);
  free(the_log.clocks);
  the_log = (log_t){0};
  generation++;
}

static ws_status_t wait_for_devices(void) {
  for (size_t i = 0;; i++) {
    ws_mutex_lock(&lock);
    ws_device_t* device = i < the_log.clock_count ? the_log.clocks[i].device : NULL;
    ws_mutex_unlock(&lock);
    if (!device) return WS_OK;
    if (device->is_usable) WS_TRY(ws_device_wait(device));
  }
}

// Needs the lock.
static ws_status_t copy_entries(ws_trace_t* trace, size_t end) {
  trace->missed += the_log.dropped;
  trace->entries = ws_calloc(end - trace->first + 1, sizeof *trace->entries);
  if (!trace->entries) return WS_FAIL_HOST_MEMORY();
  for (size_t i = trace->first; i < end; i++) settle(&the_log.timings[i]);
  for (size_t i = trace->first; i < end; i++) {
    const ws_timing_t* timing = &the_log.timings[i];
    trace->missed += !timing->has_times;
    if (!timing->has_times || timing->asked < trace->origin) continue;
    ws_trace_entry_t* entry = &trace->entries[trace->count++];
    *entry = timing->entry;
    entry->start += (entry->stream < 0 ? 0 : find_clock(entry->device)->offset) - trace->origin;
  }
  return WS_OK;
}

static int by_start(const void* first, const void* second) {
  const ws_trace_entry_t *a = first, *b = second;
  return (a->start > b->start) - (a->start < b->start);
}

ws_status_t ws_trace_stop(ws_trace_t* trace) {
  WS_REQUIRE(trace);
  WS_IGNORE(ws_pending_issue(NULL, NULL));
  if (atomic_exchange(&trace->is_stopping, true))
    return WS_FAIL(WS_ERROR_VALUE, "the trace has already stopped");
  ws_mutex_lock(&lock);
  const size_t end = the_log.count;
  const bool is_inherited = trace->generation != generation;
  ws_mutex_unlock(&lock);
  ws_status_t status = WS_OK;
  if (is_inherited) {
    trace->missed = 0;
  } else {
    status = wait_for_devices();
    ws_text_t failure = {0};  // reading the events may replace the message
    if (status) ws_text_append(&failure, ws_last_error());
    ws_mutex_lock(&lock);
    const ws_status_t copied = copy_entries(trace, end);
    leave_log();
    ws_mutex_unlock(&lock);
    status = status ? WS_FAIL_WITH_TEXT(status, &failure) : copied;
  }
  if (trace->count) qsort(trace->entries, trace->count, sizeof *trace->entries, by_start);
  trace->has_stopped = true;
  return status;
}

void ws_trace_release(ws_trace_t* trace) {
  if (!trace) return;
  ws_mutex_lock(&lock);
  if (!trace->is_stopping && trace->generation == generation) leave_log();
  ws_mutex_unlock(&lock);
  free(trace->entries);
  free(trace);
}

ws_status_t ws_trace_check_stopped(const ws_trace_t* trace) {
  return trace->has_stopped
             ? WS_OK
             : WS_FAIL(WS_ERROR_VALUE, "the trace is still running; read it once it has stopped");
}

ws_status_t ws_trace_count(const ws_trace_t* trace, size_t* out_count) {
  WS_REQUIRE(trace && out_count);
  WS_TRY(ws_trace_check_stopped(trace));
  *out_count = trace->count;
  return WS_OK;
}

ws_status_t ws_trace_entry(const ws_trace_t* trace, size_t index, ws_trace_entry_t* out_entry) {
  WS_REQUIRE(trace && out_entry);
  WS_TRY(ws_trace_check_stopped(trace));
  if (index >= trace->count)
    return WS_FAIL(WS_ERROR_INDEX, "there is no entry %zu in a trace of %zu", index, trace->count);
  return ws_desc_write(&trace->entries[index], sizeof *out_entry, out_entry);
}
