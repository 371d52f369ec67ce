#include "ops/fft/library.h"

#include "backend/fft.h"
#include "base/hooks.h"
#include "base/memory.h"
#include "ops/fft/plan.h"
#include "runtime/device/vendor.h"
#include "runtime/memory/foreign.h"
#include "runtime/memory/pool.h"
#include "runtime/queue/submit.h"

enum { MIN_POINTS = 1 << 22 };  // of a batch

// It neither scales, pads nor casts, and it would overwrite a real signal's spectrum.
static bool can_take(const ws_transform_t* transform, const ws_layout_t* source,
                     const ws_layout_t* result) {
  const bool is_real = transform->kind == WS_FFT_FROM_REAL;
  return transform->kind != WS_FFT_TO_REAL && !(is_real && transform->is_inverse) &&
         ws_transform_scale(transform) == 1 &&
         source->dtype == (is_real ? ws_dtype_real(result->dtype) : result->dtype) &&
         source->shape[transform->axis] == transform->points &&
         source->strides[transform->axis] == source->dtype->size &&
         source->offset % result->dtype->size == 0 && ws_layout_is_contiguous(source, WS_ROW_MAJOR);
}

// cuFFT's time and error both jump from one length to the next, so it gets only lengths that were
// measured: on an H100 it saves a twentieth of the time or more, with an error well within twice
// NumPy's.
static bool is_faster(const ws_fft_key_t* key) {
  static const int32_t complex64[] = {19200,   19683,   20000,   24576, 1 << 21,
                                      1 << 22, 1 << 23, 1 << 24, 0};
  static const int32_t complex128[] = {9216, 9600, 10000, 10240, 12288, 1 << 22, 0};
  static const int32_t float32[] = {1 << 21, 1 << 22, 1 << 24, 0}, float64[] = {0};
  static const int32_t* const lengths[2][2] = {{complex64, float32}, {complex128, float64}};
  const int32_t* length = lengths[key->dtype->has_float64][key->is_halved];
  while (*length && *length != key->points) length++;
  return *length && key->signals * key->points >= MIN_POINTS;
}

typedef struct handle_t {
  ws_device_t* device;
  void* plan;
} handle_t;

static void free_handle(void* context) {
  handle_t* handle = context;
  const ws_fft_library_t* library = handle->device->backend->fft;
  library->free(handle->plan);
  ws_pool_charge(handle->device, -library->plan_bytes);
  free(handle);
}

// The library's plan takes the place of the tables.
static ws_status_t create(const ws_fft_key_t* key, ws_fft_plan_t* plan) {
  const ws_fft_library_t* library = key->device->backend->fft;
  const ws_fft_rows_t rows = {key->points, key->signals, key->dtype->has_float64, key->is_halved};
  *plan = (ws_fft_plan_t){.key = *key};
  handle_t* handle = ws_malloc(sizeof *handle);
  if (!handle) return WS_FAIL_HOST_MEMORY();
  handle->device = key->device;
  ws_blocking_begin();
  ws_status_t status = library->create(key->device->target, &rows, &handle->plan, &plan->room);
  ws_blocking_end();
  if (status) {
    free(handle);
    return status;
  }
  ws_pool_charge(key->device, library->plan_bytes);
  status = ws_buffer_wrap(key->device, (ws_memory_t){.handle = handle->plan}, library->plan_bytes,
                          free_handle, handle, &plan->tables);
  if (status)
    free_handle(handle);
  else
    ws_fft_cache_add(plan);
  return status;
}

ws_status_t ws_fft_offer_library(const ws_transform_t* transform, const ws_operand_t* source,
                                 const ws_operand_t* result) {
  ws_device_t* device = result->buffer->device;
  const ws_fft_library_t* library = device->backend->fft;
  if (!library || !can_take(transform, &source->layout, &result->layout)) return WS_DECLINED;
  const ws_fft_key_t key = {device, result->layout.dtype, transform->points,
                            .is_halved = transform->kind == WS_FFT_FROM_REAL,
                            .signals = ws_layout_size(&source->layout) / transform->points};
  ws_library_t* loaded = NULL;
  if (is_faster(&key)) WS_TRY(ws_vendor_load(&library->vendor, &loaded));
  if (!loaded) return WS_DECLINED;
  ws_fft_plan_t plan;
  ws_status_t status = WS_OK;
  if (!ws_fft_cache_find(&key, &plan)) WS_WITH_ROOM(device, status, create(&key, &plan));
  WS_TRY(status);
  ws_buffer_t* room = NULL;
  status = ws_buffer_allocate(device, WS_MAX(plan.room, 1), &room);
  const ws_fft_call_t call = {source->layout.offset, transform->is_inverse};
  // As a write, the plan orders its runs on different streams.
  const ws_argument_t arguments[] = {
      ws_argument_write(plan.tables, 0), ws_argument_read(source->buffer, 0),
      ws_argument_write(result->buffer, 0), ws_argument_write(room, 0),
      ws_argument_bytes(&call, sizeof call)};
  if (!status)
    status = ws_submit_call(device, library->vendor.name, library->run, WS_COUNT_OF(arguments),
                            arguments);
  ws_buffer_release(room);
  ws_buffer_release(plan.tables);
  return status;
}
