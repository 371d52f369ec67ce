// Reading and assigning through an index that holds arrays. A mask becomes arrays of positions,
// except where it is the only array and there is a shorter way.
#include "array/basics/call.h"
#include "array/index/nonzero.h"
#include "array/index/selection.h"
#include "array/index/subscript.h"
#include "ops/index/mask.h"

static ws_status_t refuse_shapes(const ws_subscript_t* subscript, const ws_operand_t* positions,
                                 int count) {
  ws_text_t message = {0};
  ws_text_append(&message, "the arrays of an index could not be broadcast together with shapes");
  for (int i = 0; i < count; i++)
    ws_text_printf(&message, " %s%s", WS_SHAPE_TEXT(&positions[i].layout),
                   ws_picker_is_mask(&subscript->pickers[i]) ? " (a mask's true elements)" : "");
  return WS_FAIL_WITH_TEXT(WS_ERROR_INDEX, &message);
}

// The view's axes that no array covers, with those of `common` at their place.
static ws_status_t lay_out(const ws_subscript_t* subscript, const ws_layout_t* common,
                           ws_selection_t* selection) {
  const ws_layout_t* view = &subscript->view.layout;
  if (subscript->kept + common->ndim > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_INDEX, "the result would have more than %d dimensions", WS_MAX_RANK);
  for (int axis = 0; axis < view->ndim; axis++) {
    if (axis == subscript->place) ws_selection_add_axes(selection, common);
    if (!(subscript->covered >> axis & 1)) ws_selection_keep_axis(selection, view, axis);
  }
  return WS_OK;
}

// `located` receives the indices of each mask, for the caller to release.
static ws_status_t add_lookups(const ws_subscript_t* subscript, ws_array_t** located,
                               ws_selection_t* selection) {
  const ws_layout_t* view = &subscript->view.layout;
  ws_axes_t axes;
  ws_layout_t common = ws_layout_in(&axes, NULL, 0);
  ws_operand_t positions[WS_MAX_RANK];
  bool has_only_masks = true;
  for (int i = 0; i < subscript->count; i++) {
    const ws_picker_t* picker = &subscript->pickers[i];
    if (ws_picker_is_mask(picker))
      WS_TRY(ws_nonzero_indices(picker->array, picker->axis_count, view->shape + picker->view_axis,
                                WS_COLUMN_MAJOR, &located[i]));
    has_only_masks &= located[i] != NULL;
    positions[i] = located[i] ? ws_nonzero_column(located[i], 0) : picker->array->operand;
    if (!ws_shape_broadcast(&common, &positions[i].layout))
      return refuse_shapes(subscript, positions, i + 1);
  }
  selection->job.is_unique = has_only_masks;
  if (has_only_masks) selection->job.bounds = WS_BOUNDS_CLIP;
  WS_TRY(lay_out(subscript, &common, selection));
  for (int i = 0; i < subscript->count; i++) {
    const ws_picker_t* picker = &subscript->pickers[i];
    for (int own = 0, axis = picker->view_axis; own < picker->axis_count; own++, axis++) {
      const ws_lookup_t lookup = {located[i] ? ws_nonzero_column(located[i], own) : positions[i],
                                  view->shape[axis], view->strides[axis],
                                  picker->source_axis + own};
      WS_TRY(ws_selection_look_up(selection, lookup, subscript->kept - subscript->place));
    }
  }
  return WS_OK;
}

// Assigns `source`, or without one, reads.
static ws_status_t use_positions(const ws_subscript_t* subscript, const ws_value_t* source,
                                 ws_array_t** out_array) {
  ws_selection_t selection;
  ws_array_t* located[WS_MAX_RANK] = {NULL};
  ws_selection_init(&selection, &subscript->view, WS_BOUNDS_RAISE, source != NULL);
  ws_status_t status = add_lookups(subscript, located, &selection);
  if (!status)
    status =
        source ? ws_selection_write(&selection, *source) : ws_selection_read(&selection, out_array);
  for (int i = 0; i < subscript->count; i++) ws_array_release(located[i]);
  ws_selection_release(&selection);
  return status;
}

static bool has_one_mask(const ws_subscript_t* subscript) {
  return subscript->count == 1 && ws_picker_is_mask(&subscript->pickers[0]);
}

// Whether one mask picks single words.
static bool can_compact(const ws_subscript_t* subscript) {
  return has_one_mask(subscript) && !subscript->kept && ws_census_can_move(&subscript->view);
}

static ws_status_t compact(const ws_subscript_t* subscript, ws_array_t** out_array) {
  const ws_operand_t* view = &subscript->view;
  ws_census_t census;
  WS_TRY(ws_census_take(&subscript->pickers[0].array->operand, NULL, &census));
  const ws_layout_t like = {view->layout.dtype, 1, .shape = &census.count};
  ws_array_t* result;
  ws_status_t status = ws_array_allocate(view->buffer->device, &like, WS_ROW_MAJOR, &result);
  if (!status)
    status =
        ws_array_finish(ws_census_move(&census, view, &result->operand, false), result, out_array);
  ws_census_release(&census);
  return status;
}

