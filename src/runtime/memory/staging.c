#include "runtime/memory/staging.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"
#include "base/os/system.h"
#include "base/workers.h"
#include "runtime/memory/storage.h"
#include "runtime/queue/command.h"
#include "runtime/queue/marker.h"

enum {
  SLOT_BYTES = 2 << 20,
  MAX_SLOTS = 24,  // for a device
  // A lane is a thread with two slots: it fills or empties one while the GPU is at the other.
  MAX_LANES = MAX_SLOTS / 2,
  // Smaller pieces would cost more in the driver than they gain by overlapping.
  SMALLEST_PIECE = 256 << 10,
  PIECES_FOR_A_LANE = 4,
};

typedef struct slot_t {
  ws_pinned_t pinned;
  ws_marker_t marker;  // after the latest copy from or to it
  atomic_bool is_taken;
} slot_t;

// Slots are pinned when first needed, and kept.
typedef struct ws_staging_t {
  slot_t slots[MAX_SLOTS];
} ws_staging_t;

typedef struct job_t {
  ws_stream_t* stream;
  ws_direction_t direction;
  ws_storage_t* storage;
  int64_t offset, size, piece;
  char* host;
  slot_t* slots[MAX_SLOTS];
  int slot_count;
  _Atomic int64_t next;  // the first byte that no lane has claimed
  // The first lane to fail leaves its error here.
  _Atomic ws_status_t status;
  char message[256];
} job_t;

static ws_staging_t* staging_of(ws_device_t* device) {
  ws_staging_t* staging = device->staging;
  if (staging) return staging;
  ws_staging_t* fresh = ws_calloc(1, sizeof *fresh);
  if (atomic_compare_exchange_strong(&device->staging, &staging, fresh)) return fresh;
  free(fresh);
  return staging;
}

static bool make_ready(const ws_device_t* device, slot_t* slot) {
  if (!slot->pinned.data) {
    ws_pinned_t pinned = {0};
    if (device->backend->pin(device->target, SLOT_BYTES, &pinned)) return false;
    slot->pinned = pinned;
  }
  bool is_reached;
  if (ws_marker_query(&slot->marker, &is_reached) || !is_reached) return false;
  ws_marker_clear(&slot->marker);
  return true;
}

// Takes as many idle slots as it can, up to `wanted`.
static void take_slots(job_t* job, int wanted) {
  ws_device_t* device = job->storage->device;
  ws_staging_t* staging = staging_of(device);
  for (int i = 0; staging && i < MAX_SLOTS && job->slot_count < wanted; i++) {
    slot_t* slot = &staging->slots[i];
    if (atomic_exchange(&slot->is_taken, true)) continue;
    if (make_ready(device, slot))
      job->slots[job->slot_count++] = slot;
    else
      slot->is_taken = false;
  }
}

static size_t piece_size(const job_t* job, int64_t start) {
  return (size_t)WS_MIN(job->piece, job->size - start);
}

// Queues the copy of a piece, having filled the slot if it is an upload.
static ws_status_t start_piece(job_t* job, slot_t* slot, int64_t start) {
  const size_t size = piece_size(job, start);
  if (job->direction == WS_UPLOAD) {
    WS_TRY(ws_marker_drain(&slot->marker));
    memcpy(slot->pinned.data, job->host + start, size);
  }
  WS_TRY(ws_command_run_transfer(job->stream, job->direction, job->storage, job->offset + start,
                                 slot->pinned.data, (int64_t)size));
  const ws_status_t status = ws_marker_place(job->stream, false, &slot->marker);
  // Without a marker, only an idle stream shows that the slot is free.
  return status == WS_ERROR_MEMORY ? ws_stream_drain(job->stream) : status;
}

static void empty_slot(const job_t* job, slot_t* slot, int64_t start) {
  memcpy(job->host + start, slot->pinned.data, piece_size(job, start));
  ws_marker_clear(&slot->marker);
}

