// Devices from the inside.
#ifndef WS_RUNTIME_DEVICE_DEVICE_H
#define WS_RUNTIME_DEVICE_DEVICE_H

#include "backend/backend.h"
#include "base/os/thread.h"
#include "layout/dtype.h"
#include "runtime/memory/pool.h"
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
  atomic_bool is_usable;  // cleared for good by a fault, and in a forked child

  atomic_size_t escaped_count;            // live buffers that have escaped
  _Atomic(struct ws_check_t*) checks;     // flags that replays may have set; changes under the lock
  _Atomic(ws_buffer_t*) spare_flags[8];   // clear, and in the host's memory
  _Atomic(struct ws_staging_t*) staging;  // made on first use
  _Atomic(ws_buffer_t*) origin;           // likewise
  _Atomic(const char*) fault;             // what lost the device
  atomic_bool is_fault_reported;
  bool is_inherited;  // its driver was started before a fork
};

// A back end, and what loading it found.
typedef struct ws_loaded_backend_t {
  const ws_backend_t* backend;
  ws_probe_t probe;
  atomic_size_t device_count;
  ws_device_t* devices;
} ws_loaded_backend_t;

enum { WS_BACKEND_COUNT = 3 };

// Loads the back end if this is its first use. The best comes first.
WS_MUST_CHECK ws_status_t ws_backend_load(int index, const ws_loaded_backend_t** out_loaded);

// The host's own device.
WS_MUST_CHECK ws_status_t ws_device_host(ws_device_t** out_device);
// Gives a loaded back end, which is not the host's, one more device.
WS_MUST_CHECK ws_status_t ws_device_add(const ws_backend_t* backend, ws_target_t* target,
                                        ws_device_t** out_device);

// Appends why a back end has no devices or lacks one, what it tried, and the remedy.
void ws_backend_explain(const ws_loaded_backend_t* loaded, ws_text_t* text);

WS_MUST_CHECK ws_status_t ws_device_open_now(ws_device_t* device);

// Gives the device its context and default stream, if this is its first use. Fails if it is lost.
WS_MUST_CHECK static inline ws_status_t ws_device_open(ws_device_t* device) {
  return device->is_usable ? WS_OK : ws_device_open_now(device);
}

// Waits for all of its streams. Unlike ws_device_synchronize, it looks at no error flags.
WS_MUST_CHECK ws_status_t ws_device_wait(ws_device_t* device);
// The same for clean-up: it cannot be interrupted, and leaves a fault for the next call to report.
// False if the driver must not be called any more.
bool ws_device_drain(ws_device_t* device);

// Marks the device as lost, for the reason in this thread's message. Needs none of our locks held.
void ws_device_lose(ws_device_t* device);
// The error for a device that is lost or inherited: a KernelFault once, then DeviceUnavailable.
WS_MUST_CHECK ws_status_t ws_device_refuse(ws_device_t* device);
// Those two in turn.
WS_MUST_CHECK ws_status_t ws_device_blame(ws_device_t* device);

// Every status of a back end passes here on its way to the user, with none of our locks held.
WS_MUST_CHECK static inline ws_status_t ws_device_result(ws_device_t* device, ws_status_t status) {
  return status == WS_ERROR_KERNEL_FAULT && !device->backend->is_host ? ws_device_blame(device)
                                                                      : status;
}

// `device`, or the current one if it is NULL.
WS_MUST_CHECK static inline ws_status_t ws_device_or_current(ws_device_t* device,
                                                             ws_device_t** out_device) {
  *out_device = device;
  return device ? WS_OK : ws_device_current(out_device);
}

// What stands for a dtype that NumPy's rules have chosen, and not the user: itself, but float32 for
// float64 and complex64 for complex128 where the device lacks those. A NULL device lacks none.
static inline const ws_dtype_t* ws_device_fit(const ws_device_t* device, const ws_dtype_t* dtype) {
  return device && !device->target->has_float64 ? ws_dtype_narrow(dtype) : dtype;
}

WS_MUST_CHECK ws_status_t ws_device_check_dtype(const ws_device_t* device, const ws_dtype_t* dtype);

#endif
