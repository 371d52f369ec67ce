// From the work that planners and the runtime offer to notes.
#include <string.h>

#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "runtime/device/device.h"
#include "schedule/list.h"

enum {
  // A command that moves more is worth starting at once.
  MAX_COMMAND_BYTES = 4 << 20,
  // A result that could never be stored is computed only within reason.
  MAX_TIMES_MEMORY = 64,
  // A reduction is *wide* if it has this many items for each element of its sources.
  WIDE = 8,
  MAX_UNROLLED = 8,  // items of a wide or small one that become one expression
  MAX_UNROLLED_ALWAYS = 4,
  SMALL = 1 << 16,
  MAX_SPLIT = 4,  // results along an axis that become a reduction each
};

// How an offer ends if the thread may not note it.
static ws_status_t refuse(void) { return ws_mode_get() == WS_MODE_CHECKING ? WS_OK : WS_DECLINED; }

// The axes of a call's loop that a note keeps, in its order.
typedef struct axes_t {
  int ndim, picked[WS_NOTE_RANK];
} axes_t;

static bool pick_axes(ws_note_t* note, const ws_layout_t* whole, uint64_t chosen, axes_t* axes) {
  axes->ndim = whole->ndim;
  for (int axis = 0; axis < whole->ndim; axis++) {
    if (!(chosen >> axis & 1) || whole->shape[axis] == 1) continue;
    if (note->rank == WS_NOTE_RANK || !whole->shape[axis]) return false;
    axes->picked[note->rank] = axis;
    note->size *= note->shape[note->rank++] = whole->shape[axis];
  }
  return true;
}

static bool add_view(ws_draft_t* draft, int i, const ws_operand_t* operand, const axes_t* axes) {
  const ws_layout_t* layout = &operand->layout;
  ws_view_t* view = &draft->views[i];
  *view = (ws_view_t){layout->dtype, .offset = layout->offset};
  for (int axis = 0; axis < draft->note.rank; axis++)
    view->strides[axis] = ws_layout_broadcast_stride(layout, axes->ndim, axes->picked[axis]);
  draft->buffers[i] = layout->dtype == &ws_position ? NULL : operand->buffer;
  return !draft->buffers[i] || ws_buffer_can_wait(operand->buffer);
}

// A trap stops the whole kernel, and would leave the results that share it unwritten.
static bool may_trap(const ws_graph_t* graph, const ws_device_t* device) {
  return graph->snippet_divides && (graph->has_integers || graph->uses_index) &&
         device->backend->is_host;
}

static bool start(ws_draft_t* draft, ws_note_kind_t kind, ws_graph_t* graph, const void* scalars,
                  const ws_device_t* device) {
  const int inputs = graph->input_count + graph->uses_index,
            outputs = kind == WS_NOTE_MAP ? graph->output_count : 1;
  draft->note = (ws_note_t){graph,
                            graph->serial,
                            .size = 1,
                            .input_count = (uint8_t)inputs,
                            .output_count = (uint8_t)outputs,
                            .kind = (uint8_t)kind};
  draft->scalars = scalars;
  draft->command = NULL;
  return inputs + outputs <= WS_NOTE_OPERANDS && graph->output_count == outputs &&
         graph->scalar_bytes <= WS_NOTE_SCALAR_BYTES && graph->node_count <= WS_MAX_SPLICED_NODES &&
         !graph->has_records && !graph->has_effects && (!graph->snippet_count || graph->owner) &&
         !may_trap(graph, device) && device->is_usable && !device->target->lacks_compiler &&
         (device->target->has_float64 || !graph->has_float64);
}

static bool fills(const ws_operand_t* output) {
  const ws_layout_t* layout = &output->layout;
  return !layout->offset && ws_layout_bytes(layout) == output->buffer->size &&
         ws_layout_is_contiguous(layout, WS_KEEP_ORDER);
}

// What is sure to lack memory fails at once. Any other result may never need its own.
static bool is_within_reason(const ws_note_t* note, const ws_buffer_t* output) {
  if (!output || output->size < WS_LARGE_BUFFER || output->storage) return true;
  const bool is_filled = !note->input_count;
  return is_filled
             ? ws_list_has_room(output)
             : (uint64_t)output->size / MAX_TIMES_MEMORY < output->device->target->total_memory;
}

// A user's snippet must be refused by the call that has it, so it is compiled there.
static uint64_t proof_for(const ws_device_t* device) {
  return device->number < 64 ? UINT64_C(1) << device->number : 0;
}

