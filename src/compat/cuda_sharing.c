// CUDA's managed memory, and the memory and events that processes share.
#include <stdlib.h>
#include <warpsmith/compat.h>
#include <warpsmith/foreign.h>

#include "array/basics/array.h"
#include "backend/cuda/driver.h"
#include "base/hooks.h"
#include "base/memory.h"
#include "runtime/queue/submit.h"
#include "runtime/replay/recording.h"
#include "warpsmith/native.h"

_Static_assert(sizeof(ws_cuda_ipc_handle_t) == WS_IPC_HANDLE_BYTES, "a handle is the driver's");

// Calls the driver in the context of an open device. It may wait.
#define CALL(device, status, function, ...)                            \
  do {                                                                 \
    ws_blocking_begin();                                               \
    void* earlier = ws_cuda_enter((device)->target);                   \
    (status) = ws_cuda_leave(earlier, WS_CUDA(function, __VA_ARGS__)); \
    ws_blocking_end();                                                 \
    (status) = ws_device_result(device, status);                       \
  } while (0)

static ws_status_t open_device(ws_device_t* device, bool needs_ipc) {
  void* context;
  WS_TRY(ws_cuda_context(device, false, &context));
  return !needs_ipc || ws_cuda.cuIpcOpenMemHandle_v2
             ? WS_OK
             : WS_FAIL(WS_ERROR_DRIVER, "this driver cannot share anything between processes");
}

typedef struct loan_t {
  ws_device_t* device;
  uint64_t address;
  int (*give_back)(uint64_t address);
} loan_t;

static void give_back(const loan_t* loan) {
  ws_blocking_begin();
  void* earlier = ws_cuda_enter(loan->device->target);
  loan->give_back(loan->address);
  ws_cuda_leave(earlier, WS_OK);
  ws_blocking_end();
}

static void end_loan(void* context) {
  give_back(context);
  free(context);
}

// Takes over the memory, even on failure.
static ws_status_t wrap(loan_t given, size_t size, ws_array_t** out_array) {
  loan_t* loan = ws_malloc(sizeof *loan);
  if (loan) *loan = given;
  const ws_status_t status =
      loan ? ws_array_from_foreign(
                 &WS_DESC(ws_array_desc_t, .device = given.device, .dtype = WS_UINT8, .ndim = 1,
                          .shape = (int64_t[]){(int64_t)size}),
                 &WS_DESC(ws_foreign_desc_t, .data = (ws_memory_t){.address = given.address}.handle,
                          .release = end_loan, .context = loan),
                 out_array)
           : WS_FAIL_HOST_MEMORY();
  if (!status) return WS_OK;  // NOLINT(clang-analyzer-unix.Malloc): the array has the loan
  give_back(&given);
  free(loan);
  return status;
}

// ---- Managed memory ----

static ws_status_t allocate_managed(loan_t* loan, size_t size, unsigned flags) {
  ws_status_t status;
  CALL(loan->device, status, cuMemAllocManaged, &loan->address, size, flags);
  return status;
}

ws_status_t ws_cuda_allocate_managed(ws_device_t* device, size_t size, unsigned flags,
                                     ws_array_t** out_array) {
  WS_REQUIRE(size && size < INT64_MAX / 2 && out_array);
  WS_TRY(open_device(device, false));
  loan_t loan = {device, 0, ws_cuda.cuMemFree_v2};
  const size_t capacity = (size_t)ws_round_up((int64_t)size, WS_BUFFER_ALIGNMENT);
  ws_status_t status;
  WS_WITH_ROOM(device, status, allocate_managed(&loan, capacity, flags));
  return status ? status : wrap(loan, size, out_array);
}

static ws_status_t attach(ws_target_t* target, void* queue, void* const* values) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier,
                       WS_CUDA(cuStreamAttachMemAsync, queue, ((ws_memory_t*)values[0])->address, 0,
                               *(unsigned*)values[1]));
}

ws_status_t ws_cuda_attach_managed(ws_array_t* array, unsigned flags) {
  WS_REQUIRE(array);
  WS_TRY(open_device(ws_array_device(array), false));
  const ws_argument_t arguments[] = {ws_argument_write(array->operand.buffer, 0),
                                     ws_argument_bytes(&flags, sizeof flags)};
  return ws_submit_call(ws_array_device(array), "attach", attach, 2, arguments);
}

// ---- Between processes ----

ws_status_t ws_cuda_export_memory(ws_device_t* device, uint64_t address, void* out_handle) {
  WS_REQUIRE(out_handle);
  ws_status_t status = open_device(device, true);
  if (!status) CALL(device, status, cuIpcGetMemHandle, out_handle, address);
  return status;
}

ws_status_t ws_cuda_import_memory(ws_device_t* device, const void* handle, unsigned flags,
                                  ws_array_t** out_array) {
  WS_REQUIRE(handle && out_array);
  WS_TRY(open_device(device, true));
  loan_t loan = {device, 0, ws_cuda.cuIpcCloseMemHandle};
  size_t size = 0;
  ws_status_t status;
  CALL(device, status, cuIpcOpenMemHandle_v2, &loan.address, *(const ws_cuda_ipc_handle_t*)handle,
       flags);
  if (status) return status;
  uint64_t start = 0;
  CALL(device, status, cuMemGetAddressRange_v2, &start, &size, loan.address);
  if (!status) return wrap(loan, size - (loan.address - start), out_array);
  give_back(&loan);
  return status;
}

ws_status_t ws_cuda_open_event(ws_device_t* device, const void* handle, void** out_event) {
  WS_REQUIRE(out_event);
  WS_TRY(open_device(device, true));
  ws_status_t status;
  if (handle)
    CALL(device, status, cuIpcOpenEventHandle, out_event, *(const ws_cuda_ipc_handle_t*)handle);
  else
    CALL(device, status, cuEventCreate, out_event,
         WS_CU_EVENT_INTERPROCESS | WS_CU_EVENT_DISABLE_TIMING);
  return status;
}

ws_status_t ws_cuda_export_event(ws_device_t* device, void* event, void* out_handle) {
  WS_REQUIRE(event && out_handle);
  ws_status_t status = open_device(device, true);
  if (!status) CALL(device, status, cuIpcGetEventHandle, out_handle, event);
  return status;
}

ws_status_t ws_cuda_queue_event(ws_stream_t* stream, void* event, bool records) {
  WS_REQUIRE(stream && event);
  if (ws_is_recording()) return WS_FAIL(WS_ERROR_VALUE, "events cannot be recorded");
  ws_device_t* device = ws_stream_device(stream);
  WS_TRY(open_device(device, true));  // which issues the work that is pending
  void* queue = ws_stream_handle(stream);
  ws_status_t status;
  if (records)
    CALL(device, status, cuEventRecord, event, queue);
  else
    CALL(device, status, cuStreamWaitEvent, queue, event, 0);
  return status;
}

ws_status_t ws_cuda_query_event(ws_device_t* device, void* event, bool* out_is_done) {
  WS_REQUIRE(event && out_is_done);
  WS_TRY(open_device(device, true));
  return ws_device_result(device, device->backend->event_query(device->target, event, out_is_done));
}

void ws_cuda_close_event(ws_device_t* device, void* event) {
  if (event && device->is_usable) device->backend->event_free(device->target, event);
}
