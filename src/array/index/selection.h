// Some of an array's elements, picked by arrays of positions: what indexing and `take` share.
#ifndef WS_ARRAY_INDEX_SELECTION_H
#define WS_ARRAY_INDEX_SELECTION_H

#include "array/basics/array.h"
#include "ops/index/gather.h"

typedef struct ws_selection_t {
  ws_gather_job_t job;          // its table has the shape of the selected elements
  const ws_operand_t* written;  // what an assignment selects from; NULL for a read
  ws_axes_t axes;
  ws_lookup_t lookups[WS_MAX_LOOKUPS];
  ws_array_t* held[WS_MAX_LOOKUPS];  // the lookups' positions
} ws_selection_t;

// Starts one whose table has no axes yet, at the first element of `view`, which it borrows.
void ws_selection_init(ws_selection_t* selection, const ws_operand_t* view, ws_bounds_t bounds,
                       bool is_written);
void ws_selection_release(ws_selection_t* selection);

// Adds axes that the positions span to the table, or one that they do not.
void ws_selection_add_axes(ws_selection_t* selection, const ws_layout_t* shape);
static inline void ws_selection_keep_axis(ws_selection_t* selection, const ws_layout_t* view,
                                          int axis) {
  ws_layout_add_axis(&selection->job.table.layout, view->shape[axis], view->strides[axis]);
}

// Adds a lookup, whose positions line up with the table's axes but for the last `trailing`.
WS_MUST_CHECK ws_status_t ws_selection_look_up(ws_selection_t* selection, ws_lookup_t lookup,
                                               int trailing);

WS_MUST_CHECK ws_status_t ws_selection_read(ws_selection_t* selection, ws_array_t** out_array);
WS_MUST_CHECK ws_status_t ws_selection_write(ws_selection_t* selection, ws_value_t source);

// The source of an assignment, as an array of the table's dtype that shares no memory with it.
// Leading axes of extent 1 are dropped as far as the table lacks them.
WS_MUST_CHECK ws_status_t ws_selection_values(const ws_selection_t* selection, ws_value_t source,
                                              ws_array_t** out_values);
WS_MUST_CHECK ws_status_t ws_selection_check_values(const ws_layout_t* values,
                                                    const ws_layout_t* selected);

#endif
