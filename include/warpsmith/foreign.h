// Sharing memory with other libraries by its address, on cuda and cpu devices.
//
// A stream here is the other library's CUstream, in the device's primary context. 1 and 2 are
// CUDA's legacy and per-thread default streams. On the CPU, streams are ignored.
#ifndef WARPSMITH_FOREIGN_H
#define WARPSMITH_FOREIGN_H

#include "warpsmith/array.h"

typedef struct ws_foreign_desc_t {
  size_t struct_size;
  void* data;              // the element whose indices are all zero
  const int64_t* strides;  // in bytes; default: the array's order
  bool is_read_only;
  intptr_t stream;  // our work waits for what it holds now; default: the data is ready
  // Called once, on any thread, when the last view has gone and our work on it is done. It is not
  // called if the wrapping fails. Without it, the caller keeps the memory until then.
  void (*release)(void* context);
  void* context;
} ws_foreign_desc_t;

// An array with desc's device, dtype and shape over another library's memory.
WS_STATUS_API ws_array_from_foreign(const ws_array_desc_t* desc, const ws_foreign_desc_t* foreign,
                                    ws_array_t** out_array);

// Call it before another library uses the array's memory: `stream` then waits for our work on it so
// far. With a stream of 0, this call waits. ws_array_address gives the address.
WS_STATUS_API ws_array_hand_over(ws_array_t* array, intptr_t stream);
// Call it afterwards: our later work on the array waits for what `stream` holds now. A stream of 0
// says that the other library's work is done.
WS_STATUS_API ws_array_take_over(ws_array_t* array, intptr_t stream);

// The cuda device whose memory holds the address, or WS_ERROR_VALUE.
WS_STATUS_API ws_device_of_address(const void* address, ws_device_t** out_device);

#endif
