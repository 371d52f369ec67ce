// The CUDA back end's operations on an open device.
#include "backend/blas.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"
#include "backend/fft.h"

static ws_status_t open_target(ws_target_t* target, ws_text_t* identity) {
  ws_cuda_target_t* self = (ws_cuda_target_t*)target;
  ws_nvrtc_identify(self->architecture, identity);
  return WS_CUDA(cuDevicePrimaryCtxRetain, &self->context, self->device);
}

static ws_status_t allocate(ws_target_t* target, size_t size, ws_memory_t* out_memory) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, WS_CUDA(cuMemAlloc_v2, &out_memory->address, size));
}

static void free_memory(ws_target_t* target, ws_memory_t memory, size_t size) {
  (void)size;
  void* earlier = ws_cuda_enter(target);
  ws_cuda.cuMemFree_v2(memory.address);
  ws_cuda_leave(earlier, WS_OK);
}

static ws_status_t pin(ws_target_t* target, size_t size, ws_pinned_t* pinned) {
  void* earlier = ws_cuda_enter(target);
  const unsigned flags = pinned->is_write_combined ? WS_CU_MEMHOSTALLOC_WRITECOMBINED : 0;
  const ws_status_t status = WS_CUDA(cuMemHostAlloc, &pinned->handle, size, flags);
  pinned->data = pinned->handle;
  return ws_cuda_leave(earlier, status);
}

static void unpin(ws_target_t* target, ws_pinned_t pinned) {
  void* earlier = ws_cuda_enter(target);
  ws_cuda.cuMemFreeHost(pinned.handle);
  ws_cuda_leave(earlier, WS_OK);
}

// The query needs no current context.
static bool holds(const ws_target_t* target, uint64_t address) {
  int ordinal = -1;
  return !ws_cuda.cuPointerGetAttribute(&ordinal, WS_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                        address) &&
         ordinal == ((const ws_cuda_target_t*)target)->device;
}

static ws_status_t pin_in_place(ws_target_t* target, void* data, size_t size) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier,
                       WS_CUDA(cuMemHostRegister_v2, data, size,
                               WS_CU_MEMHOSTREGISTER_PORTABLE | WS_CU_MEMHOSTREGISTER_DEVICEMAP));
}

static void unpin_in_place(ws_target_t* target, void* data) {
  void* earlier = ws_cuda_enter(target);
  ws_cuda.cuMemHostUnregister(data);
  ws_cuda_leave(earlier, WS_OK);
}

static ws_status_t available_memory(ws_target_t* target, uint64_t* out_bytes) {
  void* earlier = ws_cuda_enter(target);
  size_t available = 0, total = 0;
  const ws_status_t status = WS_CUDA(cuMemGetInfo_v2, &available, &total);
  if (!status) *out_bytes = available;
  return ws_cuda_leave(earlier, status);
}

static ws_status_t access_limit(ws_target_t* target, int limit, bool sets, size_t* value) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(
      earlier, sets ? WS_CUDA(cuCtxSetLimit, limit, *value) : WS_CUDA(cuCtxGetLimit, value, limit));
}

static ws_status_t queue_create(ws_target_t* target, ws_stream_kind_t kind, void** out_queue) {
  if (kind == WS_STREAM_LEGACY) {
    *out_queue = (ws_memory_t){.address = 1}.handle;  // CU_STREAM_LEGACY
    return WS_OK;
  }
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier,
                       WS_CUDA(cuStreamCreate, out_queue,
                               kind == WS_STREAM_BLOCKING ? 0 : WS_CU_STREAM_NON_BLOCKING));
}

static ws_status_t queue_synchronize(ws_target_t* target, void* queue) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, WS_CUDA(cuStreamSynchronize, queue));
}

static ws_status_t read_query(int result, const char* function, bool* out_is_done) {
  *out_is_done = !result;
  return result == WS_CUDA_ERROR_NOT_READY ? WS_OK : ws_cuda_check(result, function);
}

static ws_status_t queue_query(ws_target_t* target, void* queue, bool* out_is_done) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier,
                       read_query(ws_cuda.cuStreamQuery(queue), "cuStreamQuery", out_is_done));
}

static ws_status_t synchronize(ws_target_t* target) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, ws_cuda_check(ws_cuda.cuCtxSynchronize(), "cuCtxSynchronize"));
}

static ws_status_t event_create(ws_target_t* target, void* queue, bool is_timed, void** out_event) {
  void *earlier = ws_cuda_enter(target), *event = NULL;
  ws_status_t status = WS_CUDA(cuEventCreate, &event, is_timed ? 0 : WS_CU_EVENT_DISABLE_TIMING);
  if (!status) {
    status = WS_CUDA(cuEventRecord, event, queue);
    if (status) ws_cuda.cuEventDestroy_v2(event);
  }
  if (!status) *out_event = event;
  return ws_cuda_leave(earlier, status);
}

