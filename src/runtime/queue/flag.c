#include "runtime/queue/flag.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/device/current.h"
#include "runtime/memory/pinned.h"
#include "runtime/memory/staging.h"
#include "runtime/memory/storage.h"
#include "runtime/replay/recording.h"
#include "warpsmith/transfer.h"

typedef int64_t words_t[WS_FLAG_WORDS];

struct ws_check_t {
  ws_refcount_t references;
  ws_buffer_t* flag;
  ws_flag_explainer_t explain;
  _Alignas(max_align_t) char context[WS_MAX_FLAG_CONTEXT];
  // Under the device's lock. While `stream` is set, the device's list holds a reference.
  ws_stream_t* stream;
  uint64_t ticket;
  ws_check_t* next;
};

static ws_status_t clear_now(ws_buffer_t* flag) {
  ws_recording_t* recording = ws_recording_suspend();
  const ws_status_t status = ws_submit_zero(flag, 0, sizeof(words_t));
  ws_recording_resume(recording);
  return status;
}

ws_status_t ws_flag_create(ws_device_t* device, ws_buffer_t** out_flag) {
  ws_buffer_t* flag = NULL;
  ws_recording_t* recording = ws_recording_suspend();
  ws_status_t status = ws_buffer_allocate(device, sizeof(words_t), &flag);
  ws_recording_resume(recording);
  if (!status) status = clear_now(flag);
  if (status)
    ws_buffer_release(flag);
  else
    *out_flag = flag;
  return status;
}

// Where a GPU has addresses, it can store to pinned memory. That saves a fill and a download.
ws_status_t ws_flag_borrow(ws_device_t* device, ws_buffer_t** out_flag) {
  if (device->backend->is_host || !device->backend->has_addresses || ws_recording_current())
    return ws_flag_create(device, out_flag);
  for (size_t i = 0; i < WS_COUNT_OF(device->spare_flags); i++)
    if ((*out_flag = atomic_exchange(&device->spare_flags[i], NULL))) return WS_OK;
  void* words;
  WS_TRY(ws_pinned_allocate(device, sizeof(words_t), &words));
  memset(words, 0, sizeof(words_t));
  *out_flag = ws_pinned_find(device, words, sizeof(words_t));
  ws_pinned_free(words);
  return WS_OK;
}

void ws_flag_return(ws_buffer_t* flag, bool is_clear) {
  ws_device_t* device = flag->device;
  for (size_t i = 0; is_clear && ws_buffer_is_foreign(flag) && i < WS_COUNT_OF(device->spare_flags);
       i++)
    if (atomic_compare_exchange_strong(&device->spare_flags[i], &(ws_buffer_t*){NULL}, flag))
      return;
  ws_buffer_release(flag);
}

// Work on foreign memory is never left pending.
static ws_status_t read_words(ws_buffer_t* flag, words_t words) {
  if (!ws_buffer_is_foreign(flag)) return ws_submit_download(words, flag, 0, sizeof(words_t));
  ws_stream_t* stream = ws_stream_current(flag->device);
  WS_TRY(ws_stream_wait(stream));
  memcpy(words, flag->storage->memory.handle, sizeof(words_t));
  return ws_stream_settle(stream);
}

static bool is_set(const words_t words) {
  return memcmp(words, (words_t){0}, sizeof(words_t)) != 0;
}

ws_status_t ws_flag_check(ws_buffer_t* flag, ws_flag_explainer_t explain, const void* context,
                          size_t context_size) {
  ws_recording_t* recording = ws_recording_current();
  if (!recording) {
    words_t words;
    WS_TRY(read_words(flag, words));
    return is_set(words) ? explain(words, context) : WS_OK;
  }
  WS_REQUIRE(context_size <= WS_MAX_FLAG_CONTEXT);
  ws_check_t* check = ws_malloc(sizeof *check);
  if (!check) return WS_FAIL_HOST_MEMORY();
  *check = (ws_check_t){.references = 1, .flag = flag, .explain = explain};
  if (context_size) memcpy(check->context, context, context_size);
  ws_buffer_retain(flag);
  const ws_status_t status = ws_recording_add_check(recording, check);
  ws_check_release(check);
  return status;
}

void ws_check_retain(ws_check_t* check) { ws_refcount_retain(&check->references); }

void ws_check_release(ws_check_t* check) {
  if (!ws_refcount_release(&check->references)) return;
  ws_buffer_release(check->flag);
  free(check);
}

void ws_check_arm(ws_check_t* check, ws_stream_t* stream) {
  ws_device_t* device = stream->device;
  ws_mutex_lock(&device->lock);
  if (!check->stream) {
    ws_check_retain(check);
    check->next = device->checks;
    device->checks = check;
  }
  check->stream = stream;
  check->ticket = stream->submitted;
  ws_mutex_unlock(&device->lock);
}

// Takes a check whose replay is known to be done off the device's list.
static ws_check_t* take_due(ws_device_t* device) {
  ws_mutex_lock(&device->lock);
  ws_check_t *check = device->checks, *before = NULL;
  for (; check && check->ticket > check->stream->completed; check = check->next) before = check;
  if (check) {
    if (before)
      before->next = check->next;
    else
      device->checks = check->next;
    check->stream = NULL;
  }
  ws_mutex_unlock(&device->lock);
  return check;
}

// Of several errors, the one of the earliest operation is reported. All flags are cleared.
ws_status_t ws_checks_report(ws_stream_t* stream) {
  ws_status_t found = WS_OK;
  for (ws_check_t* check; stream->device->checks && (check = take_due(stream->device));) {
    words_t words;
    ws_storage_t* flag;
    ws_status_t status = ws_buffer_access(check->flag, WS_ACCESS_READ, &flag);
    if (!status) status = ws_transfer_pageable(stream, WS_DOWNLOAD, flag, 0, words, sizeof words);
    if (!status && is_set(words)) {
      status = clear_now(check->flag);
      if (!status) found = check->explain(words, check->context);
    }
    if (status) ws_check_arm(check, stream);
    ws_check_release(check);
    if (status) return status;
  }
  return found ? WS_FAIL(found, "in a replay: %s", ws_last_error()) : WS_OK;
}
