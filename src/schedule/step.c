#include "schedule/step.h"

#include "base/memory.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "runtime/device/device.h"
#include "schedule/overwrite.h"
#include "schedule/transform.h"

// A step's views as planners take them.
typedef struct bound_t {
  ws_operand_t operands[WS_MAX_OPERANDS];
  const ws_operand_t* listed[WS_MAX_OPERANDS];
  int64_t shapes[WS_MAX_OPERANDS][WS_NOTE_RANK];
  _Alignas(16) char scalars[WS_MAX_SCALAR_BYTES];
} bound_t;

static ws_operand_t operand_of(const ws_view_t* view, ws_buffer_t* buffer, int rank,
                               const int64_t* shape) {
  return (ws_operand_t){
      buffer, {view->dtype, rank, (int64_t*)shape, (int64_t*)view->strides, view->offset}, false};
}

static void bind(const ws_job_t* job, ws_buffer_t* const* buffers, bound_t* bound) {
  const ws_note_t* leader = job->leader;
  for (int i = 0; i < job->step->input_count + job->step->output_count; i++) {
    bound->operands[i] = operand_of(&job->views[i], buffers[i], leader->rank, leader->shape);
    bound->listed[i] = &bound->operands[i];
    if (leader->kind == WS_NOTE_MAP || leader->kind == WS_NOTE_TRANSFORM ||
        job->step->kind == WS_RUN_ROWS)
      continue;
    // A reduction follows its largest input, and its output lacks the reduced axes.
    for (int axis = 0; axis < leader->rank; axis++)
      bound->shapes[i][axis] = job->views[i].strides[axis] ? leader->shape[axis] : 1;
    bound->operands[i].layout.shape = bound->shapes[i];
    if (i >= job->step->input_count || leader->kind == WS_NOTE_SCAN)
      bound->operands[i].layout.ndim = leader->kept;
  }
}

static ws_status_t run_map_note(const ws_note_t* note, const ws_operand_t** operands,
                                const void* scalars) {
  if (note->graph->uses_index)
    memmove(operands + note->input_count - 1, operands + note->input_count,
            note->output_count * sizeof(void*));
  return note->alone ? note->alone(operands, scalars)
                     : ws_elementwise_run(note->graph, operands, scalars);
}

static ws_status_t run_items(const ws_note_t* leader, const ws_reduce_job_t* items,
                             const ws_operand_t* output) {
  return leader->kind == WS_NOTE_SCAN
             ? ws_scan_run(&(ws_scan_job_t){*items, NULL, leader->is_exclusive}, output)
             : ws_reduce_run(items, output);
}

// The results of each row lie side by side in a temporary, where the second kernel reads them.
static ws_status_t run_several(const ws_job_t* job, ws_reduce_job_t items, const bound_t* bound) {
  const ws_plan_step_t* step = job->step;
  const ws_note_t* leader = job->leader;
  ws_fold_t folds[WS_MAX_FOLDS];
  int count = 0;
  for (int piece = 0; piece < step->piece_count; piece++) {
    const ws_note_t* note = ws_job_note(job, piece);
    if (note->kind != WS_NOTE_MAP)
      folds[count++] = (ws_fold_t){note->reducer, (int)note->correction, ws_job_result(job, note)};
  }
  if (count > 1) {
    items.reducer = WS_REDUCER_SUM;
    items.result = ws_fold_results(count);
    items.fold_count = count;
    items.folds = folds;
  }
  ws_stand_in_t results;
  WS_TRY(
      ws_stand_in_allocate(bound->listed[step->input_count], items.result, WS_ROW_MAJOR, &results));
  ws_operand_t after[WS_MAX_OPERANDS];
  const ws_operand_t* listed[WS_MAX_OPERANDS];
  const int given = step->input_count - step->item_count;
  for (int i = 0; i < given + count + step->output_count; i++) {
    const bool is_result = i >= given && i < given + count;
    const int own = step->item_count + (i < given ? i : i - count);
    after[i] = is_result ? results.operand
                         : operand_of(&job->views[own], bound->operands[own].buffer, leader->kept,
                                      leader->shape);
    if (is_result) {
      after[i].layout.dtype = folds[i - given].result;
      after[i].layout.offset += (int64_t)(i - given) * WS_FOLD_RESULT_BYTES;
    }
    listed[i] = &after[i];
  }
  ws_status_t status = run_items(leader, &items, &results.operand);
  if (!status) status = ws_elementwise_run_directly(step->fused->after, listed, bound->scalars);
  ws_stand_in_free(&results);
  return status;
}

