#include "runtime/replay/batch.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "runtime/device/device.h"
#include "runtime/memory/storage.h"
#include "runtime/profile/trace.h"
#include "runtime/replay/recording.h"

enum {
  MIN_LAUNCHES = 4,
  MAX_LAUNCHES = 512,
  MAX_THREADS = 1 << 20,  // a larger kernel takes longer than its launch
  SIGHTINGS = 3,          // that pay for making a chain
  KEPT_CHAINS = 64,
};

typedef struct link_t {
  void* handle;
  ws_entry_t entry;  // with a reference to its program
  ws_text_t state;   // its geometry and arguments, as last set
} link_t;

typedef struct kept_t {
  uint64_t hash;
  int sightings, count;
  ws_device_t* device;
  void* chain;
  link_t* links;
} kept_t;

struct ws_batch_t {
  ws_stream_t* stream;
  ws_status_t status;
  int count;
  uint64_t hash;
  ws_command_t* commands[MAX_LAUNCHES];
  ws_storage_t* spares;
  int held_count;
  ws_buffer_t* held[MAX_LAUNCHES];
  ws_text_t state;
  kept_t kept[KEPT_CHAINS];
};

static _Thread_local ws_batch_t* current;

bool ws_batch_is_open(void) { return current != NULL; }

void ws_batch_begin(ws_batch_t** batch, ws_stream_t* stream) {
  const bool is_private = !stream->is_shared || stream->kind <= WS_STREAM_LEGACY;
  if (stream->device->backend->is_host || !is_private || ws_is_tracing() || ws_is_recording())
    return;
  if (!*batch && !(*batch = ws_calloc(1, sizeof **batch))) return;
  current = *batch;
  current->stream = stream;
  current->status = WS_OK;
}

bool ws_batch_add(const ws_command_t* command) {
  ws_batch_t* self = current;
  if (!self || !command->device->backend->chain) return false;
  const bool is_small =
      command->kind == WS_COMMAND_LAUNCH &&
      command->launch.geometry->grid[0] * command->launch.geometry->block[0] <= MAX_THREADS;
  if (self->count == MAX_LAUNCHES) ws_batch_issue();
  if (!is_small || !(self->commands[self->count] = ws_command_copy(command))) {
    ws_batch_issue();
    return false;
  }
  self->count++;
  self->hash = self->hash * 1099511628211U + (uintptr_t)command->launch.entry->function.handle;
  return true;
}

bool ws_batch_keep(ws_storage_t* storage) {
  if (!current || !current->count) return false;
  storage->next = current->spares;
  current->spares = storage;
  return true;
}

ws_storage_t* ws_batch_reuse(const ws_device_t* device, int64_t capacity) {
  for (ws_storage_t **link = current ? &current->spares : NULL, *storage; link && (storage = *link);
       link = &storage->next) {
    if (storage->device != device || storage->capacity != capacity) continue;
    *link = storage->next;
    return storage;
  }
  return NULL;
}

void ws_batch_release(ws_buffer_t* buffer) {
  if (current && current->held_count == MAX_LAUNCHES) ws_batch_issue();
  if (current && current->count)
    current->held[current->held_count++] = buffer;
  else
    ws_buffer_release(buffer);
}

static void forget(kept_t* kept) {
  if (kept->chain && kept->device->is_usable) kept->device->backend->chain->free(kept->chain);
  for (int i = 0; i < kept->count; i++) {
    ws_program_release(kept->links[i].entry.program);
    ws_text_free(&kept->links[i].state);
  }
  free(kept->links);
  *kept = (kept_t){0};
}

