// A user's own elementwise operation: a snippet of C that runs on every device, on any strides.
#ifndef WARPSMITH_ELEMENTWISE_H
#define WARPSMITH_ELEMENTWISE_H

#include "warpsmith/array.h"

typedef struct ws_elementwise_t ws_elementwise_t;

typedef struct ws_named_dtype_t {
  const char* name;
  const ws_dtype_t* dtype;
} ws_named_dtype_t;

typedef struct ws_elementwise_desc_t {
  size_t struct_size;
  // Lists such as "T x, float32 t". A type is a dtype's name, or a capital letter, which stands
  // for the dtype that its arguments promote to.
  const char* inputs;
  const char* outputs;
  const char* body;      // statements, such as "y = x < t ? 0 : x"
  const char* preamble;  // optional: functions and macros for the body
  const char* name;      // optional: used in messages
  // Optional: more names of types, for the lists and the text. In the body, a record is a struct
  // with a member for each field.
  size_t type_count;
  const ws_named_dtype_t* types;
} ws_elementwise_desc_t;

// Checks the parameter lists. The body is compiled by the first call with each set of dtypes.
WS_STATUS_API ws_elementwise_create(const ws_elementwise_desc_t* desc,
                                    ws_elementwise_t** out_function);
// These add and drop a reference. The last release frees it.
WS_API void ws_elementwise_retain(ws_elementwise_t* function);
WS_API void ws_elementwise_release(ws_elementwise_t* function);

// How many outputs it declares.
WS_API size_t ws_elementwise_output_count(const ws_elementwise_t* function);

// Each entry of `outputs` is an array to update, whose elements the body finds in that variable,
// or NULL: the variable then starts as zero, and the entry receives a new array. An input may
// be one record, from ws_value_typed.
WS_STATUS_API ws_elementwise_call(ws_elementwise_t* function, size_t input_count,
                                  const ws_value_t* inputs, size_t output_count,
                                  ws_array_t** outputs);

#endif