static ws_status_t expand(const ws_subscript_t* subscript, const ws_operand_t* values) {
  const ws_operand_t* view = &subscript->view;
  ws_census_t census;
  WS_TRY(ws_census_take(&subscript->pickers[0].array->operand, view, &census));
  ws_status_t status =
      ws_selection_check_values(&values->layout, &(ws_layout_t){.ndim = 1, .shape = &census.count});
  if (!status) status = ws_census_move(&census, view, values, true);
  ws_census_release(&census);
  return status;
}

// The extent that values have along the axis that counts one mask's true elements.
static int64_t extent_along_mask(const ws_subscript_t* subscript, const ws_layout_t* values) {
  const int axis = values->ndim - 1 - (subscript->kept - subscript->place);
  return axis < 0 ? 1 : values->shape[axis];
}

// Values that are the same for every true element need no count.
static ws_status_t paint(const ws_subscript_t* subscript, const ws_operand_t* values,
                         const ws_layout_t* selected) {
  const ws_picker_t* picker = &subscript->pickers[0];
  const ws_layout_t *view = &subscript->view.layout, *given = &picker->array->operand.layout;
  WS_TRY(ws_selection_check_values(&values->layout, selected));
  if (!ws_layout_size(given)) return WS_OK;
  ws_axes_t axes[2];
  ws_operand_t mask = {picker->array->operand.buffer, .layout = ws_layout_copy(given, &axes[0])};
  ws_operand_t from = {values->buffer,
                       .layout = ws_layout_in(&axes[1], view->dtype, values->layout.offset)};
  for (int axis = 0, kept = 0; axis < view->ndim; axis++) {
    const bool is_covered = subscript->covered >> axis & 1;
    const int in_result = kept + (kept >= subscript->place);
    ws_layout_add_axis(
        &from.layout, view->shape[axis],
        is_covered ? 0 : ws_layout_broadcast_stride(&values->layout, selected->ndim, in_result));
    if (axis >= picker->view_axis + picker->axis_count) ws_layout_add_axis(&mask.layout, 1, 0);
    kept += !is_covered;
  }
  return ws_mask_copy(&subscript->view, &from, &mask);
}

static ws_status_t assign_through_mask(const ws_subscript_t* subscript, ws_value_t source) {
  ws_selection_t one;  // as if one element were true
  ws_selection_init(&one, &subscript->view, WS_BOUNDS_CLIP, true);
  WS_TRY(lay_out(subscript, &(ws_layout_t){.ndim = 1, .shape = (int64_t[]){1}}, &one));
  ws_array_t* values;
  WS_TRY(ws_selection_values(&one, source, &values));
  const ws_operand_t* from = &values->operand;
  ws_status_t status;
  if (extent_along_mask(subscript, &from->layout) == 1)
    status = paint(subscript, from, &one.job.table.layout);
  else if (can_compact(subscript) && ws_census_can_move(from))
    status = expand(subscript, from);
  else
    status = use_positions(subscript, &(ws_value_t){.as.array = values}, NULL);
  ws_array_release(values);
  return status;
}

static bool has_array(size_t count, const ws_index_t* indices) {
  for (size_t i = 0; i < count; i++)
    if (indices[i].kind == WS_INDEX_ARRAY) return true;
  return false;
}

ws_status_t ws_array_select(ws_array_t* array, size_t count, const ws_index_t* indices,
                            ws_array_t** out_array) {
  WS_REQUIRE(array && (indices || !count) && out_array);
  if (!has_array(count, indices)) return ws_array_index(array, count, indices, out_array);
  ws_subscript_t subscript;
  WS_TRY(ws_subscript_parse(array, count, indices, &subscript));
  return can_compact(&subscript) ? compact(&subscript, out_array)
                                 : use_positions(&subscript, NULL, out_array);
}

ws_status_t ws_array_assign_at(ws_array_t* array, size_t count, const ws_index_t* indices,
                               ws_value_t source) {
  WS_REQUIRE(array && (indices || !count));
  if (!has_array(count, indices)) {
    ws_array_t* view;
    WS_TRY(ws_array_index(array, count, indices, &view));
    const ws_status_t status = ws_array_assign(view, source);
    ws_array_release(view);
    return status;
  }
  WS_TRY(ws_array_check_writable(array));
  ws_subscript_t subscript;
  WS_TRY(ws_subscript_parse(array, count, indices, &subscript));
  return has_one_mask(&subscript) ? assign_through_mask(&subscript, source)
                                  : use_positions(&subscript, &source, NULL);
}