static ws_status_t set_link(ws_batch_t* self, const kept_t* kept, int index) {
  const ws_command_t* command = self->commands[index];
  link_t* link = &kept->links[index];
  ws_bound_t bound;
  const ws_raw_arguments_t arguments = ws_command_bind(command, false, &bound);
  ws_text_t* state = &self->state;
  ws_text_truncate(state, 0);
  ws_text_write(state, command->launch.geometry, offsetof(ws_geometry_t, last_axis));
  for (size_t i = 0; i < arguments.count; i++)
    ws_text_write(state, arguments.values[i], arguments.sizes[i]);
  if (state->failed) {
    ws_text_free(state);
    *state = (ws_text_t){0};
    return WS_ERROR_MEMORY;
  }
  if (link->state.size == state->size && memcmp(link->state.data, state->data, state->size) == 0)
    return WS_OK;
  const ws_text_t earlier = link->state;
  link->state = *state;
  *state = earlier;
  return kept->device->backend->chain->set_launch(kept->chain, &link->handle, &link->entry.function,
                                                  command->launch.geometry, arguments);
}

static bool make_chain(ws_batch_t* self, kept_t* kept) {
  const ws_chain_backend_t* chains = (kept->device = self->stream->device)->backend->chain;
  if (!(kept->links = ws_calloc((size_t)self->count, sizeof *kept->links)) ||
      chains->create(kept->device->target, &kept->chain) || !kept->chain)
    return false;
  while (kept->count < self->count) {
    kept->links[kept->count].entry = *self->commands[kept->count]->launch.entry;
    ws_refcount_retain(&kept->links[kept->count].entry.program->references);
    if (set_link(self, kept, kept->count++)) return false;
  }
  return !chains->finish(kept->chain);
}

static bool renew_chain(ws_batch_t* self, const kept_t* kept) {
  if (kept->count != self->count) return false;
  for (int i = 0; i < self->count; i++)
    if (kept->links[i].entry.program != self->commands[i]->launch.entry->program ||
        set_link(self, kept, i))
      return false;
  return true;
}

// NULL if the launches are to go one by one, which also serves when the driver refuses a chain.
static void* find_chain(ws_batch_t* self) {
  if (self->count < MIN_LAUNCHES) return NULL;
  kept_t* kept = &self->kept[(self->hash * UINT64_C(0x9e3779b97f4a7c15) >> 32) % KEPT_CHAINS];
  if (kept->hash != self->hash) {  // a newcomer must come as often as a chain did to take its place
    if (kept->chain && --kept->sightings > 0) return NULL;
    forget(kept);
    kept->hash = self->hash;
  }
  if (!kept->chain && ++kept->sightings < SIGHTINGS) return NULL;
  kept->sightings = SIGHTINGS;
  if (!(kept->chain ? renew_chain(self, kept) : make_chain(self, kept))) forget(kept);
  return kept->chain;
}

static ws_status_t run_chain(const ws_batch_t* self, void* chain) {
  ws_stream_t* stream = self->stream;
  ws_device_t* device = stream->device;
  WS_TRY(ws_stream_pace(stream));
  ws_status_t status = WS_OK;
  ws_mutex_lock(&device->lock);
  for (int i = 0; i < self->count && !status; i++)
    status = ws_command_order(self->commands[i], stream);
  if (!status) status = device->backend->chain->run(chain, stream->queue);
  for (int i = 0; i < self->count && !status; i++) ws_command_stamp(self->commands[i], stream);
  ws_mutex_unlock(&device->lock);
  return status;
}

void ws_batch_issue(void) {
  ws_batch_t* self = current;
  if (!self || !self->count) return;
  current = NULL;
  void* chain = self->status ? NULL : find_chain(self);
  const bool is_done = chain && !run_chain(self, chain);
  for (int i = 0; i < self->count; i++) {
    if (!is_done && !self->status) self->status = ws_submit_to(self->commands[i], self->stream);
    ws_command_free(self->commands[i]);
  }
  while (self->held_count) ws_buffer_release(self->held[--self->held_count]);
  for (ws_storage_t* storage; (storage = self->spares);) {
    self->spares = storage->next;
    storage->references = 1;
    ws_storage_release(storage);
  }
  self->hash = self->count = 0;
  current = self;
}

// The work cannot be tried again, so this is never a mere lack of memory.
ws_status_t ws_batch_end(void) {
  ws_batch_issue();
  const ws_status_t status = current ? current->status : WS_OK;
  current = NULL;
  return status == WS_ERROR_MEMORY ? WS_ERROR_DRIVER : status;
}
