// Fourier transforms among the pending work.
//
// A transform's note has the loop of its input, and its result is new. It leads its group, so
// expressions are computed where it reads them. It can join a group that reads its result in step:
// one of elementwise notes, or one that other transforms lead. Such a group has a loop for the
// input of each transform, and one for all that follows the last. They differ only along the
// transforms' axis.
#ifndef WS_SCHEDULE_TRANSFORM_H
#define WS_SCHEDULE_TRANSFORM_H

#include "schedule/step.h"

// Whether a view of the result's slot, in the same loop, has its elements, or a part of each.
bool ws_transform_serves(const ws_view_t* result, const ws_view_t* read);

// `reads` and `writes` start the lists of the touches of the result's slot. A result that need not
// be stored may be read only up to some point of the axis.
bool ws_transform_can_join(const ws_grouping_t* grouping, int group, const ws_note_t* note,
                           const ws_view_t* result, bool is_live, int reads, int writes);

// The real or the imaginary part of a result's node, if an input of that dtype reads it.
ws_node_id_t ws_transform_part(ws_graph_t* graph, ws_node_id_t value, const ws_dtype_t* read,
                               bool is_imaginary);

// Runs a step that a transform leads. The operands are the step's.
WS_MUST_CHECK ws_status_t ws_transform_run(const ws_job_t* job, const ws_operand_t* const* operands,
                                           const void* scalars);

#endif
