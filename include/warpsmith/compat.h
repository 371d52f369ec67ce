// What only the PyCUDA and PyOpenCL packages need. warpsmith.h does not include this, and it may
// change from one release to the next.
#ifndef WARPSMITH_COMPAT_H
#define WARPSMITH_COMPAT_H

#include "warpsmith/array.h"

// ---- Pinned memory ----

// ws_pinned_allocate. On CUDA, write-combined memory is slow for the host to read.
WS_STATUS_API ws_pinned_allocate_as(ws_device_t* device, size_t size, bool is_write_combined,
                                    void** out_data);
// How many freed blocks the device's pool holds.
WS_API size_t ws_pinned_held_blocks(ws_device_t* device);

// ---- Latches: work that waits on the host ----

// A latch starts closed, and opens once. Work that waits for one stays out of the device's queues,
// where it would hold up all later work on its memory.
typedef struct ws_latch_t ws_latch_t;

WS_STATUS_API ws_latch_create(ws_latch_t** out_latch);
WS_API void ws_latch_release(ws_latch_t* latch);
WS_API bool ws_latch_is_open(const ws_latch_t* latch);
// Also runs the work that no longer waits, in the order in which it was given.
WS_API void ws_latch_open(ws_latch_t* latch);
// Once all of `waits` are open, calls `run` on the thread that opened the last, and opens `latch`.
WS_STATUS_API ws_latch_open_after(ws_latch_t* latch, size_t count, ws_latch_t* const* waits,
                                  void (*run)(void* context), void* context);
WS_STATUS_API ws_latch_wait(const ws_latch_t* latch);
// How much work waits, in the whole process.
WS_API size_t ws_latch_backlog(void);

// ---- OpenCL's own objects. Each function returns OpenCL's status. ----

typedef enum ws_opencl_subject_t {
  WS_OPENCL_PLATFORM,
  WS_OPENCL_DEVICE,
  WS_OPENCL_CONTEXT,
  WS_OPENCL_MEMORY,
  WS_OPENCL_EVENT,
  WS_OPENCL_PROFILE,
} ws_opencl_subject_t;

// Like clGetDeviceInfo and its kin.
WS_API int ws_opencl_info(ws_opencl_subject_t subject, void* handle, unsigned name, size_t size,
                          void* out, size_t* out_size);
// Takes or drops a reference to memory or an event.
WS_API int ws_opencl_keep(ws_opencl_subject_t subject, void* handle, bool keeps);
WS_API int ws_opencl_sub_buffer(void* memory, size_t start, size_t size, void** out_memory);
// The next two give up to `*count` items, and set that to how many there are.
WS_API int ws_opencl_partition(void* device, const intptr_t* properties, unsigned* count,
                               void** out_devices);
// A format is two numbers: its order and its type.
WS_API int ws_opencl_image_formats(void* context, uint64_t flags, unsigned kind, unsigned* count,
                                   unsigned* out_formats);
// Places a barrier that also follows `event`, unless that is NULL, and flushes the queue.
WS_API int ws_opencl_barrier(void* queue, void* event, void** out_event);
WS_API int ws_opencl_wait(void* event);

#endif
