// The built-in operations: one row each gives the name, the rule for types, and the expressions.
#ifndef WS_GRAPH_OP_TABLE_H
#define WS_GRAPH_OP_TABLE_H

#include "base/error.h"
#include "layout/dtype.h"
#include "warpsmith/ops.h"

enum { WS_MAX_ARITY = 4 };

// How the type that an operation computes in follows from the inputs' common type.
typedef enum ws_domain_t {
  WS_DOMAIN_COMMON,
  WS_DOMAIN_NUMERIC,   // bool becomes int8
  WS_DOMAIN_QUOTIENT,  // bool and integers become float64
  WS_DOMAIN_FLOATING,  // they become the smallest float that holds them
  WS_DOMAIN_TRUTH,     // everything becomes bool
  WS_DOMAIN_ORDER,     // common, but integers of any signs and sizes compare by value
  WS_DOMAIN_CHOICE,    // the first input becomes bool, and the others their common type
  WS_DOMAIN_DOUBLE,    // everything becomes float64 or complex128
  WS_DOMAIN_ROUNDED,   // bool becomes float16
  WS_DOMAIN_FIRST,     // the first input's type
  WS_DOMAIN_LAST,      // the last input's type
  WS_DOMAIN_SCALED,    // the first input becomes a float, and the second is an integer
} ws_domain_t;

typedef enum ws_range_t {
  WS_RANGE_SAME,
  WS_RANGE_BOOL,
  WS_RANGE_REAL,
  WS_RANGE_FIRST,  // the first input's type, if that is real and of the kind computed in
  WS_RANGE_UINT8,
  WS_RANGE_INT32,
} ws_range_t;

typedef struct ws_op_row_t {
  const char* name;
  size_t arity;
  ws_domain_t domain;
  ws_range_t range;
  // For each kind of type computed in; NULL where the operation does not apply. $0 to $3 are the
  // inputs, $U is an unsigned type in which integers wrap, $L and $H are the least and greatest of
  // an integer result, and $t is the type's tag, which brings in its helpers from kernels/math/.
  // $[name] brings in name.h from there too.
  const char* expressions[WS_KIND_COUNT];
  const char* half;  // for floats of 16 bits, where rounding float32's would not do; $h is the tag
} ws_op_row_t;

// NULL past the last operation.
const ws_op_row_t* ws_op_row(ws_op_t op);

// NULL where the operation does not apply to the dtype.
const char* ws_op_expression(ws_op_t op, const ws_dtype_t* domain);

typedef struct ws_op_types_t {
  const ws_dtype_t* inputs[WS_MAX_ARITY];  // what each is converted to
  const ws_dtype_t* domain;
  const ws_dtype_t* result;
} ws_op_types_t;

// A comparison of a signed integer with a uint64 has inputs int64 and uint64, and domain uint64.
WS_MUST_CHECK ws_status_t ws_op_resolve(ws_op_t op, const ws_operand_type_t* inputs,
                                        ws_op_types_t* out_types);

#endif
