#include "schedule/work.h"

#include <string.h>

#include "runtime/device/device.h"

// The host cannot be interrupted while it runs a list, so that takes no more than seconds.
static const int64_t most_host_elements = INT64_C(1) << 34;

void ws_work_init(ws_work_t* work) {
  work->note_count = work->view_count = work->scalar_bytes = 0;
  work->slot_count = 1;
  work->hash = work->elements = 0;
}

static int scalar_bytes(const ws_note_t* note) {
  return note->graph ? (note->graph->scalar_bytes + 7) & -8 : 0;
}

bool ws_work_has_room(const ws_work_t* work, const ws_draft_t* draft) {
  return work->note_count < WS_MAX_NOTES &&
         work->view_count + ws_note_operands(&draft->note) <= WS_MAX_VIEWS &&
         work->scalar_bytes + scalar_bytes(&draft->note) <= WS_MAX_NOTED_BYTES &&
         (work->elements < most_host_elements || !work->device->backend->is_host);
}

int ws_work_find_slot(const ws_work_t* work, const ws_buffer_t* buffer, bool is_private) {
  if (!buffer || !(is_private || buffer->holders)) return 0;
  int slot = atomic_load_explicit(&buffer->slot, memory_order_relaxed);
  if (slot < work->slot_count && work->slots[slot].buffer == buffer) return slot;
  for (slot = work->slot_count - 1; slot && work->slots[slot].buffer != buffer;) slot--;
  return slot;
}

static int add_slot(ws_work_t* work, ws_buffer_t* buffer) {
  work->slots[work->slot_count] = (ws_slot_t){.buffer = buffer};
  atomic_store_explicit(&buffer->slot, work->slot_count, memory_order_relaxed);
  return work->slot_count++;
}

static int64_t distinct_elements(const ws_note_t* note, const ws_view_t* view) {
  int64_t count = 1;
  for (int axis = 0; axis < note->rank; axis++)
    count *= view->strides[axis] ? note->shape[axis] : 1;
  return count;
}

// Enters the next note in its slots.
static void account(ws_work_t* work) {
  const ws_note_t* note = &work->notes[work->note_count];
  const ws_view_t* view = &work->views[work->view_count];
  uint64_t hash = work->hash * 31 + note->serial + (uint64_t)note->size;
  int64_t sources = 1;
  for (int i = 0; i < ws_note_operands(note); i++, view++) {
    ws_slot_t* slot = &work->slots[view->slot];
    hash = hash * 33 + (uint64_t)(view->offset + view->slot);
    if (i >= note->input_count) {
      slot->writer = (int16_t)work->note_count;
      slot->writes++;
      slot->sources = sources;
    } else if (view->slot != WS_ORIGIN_SLOT) {
      slot->reads++;
      sources = WS_MAX(sources, ws_slot_is_expression(work, slot) ? slot->sources
                                                                  : distinct_elements(note, view));
    } else {
      sources = WS_MAX(sources, distinct_elements(note, view));
    }
  }
  work->hash = hash;
  work->elements += note->size;
  work->note_count++;
  work->view_count += ws_note_operands(note);
  work->scalar_bytes += scalar_bytes(note);
}

// An update of all of an expression or a transform, which nothing else has read, starts a new slot.
// The old one gets a buffer of its own, and so both are still written once.
static void start_version(ws_work_t* work, struct ws_list_t* list, const ws_note_t* note,
                          ws_view_t* output) {
  ws_slot_t* old = &work->slots[output->slot];
  if (note->kind != WS_NOTE_MAP || !note->fills || old->reads ||
      !(ws_slot_is_expression(work, old) ||
        (old->writes == 1 && work->notes[old->writer].kind == WS_NOTE_TRANSFORM)))
    return;
  bool is_read = false;
  for (const ws_view_t* view = output - note->input_count; view < output; view++) {
    if (view->slot == output->slot && memcmp(view, output, sizeof *view) != 0) return;
    is_read |= view->slot == output->slot;
  }
  ws_buffer_t *buffer = old->buffer, *earlier;
  if (!is_read || ws_buffer_create(buffer->device, buffer->size, &earlier)) return;
  earlier->holders = list != NULL;
  earlier->writer = list;
  old->buffer = earlier;
  output->slot = add_slot(work, buffer);
}

void ws_work_add(ws_work_t* work, struct ws_list_t* list, const ws_draft_t* draft,
                 const int* slots) {
  ws_note_t* note = &work->notes[work->note_count];
  ws_view_t* views = &work->views[work->view_count];
  *note = draft->note;
  note->first_view = (int16_t)work->view_count;
  note->first_scalar = (int16_t)work->scalar_bytes;
  for (int i = 0; i < ws_note_operands(note); i++) {
    ws_buffer_t* buffer = draft->buffers[i];
    views[i] = draft->views[i];
    views[i].slot = slots[i];
    for (int k = 0; k < i && !views[i].slot; k++)
      if (draft->buffers[k] == buffer) views[i].slot = views[k].slot;
    if (views[i].slot || !buffer) continue;
    views[i].slot = add_slot(work, buffer);
    if (i >= note->input_count && ws_buffer_is_new(buffer)) {
      atomic_store_explicit(&buffer->references, 2, memory_order_relaxed);
      atomic_store_explicit(&buffer->holders, list != NULL, memory_order_relaxed);
    } else {
      ws_buffer_retain(buffer);
      if (list) buffer->holders++;
    }
  }
  if (note->output_count) start_version(work, list, note, &views[note->input_count]);
  if (scalar_bytes(note))
    memcpy(work->scalars + work->scalar_bytes, draft->scalars, (size_t)note->graph->scalar_bytes);
  if (note->graph && note->graph->owner) ws_refcount_retain(note->graph->owner);
  work->commands[work->note_count] = draft->command;
  work->has_failed[work->note_count] = false;
  account(work);
}

