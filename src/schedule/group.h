// Dividing notes among kernels.
//
// A *group* becomes one step. Its *parts* are notes at work in its loop. A *root* is a part that
// stands for the whole of its note; any other computes an expression again where it is read, so
// that it is never stored. The notes are taken from the last to the first, so a group that is made
// later runs earlier.
#ifndef WS_SCHEDULE_GROUP_H
#define WS_SCHEDULE_GROUP_H

#include "schedule/views.h"

enum {
  WS_NONE = -1,
  WS_MAX_PARTS = 4 * WS_MAX_NOTES,
  WS_MAX_LINKS = 3 * WS_MAX_VIEWS,
  WS_MAX_GROUP_PARTS = 192,
  WS_SMALL_LOOP = 1 << 18,  // elements, whose work takes less time than their launch
};

// What a plan may assume of a slot.
enum { WS_SLOT_LIVE = 1, WS_SLOT_STORED = 2 };

// A group's read or write of a slot.
typedef struct ws_touch_t {
  ws_reach_t reach;  // its rank is the group's, or for what happens once for each row, less
  int group;
  int next, latest;  // in the slot's list, and the greatest group from here on
  int source;        // of a read: the link that gives its values, or WS_NONE if memory does
  bool is_dropped;   // a write that nothing needs
} ws_touch_t;

// Its links are its note's operands: each names a touch. An output that has none is not stored.
typedef struct ws_part_t {
  int note, rank;
  int next;  // in the order of the notes
  int first_link;
  bool is_root;
} ws_part_t;

typedef struct ws_group_t {
  const ws_note_t* leader;  // whose loop it has
  int first_part;
  int parts, roots, folds, operands, scalar_bytes, snippets;
  int oldest;        // the first note that its roots' expressions follow from
  uint64_t slots;    // a hash of the large ones that they read
  uint64_t setting;  // of its snippets
  bool is_solitary;
  uint8_t shuns;             // what its notes do
  bool is_unread;            // nothing needs what it stores
  bool is_staged;            // its one root overlaps what it reads, and so writes to a temporary
  bool needs_rows, is_wide;  // only the kernel for rows can do it, and that suits it best
} ws_group_t;

typedef struct ws_grouping_t {
  int group_count, part_count, touch_count, link_count;
  ws_group_t groups[WS_MAX_NOTES];
  ws_part_t parts[WS_MAX_PARTS];
  ws_touch_t touches[WS_MAX_LINKS];
  int links[WS_MAX_LINKS];
} ws_grouping_t;

// Groups the first `count` notes. Without `fuses`, each is alone.
void ws_group(const ws_work_t* work, int count, const uint8_t* facts, bool fuses,
              ws_grouping_t* out_grouping);

// Whether the kernel for rows is best for reductions whose results are not spread over their rows.
bool ws_note_prefers_rows(const ws_work_t* work, const ws_note_t* note);

#endif
