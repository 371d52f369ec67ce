// The steps of a function of matrices. Within them, each array has three axes: the batch, the rows
// and the columns. Vectors have two.
#ifndef WS_ARRAY_LINALG_MATRICES_H
#define WS_ARRAY_LINALG_MATRICES_H

#include "array/basics/steps.h"
#include "ops/linalg/routine.h"

typedef struct ws_matrices_t {
  ws_steps_t steps;
  const char* name;
  ws_device_t* device;
  const ws_dtype_t* dtype;
  ws_buffer_t* flag;
  int ndim;  // of the user's batch
  int64_t shape[WS_MAX_RANK], count;
} ws_matrices_t;

// A function's traits. One that never fails does not call ws_matrices_check, and any other does.
enum { WS_SQUARE = 1, WS_NEVER_FAILS = 2 };

// Checks the matrices, and chooses the dtype and the batch's shape. `other` may be NULL. On success
// ws_matrices_end must follow.
WS_MUST_CHECK ws_status_t ws_matrices_begin(ws_matrices_t* batch, const char* name,
                                            const ws_array_t* a, const ws_array_t* other,
                                            int traits);
// Waits, and fails with this message, which is a literal, if a routine has failed.
void ws_matrices_check(ws_matrices_t* batch, const char* message);
extern const char ws_iteration_failure[];
WS_MUST_CHECK ws_status_t ws_matrices_end(ws_matrices_t* batch);

// Steps of their own for part of the work, whose arrays are released at its end.
static inline ws_matrices_t ws_matrices_part(const ws_matrices_t* batch) {
  return (ws_matrices_t){{.status = batch->steps.status},
                         batch->name,
                         batch->device,
                         batch->dtype,
                         batch->flag,
                         .count = batch->count};
}

static inline void ws_matrices_end_part(ws_matrices_t* batch, ws_matrices_t* part) {
  batch->steps.status = ws_steps_end(&part->steps);
}

// A user's matrices as the batch's, which are copied only if they must be.
ws_array_t* ws_matrices_take(ws_matrices_t* batch, ws_array_t* array);
// The other way: a row-major array with the user's batch axes, and `core` more.
ws_array_t* ws_matrices_result(ws_matrices_t* batch, ws_array_t* array, int core);

// WS_METHOD_SMALL if a step has failed.
ws_method_t ws_matrices_method(ws_matrices_t* batch, ws_routine_t routine, int64_t m, int64_t n);
// New matrices, which lie as the method needs its results to.
ws_array_t* ws_matrices_new(ws_matrices_t* batch, ws_method_t method, const ws_dtype_t* dtype,
                            int64_t m, int64_t n);
ws_array_t* ws_matrices_new_vectors(ws_matrices_t* batch, const ws_dtype_t* dtype, int64_t length);
// One matrix, which stands for the whole batch.
ws_array_t* ws_matrices_identity(ws_matrices_t* batch, int64_t m, int64_t n);
// A view of `m` rows and `n` columns, from row i and column j on.
ws_array_t* ws_matrices_block(ws_matrices_t* batch, ws_array_t* array, int64_t i, int64_t m,
                              int64_t j, int64_t n);
void ws_matrices_assign(ws_matrices_t* batch, ws_array_t* to, ws_array_t* from);

typedef struct ws_task_t {
  ws_routine_t routine;
  ws_method_t method;
  int options;
  int64_t reflectors;
  ws_array_t *source, *a, *b, *vector;
} ws_task_t;

// With any method, the source is only read, and stands for a's values as it does for our kernels.
// Nothing is done if a is empty.
void ws_matrices_run(ws_matrices_t* batch, ws_task_t task);
// For ws_matrices_run: WS_METHOD_BLOCKED, once a holds the source's values.
void ws_matrices_run_blocked(ws_matrices_t* batch, const ws_task_t* task);

#endif
