// A step's pieces as one graph.
#include "ops/elementwise/elementwise.h"
#include "schedule/transform.h"

typedef struct builder_t {
  const ws_job_t* job;
  ws_graph_t* graph;
  ws_node_id_t inputs[WS_MAX_OPERANDS], outputs[WS_MAX_OPERANDS];
  ws_node_id_t results[WS_MAX_FOLDS], items[WS_MAX_FOLDS];     // of the reductions
  ws_node_id_t values[WS_MAX_GROUP_PARTS * WS_NOTE_OPERANDS];  // for each link
} builder_t;

static bool repeats(const ws_job_t* job, int piece) {
  return piece && job->pieces[piece - 1].note == job->pieces[piece].note;
}

void ws_job_gather_scalars(const ws_job_t* job, char* out_scalars) {
  int bytes = 0;
  for (int piece = 0; piece < job->step->piece_count; piece++) {
    const ws_note_t* note = ws_job_note(job, piece);
    if (!note->graph->scalar_bytes || repeats(job, piece)) continue;
    for (const ws_node_t* node = note->graph->nodes;
         node < note->graph->nodes + note->graph->node_count; node++) {
      if (node->kind != WS_NODE_SCALAR) continue;
      bytes = ws_scalar_offset(bytes, node->dtype);
      memcpy(out_scalars + bytes, job->work->scalars + note->first_scalar + node->number,
             (size_t)node->dtype->size);
      bytes += node->dtype->size;
    }
  }
}

typedef enum half_t { ITEMS = 1, ROWS = 2, BOTH = 3 } half_t;

// Every graph of a step has all of its scalars.
static void add_pieces(builder_t* self, half_t half) {
  const ws_job_t* job = self->job;
  ws_node_id_t scalars[WS_NOTE_SCALAR_BYTES], inputs[WS_NOTE_OPERANDS];
  for (int piece = 0, fold = 0; piece < job->step->piece_count; piece++) {
    const ws_note_t* note = ws_job_note(job, piece);
    const ws_graph_t* part = note->graph;
    const int16_t* links = job->links + job->pieces[piece].first_link;
    ws_node_id_t* values = self->values + job->pieces[piece].first_link + note->input_count;
    for (int id = 0, count = 0; id < part->node_count && !repeats(job, piece); id++)
      if (part->nodes[id].kind == WS_NODE_SCALAR)
        scalars[count++] = ws_graph_scalar(self->graph, part->nodes[id].dtype);
    if (half & (job->pieces[piece].is_for_rows ? ROWS : ITEMS)) {
      for (int i = 0; i < note->input_count; i++)
        inputs[i] = links[i] < 0 ? self->values[~links[i]] : self->inputs[links[i]];
      for (int i = 0; job->step->kind == WS_RUN_TRANSFORMS && i < note->input_count; i++)
        inputs[i] =
            ws_transform_part(self->graph, inputs[i], job->work->views[note->first_view + i].dtype,
                              job->pieces[piece].imaginary >> i & 1);
      ws_graph_splice(self->graph, part, inputs, scalars, values);
    }
    if (note->kind != WS_NOTE_MAP) {
      const ws_fold_t how = {note->reducer, (int)note->correction, ws_job_result(job, note)};
      self->items[fold] = *values;
      *values = job->step->kind == WS_RUN_ROWS
                    ? ws_graph_fold(self->graph, *values, ws_fold_number(&how), how.result)
                    : self->results[fold];
      fold++;
    }
    for (int i = 0; i < note->output_count; i++)
      if (links[note->input_count + i] != WS_UNSTORED)
        self->outputs[links[note->input_count + i]] = values[i];
  }
}

// Adds an input for the result of each reduction, if `has_results`, and returns how many there are.
static int add_inputs(builder_t* self, int first, int end, bool has_results) {
  const ws_job_t* job = self->job;
  int folds = 0;
  for (int i = first; i < end; i++)
    self->inputs[i] = ws_graph_input(self->graph, job->views[i].dtype);
  for (int piece = 0; piece < job->step->piece_count; piece++) {
    const ws_note_t* note = ws_job_note(job, piece);
    if (note->kind != WS_NOTE_MAP)
      self->results[folds++] =
          has_results ? ws_graph_input(self->graph, ws_job_result(job, note)) : 0;
  }
  return folds;
}

static void add_outputs(const builder_t* self) {
  const ws_plan_step_t* step = self->job->step;
  for (int i = 0; i < step->output_count; i++)
    ws_graph_output(self->graph, self->outputs[step->input_count + i]);
}

static ws_status_t build(builder_t* self, half_t half, ws_graph_t** out_graph) {
  const ws_plan_step_t* step = self->job->step;
  WS_TRY(ws_graph_create(&self->graph));
  bool goes_on = false;
  for (int piece = 0; piece < step->piece_count; piece++)
    goes_on |= self->job->pieces[piece].is_for_rows;
  const bool is_whole = step->kind == WS_RUN_MAP || step->kind == WS_RUN_ROWS;
  const bool has_results =
      half == ROWS || step->kind == WS_RUN_TRANSFORMS || (step->kind == WS_RUN_REDUCE && goes_on);
  const int folds = add_inputs(self, half == ROWS ? step->item_count : 0,
                               half == ITEMS ? step->item_count : step->input_count, has_results);
  add_pieces(self, half);
  for (int fold = 0; fold < folds && !is_whole && half != ROWS; fold++)
    ws_graph_output(self->graph, self->items[fold]);
  if (is_whole || has_results) add_outputs(self);
  const ws_status_t status = self->graph->status;
  if (status)
    ws_graph_release(self->graph);
  else
    *out_graph = self->graph;
  return status;
}

ws_status_t ws_job_combine(const ws_job_t* job) {
  ws_fused_t* fused = job->step->fused;
  if (!fused || fused->graph) return WS_OK;
  builder_t builder = {.job = job};
  const bool is_halved = job->step->kind == WS_RUN_SEVERAL;
  if (is_halved && !fused->after) WS_TRY(build(&builder, ROWS, &fused->after));
  return build(&builder, is_halved ? ITEMS : BOTH, &fused->graph);
}
