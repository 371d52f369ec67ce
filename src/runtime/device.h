// Devices from the inside.
#ifndef WS_RUNTIME_DEVICE_H
#define WS_RUNTIME_DEVICE_H

#include "backend/backend.h"
#include "base/thread.h"
#include "runtime/pool.h"
#include "warpsmith/stream.h"

struct ws_device_t {
  const ws_backend_t* backend;
  ws_target_t* target;
  int number;  // unique in the process
  char id[32];
  ws_pool_t pool;

  // Held, briefly, while work is ordered and queued.
  ws_mutex_t lock;
  _Atomic(ws_stream_t*) streams;  // all that were ever made
  // Set by opening, in this order.
  ws_text_t identity;
  _Atomic(ws_stream_t*) default_stream;
};

// A back end, and what loading it found.
typedef struct ws_loaded_backend_t {
  const ws_backend_t* backend;
  ws_probe_t probe;
  size_t device_count;
  ws_device_t* devices;
} ws_loaded_backend_t;

enum { WS_BACKEND_COUNT = 3 };

// Loads the back end if this is its first use. The best comes first.
WS_MUST_CHECK ws_status_t ws_backend_load(int index, const ws_loaded_backend_t** out_loaded);

// Appends why a back end has no devices or lacks one, what it tried, and the remedy.
void ws_backend_explain(const ws_loaded_backend_t* loaded, ws_text_t* text);

WS_MUST_CHECK ws_status_t ws_device_open_now(ws_device_t* device);

// Gives the device its context and default stream, if this is its first use.
WS_MUST_CHECK static inline ws_status_t ws_device_open(ws_device_t* device) {
  return device->default_stream ? WS_OK : ws_device_open_now(device);
}

// `device`, or the current one if it is NULL.
WS_MUST_CHECK static inline ws_status_t ws_device_or_current(ws_device_t* device,
                                                             ws_device_t** out_device) {
  *out_device = device;
  return device ? WS_OK : ws_device_current(out_device);
}

WS_MUST_CHECK ws_status_t ws_device_check_dtype(const ws_device_t* device, const ws_dtype_t* dtype);

#endif
