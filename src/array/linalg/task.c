// Runs a routine by the method that was chosen for it.
#include "array/linalg/matrices.h"

static ws_routine_call_t call_of(const ws_matrices_t* batch, const ws_task_t* task) {
  return (ws_routine_call_t){task->routine,
                             task->options,
                             (int)task->reflectors,
                             {ws_array_operand(task->source), ws_array_operand(task->a),
                              ws_array_operand(task->b), ws_array_operand(task->vector)},
                             batch->flag};
}

static void launch(ws_matrices_t* batch, const ws_task_t* task) {
  const ws_routine_call_t call = call_of(batch, task);
  WS_STEP_DO(&batch->steps, ws_routine_launch(&call));
}

// Jacobi's method leaves orthogonal columns of any length, which QR makes an orthonormal basis.
static void finish_left_vectors(ws_matrices_t* batch, ws_task_t task) {
  task.source = task.a;
  task.reflectors = ws_array_shape(task.a)[2];
  task.vector = ws_matrices_new_vectors(batch, batch->dtype, task.reflectors);
  task.routine = WS_ROUTINE_QR;
  launch(batch, &task);
  task.routine = WS_ROUTINE_EXPAND;
  task.options = WS_POSITIVE;
  launch(batch, &task);
}

static void call_library(ws_matrices_t* batch, ws_task_t task) {
  const int64_t n = ws_array_shape(task.a)[2];
  if (task.routine == WS_ROUTINE_SVD) {
    ws_array_t* copy = ws_matrices_new(batch, task.method, batch->dtype, n, n);
    ws_matrices_assign(batch, copy, task.source);
    task.source = copy;
  } else if (task.routine != WS_ROUTINE_SUBSTITUTE) {
    ws_matrices_assign(batch, task.a, task.source);
    task.source = NULL;
  }
  ws_array_t* vectors = task.b;
  const bool is_packed =
      task.routine == WS_ROUTINE_EIG && vectors && batch->dtype->kind != WS_KIND_COMPLEX;
  if (is_packed) task.b = ws_matrices_new(batch, task.method, batch->dtype, n, n);
  const ws_routine_call_t call = call_of(batch, &task);
  WS_STEP_DO(&batch->steps, ws_routine_call_library(&call));
  if (is_packed)
    launch(batch,
           &(ws_task_t){WS_ROUTINE_UNPACK, .source = task.b, vectors, .vector = task.vector});
}

static ws_array_t* moved(ws_matrices_t* batch, ws_array_t* array, ws_device_t* device) {
  return WS_STEP(&batch->steps, ws_array_convert, array,
                 &WS_DESC(ws_array_desc_t, .device = device, .order = WS_KEEP_ORDER),
                 WS_COPY_IF_NEEDED);
}

static void visit_host(ws_matrices_t* batch, const ws_task_t* task) {
  ws_device_t* device = NULL;
  WS_STEP_DO(&batch->steps, ws_device_host(&device));
  ws_task_t there = *task;
  there.method = WS_METHOD_LIBRARY;
  there.source = moved(batch, task->source, device);
  ws_matrices_t host;
  WS_STEP_DO(&batch->steps, ws_matrices_begin(&host, batch->name, there.source, NULL, WS_SQUARE));
  if (batch->steps.status) return;
  const int64_t n = ws_array_shape(task->a)[2];
  there.a = ws_matrices_new(&host, there.method, batch->dtype, n, n);
  there.b = task->b ? ws_matrices_new(&host, there.method, ws_array_dtype(task->b), n, n) : NULL;
  there.vector = ws_matrices_new_vectors(&host, ws_array_dtype(task->vector), n);
  if (!host.steps.status) call_library(&host, there);
  ws_matrices_check(&host, ws_iteration_failure);
  ws_matrices_assign(&host, task->vector, moved(&host, there.vector, batch->device));
  if ((task->options & WS_VECTORS) && task->routine != WS_ROUTINE_EIG)
    ws_matrices_assign(&host, task->a, moved(&host, there.a, batch->device));
  if ((task->options & WS_VECTORS) && task->routine != WS_ROUTINE_EIGH)
    ws_matrices_assign(&host, task->b, moved(&host, there.b, batch->device));
  batch->steps.status = ws_matrices_end(&host);
}

const char ws_iteration_failure[] =
    "the iteration did not converge, most likely because a matrix holds NaN or infinity";

void ws_matrices_run(ws_matrices_t* batch, ws_task_t task) {
  if (batch->steps.status || !ws_array_size(task.a)) return;
  ws_matrices_t part = ws_matrices_part(batch);
  if (task.method == WS_METHOD_LIBRARY) {
    call_library(&part, task);
  } else if (task.method == WS_METHOD_HOST) {
    visit_host(&part, &task);
  } else if (task.method == WS_METHOD_BLOCKED && task.routine != WS_ROUTINE_SUBSTITUTE) {
    ws_matrices_assign(&part, task.a, task.source);
    ws_matrices_run_blocked(&part, &task);
  } else {
    launch(&part, &task);
    if (task.routine == WS_ROUTINE_SVD && (task.options & WS_VECTORS))
      finish_left_vectors(&part, task);
  }
  ws_matrices_end_part(batch, &part);
}
