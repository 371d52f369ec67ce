// Arrays as raw memory: their addresses, and any layout over the allocation that holds them.
// An OpenCL device has allocations, but no addresses.
#ifndef WARPSMITH_ADDRESS_H
#define WARPSMITH_ADDRESS_H

#include "warpsmith/array.h"

// The address of the element whose indices are all zero. From now on, every hand-written kernel is
// ordered as if it touched the array.
WS_STATUS_API ws_array_address(ws_array_t* array, uint64_t* out_address);

// All of the allocation that holds the array, as uint8, and where in it that element lies.
WS_STATUS_API ws_array_allocation(ws_array_t* array, ws_array_t** out_bytes, int64_t* out_offset);

// A view with desc's shape and dtype, which starts `offset` bytes after that element and must lie
// inside the allocation. NULL strides mean desc's order, and the dtype defaults to the array's.
WS_STATUS_API ws_array_overlay(ws_array_t* array, int64_t offset, const ws_array_desc_t* desc,
                               const int64_t* strides, ws_array_t** out_array);

// The same at an address inside a live allocation of desc's device, which the view keeps alive.
// Any other address gives WS_ERROR_NOT_FOUND.
WS_STATUS_API ws_array_at_address(uint64_t address, const ws_array_desc_t* desc,
                                  const int64_t* strides, ws_array_t** out_array);

// The same over another library's memory. The caller vouches that it is there for as long as the
// array and its work last.
WS_STATUS_API ws_array_borrow(uint64_t address, const ws_array_desc_t* desc, const int64_t* strides,
                              ws_array_t** out_array);

#endif
