// Traces from C, while other threads work and trace.
#include <pthread.h>

#include "check.h"

enum { THREADS = 3, COPIES = 400, BYTES = 24 };

static void* copy_and_trace(void* source) {
  ws_trace_t* own;
  OK(ws_trace_start(&own));
  for (int i = 0; i < COPIES; i++) {
    ws_array_t* copy;
    OK(ws_array_convert(source, &WS_DESC(ws_array_desc_t, .ndim = 0), WS_COPY_ALWAYS, &copy));
    ws_array_release(copy);
  }
  ws_trace_release(own);  // without stopping it
  return NULL;
}

static void test_trace(void) {
  ws_trace_t* trace;
  size_t count;
  OK(ws_trace_start(&trace));
  ws_array_t* x = upload(WS_FLOAT64, 1, (int64_t[]){3}, (double[]){1, 2, 3});
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, copy_and_trace, x));
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
  REFUSED(ws_trace_count(trace, &count), WS_ERROR_VALUE, "still running");
  OK(ws_trace_stop(trace));
  REFUSED(ws_trace_stop(trace), WS_ERROR_VALUE, "already stopped");

  OK(ws_trace_count(trace, &count));
  CHECK(count == 1 + THREADS * COPIES);
  ws_trace_entry_t entry = {.struct_size = sizeof entry};
  for (size_t i = 0; i < count; i++) {
    const double earlier = entry.start;
    OK(ws_trace_entry(trace, i, &entry));
    CHECK(entry.kind == WS_TRACE_COPY && strcmp(entry.name, i ? "copy" : "upload") == 0);
    CHECK(entry.bytes == BYTES && entry.device == ws_array_device(x));
    CHECK(entry.start >= earlier && entry.seconds >= 0);
  }
  REFUSED(ws_trace_entry(trace, count, &entry), WS_ERROR_INDEX, "no entry");
  char* table;
  OK(ws_trace_table(trace, &table));
  CHECK(strstr(table, " 1200 ") && strstr(table, " upload\n"));
  ws_string_free(table);
  OK(ws_trace_save(trace, "/dev/null"));
  REFUSED(ws_trace_save(trace, "no such folder/run.json"), WS_ERROR_NO_FILE, "no such folder");
  ws_trace_release(trace);
  ws_array_release(x);
}

int main(void) {
  on_every_device(test_trace);
  return 0;
}