#define PROVE(graph, device, call)                                          \
  do {                                                                      \
    if ((graph)->snippet_count && !((graph)->proven & proof_for(device))) { \
      const ws_mode_t mode = ws_mode_set(WS_MODE_BUILDING);                 \
      const ws_status_t status = (call);                                    \
      ws_mode_set(mode);                                                    \
      WS_TRY(status);                                                       \
      (graph)->proven |= proof_for(device);                                 \
    }                                                                       \
  } while (0)

static ws_status_t add(ws_device_t* device, const ws_draft_t* draft) {
  ws_buffer_t* origin;
  if (!device->origin) WS_TRY(ws_buffer_origin(device, &origin));
  return is_within_reason(&draft->note, draft->buffers[draft->note.input_count])
             ? ws_list_add(device, draft)
             : WS_DECLINED;
}

ws_status_t ws_defer_map(ws_graph_t* graph, const ws_operand_t* const* operands,
                         const void* scalars, ws_alone_t alone) {
  if (!ws_list_is_open()) return refuse();
  const ws_operand_t* output = operands[graph->input_count];
  ws_device_t* device = output->buffer->device;
  ws_draft_t draft;
  ws_note_t* note = &draft.note;
  axes_t axes;
  if (!start(&draft, WS_NOTE_MAP, graph, scalars, device) ||
      !pick_axes(note, &output->layout, UINT64_MAX, &axes))
    return WS_DECLINED;
  note->alone = alone;
  note->kept = note->rank;
  note->fills = graph->output_count == 1 && fills(output);
  for (int i = 0; i < graph->input_count + graph->output_count; i++)
    if (!add_view(&draft, i + (i >= graph->input_count && graph->uses_index), operands[i], &axes))
      return WS_DECLINED;
  if (graph->uses_index) {
    ws_view_t* position = &draft.views[graph->input_count];
    *position = (ws_view_t){.dtype = &ws_position};
    draft.buffers[graph->input_count] = NULL;
    for (int64_t axis = note->rank - 1, stride = ws_position.size; axis >= 0;
         stride *= note->shape[axis--])
      position->strides[axis] = stride;
  }
  PROVE(graph, device, ws_elementwise_run(graph, operands, scalars));
  return add(device, &draft);
}

// ---- Reductions and scans ----

typedef struct unrolled_key_t {
  const ws_graph_t* item;  // which lasts as long as the process
  const ws_dtype_t* result;
  int32_t reducer, count;
} unrolled_key_t;

// Its inputs are those of each item in turn, and its scalar is their count.
static void build_unrolled(ws_graph_t* graph, const void* context) {
  static const ws_op_t ops[] = {[WS_REDUCER_SUM] = WS_OP_ADD,
                                [WS_REDUCER_MEAN] = WS_OP_ADD,
                                [WS_REDUCER_PRODUCT] = WS_OP_MULTIPLY,
                                [WS_REDUCER_MAXIMUM] = WS_OP_MAXIMUM,
                                [WS_REDUCER_MINIMUM] = WS_OP_MINIMUM};
  const unrolled_key_t* key = context;
  const bool is_sum = ops[key->reducer] == WS_OP_ADD;
  ws_node_id_t total = ws_graph_zero(graph, key->result), inputs[WS_NOTE_OPERANDS], item;
  for (int i = 0; i < key->count; i++) {
    for (int k = 0; k < key->item->input_count; k++)
      inputs[k] = ws_graph_input(graph, key->item->nodes[k].dtype);
    ws_graph_splice(graph, key->item, inputs, NULL, &item);
    item = ws_graph_cast(graph, item, key->result);
    total = i || is_sum ? ws_graph_binary(graph, ops[key->reducer], total, item) : item;
  }
  if (key->reducer == WS_REDUCER_MEAN)
    total = ws_graph_binary(graph, WS_OP_DIVIDE, total,
                            ws_graph_cast(graph, ws_graph_scalar(graph, WS_INT32), key->result));
  ws_graph_output(graph, total);
}

// A few items are cheaper as an expression, which can also go into the next reduction.
static bool can_unroll(const ws_note_t* note, const ws_dtype_t* result) {
  const ws_graph_t* graph = note->graph;
  const int64_t length = note->shape[note->kept];
  return note->rank == note->kept + 1 &&
         length <= (note->is_wide || note->size <= SMALL ? MAX_UNROLLED : MAX_UNROLLED_ALWAYS) &&
         note->reducer <= WS_REDUCER_MINIMUM &&
         (note->reducer != WS_REDUCER_MEAN || result->kind == WS_KIND_FLOAT) &&
         !ws_dtype_is_half(result) && result->kind != WS_KIND_COMPLEX && !graph->snippet_count &&
         !graph->scalar_bytes && length * note->input_count < WS_NOTE_OPERANDS;
}

