// Element types. They are NumPy's, and so are the rules that combine them.
#ifndef WARPSMITH_DTYPE_H
#define WARPSMITH_DTYPE_H

#include "warpsmith/base.h"

// Dtypes live as long as the process, and equal dtypes are the same pointer.
typedef struct ws_dtype_t ws_dtype_t;

typedef enum ws_dtype_code_t {
  WS_DTYPE_BOOL = 0,
  WS_DTYPE_INT8 = 1,
  WS_DTYPE_INT16 = 2,
  WS_DTYPE_INT32 = 3,
  WS_DTYPE_INT64 = 4,
  WS_DTYPE_UINT8 = 5,
  WS_DTYPE_UINT16 = 6,
  WS_DTYPE_UINT32 = 7,
  WS_DTYPE_UINT64 = 8,
  WS_DTYPE_FLOAT16 = 9,
  WS_DTYPE_FLOAT32 = 10,
  WS_DTYPE_FLOAT64 = 11,
  WS_DTYPE_COMPLEX64 = 12,
  WS_DTYPE_COMPLEX128 = 13,
  WS_DTYPE_BFLOAT16 = 14,  // the upper half of a float32; it promotes as in ml_dtypes
  WS_DTYPE_RECORD = 256,   // every record and vector; see warpsmith/fields.h
} ws_dtype_code_t;

// NULL for a code that names no type of number.
WS_API const ws_dtype_t* ws_dtype_from_code(ws_dtype_code_t code);

#define WS_BOOL ws_dtype_from_code(WS_DTYPE_BOOL)
#define WS_INT8 ws_dtype_from_code(WS_DTYPE_INT8)
#define WS_INT16 ws_dtype_from_code(WS_DTYPE_INT16)
#define WS_INT32 ws_dtype_from_code(WS_DTYPE_INT32)
#define WS_INT64 ws_dtype_from_code(WS_DTYPE_INT64)
#define WS_UINT8 ws_dtype_from_code(WS_DTYPE_UINT8)
#define WS_UINT16 ws_dtype_from_code(WS_DTYPE_UINT16)
#define WS_UINT32 ws_dtype_from_code(WS_DTYPE_UINT32)
#define WS_UINT64 ws_dtype_from_code(WS_DTYPE_UINT64)
#define WS_FLOAT16 ws_dtype_from_code(WS_DTYPE_FLOAT16)
#define WS_BFLOAT16 ws_dtype_from_code(WS_DTYPE_BFLOAT16)
#define WS_FLOAT32 ws_dtype_from_code(WS_DTYPE_FLOAT32)
#define WS_FLOAT64 ws_dtype_from_code(WS_DTYPE_FLOAT64)
#define WS_COMPLEX64 ws_dtype_from_code(WS_DTYPE_COMPLEX64)
#define WS_COMPLEX128 ws_dtype_from_code(WS_DTYPE_COMPLEX128)

// Finds a dtype by NumPy's name for it, such as "float32", or a vector by CUDA's: "float4".
WS_STATUS_API ws_dtype_from_name(const char* name, const ws_dtype_t** out_dtype);

// These accessors need a valid dtype.
WS_API ws_dtype_code_t ws_dtype_code(const ws_dtype_t* dtype);
WS_API const char* ws_dtype_name(const ws_dtype_t* dtype);
WS_API size_t ws_dtype_size(const ws_dtype_t* dtype);
// A packed record's is 1. A vector's is that of one lane, as in NumPy.
WS_API size_t ws_dtype_alignment(const ws_dtype_t* dtype);
// NumPy's letter: 'b', 'i', 'u', 'f' or 'c', and 'V' for a record. bfloat16's is 'f'.
WS_API char ws_dtype_kind(const ws_dtype_t* dtype);

#endif
