// Which factorisations a vendor's library takes, and how it is called.
#include "ops/linalg/routine.h"
#include "runtime/device/vendor.h"
#include "runtime/queue/submit.h"

ws_status_t ws_solver_load(const ws_device_t* device, ws_library_t** out_library) {
  const ws_solver_t* solver = ws_solver_of(device->backend);
  return ws_vendor_load(solver ? &solver->vendor : NULL, out_library);
}

// A library takes one matrix at a time, and our kernels a whole batch.
static bool suits_kernels(const ws_device_t* device, bool iterates, int64_t count, int64_t side) {
  if (device->backend->is_host) return count >= 16 && side <= (iterates ? 4 : WS_SMALL_SIDE);
  return iterates ? side <= 32 || (side <= 128 && count >= 8) : side <= 64 || 32 * count >= side;
}

static ws_status_t find_library(const ws_device_t* device, ws_routine_t routine, bool* out_has) {
  ws_library_t* library = NULL;
  const ws_solver_t* solver = ws_solver_of(device->backend);
  if (solver && (routine != WS_ROUTINE_EIG || solver->has_eig))
    WS_TRY(ws_solver_load(device, &library));
  *out_has = library;
  return WS_OK;
}

ws_status_t ws_routine_method(ws_device_t* device, ws_routine_t routine, const ws_layout_t* like,
                              ws_method_t* out_method) {
  const int64_t count = like->shape[0], m = like->shape[1], n = like->shape[2], side = WS_MAX(m, n);
  const bool iterates = routine >= WS_ROUTINE_EIGH;
  *out_method = side <= WS_SMALL_SIDE                               ? WS_METHOD_SMALL
                : !iterates && WS_MIN(m, n) > INT64_C(2) * WS_PANEL ? WS_METHOD_BLOCKED
                                                                    : WS_METHOD_KERNEL;
  if (routine != WS_ROUTINE_EIG && suits_kernels(device, iterates, count, side)) return WS_OK;
  bool has_library;
  WS_TRY(find_library(device, routine, &has_library));
  // Libraries with 32-bit integers also count elements with them.
  if (has_library && (device->backend->is_host || m * n <= INT32_MAX)) {
    *out_method = WS_METHOD_LIBRARY;
    return WS_OK;
  }
  if (!iterates || (routine != WS_ROUTINE_EIG && side <= 64)) return WS_OK;
  ws_device_t* host;
  WS_TRY(ws_device_host(&host));
  WS_TRY(find_library(host, routine, &has_library));
  if (has_library) *out_method = WS_METHOD_HOST;
  if (has_library || routine != WS_ROUTINE_EIG) return WS_OK;
  return WS_FAIL(WS_ERROR_DRIVER,
                 "eig needs LAPACK, and none loads; install OpenBLAS, or name a library in "
                 "WARPSMITH_LAPACK");
}

// Runs one of the kernels of kernels/linalg/dense/guards.h.
static ws_status_t guard(const ws_routine_call_t* call, ws_routine_t routine, int slot,
                         const ws_operand_t* statuses) {
  return ws_routine_launch(&(ws_routine_call_t){
      routine, call->routine == WS_ROUTINE_EIGH ? WS_LOWER : 0,
      .slots = {[WS_SLOT_A] = call->slots[slot], [WS_SLOT_VECTOR] = statuses}, call->flag});
}

ws_status_t ws_routine_call_library(const ws_routine_call_t* call) {
  ws_buffer_t *buffers[WS_SLOT_COUNT], *room = NULL;
  ws_solver_job_t job = ws_routine_describe(call, buffers);
  ws_device_t* device = buffers[WS_SLOT_A]->device;
  const ws_solver_t* solver = ws_solver_of(device->backend);
  const ws_routine_t routine = call->routine;
  // Some libraries' iterations never end on infinities.
  if (routine >= WS_ROUTINE_EIGH)
    WS_TRY(guard(call, WS_ROUTINE_SCREEN, routine == WS_ROUTINE_SVD ? WS_SLOT_SOURCE : WS_SLOT_A,
                 NULL));
  if (solver->measure) WS_TRY(ws_device_result(device, solver->measure(device->target, &job)));
  ws_operand_t statuses = {
      .layout = {WS_INT32, 2, (int64_t[]){job.count, 1}, (int64_t[]){4, 4}, 0}};
  WS_TRY(ws_buffer_allocate(device, 4 * job.count, &statuses.buffer));
  ws_status_t status = ws_buffer_allocate(device, WS_MAX(job.room, 1), &room);
  const ws_argument_t arguments[] = {ws_argument_write(buffers[WS_SLOT_SOURCE], 0),
                                     ws_argument_write(buffers[WS_SLOT_A], 0),
                                     ws_argument_write(buffers[WS_SLOT_B], 0),
                                     ws_argument_write(buffers[WS_SLOT_VECTOR], 0),
                                     ws_argument_write(statuses.buffer, 0),
                                     ws_argument_write(room, 0),
                                     ws_argument_bytes(&job, sizeof job)};
  if (!status)
    status =
        ws_submit_call(device, solver->vendor.name, solver->run, WS_COUNT_OF(arguments), arguments);
  const bool can_fail =
      routine == WS_ROUTINE_LU || routine == WS_ROUTINE_CHOLESKY || routine >= WS_ROUTINE_EIGH;
  if (!status && can_fail) status = guard(call, WS_ROUTINE_REPORT, WS_SLOT_A, &statuses);
  ws_buffer_release(room);
  ws_buffer_release(statuses.buffer);
  return status;
}
