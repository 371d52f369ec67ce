// A stopped trace as a file in Chrome's format, and as a table.
#include <inttypes.h>
#include <stdio.h>

#include "base/hooks.h"
#include "base/map.h"
#include "base/os/file.h"
#include "base/vector.h"
#include "runtime/profile/trace.h"

enum { WRITE_BYTES = 1 << 20 };

const char* ws_trace_kind_name(ws_trace_kind_t kind) {
  static const char* const names[] = {"kernel", "copy", "compile", "load"};
  return (unsigned)kind < WS_COUNT_OF(names) ? names[kind] : NULL;
}

// ---- Chrome's format. A device is a process there, and a stream or a thread of ours a thread.

typedef struct track_t {
  int process, thread;
} track_t;

static void keep(void* value) { (void)value; }

static track_t track_of(const ws_trace_entry_t* entry) {
  return (track_t){entry->device->number + 1,
                   entry->stream < 0 ? 2 * entry->thread + 2 : 2 * entry->stream + 1};
}

static ws_status_t name_track_once(const ws_trace_entry_t* entry, ws_map_t* named,
                                   ws_text_t* text) {
  const track_t track = track_of(entry);
  if (ws_map_find(named, &track, sizeof track)) return WS_OK;
  char device[sizeof entry->device->id + sizeof entry->device->target->name + 2];
  snprintf(device, sizeof device, "%s %s", entry->device->id, entry->device->target->name);
  ws_text_printf(text, "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":",
                 track.process);
  ws_text_quote(text, device);
  ws_text_printf(text,
                 "}},\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%d,\"args\":{"
                 "\"name\":\"%s %d\"}},\n",
                 track.process, track.thread, entry->stream < 0 ? "host thread" : "stream",
                 entry->stream < 0 ? entry->thread : entry->stream);
  void* present = named;
  return ws_map_add(named, &track, sizeof track, keep, &present);
}

// Integers only, since the locale may write a comma in a fraction.
static void write_microseconds(ws_text_t* text, const char* name, double seconds) {
  const int64_t nanoseconds = (int64_t)(WS_MAX(seconds, 0) * 1e9 + 0.5);
  ws_text_printf(text, ",\"%s\":%" PRId64 ".%03d", name, nanoseconds / 1000,
                 (int)(nanoseconds % 1000));
}

static void write_extents(ws_text_t* text, const char* name, const int64_t* extents) {
  ws_text_printf(text, ",\"%s\":[%" PRId64 ",%" PRId64 ",%" PRId64 "]", name, extents[0],
                 extents[1], extents[2]);
}

static void write_entry(const ws_trace_entry_t* entry, ws_text_t* text) {
  const track_t track = track_of(entry);
  ws_text_append(text, "{\"ph\":\"X\",\"name\":");
  ws_text_quote(text, entry->name);
  ws_text_printf(text, ",\"cat\":\"%s\",\"pid\":%d,\"tid\":%d", ws_trace_kind_name(entry->kind),
                 track.process, track.thread);
  write_microseconds(text, "ts", entry->start);
  write_microseconds(text, "dur", entry->seconds);
  ws_text_printf(text, ",\"args\":{\"device\":\"%s\"", entry->device->id);
  if (entry->bytes) ws_text_printf(text, ",\"bytes\":%" PRId64, entry->bytes);
  if (entry->grid[0]) write_extents(text, "grid", entry->grid);
  if (entry->block[0]) write_extents(text, "block", entry->block);
  ws_text_append(text, "}}");
}

static ws_status_t flush(ws_text_t* text, ws_file_t* file) {
  WS_TRY(ws_text_status(text));
  WS_TRY(ws_file_write(file, text->data, text->size));
  ws_text_truncate(text, 0);
  return WS_OK;
}

