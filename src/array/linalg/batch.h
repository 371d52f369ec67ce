// The steps of a function of matrices. Within them, each array has three axes: the batch, the rows
// and the columns. Vectors have two.
#ifndef WS_ARRAY_LINALG_BATCH_H
#define WS_ARRAY_LINALG_BATCH_H

#include "array/basics/steps.h"
#include "ops/linalg/routine.h"

typedef struct ws_batch_t {
  ws_steps_t steps;
  const char* name;
  ws_device_t* device;
  const ws_dtype_t* dtype;
  ws_buffer_t* flag;
  int ndim;  // of the user's batch
  int64_t shape[WS_MAX_RANK], count;
} ws_batch_t;

// Checks the matrices, and chooses the dtype and the batch's shape. `other` may be NULL. On success
// ws_batch_end must follow.
WS_MUST_CHECK ws_status_t ws_batch_begin(ws_batch_t* batch, const char* name, const ws_array_t* a,
                                         const ws_array_t* other, bool must_be_square);
// Waits, and fails with this message, which is a literal, if a routine has failed.
void ws_batch_check(ws_batch_t* batch, const char* message);
extern const char ws_iteration_failure[];
WS_MUST_CHECK ws_status_t ws_batch_end(ws_batch_t* batch);

// Steps of their own for part of the work, whose arrays are released at its end.
static inline ws_batch_t ws_batch_part(const ws_batch_t* batch) {
  return (ws_batch_t){{.status = batch->steps.status},
                      batch->name,
                      batch->device,
                      batch->dtype,
                      batch->flag,
                      .count = batch->count};
}

static inline void ws_batch_end_part(ws_batch_t* batch, ws_batch_t* part) {
  batch->steps.status = ws_steps_end(&part->steps);
}

// A user's matrices as the batch's, which are copied only if they must be.
ws_array_t* ws_batch_take(ws_batch_t* batch, ws_array_t* array);
// The other way: a row-major array with the user's batch axes, and `core` more.
ws_array_t* ws_batch_result(ws_batch_t* batch, ws_array_t* array, int core);

// WS_METHOD_SMALL if a step has failed.
ws_method_t ws_batch_method(ws_batch_t* batch, ws_routine_t routine, int64_t m, int64_t n);
// New matrices, which lie as the method needs its results to.
ws_array_t* ws_batch_matrices(ws_batch_t* batch, ws_method_t method, const ws_dtype_t* dtype,
                              int64_t m, int64_t n);
ws_array_t* ws_batch_vectors(ws_batch_t* batch, const ws_dtype_t* dtype, int64_t length);
// One matrix, which stands for the whole batch.
ws_array_t* ws_batch_identity(ws_batch_t* batch, int64_t m, int64_t n);
// A view of `m` rows and `n` columns, from row i and column j on.
ws_array_t* ws_batch_block(ws_batch_t* batch, ws_array_t* array, int64_t i, int64_t m, int64_t j,
                           int64_t n);
void ws_batch_assign(ws_batch_t* batch, ws_array_t* to, ws_array_t* from);

typedef struct ws_task_t {
  ws_routine_t routine;
  ws_method_t method;
  int options;
  int64_t reflectors;
  ws_array_t *source, *a, *b, *vector;
} ws_task_t;

// With any method, the source is only read, and stands for a's values as it does for our kernels.
// Nothing is done if a is empty.
void ws_batch_run(ws_batch_t* batch, ws_task_t task);
// For ws_batch_run: WS_METHOD_BLOCKED, once a holds the source's values.
void ws_batch_run_blocked(ws_batch_t* batch, const ws_task_t* task);

#endif
