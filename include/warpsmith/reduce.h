// Reductions over any set of axes, with NumPy's result dtypes. The result stays on the device, and
// the same call on the same layout and device gives the same bits.
#ifndef WARPSMITH_REDUCE_H
#define WARPSMITH_REDUCE_H

#include "warpsmith/array.h"

// New operations are appended: a value never changes.
typedef enum ws_reduce_op_t {
  WS_REDUCE_SUM = 0,
  WS_REDUCE_PROD,
  WS_REDUCE_MIN,  // NaN wins, in this and the next three, and an empty axis is an error
  WS_REDUCE_MAX,
  WS_REDUCE_ARGMIN,  // the first one's row-major position among the reduced axes
  WS_REDUCE_ARGMAX,
  WS_REDUCE_ANY,
  WS_REDUCE_ALL,
  WS_REDUCE_MEAN,
  WS_REDUCE_VAR,
  WS_REDUCE_STD,
  WS_REDUCE_COUNT_NONZERO,
} ws_reduce_op_t;

// Wherever one is taken, NULL means all the defaults.
typedef struct ws_reduce_desc_t {
  size_t struct_size;
  int axis_count;
  const int64_t* axes;  // may count from the end; default: all
  bool keepdims;        // leave the reduced axes in the result, with extent 1
  // For sum, prod, mean, var and std: what the elements are converted to, and the result's dtype.
  const ws_dtype_t* dtype;
  double correction;  // var and std divide by the count less this
} ws_reduce_desc_t;

// The Array API standard's name for the operation, or NULL past the last one.
WS_API const char* ws_reduce_op_name(ws_reduce_op_t op);

// Computes a new row-major array.
WS_STATUS_API ws_reduce(ws_reduce_op_t op, const ws_array_t* array, const ws_reduce_desc_t* desc,
                        ws_array_t** out_array);
// Computes into `destination`, which has the result's shape and may overlap the array. The result
// is converted to its dtype, and is computed in that dtype where it is the wider.
WS_STATUS_API ws_reduce_into(ws_reduce_op_t op, const ws_array_t* array,
                             const ws_reduce_desc_t* desc, ws_array_t* destination);

// ---- A user's own reduction, from expressions in the C of warpsmith/elementwise.h ----

typedef struct ws_reduction_t ws_reduction_t;

typedef struct ws_reduction_desc_t {
  size_t struct_size;
  const char* inputs;    // such as "T x, T y"
  const char* output;    // one, such as "T s"
  const char* map;       // of the inputs, such as "x * y"
  const char* combine;   // of a and b, such as "a + b"; must be associative and commutative
  const char* identity;  // what `combine` leaves any value unchanged with, such as "0"
  const char* preamble;  // optional: functions and macros for the three
  const char* name;      // optional: used in messages
} ws_reduction_desc_t;

// Checks the parameter lists. The expressions are compiled by the calls that need them.
WS_STATUS_API ws_reduction_create(const ws_reduction_desc_t* desc, ws_reduction_t** out_reduction);
// These add and drop a reference. The last release frees it.
WS_API void ws_reduction_retain(ws_reduction_t* reduction);
WS_API void ws_reduction_release(ws_reduction_t* reduction);

// The inputs broadcast, and at least one is an array. `desc` gives the axes and keepdims.
WS_STATUS_API ws_reduction_call(ws_reduction_t* reduction, size_t count, const ws_value_t* inputs,
                                const ws_reduce_desc_t* desc, ws_array_t** out_array);
// The result must cast to the destination's dtype within one kind, or to a higher kind.
WS_STATUS_API ws_reduction_call_into(ws_reduction_t* reduction, size_t count,
                                     const ws_value_t* inputs, const ws_reduce_desc_t* desc,
                                     ws_array_t* destination);

#endif