static ws_status_t write_trace(const ws_trace_t* trace, ws_map_t* named, ws_text_t* text,
                               ws_file_t* file) {
  ws_text_append(text, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
  for (size_t i = 0; i < trace->count; i++) {
    WS_TRY(name_track_once(&trace->entries[i], named, text));
    write_entry(&trace->entries[i], text);
    ws_text_append(text, i + 1 < trace->count ? ",\n" : "\n");
    if (text->size > WRITE_BYTES) WS_TRY(flush(text, file));
  }
  ws_text_append(text, "]}\n");
  WS_TRY(flush(text, file));
  return ws_file_commit(file, WS_FILE_DURABLE);
}

ws_status_t ws_trace_save(const ws_trace_t* trace, const char* path) {
  WS_REQUIRE(trace && path);
  WS_TRY(ws_trace_check_stopped(trace));
  ws_file_t file;
  ws_map_t named = {NULL};
  ws_text_t text = {0};
  ws_blocking_begin();
  ws_status_t status = ws_file_create(path, WS_FILE_DURABLE, &file);
  if (!status) {
    status = write_trace(trace, &named, &text, &file);
    ws_file_close(&file);
  }
  ws_blocking_end();
  ws_map_free(&named, keep);
  ws_text_free(&text);
  return status;
}

// ---- The table ----

// `sum` has the time and bytes of all of its entries.
typedef struct row_t {
  ws_trace_entry_t sum;
  size_t count;
  double longest;
} row_t;

typedef struct table_t {
  row_t* rows;
  size_t count, capacity;
} table_t;

// Programs are summed by kind, since each is compiled once. Equal names are one pointer.
static ws_status_t add_to_table(table_t* table, ws_trace_entry_t entry) {
  if (entry.kind == WS_TRACE_COMPILE) entry.name = "(compiling)";
  if (entry.kind == WS_TRACE_LOAD) entry.name = "(loading from the cache)";
  size_t at = table->count;
  while (at && (table->rows[at - 1].sum.name != entry.name ||
                table->rows[at - 1].sum.device != entry.device))
    at--;
  if (!at) {
    if (!WS_RESERVE(table->rows, table->count, table->capacity)) return WS_FAIL_HOST_MEMORY();
    table->rows[table->count++] = (row_t){.sum = {.name = entry.name, .device = entry.device}};
    at = table->count;
  }
  row_t* row = &table->rows[at - 1];
  row->count++;
  row->sum.seconds += entry.seconds;
  row->sum.bytes += entry.bytes;
  row->longest = WS_MAX(row->longest, entry.seconds);
  return WS_OK;
}

static int longest_first(const void* first, const void* second) {
  const row_t *a = first, *b = second;
  return (a->sum.seconds < b->sum.seconds) - (a->sum.seconds > b->sum.seconds);
}

static void write_table(const table_t* table, ws_text_t* text) {
  double total = 0;
  for (size_t i = 0; i < table->count; i++) total += table->rows[i].sum.seconds;
  ws_text_printf(text, "%10s %6s %8s %11s %11s %7s  %-9s %s\n", "total ms", "share", "calls",
                 "mean us", "longest us", "GB/s", "device", "name");
  for (size_t i = 0; i < table->count; i++) {
    const row_t* row = &table->rows[i];
    const double seconds = row->sum.seconds;
    char rate[32] = "";
    if (row->sum.bytes && seconds > 0)
      snprintf(rate, sizeof rate, "%.1f", 1e-9 * (double)row->sum.bytes / seconds);
    ws_text_printf(text, "%10.3f %5.1f%% %8zu %11.1f %11.1f %7s  %-9s %s\n", 1e3 * seconds,
                   total > 0 ? 100 * seconds / total : 0, row->count,
                   1e6 * seconds / (double)row->count, 1e6 * row->longest, rate,
                   row->sum.device->id, row->sum.name);
  }
}

ws_status_t ws_trace_table(const ws_trace_t* trace, char** out_text) {
  WS_REQUIRE(trace && out_text);
  WS_TRY(ws_trace_check_stopped(trace));
  table_t table = {0};
  ws_status_t status = WS_OK;
  for (size_t i = 0; i < trace->count && !status; i++)
    status = add_to_table(&table, trace->entries[i]);
  if (table.count) qsort(table.rows, table.count, sizeof *table.rows, longest_first);
  ws_text_t text = {0};
  write_table(&table, &text);
  free(table.rows);
  if (trace->missed)
    ws_text_printf(&text, "Left out: %zu that did not end, or could not be timed.\n",
                   trace->missed);
  if (!status) status = ws_text_status(&text);
  if (status)
    ws_text_free(&text);
  else
    *out_text = text.data;
  return status;
}
