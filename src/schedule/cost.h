// Whether to compute an expression again where it is read, or to store it.
#ifndef WS_SCHEDULE_COST_H
#define WS_SCHEDULE_COST_H

#include "schedule/work.h"

// A note, with the expressions that it could take in. Those that others read too count in part.
typedef struct ws_tree_t {
  float weight;  // for each element
  float bytes;   // of the stored arrays that it reads
  float parts, leaves;
  int oldest;      // its first note
  int fold;        // the nearest reduction whose results it goes on with, or -1
  uint64_t slots;  // a hash of the large stored arrays
  int axis;        // along which its large arrays run through memory, or -1
  unsigned shuns;  // a bit for each kind of note in whose kernel this one is better not computed
} ws_tree_t;

enum { WS_SHUNS_ROWS = 1 << 7 };  // and one for the kernel that takes whole rows

// Whether the slot holds an expression that nobody could tell was never stored.
bool ws_slot_may_vanish(const ws_work_t* work, const uint8_t* facts, int slot);

// Whether a roll or gather with those inputs would load across the leader's loop. No tile turns it.
bool ws_loads_would_cross(const ws_work_t* work, const ws_note_t* leader, const ws_note_t* note,
                          const ws_view_t* inputs);

void ws_trees_measure(const ws_work_t* work, int count, const uint8_t* facts, ws_tree_t* out_trees);

// Its readers, who are in `groups` kernels, compute `elements` in all. Storing it takes a launch of
// its own, unless one of them can do that.
bool ws_is_cheaper_again(const ws_work_t* work, const ws_note_t* note, const ws_tree_t* tree,
                         double elements, int groups, bool needs_launch);

#endif
