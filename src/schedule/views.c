#include "schedule/views.h"

#include "layout/overlap.h"

enum { MIN_LONG_EXTENT = 16 };

ws_reach_t ws_reach_of(const ws_view_t* view, int rank, const int64_t* shape) {
  if (ws_view_is_unbounded(view)) return (ws_reach_t){*view, shape, rank, INT64_MIN, INT64_MAX};
  ws_reach_t reach = {*view, shape, rank, view->offset, view->offset + view->dtype->size};
  for (int axis = 0; axis < rank; axis++)
    *(view->strides[axis] < 0 ? &reach.low : &reach.high) +=
        (shape[axis] - 1) * view->strides[axis];
  return reach;
}

static ws_layout_t layout_of(const ws_reach_t* reach) {
  return (ws_layout_t){reach->view.dtype, reach->rank, (int64_t*)reach->shape,
                       (int64_t*)reach->view.strides, reach->view.offset};
}

bool ws_reaches_interleave(const ws_reach_t* a, const ws_reach_t* b) {
  if (ws_view_is_unbounded(&a->view) || ws_view_is_unbounded(&b->view) ||
      a->view.offset == b->view.offset)
    return true;
  const ws_layout_t first = layout_of(a), second = layout_of(b);
  return ws_layout_overlaps(&first, &second);
}

int ws_view_long_axis(const ws_view_t* view, int rank, const int64_t* shape) {
  int fastest = rank - 1;
  for (int axis = rank - 1; axis >= 0; axis--) {
    if (!view->strides[axis]) return -1;
    if (ws_abs(view->strides[axis]) < ws_abs(view->strides[fastest])) fastest = axis;
  }
  return shape[fastest] >= MIN_LONG_EXTENT ? fastest : -1;
}

// The note's axes from the slowest in its output to the fastest. Neighbours that every input walks
// as one are one, and go by the faster's number.
typedef struct digits_t {
  int count, axes[WS_NOTE_RANK];
  int64_t extents[WS_NOTE_RANK], strides[WS_NOTE_RANK];
} digits_t;

static digits_t find_digits(const ws_note_t* note, const ws_view_t* views) {
  const int64_t* strides = views[note->input_count].strides;
  int order[WS_NOTE_RANK];
  for (int axis = 0; axis < note->rank; axis++) {
    int at = axis;
    for (; at > 0 && strides[order[at - 1]] < strides[axis]; at--) order[at] = order[at - 1];
    order[at] = axis;
  }
  digits_t digits = {0};
  for (int i = 0; i < note->rank; i++) {
    const int axis = order[i];
    bool continues = i > 0;
    for (int k = 0; k < note->input_count && continues; k++)
      continues = views[k].strides[order[i - 1]] == views[k].strides[axis] * note->shape[axis];
    if (!continues) digits.extents[digits.count++] = 1;
    digits.extents[digits.count - 1] *= note->shape[axis];
    digits.axes[digits.count - 1] = axis;
    digits.strides[digits.count - 1] = strides[axis];
  }
  return digits;
}

// False unless an element starts there.
static bool locate(const digits_t* digits, int64_t offset, int64_t* out_index) {
  for (int i = 0; i < digits->count; i++) {
    out_index[i] = offset / digits->strides[i];
    offset -= out_index[i] * digits->strides[i];
  }
  return !offset;
}

static bool walks_alike(const ws_note_t* note, const ws_view_t* output, const ws_reach_t* reader) {
  if (!ws_views_equal(output, &reader->view)) return false;
  for (int axis = 0; axis < note->rank; axis++)
    if (reader->shape[axis] > note->shape[axis]) return false;
  return true;
}

bool ws_views_compose(const ws_note_t* note, const ws_view_t* views, const ws_reach_t* reader,
                      ws_view_t* out_inputs) {
  const ws_view_t* output = &views[note->input_count];
  memcpy(out_inputs, views, note->input_count * sizeof *views);
  if (walks_alike(note, output, reader)) return true;
  const digits_t digits = find_digits(note, views);
  int64_t first[WS_NOTE_RANK], next[WS_NOTE_RANK], least[WS_NOTE_RANK], most[WS_NOTE_RANK];
  if (reader->view.dtype != output->dtype || !locate(&digits, reader->view.offset, first))
    return false;
  for (int i = 0; i < digits.count; i++) least[i] = most[i] = first[i];
  for (int k = 0; k < note->input_count; k++) {
    memset(out_inputs[k].strides, 0, sizeof out_inputs[k].strides);
    for (int i = 0; i < digits.count; i++)
      out_inputs[k].offset += first[i] * views[k].strides[digits.axes[i]];
  }
  for (int axis = 0; axis < reader->rank; axis++) {
    if (!reader->view.strides[axis]) continue;
    if (!locate(&digits, reader->view.offset + reader->view.strides[axis], next)) return false;
    for (int i = 0; i < digits.count; i++) {
      const int64_t step = next[i] - first[i];
      (step < 0 ? least : most)[i] += step * (reader->shape[axis] - 1);
      if (least[i] < 0 || most[i] >= digits.extents[i]) return false;
      for (int k = 0; k < note->input_count; k++)
        out_inputs[k].strides[axis] += step * views[k].strides[digits.axes[i]];
    }
  }
  return true;
}
