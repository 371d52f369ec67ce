// What only the PyCUDA and PyOpenCL packages need. warpsmith.h does not include this, and it may
// change from one release to the next.
#ifndef WARPSMITH_COMPAT_H
#define WARPSMITH_COMPAT_H

#include "warpsmith/array.h"
#include "warpsmith/stream.h"

// ---- Pinned memory ----

// ws_pinned_allocate. On CUDA, write-combined memory is slow for the host to read.
WS_STATUS_API ws_pinned_allocate_as(ws_device_t* device, size_t size, bool is_write_combined,
                                    void** out_data);
// How many freed blocks the device's pool holds.
WS_API size_t ws_pinned_held_blocks(ws_device_t* device);

// ---- CUDA's memory that the host or another process shares ----

enum { WS_IPC_HANDLE_BYTES = 64 };

// An array of bytes in managed memory. These two take CUDA's CUmemAttach_flags.
WS_STATUS_API ws_cuda_allocate_managed(ws_device_t* device, size_t size, unsigned flags,
                                       ws_array_t** out_array);
// Attaches the whole allocation, in the order of the current stream.
WS_STATUS_API ws_cuda_attach_managed(ws_array_t* array, unsigned flags);

// The driver's handle for the allocation that holds the address.
WS_STATUS_API ws_cuda_export_memory(ws_device_t* device, uint64_t address, void* out_handle);
// An array of the bytes of another process's allocation. It is closed with its last view.
WS_STATUS_API ws_cuda_import_memory(ws_device_t* device, const void* handle, unsigned flags,
                                    ws_array_t** out_array);

// A CUevent that several processes record and wait for. A NULL handle makes a new one.
WS_STATUS_API ws_cuda_open_event(ws_device_t* device, const void* handle, void** out_event);
// The driver's handle for an event that this process made.
WS_STATUS_API ws_cuda_export_event(ws_device_t* device, void* event, void* out_handle);
// Records it on a stream, or makes the stream wait for its latest record.
WS_STATUS_API ws_cuda_queue_event(ws_stream_t* stream, void* event, bool records);
// Whether its latest record has happened.
WS_STATUS_API ws_cuda_query_event(ws_device_t* device, void* event, bool* out_is_done);
// Records and waits that are queued still happen.
WS_API void ws_cuda_close_event(ws_device_t* device, void* event);

// ---- cuRAND's numbers for Sobol's sequences ----

enum { WS_SOBOL_DIMENSIONS = 20000 };

// A curandDirectionVectorSet_t's vectors, or the scrambling constants, in words of 32 or 64 bits.
// They last as long as the process. It gives NULL if cuRAND is not installed.
WS_STATUS_API ws_curand_directions(int set, bool is_wide, const void** out_words);
WS_STATUS_API ws_curand_scrambles(bool is_wide, const void** out_words);

// ---- OpenCL's shared virtual memory ----

// An array of bytes at `*out_address`, on a device that has OpenCL 2.0's cl_svm_mem_flags.
WS_STATUS_API ws_opencl_allocate_shared(ws_device_t* device, size_t size, uint64_t flags,
                                        void** out_address, ws_array_t** out_array);
// Queues a map of bytes of that array, which lie at `address`, or with no cl_map_flags an unmap.
WS_STATUS_API ws_opencl_map_shared(ws_array_t* array, void* address, uint64_t flags);

// ---- Latches: work that waits on the host ----

// A latch starts closed, and opens once. Work that waits for one stays out of the device's queues,
// where it would hold up all later work on its memory.
typedef struct ws_latch_t ws_latch_t;

// These make a closed latch, free it, and say whether it is open.
WS_STATUS_API ws_latch_create(ws_latch_t** out_latch);
WS_API void ws_latch_release(ws_latch_t* latch);
WS_API bool ws_latch_is_open(const ws_latch_t* latch);
// Also runs the work that no longer waits, in the order in which it was given.
WS_API void ws_latch_open(ws_latch_t* latch);
// Once all of `waits` are open, calls `run` on the thread that opened the last, and opens `latch`.
WS_STATUS_API ws_latch_open_after(ws_latch_t* latch, size_t count, ws_latch_t* const* waits,
                                  void (*run)(void* context), void* context);
// Waits until it is open.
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
// A buffer over a part of another's memory.
WS_API int ws_opencl_sub_buffer(void* memory, size_t start, size_t size, void** out_memory);
// The next two give up to `*count` items, and set that to how many there are.
WS_API int ws_opencl_partition(void* device, const intptr_t* properties, unsigned* count,
                               void** out_devices);
// A format is two numbers: its order and its type.
WS_API int ws_opencl_image_formats(void* context, uint64_t flags, unsigned kind, unsigned* count,
                                   unsigned* out_formats);
// Places a barrier that also follows `event`, unless that is NULL, and flushes the queue.
WS_API int ws_opencl_barrier(void* queue, void* event, void** out_event);
// Waits for an event.
WS_API int ws_opencl_wait(void* event);

#endif