static ws_status_t run_lane(job_t* job, slot_t* const* slots) {
  int64_t earlier = -1;  // the piece on its way into the other slot
  for (int turn = 0;; turn ^= 1) {
    const int64_t start = job->status ? job->size : atomic_fetch_add(&job->next, job->piece);
    if (start < job->size) WS_TRY(start_piece(job, slots[turn], start));
    if (job->direction == WS_DOWNLOAD && earlier >= 0) {
      WS_TRY(ws_marker_drain(&slots[!turn]->marker));
      empty_slot(job, slots[!turn], earlier);
    }
    if (start >= job->size) return WS_OK;
    earlier = start;
  }
}

static void run_lanes(void* context, int64_t first, int64_t last) {
  job_t* job = context;
  for (int64_t lane = first; lane < last; lane++) {
    const ws_status_t status = run_lane(job, &job->slots[2 * lane]);
    ws_status_t none = WS_OK;
    if (status && atomic_compare_exchange_strong(&job->status, &none, status))
      snprintf(job->message, sizeof job->message, "%s", ws_last_error());
  }
}

// Lets the stream catch up with all that the copy must follow. That may take long and can be
// interrupted, unlike the copy itself, which the caller's memory must outlast.
static ws_status_t wait_for_turn(const job_t* job) {
  WS_TRY(ws_command_run_nothing(job->stream,
                                job->direction == WS_UPLOAD ? WS_ARGUMENT_WRITE : WS_ARGUMENT_READ,
                                job->storage));
  return ws_stream_wait(job->stream);
}

// A GPU's driver stages the bytes during the call, under the device's lock, so it gets a few at a
// time.
static ws_status_t copy_directly(const job_t* job) {
  const int64_t piece = job->storage->device->target->is_gpu ? SLOT_BYTES : job->size;
  for (int64_t start = 0; start < job->size; start += piece) {
    const ws_status_t status =
        ws_command_run_transfer(job->stream, job->direction, job->storage, job->offset + start,
                                job->host + start, WS_MIN(piece, job->size - start));
    if (!status) continue;
    WS_IGNORE(ws_stream_drain(job->stream));  // earlier pieces still use the caller's memory
    return status;
  }
  return ws_stream_drain(job->stream);
}

static ws_status_t copy_one_piece(job_t* job) {
  slot_t* slot = job->slots[0];
  WS_TRY(start_piece(job, slot, 0));
  if (job->direction == WS_UPLOAD) return WS_OK;
  WS_TRY(ws_marker_wait(&slot->marker));
  empty_slot(job, slot, 0);
  return WS_OK;
}

static ws_status_t transfer(job_t* job) {
  const ws_device_t* device = job->storage->device;
  if (device->backend->is_host) return copy_directly(job);
  const bool is_staged = device->target->is_gpu;
  if (is_staged && job->size <= SMALLEST_PIECE) {
    job->piece = job->size;
    take_slots(job, 1);
    if (job->slot_count) return copy_one_piece(job);
  }
  WS_TRY(wait_for_turn(job));
  const int64_t wanted =
      WS_MIN(ws_divide_up(job->size, (int64_t)SMALLEST_PIECE * PIECES_FOR_A_LANE),
             WS_MIN(ws_workers_count(), MAX_LANES));
  if (is_staged) take_slots(job, 2 * (int)wanted);
  const int64_t lanes = job->slot_count / 2;
  if (!lanes) return copy_directly(job);
  job->piece = WS_MIN(
      ws_round_up(ws_divide_up(job->size, lanes * PIECES_FOR_A_LANE), SMALLEST_PIECE), SLOT_BYTES);
  ws_workers_run(lanes, run_lanes, job);
  return job->status ? WS_FAIL(job->status, "%s", job->message) : WS_OK;
}

ws_status_t ws_transfer_pageable(ws_stream_t* stream, ws_direction_t direction,
                                 ws_storage_t* storage, int64_t offset, void* host, int64_t size) {
  job_t job = {stream, direction, storage, offset, size, .host = host};
  ws_blocking_begin();
  const ws_status_t status = transfer(&job);
  for (int i = 0; i < job.slot_count; i++) job.slots[i]->is_taken = false;
  ws_blocking_end();
  return ws_device_result(storage->device, status);
}
