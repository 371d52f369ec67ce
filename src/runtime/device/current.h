// Each thread's current device and streams.
#ifndef WS_RUNTIME_DEVICE_CURRENT_H
#define WS_RUNTIME_DEVICE_CURRENT_H

#include "runtime/device/device.h"

// Where this thread's work on an open device goes.
ws_stream_t* ws_stream_current(ws_device_t* device);

// The device that is current where none is pushed. Unlike ws_device_current, it gives no warning.
WS_MUST_CHECK ws_status_t ws_device_default(ws_device_t** out_device);

#endif