static void drop_note(const ws_work_t* work, int index) {
  const ws_graph_t* graph = work->notes[index].graph;
  if (work->commands[index]) ws_command_free(work->commands[index]);
  if (graph && graph->owner) graph->release_owner(graph->owner);
}

static void drop_slot(const ws_slot_t* slot, const struct ws_list_t* list) {
  if (list && slot->writes)
    atomic_store_explicit(&slot->buffer->writer, NULL, memory_order_release);
  if (list && slot->buffer->references > 1) slot->buffer->holders--;
  ws_buffer_release(slot->buffer);
}

static void keep_some(ws_work_t* work, const struct ws_list_t* list, const bool* keeps) {
  const int note_count = work->note_count, slot_count = work->slot_count;
  enum { READ = 1, WRITTEN };
  int16_t moved[WS_MAX_SLOTS];
  memset(moved, 0, (size_t)slot_count * sizeof *moved);
  for (int index = 0; index < note_count; index++) {
    const ws_note_t* note = &work->notes[index];
    for (int i = 0; keeps[index] && i < ws_note_operands(note); i++)
      moved[work->views[note->first_view + i].slot] |= i < note->input_count ? READ : WRITTEN;
  }
  ws_work_init(work);
  moved[WS_ORIGIN_SLOT] = WS_ORIGIN_SLOT;
  for (int index = 1; index < slot_count; index++) {
    const ws_slot_t slot = work->slots[index];
    if (!moved[index]) {
      drop_slot(&slot, list);
      continue;
    }
    if (list && slot.writes && !(moved[index] & WRITTEN)) slot.buffer->writer = NULL;
    moved[index] = (int16_t)add_slot(work, slot.buffer);
  }
  for (int index = 0; index < note_count; index++) {
    if (!keeps[index]) {
      drop_note(work, index);
      continue;
    }
    ws_note_t* note = &work->notes[work->note_count];
    *note = work->notes[index];
    work->commands[work->note_count] = work->commands[index];
    work->has_failed[work->note_count] = work->has_failed[index];
    memmove(work->scalars + work->scalar_bytes, work->scalars + note->first_scalar,
            (size_t)scalar_bytes(note));
    for (int i = 0; i < ws_note_operands(note); i++) {
      ws_view_t* view = &work->views[work->view_count + i];
      *view = work->views[note->first_view + i];
      view->slot = moved[view->slot];
    }
    note->first_view = (int16_t)work->view_count;
    note->first_scalar = (int16_t)work->scalar_bytes;
    account(work);
  }
}

void ws_work_retire(ws_work_t* work, struct ws_list_t* list, const bool* keeps) {
  if (keeps) {
    keep_some(work, list, keeps);
    return;
  }
  for (int index = 0; index < work->note_count; index++) drop_note(work, index);
  for (int index = 1; index < work->slot_count; index++) drop_slot(&work->slots[index], list);
  ws_work_init(work);
}

int ws_work_find_cut(const ws_work_t* work) {
  const int count = work->note_count;
  int16_t last_reads[WS_MAX_SLOTS], changes[WS_MAX_NOTES + 2] = {0};
  memset(last_reads, 0, (size_t)work->slot_count * sizeof *last_reads);
  for (int index = 0; index < count; index++)
    for (int i = 0; i < work->notes[index].input_count; i++)
      last_reads[work->views[work->notes[index].first_view + i].slot] = (int16_t)index;
  for (int index = 1; index < work->slot_count; index++) {
    const ws_slot_t* slot = &work->slots[index];
    if (slot->writes != 1 || slot->buffer->storage || last_reads[index] <= slot->writer) continue;
    changes[slot->writer + 1]++;
    changes[last_reads[index] + 1]--;
  }
  // The latest notes may have readers yet to come. Among equals, what the notes do decides.
  int best = count, crossing = 0;
  uint64_t least = UINT64_MAX;
  for (int cut = 1; cut < count - count / 8; cut++) {
    const ws_note_t* next = &work->notes[cut];
    crossing += changes[cut];
    const uint32_t mark = (uint32_t)(next[-1].graph ? next[-1].graph->weight : 0) * 0x9e3779b9U +
                          next[-1].input_count * 64U + next->input_count * 8U + next->rank;
    const uint64_t score = (uint64_t)crossing << 32 | mark;
    if (cut >= count / 2 && score <= least) least = score, best = cut;
  }
  return best;
}