static ws_status_t add_unrolled(ws_device_t* device, const ws_draft_t* whole) {
  static ws_map_t graphs;
  const ws_note_t* given = &whole->note;
  const int inputs = given->input_count, axis = given->kept;
  const unrolled_key_t key = {given->graph, whole->views[inputs].dtype, given->reducer,
                              (int32_t)given->shape[axis]};
  ws_graph_t* graph;
  ws_draft_t draft;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_unrolled, &graph));
  if (!start(&draft, WS_NOTE_MAP, graph, &key.count, device)) return WS_DECLINED;
  draft.note.rank = draft.note.kept = given->kept;
  draft.note.size = given->size / key.count;
  draft.note.fills = given->fills;
  memcpy(draft.note.shape, given->shape, (size_t)axis * sizeof(int64_t));
  for (int i = 0; i <= graph->input_count; i++) {
    const int from = i < graph->input_count ? i % inputs : inputs;
    draft.buffers[i] = whole->buffers[from];
    draft.views[i] = whole->views[from];
    draft.views[i].offset += i / inputs * draft.views[i].strides[axis];
    draft.views[i].strides[axis] = 0;
  }
  return add(device, &draft);
}

static void remove_axis(int64_t* items, int axis) {
  memmove(items + axis, items + axis + 1, (size_t)(WS_NOTE_RANK - 1 - axis) * sizeof *items);
  items[WS_NOTE_RANK - 1] = 0;
}

// The parts meet again in one kernel, where they share whatever does not vary along the axis. If
// one is refused, the caller does them all.
static ws_status_t add_split(ws_device_t* device, const ws_draft_t* whole, int axis) {
  ws_draft_t draft = *whole;
  draft.note.rank--;
  draft.note.kept--;
  draft.note.size /= whole->note.shape[axis];
  draft.note.fills = false;
  remove_axis(draft.note.shape, axis);
  for (int i = 0; i < ws_note_operands(&draft.note); i++) remove_axis(draft.views[i].strides, axis);
  for (int part = 0; part < whole->note.shape[axis]; part++) {
    WS_TRY(add(device, &draft));
    for (int i = 0; i < ws_note_operands(&draft.note); i++)
      draft.views[i].offset += whole->views[i].strides[axis];
  }
  return WS_OK;
}

static bool start_job(ws_draft_t* draft, ws_note_kind_t kind, const ws_reduce_job_t* job,
                      const ws_operand_t* output) {
  const bool can_start = start(draft, kind, job->graph, job->scalars, output->buffer->device);
  draft->note.reducer = (uint8_t)job->reducer;
  draft->note.correction = job->correction;
  draft->note.fills = fills(output);
  return can_start && output->layout.dtype == job->result &&
         ws_operand_is_aligned_to(output, job->result->alignment) &&
         (output->buffer->device->target->has_float64 || !job->result->has_float64);
}

static bool add_job_views(ws_draft_t* draft, const ws_reduce_job_t* job, const ws_operand_t* output,
                          const axes_t* axes) {
  for (int i = 0; i < draft->note.input_count; i++)
    if (!add_view(draft, i, job->inputs[i], axes)) return false;
  return add_view(draft, draft->note.input_count, output, axes);
}

ws_status_t ws_defer_reduce(const ws_reduce_job_t* job, const ws_operand_t* output) {
  if (!ws_list_is_open()) return refuse();
  ws_device_t* device = output->buffer->device;
  ws_draft_t draft;
  ws_note_t* note = &draft.note;
  axes_t axes;
  if (!start_job(&draft, WS_NOTE_REDUCE, job, output) ||
      !pick_axes(note, job->whole, ~job->axes, &axes))
    return WS_DECLINED;
  note->kept = note->rank;
  if (!pick_axes(note, job->whole, job->axes, &axes) || note->rank == note->kept)
    return WS_DECLINED;

  ws_axes_t storage;
  ws_operand_t results = {output->buffer,
                          .layout = ws_layout_in(&storage, job->result, output->layout.offset)};
  for (int axis = 0, own = 0; axis < job->whole->ndim; axis++) {
    const bool is_kept = !ws_reduce_job_reduces(job, axis);
    ws_layout_add_axis(&results.layout, is_kept ? job->whole->shape[axis] : 1,
                       is_kept ? output->layout.strides[own] : 0);
    own += is_kept || output->layout.ndim == job->whole->ndim;
  }
  if (!add_job_views(&draft, job, &results, &axes)) return WS_DECLINED;
  PROVE(job->graph, device, ws_reduce_run(job, output));

  int64_t sources = 0;
  for (int i = 0; i < note->input_count; i++) {
    const int64_t own = ws_list_sources(draft.buffers[i]);
    if (own) note->is_wide = own <= note->size / WIDE && (note->is_wide || !sources);
    sources += own;
    if (draft.buffers[i] == output->buffer) return add(device, &draft);
  }
  if (sources && can_unroll(note, job->result)) return add_unrolled(device, &draft);
  for (int axis = 0; axis < note->kept && note->is_wide && note->kept > 1; axis++)
    if (note->shape[axis] <= MAX_SPLIT) return add_split(device, &draft, axis);
  return add(device, &draft);
}

