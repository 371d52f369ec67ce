// Records from the inside.
#ifndef WS_LAYOUT_FIELDS_H
#define WS_LAYOUT_FIELDS_H

#include "layout/layout.h"
#include "warpsmith/fields.h"

enum {
  WS_MAX_RECORD_SIZE = 1 << 20,
  WS_MAX_RECORD_FIELDS = 4096,  // counting those of nested records
  WS_MAX_RECORD_DEPTH = 32,
  WS_MAX_FIELD_NAME = 255,
  WS_MAX_FIELD_RANK = 16,
};

// What a record has beyond a number's dtype.
struct ws_fields_t {
  int count;
  int total, depth;  // fields and levels, counting nested records
  int lanes;         // 2 to 4 for a vector, otherwise 0
  bool is_packed;    // a C compiler could not place the fields so without being told to pack
  const ws_field_t* items;
  const int* by_offset;  // the fields' indices, in the order of memory
};

// The elements of an array member; 1 for any other field.
static inline int ws_field_elements(const ws_field_t* field) {
  int64_t count = 1;
  for (int axis = 0; axis < field->ndim; axis++) count *= field->shape[axis];
  return (int)count;
}

static inline int ws_field_bytes(const ws_field_t* field) {
  return ws_field_elements(field) * field->dtype->size;
}

// NULL if there is none.
const ws_field_t* ws_field_find(const ws_dtype_t* record, const char* name);

// The layout of one field of `records`, which keeps its axes in `axes`.
WS_MUST_CHECK ws_status_t ws_layout_field(const ws_layout_t* records, const ws_field_t* field,
                                          ws_axes_t* axes, ws_layout_t* out_layout);

// Whether every number in a dtype has the type `lane`, with no padding.
bool ws_dtype_is_made_of(const ws_dtype_t* dtype, const ws_dtype_t* lane);

// False if the name is none of CUDA's vector types.
bool ws_vector_name_parse(const char* name, const ws_dtype_t** out_lane, int* out_lanes);

#endif
