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
  WS_OP_EXP,
  WS_OP_EXPM1,
  WS_OP_EXP2,
  WS_OP_LOG,
  WS_OP_LOG1P,
  WS_OP_LOG2,
  WS_OP_LOG10,
  WS_OP_LOGADDEXP,
  WS_OP_LOGADDEXP2,
  WS_OP_SIN,
  WS_OP_COS,
  WS_OP_TAN,
  WS_OP_ASIN,
  WS_OP_ACOS,
  WS_OP_ATAN,
  WS_OP_ATAN2,
  WS_OP_SINH,
  WS_OP_COSH,
  WS_OP_TANH,
  WS_OP_ASINH,
  WS_OP_ACOSH,
  WS_OP_ATANH,
  WS_OP_SINC,
  WS_OP_DEG2RAD,
  WS_OP_RAD2DEG,
  WS_OP_HYPOT,
  WS_OP_CBRT,
  WS_OP_RECIPROCAL,
  WS_OP_FLOAT_POWER,
  WS_OP_FMOD,
  WS_OP_GCD,
  WS_OP_LCM,
  WS_OP_CEIL,
  WS_OP_FLOOR,
  WS_OP_TRUNC,
  WS_OP_RINT,
  WS_OP_ROUND,
  WS_OP_ROUND_SCALED,  // (x, up, down): rounds x * up / down, and scales back
  WS_OP_FABS,
  WS_OP_SIGN,
  WS_OP_SIGNBIT,
  WS_OP_COPYSIGN,
  WS_OP_NEXTAFTER,
  WS_OP_HEAVISIDE,
  WS_OP_FMAX,
  WS_OP_FMIN,
  WS_OP_CLIP,        // (x, low, high): has the dtype of x, unless a bound is of a higher kind
  WS_OP_NAN_TO_NUM,  // (x, and what stands for NaN, for infinity, and for minus infinity)
  WS_OP_ISCLOSE,     // (a, b, relative tolerance, absolute tolerance)
  WS_OP_REAL,
  WS_OP_IMAG,
  WS_OP_CONJ,
  WS_OP_CAST,               // (x, like): x in the dtype of `like`, whose value is not used
  WS_OP_ROUND_TO_MULTIPLE,  // (x, step), for integers: the nearest multiple, and of two the even
                            // one
} ws_op_t;

// The operation's name, which is the Array API standard's or else NumPy's, or NULL past the last
// one.
WS_API const char* ws_op_name(ws_op_t op);
// The operation of that name. Some have no constant above, and their numbers vary with the release.
WS_STATUS_API ws_op_find(const char* name, ws_op_t* out_op);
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