ws_status_t ws_defer_scan(const ws_scan_job_t* job, const ws_operand_t* output) {
  if (!ws_list_is_open()) return refuse();
  ws_draft_t draft;
  ws_note_t* note = &draft.note;
  axes_t axes;
  if (job->segments || !start_job(&draft, WS_NOTE_SCAN, &job->items, output) ||
      !pick_axes(note, job->items.whole, UINT64_MAX, &axes) ||
      !add_job_views(&draft, &job->items, output, &axes))
    return WS_DECLINED;
  note->kept = note->rank;
  note->is_exclusive = job->is_exclusive;
  for (int axis = 0; axis < note->rank; axis++)
    note->axes |= (uint8_t)(ws_reduce_job_reduces(&job->items, axes.picked[axis]) << axis);
  if (!note->axes || note->rank == WS_NOTE_RANK) return WS_DECLINED;
  note->shape[note->rank++] = 1;
  PROVE(job->items.graph, output->buffer->device, ws_scan_run(job, output));
  return add(output->buffer->device, &draft);
}

ws_status_t ws_defer_transform(const ws_transform_t* transform, ws_graph_t* items,
                               const ws_operand_t* source, const ws_operand_t* result) {
  if (!ws_list_is_open()) return refuse();
  ws_draft_t draft;
  ws_note_t* note = &draft.note;
  axes_t axes;
  if (source->layout.shape[transform->axis] == 1 || ws_transform_extent(transform) == 1 ||
      !start(&draft, WS_NOTE_TRANSFORM, items, NULL, result->buffer->device) ||
      !pick_axes(note, &source->layout, UINT64_MAX, &axes) || !add_view(&draft, 0, source, &axes) ||
      !add_view(&draft, 1, result, &axes))
    return WS_DECLINED;
  note->kept = note->rank;
  note->fills = true;
  note->transform = *transform;
  for (uint8_t axis = 0; axis < note->rank; axis++)
    if (axes.picked[axis] == transform->axis) note->transform.axis = axis;
  return add(result->buffer->device, &draft);
}

// ---- Commands ----

// A command waits only where issuing it would end the work that is pending.
static bool draft_command(const ws_command_t* command, ws_draft_t* draft) {
  if (command->kind == WS_COMMAND_LAUNCH && command->launch.entry->program->has_user_code)
    return false;
  draft->note = (ws_note_t){.kind = WS_NOTE_COMMAND};
  bool meets_work = false;
  int64_t bytes = 0;
  for (ws_argument_kind_t kind = WS_ARGUMENT_COUNTER; kind <= WS_ARGUMENT_WRITE; kind++)
    for (const ws_argument_t* at = command->arguments; at < command->arguments + command->count;
         at++) {
      const int i = ws_note_operands(&draft->note);
      if (at->kind != kind) continue;
      if (kind == WS_ARGUMENT_COUNTER || i == WS_NOTE_OPERANDS || !ws_buffer_can_wait(at->buffer))
        return false;
      draft->views[i] = (ws_view_t){0};
      draft->buffers[i] = at->buffer;
      *(kind == WS_ARGUMENT_READ ? &draft->note.input_count : &draft->note.output_count) += 1;
      meets_work |= kind == WS_ARGUMENT_READ ? at->buffer->writer != NULL : at->buffer->holders > 0;
      bytes += at->buffer->size;
    }
  return meets_work && bytes <= MAX_COMMAND_BYTES;
}

ws_status_t ws_pending_offer(const ws_command_t* command) {
  const ws_mode_t mode = ws_mode_get();
  if (mode != WS_MODE_NOTING) return mode == WS_MODE_RUNNING ? WS_DECLINED : WS_OK;
  ws_draft_t draft;
  ws_status_t status = WS_DECLINED;
  if (ws_list_is_open() && draft_command(command, &draft) &&
      (draft.command = ws_command_copy(command))) {
    status = ws_list_add(command->device, &draft);
    if (status) ws_command_free(draft.command);
  }
  if (status == WS_DECLINED) ws_list_count_step();
  return status;
}
