// Check mode for OpenCL C. The kernel works on copies of its buffers that lie between two guards,
// and afterwards the guards must be as they were.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "module/launch.h"

// As a number of any type, the pattern is unlikely, and arithmetic changes it.
enum { PATTERN = 0xa5, LEAST_GUARD = 1 << 20, MOST_GUARD = 64 << 20 };

typedef struct guarded_t {
  ws_buffer_t *original, *copy;
  int64_t guard;
  size_t parameter;  // the first that may write it, or else the first
  int64_t offset;    // of that parameter
  bool is_written;
} guarded_t;

static ws_status_t surround(guarded_t* item, unsigned char* scratch) {
  const int64_t size = item->original->size;
  memset(scratch, PATTERN, (size_t)item->guard);
  WS_TRY(ws_buffer_allocate(item->original->device, size + 2 * item->guard, &item->copy));
  WS_TRY(ws_submit_upload(item->copy, 0, scratch, item->guard));
  WS_TRY(ws_submit_upload(item->copy, item->guard + size, scratch, item->guard));
  return ws_submit_copy(item->copy, item->guard, item->original, 0, size);
}

// `start` is the guard's offset from the buffer.
static ws_status_t inspect(const ws_signature_t* signature, const guarded_t* item, int64_t start,
                           unsigned char* scratch) {
  WS_TRY(ws_submit_download(scratch, item->copy, item->guard + start, item->guard));
  if (*scratch == PATTERN && memcmp(scratch, scratch + 1, (size_t)item->guard - 1) == 0)
    return WS_OK;
  int64_t first = 0, last = item->guard - 1;
  while (scratch[first] == PATTERN) first++;
  while (scratch[last] == PATTERN) last--;
  ws_text_t message = {0};
  ws_text_printf(&message,
                 "kernel %s: out-of-bounds write, from offset %" PRId64 " to %" PRId64 " of ",
                 signature->name, start + first - item->offset, start + last - item->offset);
  ws_launch_name_parameter(signature, item->parameter, &message);
  ws_text_printf(&message, ", which has %" PRId64 " bytes", item->original->size - item->offset);
  return WS_FAIL_WITH_TEXT(WS_ERROR_KERNEL_FAULT, &message);
}

// Constant memory is too small for guards, and cannot be written.
static size_t list_buffers(const ws_launch_t* launch, guarded_t* items, size_t* item_of) {
  const ws_signature_t* signature = &launch->kernel->signature;
  size_t count = 0;
  for (size_t i = 0; i < signature->count; i++) {
    const ws_argument_t* argument = &launch->arguments[i];
    item_of[i] = SIZE_MAX;
    if (!ws_argument_is_buffer(argument) ||
        !ws_string_starts_with(signature->parameters[i].type, "global"))
      continue;
    size_t at = 0;
    while (at < count && items[at].original != argument->buffer) at++;
    const bool writes = argument->kind == WS_ARGUMENT_WRITE;
    const int64_t guard = WS_MIN(ws_round_up(argument->buffer->size + 1, LEAST_GUARD), MOST_GUARD);
    if (at == count || (writes && !items[at].is_written))
      items[at] = (guarded_t){argument->buffer, NULL, guard, i, argument->offset, writes};
    count += at == count;
    item_of[i] = at;
  }
  return count;
}

static ws_status_t run(ws_launch_t* launch, size_t count, guarded_t* items, const size_t* item_of,
                       unsigned char* scratch) {
  const ws_signature_t* signature = &launch->kernel->signature;
  for (size_t i = 0; i < count; i++) WS_TRY(surround(&items[i], scratch));
  for (size_t i = 0; i < signature->count; i++) {
    if (item_of[i] == SIZE_MAX) continue;
    launch->arguments[i].buffer = items[item_of[i]].copy;
    launch->arguments[i].offset += items[item_of[i]].guard;
    launch->has_offset = true;
  }
  WS_TRY(ws_launch_submit(launch));
  WS_TRY(ws_device_wait(launch->kernel->module->device));
  for (const guarded_t* item = items; item < items + count; item++) {
    WS_TRY(inspect(signature, item, item->original->size, scratch));
    WS_TRY(inspect(signature, item, -item->guard, scratch));
  }
  for (const guarded_t* item = items; item < items + count; item++)
    if (item->is_written)
      WS_TRY(ws_submit_copy(item->original, 0, item->copy, item->guard, item->original->size));
  return WS_OK;
}

ws_status_t ws_launch_with_guards(ws_launch_t* launch) {
  guarded_t items[WS_MAX_ARGUMENTS];
  size_t item_of[WS_MAX_ARGUMENTS] = {0};
  const size_t count = list_buffers(launch, items, item_of);
  int64_t widest = 1;
  for (size_t i = 0; i < count; i++) widest = WS_MAX(widest, items[i].guard);
  unsigned char* scratch = ws_malloc((size_t)widest);
  const ws_status_t status =
      scratch ? run(launch, count, items, item_of, scratch) : WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < count; i++) ws_buffer_release(items[i].copy);
  free(scratch);
  return status;
}
