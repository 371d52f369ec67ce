#include "schedule/transform.h"

bool ws_transform_serves(const ws_view_t* result, const ws_view_t* read) {
  const bool is_part = result->dtype->kind == WS_KIND_COMPLEX &&
                       read->dtype == ws_dtype_real(result->dtype) &&
                       (!read->offset || read->offset == read->dtype->size);
  return is_part ? memcmp(read->strides, result->strides, sizeof read->strides) == 0
                 : ws_views_equal(result, read);
}

// Whether the loop is the result's, but that at least `least` points along the axis will do.
static bool covers_result(const ws_note_t* note, const ws_reach_t* reach, int64_t least) {
  bool agrees = reach->rank == note->rank;
  for (int axis = 0; axis < note->rank && agrees; axis++)
    agrees = axis == note->transform.axis
                 ? reach->shape[axis] >= least &&
                       reach->shape[axis] <= ws_transform_extent(&note->transform)
                 : reach->shape[axis] == note->shape[axis];
  return agrees;
}

static bool can_precede(const ws_note_t* note, const ws_dtype_t* result, const ws_group_t* group) {
  const ws_note_t* next = group->leader;
  if (next->kind != WS_NOTE_TRANSFORM) return next->kind == WS_NOTE_MAP && !group->is_staged;
  return group->folds < WS_FFT_MAX_CHAIN && note->transform.is_whole && next->transform.is_whole &&
         note->transform.axis == next->transform.axis &&
         note->transform.is_across == next->transform.is_across &&
         result->has_float64 == ws_graph_output_dtype(next->graph, 0)->has_float64;
}

bool ws_transform_can_join(const ws_grouping_t* grouping, int group, const ws_note_t* note,
                           const ws_view_t* result, bool is_live, int reads, int writes) {
  const ws_note_t* leader = grouping->groups[group].leader;
  if (!can_precede(note, result->dtype, &grouping->groups[group])) return false;
  const int64_t extent = ws_transform_extent(&note->transform);
  bool is_read = false, is_cut = false, is_stored = is_live || writes >= 0;
  for (; reads >= 0; reads = grouping->touches[reads].next) {
    const ws_touch_t* read = &grouping->touches[reads];
    is_stored |= read->group < group && read->source < 0;
    if (read->group < group || read->source >= 0) continue;
    // Only the first transform's input can follow from this result.
    if (read->group > group || !ws_transform_serves(result, &read->reach.view) ||
        !covers_result(note, &read->reach, 1) ||
        (leader->kind == WS_NOTE_TRANSFORM && read->reach.shape != leader->shape))
      return false;
    is_read = true;
    is_cut |= read->reach.shape[note->transform.axis] < extent;
  }
  for (; writes >= 0; writes = grouping->touches[writes].next) {
    const ws_touch_t* write = &grouping->touches[writes];
    if (write->group > group ||
        (write->group == group && !(ws_views_equal(result, &write->reach.view) &&
                                    covers_result(note, &write->reach, extent))))
      return false;
  }
  return is_read && !(is_cut && is_stored);
}

ws_node_id_t ws_transform_part(ws_graph_t* graph, ws_node_id_t value, const ws_dtype_t* read,
                               bool is_imaginary) {
  if (graph->status || graph->nodes[value].dtype->kind != WS_KIND_COMPLEX ||
      read->kind == WS_KIND_COMPLEX)
    return value;
  return ws_graph_apply(graph, is_imaginary ? WS_OP_IMAG : WS_OP_REAL, &value);
}

ws_status_t ws_transform_run(const ws_job_t* job, const ws_operand_t* const* operands,
                             const void* scalars) {
  const ws_note_t* leader = job->leader;
  if (job->step->kind == WS_RUN_ALONE)
    return ws_fft_run_directly(&leader->transform, operands[0], operands[1]);
  ws_fft_job_t chain = {job->step->fused->graph, operands,  scalars, leader->rank,
                        leader->shape,           .count = 0};
  const int last = job->step->piece_count - 1, axis = leader->transform.axis;
  for (int piece = 0; piece <= last; piece++) {
    const ws_note_t* note = ws_job_note(job, piece);
    const bool is_transform = note->kind == WS_NOTE_TRANSFORM;
    if (chain.count && (is_transform || piece == last))
      chain.extents[chain.count - 1] = note->shape[axis];
    if (!is_transform) continue;
    chain.extents[chain.count] = ws_transform_extent(&note->transform);
    chain.transforms[chain.count++] = note->transform;
  }
  return ws_fft_run_job(&chain);
}
