// Record and vector dtypes, and views of their fields.
//
// A record is its fields' names, dtypes, shapes and offsets, and its size: two that agree in those
// are the same pointer, however they were made. Arrays of records can be created, viewed, indexed,
// copied, transferred, saved, and passed to snippets and kernels. Arithmetic refuses them.
#ifndef WARPSMITH_FIELDS_H
#define WARPSMITH_FIELDS_H

#include "warpsmith/array.h"

typedef struct ws_field_t {
  const char* name;         // UTF-8
  const ws_dtype_t* dtype;  // a number or a record
  size_t offset;            // in bytes
  int ndim;                 // above 0 for an array member, which is row-major
  const int64_t* shape;
} ws_field_t;

typedef enum ws_placement_t {
  WS_PLACE_ALIGNED = 0,     // as a C compiler would, and NumPy with align=True
  WS_PLACE_PACKED = 1,      // without gaps, as NumPy does by default
  WS_PLACE_AT_OFFSETS = 2,  // where each field's `offset` says; the other two ignore it
} ws_placement_t;

typedef struct ws_fields_desc_t {
  size_t struct_size;
  size_t field_count;
  const ws_field_t* fields;
  ws_placement_t placement;
  size_t size;  // of one record; default: the least that the placement allows
} ws_fields_desc_t;

// Copies what it needs. Fields may not overlap.
WS_STATUS_API ws_dtype_from_fields(const ws_fields_desc_t* desc, const ws_dtype_t** out_dtype);

// The record of 2 to 4 fields x, y, z and w of one integer type, float32 or float64, laid out as
// CUDA's vector type. ws_dtype_from_name finds it by CUDA's name, such as "float4" or "uchar3".
WS_STATUS_API ws_dtype_vector(const ws_dtype_t* lane, int lanes, const ws_dtype_t** out_dtype);

// 0 for a number.
WS_API size_t ws_dtype_field_count(const ws_dtype_t* dtype);
// NULL past the last field. It lives as long as the process.
WS_API const ws_field_t* ws_dtype_field(const ws_dtype_t* dtype, size_t index);

// Source that declares the type `name` with exactly the record's layout, in CUDA and in OpenCL C.
// Free it with ws_string_free.
WS_STATUS_API ws_dtype_declaration(const ws_dtype_t* dtype, const char* name, char** out_text);

// A view of one field of each record. An array member adds its axes at the end.
WS_STATUS_API ws_array_field(ws_array_t* array, const char* name, ws_array_t** out_array);

// A view of records that have only those fields, at the offsets that they had. It is read-only,
// because the other fields lie in its padding.
WS_STATUS_API ws_array_select_fields(ws_array_t* array, size_t count, const char* const* names,
                                     ws_array_t** out_array);

// Assigns to only those fields, as ws_array_assign would to their selection.
WS_STATUS_API ws_array_assign_fields(ws_array_t* array, size_t count, const char* const* names,
                                     ws_value_t source);

#endif
