// Indexed snippets: code that runs once for each index i, and reaches arrays through pointers, as
// in "z[i] = a * x[i] + x[at[i]]". It is in the device's own kernel language, CUDA or OpenCL C.
//
// The first array argument sets n, its size, and i counts its elements in the order of its memory.
// An array that is only ever named as x[i] may have any strides, if it has the first one's shape.
// Any other must be contiguous, in some order of its axes, and is taken as plain memory.
#ifndef WARPSMITH_INDEXED_H
#define WARPSMITH_INDEXED_H

#include "warpsmith/array.h"

typedef struct ws_indexed_t ws_indexed_t;

typedef struct ws_indexed_parameter_t {
  const char* name;
  const char* type;         // of the value, or of what is pointed to; the preamble may declare it
  const ws_dtype_t* dtype;  // with the same bytes
  bool is_pointer, is_const;
} ws_indexed_parameter_t;

typedef struct ws_indexed_desc_t {
  size_t struct_size;
  size_t parameter_count;
  const ws_indexed_parameter_t* parameters;
  // Statements, which `continue` leaves. With a result: the expression for item i.
  const char* body;
  const char* preamble;    // optional
  const char* name;        // optional: used in messages
  const char* index_type;  // of i and n; default: an integer of 64 bits
  size_t option_count;
  const char* const* options;  // for the compiler
  // For a reduction or a scan, all four. See warpsmith/reduce.h for the two expressions.
  const char* result_type;
  const ws_dtype_t* result_dtype;
  const char* combine;
  const char* identity;
} ws_indexed_desc_t;

// Python's range. Wherever one is taken, NULL means from 0 to n.
typedef struct ws_index_range_t {
  int64_t start, stop, step;
} ws_index_range_t;

// Copies what it needs. The text is compiled by the calls that need it.
WS_STATUS_API ws_indexed_create(const ws_indexed_desc_t* desc, ws_indexed_t** out_indexed);
// These add and drop a reference. The last release frees it.
WS_API void ws_indexed_retain(ws_indexed_t* indexed);
WS_API void ws_indexed_release(ws_indexed_t* indexed);

// In these three, a pointer takes an array of any dtype, or ws_value_null. Any other parameter
// takes a number, which is converted, or bytes of its size.

// For a snippet without a result.
WS_STATUS_API ws_indexed_run(ws_indexed_t* indexed, const ws_index_range_t* range, size_t count,
                             const ws_value_t* arguments);
// `destination` is one element of the result's dtype.
WS_STATUS_API ws_indexed_reduce(ws_indexed_t* indexed, const ws_index_range_t* range, size_t count,
                                const ws_value_t* arguments, ws_array_t* destination);
// `destination`, and the bools `segments` if they are not NULL, have one axis and an element for
// each index. See warpsmith/scan.h.
WS_STATUS_API ws_indexed_scan(ws_indexed_t* indexed, const ws_index_range_t* range, size_t count,
                              const ws_value_t* arguments, bool exclusive,
                              const ws_array_t* segments, ws_array_t* destination);

#endif
