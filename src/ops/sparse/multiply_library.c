// Which products of two sparse matrices a vendor's library takes, and how it is called.
#include <stdlib.h>

#include "ops/sparse/multiply.h"
#include "runtime/device/vendor.h"
#include "runtime/memory/foreign.h"
#include "runtime/queue/submit.h"

enum { OUT_INDPTR = 6, OUT_INDICES, OUT_DATA };

typedef struct held_t {
  ws_sparse_job_t job;
  const ws_sparse_library_t* library;
} held_t;

static void release(void* context) {
  held_t* held = context;
  held->library->finish(&held->job);
  free(held);
}

// A call that takes foreign memory is never put off, so the job is up to date when this returns.
// The product's indptr stands in for the buffers that do not exist yet.
static ws_status_t run(const ws_sparse_call_t* call, ws_sparse_stage_t stage) {
  const ws_sparse_library_t* library = ((const held_t*)call->job)->library;
  ws_buffer_t* spare = call->parts[OUT_INDPTR]->buffer;
  ws_argument_t arguments[WS_SPARSE_JOB + 1];
  for (int i = 0; i < WS_SPARSE_PARTS; i++) {
    ws_buffer_t* buffer = call->parts[i] ? call->parts[i]->buffer : spare;
    arguments[i] = i < OUT_INDPTR ? ws_argument_read(buffer, 0) : ws_argument_write(buffer, 0);
    call->job->offsets[i] = call->parts[i] ? call->parts[i]->layout.offset : 0;
  }
  for (int i = 0; i < 2; i++)
    arguments[WS_SPARSE_ROOMS + i] = ws_argument_write(call->rooms[i] ? call->rooms[i] : spare, 0);
  arguments[WS_SPARSE_JOB] = ws_argument_write(call->holder, 0);
  call->job->stage = stage;
  return ws_submit_call(spare->device, library->vendor.name, library->run, WS_COUNT_OF(arguments),
                        arguments);
}

static bool suits_library(const ws_sparse_call_t* call, int64_t columns) {
  for (int i = 0; i < OUT_INDPTR; i++) {
    const ws_layout_t* layout = &call->parts[i]->layout;
    const bool is_data = i % 3 == 2;
    if (layout->offset % 16 || layout->shape[0] > INT32_MAX ||
        (is_data ? layout->dtype->kind < WS_KIND_FLOAT : layout->dtype != WS_INT32))
      return false;
  }
  return columns <= INT32_MAX;
}

ws_status_t ws_sparse_call_begin(ws_sparse_call_t* call, const ws_sparse_t* left,
                                 const ws_sparse_t* right, int64_t columns,
                                 const ws_operand_t* indptr, int64_t* out_entries) {
  ws_device_t* device = indptr->buffer->device;
  const ws_sparse_library_t* library = ws_sparse_library_of(device->backend);
  ws_library_t* loaded = NULL;
  *call = (ws_sparse_call_t){.parts = {left->indptr, left->indices, left->data, right->indptr,
                                       right->indices, right->data, indptr}};
  *out_entries = -1;
  if (library && suits_library(call, columns)) WS_TRY(ws_vendor_load(&library->vendor, &loaded));
  if (!loaded) return WS_OK;
  held_t* held = ws_malloc(sizeof *held);
  if (!held) return WS_FAIL_HOST_MEMORY();
  *held = (held_t){{left->data->layout.dtype, left->indptr->layout.shape[0] - 1,
                    right->indptr->layout.shape[0] - 1, columns,
                    .entries = {left->data->layout.shape[0], right->data->layout.shape[0]}},
                   library};
  const ws_status_t status =
      ws_buffer_wrap(device, (ws_memory_t){.handle = &held->job}, 1, release, held, &call->holder);
  if (status) free(held);
  WS_TRY(status);
  ws_sparse_job_t* job = call->job = &held->job;
  WS_TRY(run(call, WS_SPARSE_BEGIN));
  for (int i = 0; i < 2 && !job->is_declined; i++) {
    WS_TRY(ws_buffer_allocate(device, WS_MAX((int64_t)job->rooms[i], 1), &call->rooms[i]));
    WS_TRY(run(call, i ? WS_SPARSE_COMPUTE : WS_SPARSE_ESTIMATE));
  }
  if (!job->is_declined) *out_entries = job->entries[2];
  return WS_OK;
}

ws_status_t ws_sparse_call_store(ws_sparse_call_t* call, const ws_sparse_t* out) {
  call->parts[OUT_INDICES] = out->indices;
  call->parts[OUT_DATA] = out->data;
  WS_TRY(run(call, WS_SPARSE_STORE));
  if (!call->job->is_declined) return WS_OK;
  return WS_FAIL(WS_ERROR_DRIVER, "the library of sparse products could not store its result");
}

void ws_sparse_call_end(ws_sparse_call_t* call) {
  ws_buffer_release(call->holder);
  for (int i = 0; i < 2; i++) ws_buffer_release(call->rooms[i]);
}
