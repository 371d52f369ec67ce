// Built-in elementwise operations, with NumPy's broadcasting, promotion and rounding.
#ifndef WARPSMITH_OPS_H
#define WARPSMITH_OPS_H

#include "warpsmith/array.h"

// New operations are appended: a value never changes.
typedef enum ws_op_t {
  WS_OP_ADD = 0,
  WS_OP_SUBTRACT,
  WS_OP_MULTIPLY,
  WS_OP_DIVIDE,
  WS_OP_FLOOR_DIVIDE,
  WS_OP_REMAINDER,
  WS_OP_POW,
  WS_OP_NEGATIVE,
  WS_OP_POSITIVE,
  WS_OP_ABS,
  WS_OP_SQUARE,
  WS_OP_SQRT,
  WS_OP_MAXIMUM,
  WS_OP_MINIMUM,
  WS_OP_EQUAL,
  WS_OP_NOT_EQUAL,
  WS_OP_LESS,
  WS_OP_LESS_EQUAL,
  WS_OP_GREATER,
  WS_OP_GREATER_EQUAL,
  WS_OP_BITWISE_AND,
  WS_OP_BITWISE_OR,
  WS_OP_BITWISE_XOR,
  WS_OP_BITWISE_INVERT,
  WS_OP_BITWISE_LEFT_SHIFT,
  WS_OP_BITWISE_RIGHT_SHIFT,
  WS_OP_LOGICAL_AND,
  WS_OP_LOGICAL_OR,
  WS_OP_LOGICAL_XOR,
  WS_OP_LOGICAL_NOT,
  WS_OP_ISNAN,
  WS_OP_ISINF,
  WS_OP_ISFINITE,
  WS_OP_WHERE,
} ws_op_t;

// The Array API standard's name for the operation, or NULL past the last one.
WS_API const char* ws_op_name(ws_op_t op);
// How many inputs it takes, or 0 past the last one.
WS_API size_t ws_op_arity(ws_op_t op);

// Computes a new row-major array, on the inputs' device; on the current one if all are numbers.
WS_STATUS_API ws_op_apply(ws_op_t op, size_t count, const ws_value_t* inputs,
                          ws_array_t** out_array);

// Computes into `destination`, as if the inputs were copied first. The result must cast to its
// dtype within one kind, or to a higher kind: NumPy's "same_kind".
WS_STATUS_API ws_op_apply_into(ws_op_t op, size_t count, const ws_value_t* inputs,
                               ws_array_t* destination);

// The dtype that arrays and numbers promote to.
WS_STATUS_API ws_result_type(size_t count, const ws_value_t* values, const ws_dtype_t** out_dtype);

#endif
