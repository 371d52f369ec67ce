// Sharing arrays with other libraries, through DLPack 1. A tensor here is the address of a
// DLManagedTensorVersioned, or of the older DLManagedTensor, as DLPack's own header declares them.
#ifndef WARPSMITH_DLPACK_H
#define WARPSMITH_DLPACK_H

#include "warpsmith/array.h"

// In place of a stream: the caller orders the work itself.
#define WS_DLPACK_UNORDERED ((intptr_t)-1)

// Wherever one is taken, NULL means all the defaults.
typedef struct ws_dlpack_desc_t {
  size_t struct_size;
  bool is_unversioned;  // the tensor is a DLManagedTensor
  // The other library's CUstream; 1 and 2 are CUDA's legacy and per-thread default streams. An
  // export makes it wait for our work on the array, and an import makes our work wait for it.
  // By default an export waits on the host, and an import takes the data to be ready.
  intptr_t stream;
  // For an export. A copy is needed where strides are no whole number of elements, and for a
  // read-only array in an unversioned tensor.
  ws_copy_mode_t copy;
} ws_dlpack_desc_t;

// DLPack's device type and number for a valid device.
WS_API void ws_dlpack_describe_device(const ws_device_t* device, int32_t* out_type,
                                      int32_t* out_number);
// The reverse. Page-locked host memory belongs to the CPU.
WS_STATUS_API ws_dlpack_find_device(int32_t type, int32_t number, ws_device_t** out_device);

// The tensor keeps the array's memory alive until its deleter is called.
WS_STATUS_API ws_dlpack_export(ws_array_t* array, const ws_dlpack_desc_t* desc, void** out_tensor);

// On success the array owns the tensor, whose deleter may then be called on any thread. OpenCL
// memory belongs to one context, so only this library's own OpenCL tensors can be imported.
WS_STATUS_API ws_dlpack_import(void* tensor, const ws_dlpack_desc_t* desc, ws_array_t** out_array);

// Calls the deleter of a tensor that nobody took.
WS_API void ws_dlpack_delete(void* tensor, bool is_unversioned);

#endif