static ws_status_t event_query(ws_target_t* target, void* event, bool* out_is_done) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier,
                       read_query(ws_cuda.cuEventQuery(event), "cuEventQuery", out_is_done));
}

static ws_status_t event_synchronize(ws_target_t* target, void* event) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, WS_CUDA(cuEventSynchronize, event));
}

static ws_status_t event_join(ws_target_t* target, void* queue, void* event) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, WS_CUDA(cuStreamWaitEvent, queue, event, 0));
}

static ws_status_t event_elapsed(ws_target_t* target, void* start, void* end, double* out_seconds) {
  void* earlier = ws_cuda_enter(target);
  float milliseconds = 0;
  const ws_status_t status = WS_CUDA(cuEventElapsedTime, &milliseconds, start, end);
  *out_seconds = 1e-3 * milliseconds;
  return ws_cuda_leave(earlier, status);
}

static void event_free(ws_target_t* target, void* event) {
  void* earlier = ws_cuda_enter(target);
  ws_cuda.cuEventDestroy_v2(event);
  ws_cuda_leave(earlier, WS_OK);
}

static ws_status_t queue_join(ws_target_t* target, void* queue, void* other) {
  void* event = NULL;
  WS_TRY(event_create(target, other, false, &event));
  const ws_status_t status = event_join(target, queue, event);
  event_free(target, event);
  return status;
}

static uint64_t address_of(ws_place_t place) {
  return place.memory.address + (uint64_t)place.offset;
}
static char* pointer_to(ws_place_t place) { return (char*)place.memory.handle + place.offset; }

static ws_status_t zero(ws_target_t* target, void* queue, ws_place_t to, size_t size) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, WS_CUDA(cuMemsetD8Async, address_of(to), 0, size, queue));
}

static ws_status_t copy(ws_target_t* target, void* queue, ws_direction_t direction, ws_place_t to,
                        ws_place_t from, size_t size) {
  void* earlier = ws_cuda_enter(target);
  if (direction == WS_WITHIN_DEVICE)
    return ws_cuda_leave(
        earlier, WS_CUDA(cuMemcpyDtoDAsync_v2, address_of(to), address_of(from), size, queue));
  const ws_status_t status =
      direction == WS_UPLOAD
          ? WS_CUDA(cuMemcpyHtoDAsync_v2, address_of(to), pointer_to(from), size, queue)
          : WS_CUDA(cuMemcpyDtoHAsync_v2, pointer_to(to), address_of(from), size, queue);
  return ws_cuda_leave(earlier, status);
}

static ws_status_t launch(ws_target_t* target, void* queue, const ws_function_t* function,
                          const ws_geometry_t* geometry, ws_raw_arguments_t arguments) {
  void* earlier = ws_cuda_enter(target);
  const int64_t *grid = geometry->grid, *block = geometry->block;
  const ws_status_t status =
      WS_CUDA(cuLaunchKernel, function->handle, (unsigned)grid[0], (unsigned)grid[1],
              (unsigned)grid[2], (unsigned)block[0], (unsigned)block[1], (unsigned)block[2],
              (unsigned)geometry->shared, queue, arguments.values, NULL);
  return ws_cuda_leave(earlier, status);
}

const ws_backend_t ws_cuda_backend = {
    .kind = "cuda",
    .code = &ws_cuda_code,
    .blas = &ws_cublas,
    .fft = &ws_cufft,
    .has_warps = true,
    .chain = &ws_cuda_chain,
    .language = WS_LANGUAGE_CUDA,
    .prelude = (const char* const[]){"prelude/cuda.h", NULL},
    .has_addresses = true,
    .probe = ws_cuda_probe,
    .attributes = ws_cuda_attributes,
    .open = open_target,
    .allocate = allocate,
    .free = free_memory,
    .pin = pin,
    .unpin = unpin,
    .holds = holds,
    .pin_in_place = pin_in_place,
    .unpin_in_place = unpin_in_place,
    .available_memory = available_memory,
    .access_limit = access_limit,
    .queue_create = queue_create,
    .queue_synchronize = queue_synchronize,
    .queue_query = queue_query,
    .synchronize = synchronize,
    .queue_join = queue_join,
    .event_create = event_create,
    .event_query = event_query,
    .event_synchronize = event_synchronize,
    .event_join = event_join,
    .event_elapsed = event_elapsed,
    .event_free = event_free,
    .zero = zero,
    .copy = copy,
    .launch = launch,
};
