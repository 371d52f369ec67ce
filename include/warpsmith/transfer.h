// Pinned host memory, and copies that do not wait.
#ifndef WARPSMITH_TRANSFER_H
#define WARPSMITH_TRANSFER_H

#include "warpsmith/array.h"

// Page-locked host memory, which `device` copies from and to at full speed and by itself. A NULL
// device is the current one. Freed blocks are pooled, until ws_device_trim.
WS_STATUS_API ws_pinned_allocate(ws_device_t* device, size_t size, void** out_data);
// Pins memory of the caller's where it is. OpenCL cannot.
WS_STATUS_API ws_pinned_register(ws_device_t* device, void* data, size_t size);
// Undoes either. Allocated memory stays for as long as queued copies and recordings use it. For
// registered memory this call waits for the device; a recording that uses it must have gone.
WS_API void ws_pinned_free(void* data);

// Like ws_array_set and ws_array_get, but the copy is only queued on the current stream: leave the
// host memory alone until that has been waited for. It must be contiguous, in any order of its
// axes, and pinned for the array's device. These can be recorded, and each replay copies anew.
WS_STATUS_API ws_array_set_async(ws_array_t* array, const void* data, const int64_t* strides);
WS_STATUS_API ws_array_get_async(const ws_array_t* array, void* data, const int64_t* strides);

#endif
