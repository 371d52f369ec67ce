// What a device says once a kernel's fault has lost it, or a fork has left it behind.
#include <string.h>

#include "runtime/queue/stream.h"

enum { MAX_NAMES = 16 };

typedef struct suspects_t {
  int count;
  const char* names[MAX_NAMES];
  bool has_more;
} suspects_t;

static void add_suspect(suspects_t* suspects, const char* name) {
  for (int i = 0; i < suspects->count; i++)
    if (strcmp(suspects->names[i], name) == 0) return;
  if (suspects->count < MAX_NAMES)
    suspects->names[suspects->count++] = name;
  else
    suspects->has_more = true;
}

// Needs the device's lock.
static void write_suspects(const ws_device_t* device, ws_text_t* text) {
  suspects_t suspects = {0};
  for (const ws_stream_t* stream = device->streams; stream; stream = stream->next) {
    const uint64_t last = stream->submitted, done = stream->completed,
                   remembered = WS_MIN(last - done, (uint64_t)WS_REMEMBERED_NAMES);
    suspects.has_more |= remembered < last - done;
    for (uint64_t ticket = last - remembered + 1; ticket <= last; ticket++) {
      const char* name = stream->names[ticket % WS_REMEMBERED_NAMES];
      if (name) add_suspect(&suspects, name);
    }
  }
  if (!suspects.count && !suspects.has_more) {
    ws_text_append(text,
                   "Warpsmith launched no kernel since the last good synchronisation, so another "
                   "library's may be at fault.");
    return;
  }
  ws_text_append(text, "Launched since the last good synchronisation: ");
  for (int i = 0; i < suspects.count; i++)
    ws_text_printf(text, "%s%s", i ? ", " : "", suspects.names[i]);
  if (suspects.has_more) ws_text_append(text, suspects.count ? ", and others" : "many kernels");
  ws_text_append(text, ".");
}

void ws_device_lose(ws_device_t* device) {
  ws_mutex_lock(&device->lock);
  if (!device->fault) {
    ws_text_t text = {0};
    ws_text_printf(&text, "a kernel failed on %s: %s. ", device->id, ws_last_error());
    write_suspects(device, &text);
    if (text.failed) ws_text_free(&text);
    device->fault = text.data ? text.data : "a kernel failed.";
    device->is_usable = false;
  }
  ws_mutex_unlock(&device->lock);
}

ws_status_t ws_device_refuse(ws_device_t* device) {
  if (device->is_inherited)
    return WS_FAIL(WS_ERROR_DEVICE_UNAVAILABLE,
                   "%s cannot be used in this process, which was forked after its driver had "
                   "started. Start processes with 'spawn' or 'forkserver', as in "
                   "multiprocessing.get_context('spawn'), or fork before the first use of a "
                   "device. The cpu still works",
                   device->id);
  const char* fault = device->fault;
  if (!atomic_exchange(&device->is_fault_reported, true))
    return WS_FAIL(WS_ERROR_KERNEL_FAULT,
                   "%s To find the line, use 'warpsmith run --check' or WARPSMITH_CHECK=1. The "
                   "device is lost until the process ends",
                   fault);
  return WS_FAIL(WS_ERROR_DEVICE_UNAVAILABLE, "%s was lost, and needs a new process. The cause: %s",
                 device->id, fault);
}

ws_status_t ws_device_blame(ws_device_t* device) {
  const char* fault = device->fault;
  // The status may have passed here already, further down the same call.
  if (fault && ws_string_starts_with(ws_last_error(), fault)) return WS_ERROR_KERNEL_FAULT;
  ws_device_lose(device);
  return ws_device_refuse(device);
}
