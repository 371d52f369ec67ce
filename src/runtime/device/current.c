#include "runtime/device/current.h"

#include "base/hooks.h"
#include "base/os/system.h"
#include "runtime/queue/pending.h"
#include "runtime/queue/stream.h"

enum { MAX_DEPTH = 64 };

typedef struct scope_stack_t {
  int depth;
  void* items[MAX_DEPTH];
} scope_stack_t;

static _Thread_local scope_stack_t devices, streams;

static ws_status_t check_top(const scope_stack_t* stack, const void* item, const char* noun) {
  if (stack->depth && stack->items[stack->depth - 1] == item) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "this is not the %s that this thread entered last", noun);
}

// Also describes the GPUs that were passed over.
static ws_status_t choose_device(ws_device_t** out_device, ws_text_t* passed_over) {
  const char* id = ws_environment("WARPSMITH_DEVICE");
  if (id) {
    const ws_status_t status = ws_device_find(id, out_device);
    return status ? WS_FAIL(status, "WARPSMITH_DEVICE: %s", ws_last_error()) : WS_OK;
  }
  for (int i = 0;; i++) {
    const ws_loaded_backend_t* loaded;
    WS_TRY(ws_backend_load(i, &loaded));
    if (loaded->probe.gpu_unusable) {
      ws_text_printf(passed_over, "\n%s: ", loaded->backend->kind);
      ws_backend_explain(loaded, passed_over);
    }
    if (loaded->backend->is_host || (loaded->device_count && loaded->devices->target->is_gpu)) {
      *out_device = loaded->devices;
      return WS_OK;
    }
  }
}

ws_status_t ws_device_default(ws_device_t** out_device) {
  ws_text_t passed_over = {0};
  const ws_status_t status = choose_device(out_device, &passed_over);
  ws_text_free(&passed_over);
  return status;
}

ws_status_t ws_device_current(ws_device_t** out_device) {
  WS_REQUIRE(out_device);
  static _Atomic(ws_device_t*) chosen;
  ws_device_t* device = devices.depth ? devices.items[devices.depth - 1] : chosen;
  ws_status_t status = WS_OK;
  if (!device) {
    ws_text_t passed_over = {0}, warning = {0};
    status = choose_device(&device, &passed_over);
    if (!status && !atomic_exchange(&chosen, device) && passed_over.size) {
      ws_text_printf(&warning,
                     "a GPU is present but cannot be used, so the default device is %s. Set "
                     "WARPSMITH_DEVICE to choose one without this warning.%s",
                     device->id, passed_over.data);
      status = ws_warn(ws_text_string(&warning));
    }
    ws_text_free(&passed_over);
    ws_text_free(&warning);
  }
  if (!status) *out_device = device;
  return status;
}

ws_status_t ws_device_push(ws_device_t* device) {
  WS_REQUIRE(device);
  if (WS_MAX(devices.depth, streams.depth) == MAX_DEPTH)
    return WS_FAIL(WS_ERROR_VALUE, "devices and streams nest at most %d deep", MAX_DEPTH);
  devices.items[devices.depth++] = device;
  return WS_OK;
}

ws_status_t ws_device_pop(ws_device_t* device) {
  WS_TRY(check_top(&devices, device, "device"));
  devices.depth--;
  return WS_OK;
}

ws_stream_t* ws_stream_current(ws_device_t* device) {
  for (int i = streams.depth - 1; i >= 0; i--) {
    ws_stream_t* stream = streams.items[i];
    if (stream->device == device) return stream;
  }
  return device->default_stream;
}

ws_status_t ws_stream_push(ws_stream_t* stream) {
  WS_REQUIRE(stream);
  WS_TRY(ws_device_push(stream->device));
  streams.items[streams.depth++] = stream;
  ws_stream_retain(stream);
  return WS_OK;
}

ws_status_t ws_stream_pop(ws_stream_t* stream) {
  WS_REQUIRE(stream);
  WS_TRY(check_top(&streams, stream, "stream"));
  WS_TRY(ws_device_pop(stream->device));
  streams.depth--;
  // Another library may be capturing its stream, or about to destroy it. Without chains it can do
  // neither, and sees only work on shared memory, which never waits.
  const ws_status_t status =
      stream->is_shared && stream->kind != WS_STREAM_LEGACY && stream->device->backend->chain
          ? ws_pending_issue(NULL, stream)
          : WS_OK;
  ws_stream_release(stream);
  return status;
}
