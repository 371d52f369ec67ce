// Devices, their attributes and their memory. Back ends load when one of these first needs them.
#ifndef WARPSMITH_DEVICE_H
#define WARPSMITH_DEVICE_H

#include "warpsmith/dtype.h"

// Devices live as long as the process, and each has one handle.
typedef struct ws_device_t ws_device_t;

// Every usable device: CUDA, then OpenCL with its GPUs first, then the CPU. The list is the
// library's.
WS_STATUS_API ws_device_list(size_t* out_count, ws_device_t* const** out_devices);

// Finds "cuda", "cuda:1", "opencl", "opencl:1" or "cpu", and loads that back end alone.
WS_STATUS_API ws_device_find(const char* id, ws_device_t** out_device);

// This thread's default device: the one pushed last, else WARPSMITH_DEVICE, else a CUDA GPU, an
// OpenCL GPU, the CPU. Passing over a GPU that cannot be used gives one warning.
WS_STATUS_API ws_device_current(ws_device_t** out_device);
// Makes `device` this thread's default, until the matching pop.
WS_STATUS_API ws_device_push(ws_device_t* device);
// Fails unless `device` is what this thread pushed last.
WS_STATUS_API ws_device_pop(ws_device_t* device);

// These accessors need a valid device.
WS_API const char* ws_device_id(const ws_device_t* device);    // "cuda:0"
WS_API const char* ws_device_kind(const ws_device_t* device);  // "cuda", "opencl" or "cpu"
WS_API const char* ws_device_name(const ws_device_t* device);  // the product's name
WS_API bool ws_device_is_gpu(const ws_device_t* device);
// False for float64 and complex128 on an OpenCL device without double precision.
WS_API bool ws_device_supports(const ws_device_t* device, const ws_dtype_t* dtype);

// Receives one attribute: `text`, or `number` where that is NULL.
typedef void (*ws_attribute_visitor_t)(void* context, const char* name, int64_t number,
                                       const char* text);

// Visits all that the driver reports. An attribute that it lacks is left out.
WS_STATUS_API ws_device_attributes(ws_device_t* device, ws_attribute_visitor_t visit,
                                   void* context);

typedef struct ws_memory_info_t {
  size_t struct_size;
  uint64_t used;    // bytes held by live arrays
  uint64_t cached;  // bytes that the pool keeps for reuse
  uint64_t total;   // the device's whole memory
  uint64_t limit;   // the most that used plus cached may reach, or WS_NO_LIMIT
} ws_memory_info_t;

#define WS_NO_LIMIT UINT64_MAX

// The caller sets out_info->struct_size.
WS_STATUS_API ws_device_memory(ws_device_t* device, ws_memory_info_t* out_info);
// The bytes that the driver has left, after what all programs hold. Where it does not tell, the
// total less what this process holds.
WS_STATUS_API ws_device_available_memory(ws_device_t* device, uint64_t* out_bytes);
// Bounds the used plus cached bytes. WS_NO_LIMIT lifts the bound.
WS_STATUS_API ws_device_set_memory_limit(ws_device_t* device, uint64_t limit);
// Hands cached memory back to the driver, with the tables of cached FFT plans.
WS_STATUS_API ws_device_trim(ws_device_t* device);

// A CUDA context's limits, such as a thread's stack or printf's buffer. `limit` is a CUlimit. Other
// back ends have none.
WS_STATUS_API ws_device_get_limit(ws_device_t* device, int limit, size_t* out_value);
WS_STATUS_API ws_device_set_limit(ws_device_t* device, int limit, size_t value);

// Waits for all work on `device`, or on every device in use if it is NULL.
WS_STATUS_API ws_device_synchronize(ws_device_t* device);

typedef enum ws_report_format_t { WS_REPORT_TEXT = 0, WS_REPORT_JSON = 1 } ws_report_format_t;

// The report of `warpsmith info`: the devices, and for each back end that is missing what was
// tried, the loader's errors, and the remedy. Free it with ws_string_free.
WS_STATUS_API ws_info_report(ws_report_format_t format, char** out_text);

#endif
