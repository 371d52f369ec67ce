// Which factorisations a vendor's library takes, and how it is called.
#include "ops/linalg/routine.h"
#include "runtime/device/vendor.h"
#include "runtime/queue/submit.h"

// Below this side, the host's eig is quicker than a GPU's.
enum { LARGE_EIG = 256 };

ws_status_t ws_solver_load(const ws_device_t* device, ws_library_t** out_library) {
  const ws_solver_t* solver = ws_solver_of(device->backend);
  return ws_vendor_load(solver ? &solver->vendor : NULL, out_library);
}

// A library takes one matrix at a time, and our kernels a whole batch. These bounds are where the
// two take about as long.
static bool suits_kernels(const ws_device_t* device, ws_routine_t routine, int64_t count,
                          int64_t side) {
  const bool is_qr = routine == WS_ROUTINE_QR || routine == WS_ROUTINE_EXPAND;
  if (device->backend->is_host)
    return count >= 16 && side <= (routine >= WS_ROUTINE_EIGH ? 16
                                   : is_qr                    ? WS_SMALL_SIDE
                                                              : WS_LANES_SIDE);
  if (routine == WS_ROUTINE_EIGH)
    return side <= 32 || (side <= 128 && count >= (side <= 64 ? 4 : 48));
  if (routine == WS_ROUTINE_SVD) return side <= 64 || (side <= 128 && count >= 8);
  if (is_qr) return side <= 16 || count >= (side <= 32 ? 2 : WS_MAX(8, side / 64));
  return side <= 64 || count >= WS_MAX(4, side / 64);
}

static ws_status_t find_library(const ws_device_t* device, ws_routine_t routine, bool* out_has) {
  ws_library_t* library;
  const ws_solver_t* solver = ws_solver_of(device->backend);
  WS_TRY(ws_solver_load(device, &library));
  *out_has = library && (routine != WS_ROUTINE_EIG || !solver->has_eig || solver->has_eig());
  return WS_OK;
}

ws_status_t ws_routine_method(ws_device_t* device, ws_routine_t routine, const ws_layout_t* like,
                              ws_method_t* out_method) {
  const int64_t count = like->shape[0], m = like->shape[1], n = like->shape[2], side = WS_MAX(m, n);
  const bool iterates = routine >= WS_ROUTINE_EIGH;
  *out_method = ws_routine_is_small(device, routine, m, n)          ? WS_METHOD_SMALL
                : !iterates && WS_MIN(m, n) > INT64_C(2) * WS_PANEL ? WS_METHOD_BLOCKED
                                                                    : WS_METHOD_KERNEL;
  if (routine != WS_ROUTINE_EIG && suits_kernels(device, routine, count, side)) return WS_OK;
  bool has_library = false;
  if (routine != WS_ROUTINE_EIG || device->backend->is_host || side >= LARGE_EIG)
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
  WS_TRY(find_library(device, routine, &has_library));
  *out_method = WS_METHOD_LIBRARY;
  if (has_library) return WS_OK;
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
