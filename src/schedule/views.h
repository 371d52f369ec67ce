// Arithmetic on views.
#ifndef WS_SCHEDULE_VIEWS_H
#define WS_SCHEDULE_VIEWS_H

#include <string.h>

#include "schedule/work.h"

// A view with its loop.
typedef struct ws_reach_t {
  ws_view_t view;
  const int64_t* shape;
  int rank;
  int64_t low, high;  // its first byte, and the one after its last
} ws_reach_t;

ws_reach_t ws_reach_of(const ws_view_t* view, int rank, const int64_t* shape);

static inline bool ws_views_equal(const ws_view_t* a, const ws_view_t* b) {
  return a->offset == b->offset && memcmp(a, b, sizeof *a) == 0;
}

bool ws_reaches_interleave(const ws_reach_t* a, const ws_reach_t* b);

// For two in one slot.
static inline bool ws_reaches_overlap(const ws_reach_t* a, const ws_reach_t* b) {
  return a->low < b->high && b->low < a->high && ws_reaches_interleave(a, b);
}

// The axis along which it takes the shortest steps. -1 if that is short, or if the view broadcasts.
int ws_view_long_axis(const ws_view_t* view, int rank, const int64_t* shape);

// `reader` reads what `note` fills. Finds the note's inputs as the reader's loop would reach them,
// if it computed each element itself. False if strides cannot say that.
bool ws_views_compose(const ws_note_t* note, const ws_view_t* views, const ws_reach_t* reader,
                      ws_view_t* out_inputs);

#endif
