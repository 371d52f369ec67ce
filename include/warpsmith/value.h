// What operations and kernels take as arguments: an array, a number, or something more special.
#ifndef WARPSMITH_VALUE_H
#define WARPSMITH_VALUE_H

#include "warpsmith/dtype.h"

typedef struct ws_array_t ws_array_t;
typedef struct ws_texture_t ws_texture_t;

typedef enum ws_value_kind_t {
  WS_VALUE_ARRAY = 0,
  WS_VALUE_BOOL = 1,      // as.integer
  WS_VALUE_INT = 2,       // as.integer
  WS_VALUE_UINT = 3,      // as.natural
  WS_VALUE_HUGE_INT = 4,  // an integer beyond 64 bits, rounded into as.real
  WS_VALUE_FLOAT = 5,     // as.real
  WS_VALUE_COMPLEX = 6,   // as.parts
  // For kernel launches only:
  WS_VALUE_STRIDED = 7,       // as.array, whatever its strides: the kernel handles them
  WS_VALUE_BYTES = 8,         // as.bytes: a struct or vector, passed by value
  WS_VALUE_LOCAL_MEMORY = 9,  // as.natural bytes, for an OpenCL local pointer
  WS_VALUE_TEXTURE = 10,      // as.texture
  WS_VALUE_NULL = 11,         // a null pointer
} ws_value_kind_t;

// A value borrows what it points to. A number without a dtype is weak, like a Python number: it
// takes the type of the arrays beside it. One with a dtype promotes as an array of that dtype does.
typedef struct ws_value_t {
  ws_value_kind_t kind;
  const ws_dtype_t* dtype;
  union {
    ws_array_t* array;
    ws_texture_t* texture;
    int64_t integer;
    uint64_t natural;
    double real;
    double parts[2];
    struct {
      const void* data;
      size_t size;
    } bytes;
  } as;
} ws_value_t;

// An array as a value. It is borrowed, not retained.
WS_API ws_value_t ws_value_array(ws_array_t* array);
// These make weak numbers, which take the type of the arrays beside them.
WS_API ws_value_t ws_value_bool(bool value);
WS_API ws_value_t ws_value_int(int64_t value);
WS_API ws_value_t ws_value_uint(uint64_t value);
WS_API ws_value_t ws_value_float(double value);
WS_API ws_value_t ws_value_complex(double real, double imag);
// The number of type `dtype` that `element` points to.
WS_API ws_value_t ws_value_typed(const ws_dtype_t* dtype, const void* element);
// These make arguments for kernel launches; ws_value_kind_t says what each is for.
WS_API ws_value_t ws_value_strided(ws_array_t* array);
WS_API ws_value_t ws_value_bytes(const void* data, size_t size);
WS_API ws_value_t ws_value_local_memory(size_t size);
WS_API ws_value_t ws_value_texture(ws_texture_t* texture);
WS_API ws_value_t ws_value_null(void);

#endif
