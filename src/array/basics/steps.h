// A function made of other array functions. The first failure stays in `status`, later steps then
// do nothing and give NULL, and the arrays made on the way are released together.
#ifndef WS_ARRAY_BASICS_STEPS_H
#define WS_ARRAY_BASICS_STEPS_H

#include "array/basics/array.h"
#include "warpsmith/ops.h"

enum { WS_MAX_STEPS = 48 };

// Starts as {0}.
typedef struct ws_steps_t {
  ws_status_t status;
  int count;
  ws_array_t* made[WS_MAX_STEPS];
} ws_steps_t;

// Calls a function whose last parameter receives an array, and evaluates to that array. Its
// arguments must not be steps themselves.
#define WS_STEP(steps, function, ...)                                                           \
  ((steps)->status || ((steps)->status = function(__VA_ARGS__, &(steps)->made[(steps)->count])) \
       ? NULL                                                                                   \
       : (steps)->made[(steps)->count++])

// A step that makes no array.
#define WS_STEP_DO(steps, call) ((void)((steps)->status || ((steps)->status = (call))))

ws_array_t* ws_step_unary(ws_steps_t* steps, ws_op_t op, ws_array_t* a);
ws_array_t* ws_step_binary(ws_steps_t* steps, ws_op_t op, ws_array_t* a, ws_array_t* b);
// A view of part of the first axis.
ws_array_t* ws_step_slice(ws_steps_t* steps, ws_array_t* array, int64_t start, int64_t stop);
ws_array_t* ws_step_flat(ws_steps_t* steps, ws_array_t* array);
// The array as that dtype, row-major and aligned. It is copied only if it must be.
ws_array_t* ws_step_dense(ws_steps_t* steps, ws_array_t* array, const ws_dtype_t* dtype);
ws_array_t* ws_step_empty(ws_steps_t* steps, ws_device_t* device, const ws_dtype_t* dtype, int ndim,
                          const int64_t* shape);

// Once no step is left that can fail: hands out an array, unless one did or `out_array` is NULL.
void ws_steps_give(const ws_steps_t* steps, ws_array_t* array, ws_array_t** out_array);
WS_MUST_CHECK ws_status_t ws_steps_end(ws_steps_t* steps);

#endif