ws_status_t ws_job_run(const ws_job_t* job, ws_buffer_t* const* buffers) {
  const ws_plan_step_t* step = job->step;
  const ws_note_t* leader = job->leader;
  if (leader->kind == WS_NOTE_COMMAND) return ws_submit(job->work->commands[step->leader]);
  bound_t bound;
  bind(job, buffers, &bound);
  const bool is_alone = step->kind == WS_RUN_ALONE;
  ws_graph_t* graph = is_alone ? leader->graph : step->fused->graph;
  const void* scalars = is_alone ? job->work->scalars + leader->first_scalar : bound.scalars;
  if (!is_alone) ws_job_gather_scalars(job, bound.scalars);
  if (leader->kind == WS_NOTE_TRANSFORM) return ws_transform_run(job, bound.listed, scalars);
  if (step->kind == WS_RUN_ROWS) return ws_rows_run(graph, bound.listed, scalars);
  if (step->kind == WS_RUN_MAP)
    return step->is_staged ? ws_overwrite(graph, bound.listed, scalars)
                           : ws_elementwise_run_directly(graph, bound.listed, scalars);
  if (leader->kind == WS_NOTE_MAP) return run_map_note(leader, bound.listed, scalars);

  const ws_layout_t whole = {NULL, leader->kind == WS_NOTE_SCAN ? leader->kept : leader->rank,
                             .shape = (int64_t*)leader->shape};
  const ws_operand_t* output = bound.listed[step->input_count];
  ws_reduce_job_t items = {graph,
                           bound.listed,
                           scalars,
                           &whole,
                           leader->kind == WS_NOTE_SCAN ? leader->axes : UINT64_MAX << leader->kept,
                           leader->reducer,
                           ws_job_result(job, leader),
                           .correction = leader->correction};
  if (step->kind == WS_RUN_SEVERAL) return run_several(job, items, &bound);
  items.after_count = step->input_count - step->item_count;
  return run_items(leader, &items, output);
}

// ---- One piece at a time ----

typedef struct value_t {
  ws_buffer_t* buffer;  // its own, if it is not stored
  int16_t last_piece;   // that reads it
} value_t;

static ws_status_t run_piece(const ws_job_t* job, int piece, ws_buffer_t* const* buffers,
                             value_t* values) {
  const ws_note_t *note = ws_job_note(job, piece), *leader = job->leader;
  const ws_view_t* own = &job->work->views[note->first_view];
  const int first = job->pieces[piece].first_link;
  ws_operand_t operands[WS_NOTE_OPERANDS];
  const ws_operand_t* listed[WS_NOTE_OPERANDS];
  int64_t strides[WS_NOTE_OPERANDS][WS_NOTE_RANK];
  for (int i = 0; i < ws_note_operands(note); i++) {
    const int link = job->links[first + i] < 0 ? ~job->links[first + i] : first + i,
              index = job->links[link];
    listed[i] = &operands[i];
    if (index != WS_UNSTORED) {
      operands[i] = operand_of(&job->views[index], buffers[index], leader->rank, leader->shape);
      continue;
    }
    if (!values[link].buffer)
      WS_TRY(ws_buffer_create(job->work->device, leader->size * own[i].dtype->size,
                              &values[link].buffer));
    operands[i] =
        (ws_operand_t){values[link].buffer,
                       {own[i].dtype, leader->rank, (int64_t*)leader->shape, strides[i], 0},
                       false};
    ws_layout_pack(&operands[i].layout, WS_ROW_MAJOR);
  }
  return run_map_note(note, listed, job->work->scalars + note->first_scalar);
}

ws_status_t ws_job_run_apart(const ws_job_t* job, ws_buffer_t* const* buffers) {
  const int count = job->step->piece_count;
  const int links =
      job->pieces[count - 1].first_link + ws_note_operands(ws_job_note(job, count - 1));
  value_t* values = ws_calloc((size_t)links, sizeof *values);
  if (!values) return WS_FAIL_HOST_MEMORY();
  for (int piece = 0; piece < count; piece++)
    for (int i = 0, link = job->pieces[piece].first_link; i < ws_job_note(job, piece)->input_count;
         i++, link++)
      if (job->links[link] < 0) values[~job->links[link]].last_piece = (int16_t)piece;
  ws_status_t status = WS_OK;
  for (int piece = 0; piece < count && !status; piece++) {
    status = run_piece(job, piece, buffers, values);
    for (int i = 0, link = job->pieces[piece].first_link; i < ws_job_note(job, piece)->input_count;
         i++, link++) {
      value_t* value = job->links[link] < 0 ? &values[~job->links[link]] : NULL;
      if (!value || value->last_piece != piece) continue;
      ws_buffer_release(value->buffer);
      value->buffer = NULL;
    }
  }
  for (int link = 0; link < links; link++) ws_buffer_release(values[link].buffer);
  free(values);
  return status;
}
