// The drivers' own objects, for working beside other libraries and for what only one driver has.
// A function for one kind of device gives WS_ERROR_VALUE for another.
#ifndef WARPSMITH_NATIVE_H
#define WARPSMITH_NATIVE_H

#include "warpsmith/module.h"
#include "warpsmith/texture.h"

// ---- CUDA ----

// The primary CUcontext. With `makes_current`, it also becomes this thread's, for other libraries.
WS_STATUS_API ws_cuda_context(ws_device_t* device, bool makes_current, void** out_context);

// Whether the kernels of `device` can be let at the addresses of `peer`, and letting them.
WS_STATUS_API ws_cuda_can_access_peer(ws_device_t* device, ws_device_t* peer, bool* out_can);
WS_STATUS_API ws_cuda_set_peer_access(ws_device_t* device, ws_device_t* peer, bool is_allowed);

// Compiles one source, and loads nothing. The result is a cubin, or PTX with an option such as
// -arch=compute_90; with is_linked it can be another module's unit. Free it with ws_string_free.
WS_STATUS_API ws_cuda_compile(const ws_module_desc_t* desc, char** out_binary, size_t* out_size);

// ---- OpenCL ----

// These two are the library's for as long as the process lives. Each device has its own context.
WS_STATUS_API ws_opencl_device_id(ws_device_t* device, void** out_id);
WS_STATUS_API ws_opencl_context(ws_device_t* device, void** out_context);

// The loader's function of that name, or NULL unless the library has loaded it for itself.
WS_API void* ws_opencl_entry_point(const char* name);

// Makes a device of a cl_device_id that clCreateSubDevices made from `parent`'s, and takes it over.
// The new one has the next name, such as "opencl:1", and lasts as long as the process.
WS_STATUS_API ws_opencl_add_sub_device(ws_device_t* parent, void* id, ws_device_t** out_device);

// The cl_mem that holds an array, and the offset of its first element. Others may use it on a queue
// that ws_stream_handle gave, in turn with the library's work there.
WS_STATUS_API ws_opencl_array_memory(ws_array_t* array, void** out_memory, int64_t* out_offset);

// An array of the bytes of a cl_mem in the device's context, which it retains.
WS_STATUS_API ws_opencl_wrap_memory(ws_device_t* device, void* memory, ws_array_t** out_array);

// An array of bytes that a device which is no GPU keeps in the caller's memory. `release`, unless
// it is NULL or this call fails, is called on any thread once the array and its work are gone.
WS_STATUS_API ws_opencl_wrap_host(ws_device_t* device, void* data, size_t size,
                                  void (*release)(void* context), void* context,
                                  ws_array_t** out_array);

// Like ws_array_set_async and ws_array_get_async, for a row-major array and any host memory.
WS_STATUS_API ws_opencl_write_async(ws_array_t* array, const void* data);
WS_STATUS_API ws_opencl_read_async(ws_array_t* array, void* data);

// Each is one of OpenCL's constants, or 0 for what ws_texture_create would choose.
typedef struct ws_opencl_image_desc_t {
  size_t struct_size;
  unsigned kind;         // a cl_mem_object_type. The first axis counts the images of an array
  unsigned order, type;  // of the channels. Together they must take the bytes of a texel
} ws_opencl_image_desc_t;

// ws_texture_create, for any image that the driver has. WS_ERROR_TYPE says that it lacks this one.
// Only a lenient launch takes an array of images.
WS_STATUS_API ws_opencl_image_create(ws_array_t* array, const ws_texture_desc_t* desc,
                                     const ws_opencl_image_desc_t* image,
                                     ws_texture_t** out_texture);

#endif
