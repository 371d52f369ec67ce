#include "schedule/group.h"

#include "runtime/device/device.h"
#include "schedule/cost.h"
#include "schedule/transform.h"

enum {
  CANDIDATES = 8,  // the groups that a root tries to join
  MAX_OPERANDS = 56,
  MAX_LARGE_OPERANDS = 40,  // beyond these, a GPU lacks registers to keep its memory busy
  FIXED_ARGUMENT_BYTES = 224,
  MAX_COPIES = 48,       // of an expression's parts, where it is computed again
  MAX_SHARED_PARTS = 6,  // and in further kernels, or each pass of a loop would get one of its own
  MAX_READERS = 32,
  // A root joins a group only if that leaves room for what both still have to take in.
  SPARE_OPERANDS = 10,
  SPARE_PARTS = 48,
  MIN_SPREAD = 4096,       // elements, which take the host longer than a launch
  MIN_HOST_ROW = 128,      // shorter rows leave most of the vector lanes idle
  MIN_ROWS = 128,          // unless one block can do them all
  MIN_SHARED_LENGTH = 64,  // for reductions to share the plain kernel
};

// A slot's touches by the notes that have been placed, which are all later than the one in hand.
typedef struct track_t {
  int16_t reads, writes;
  int16_t open;  // the reads that memory serves
} track_t;

typedef struct planner_t {
  const ws_work_t* work;
  const uint8_t* facts;
  ws_grouping_t* out;
  ws_tree_t trees[WS_MAX_NOTES];
  track_t tracks[WS_MAX_SLOTS];
} planner_t;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument
#define EACH_TOUCH(touch, self, first, from_group)                            \
  for (ws_touch_t* touch = (first) < 0 ? NULL : &(self)->out->touches[first]; \
       touch && touch->latest >= (from_group);                                \
       touch = touch->next < 0 ? NULL : &(self)->out->touches[touch->next])
// NOLINTEND(bugprone-macro-parentheses)

static const ws_view_t* views_of(const planner_t* self, const ws_note_t* note) {
  return &self->work->views[note->first_view];
}

static bool has_shape(const ws_note_t* note, int rank, const ws_note_t* other, int other_rank) {
  return rank == other_rank &&
         memcmp(note->shape, other->shape, (size_t)rank * sizeof(int64_t)) == 0;
}

static int64_t rows_of(const ws_note_t* note) {
  int64_t rows = 1;
  for (int axis = 0; axis < note->kept; axis++) rows *= note->shape[axis];
  return rows;
}

static bool is_plain_fold(const ws_note_t* note) {
  return note->reducer != WS_REDUCER_CUSTOM && (note->correction == 0 || note->correction == 1);
}

// Whether the kernel for rows can do a reduction that a row's other work goes with.
static bool suits_rows(const ws_work_t* work, const ws_note_t* note) {
  const ws_view_t* item = &work->views[note->first_view];
  const int shortest = work->device->backend->is_host ? MIN_HOST_ROW : 0;
  return note->rank == note->kept + 1 && is_plain_fold(note) &&
         note->shape[note->kept] <= WS_MAX_HELD_ROW &&
         (note->size <= WS_MAX_HELD_ROW ||
          (rows_of(note) >= MIN_ROWS && note->shape[note->kept] >= shortest &&
           ws_abs(item->strides[note->kept]) == item->dtype->size));
}

// On the host, the plain kernel folds faster, which in a large loop repays a second launch.
bool ws_note_prefers_rows(const ws_work_t* work, const ws_note_t* note) {
  return suits_rows(work, note) &&
         (!work->device->backend->is_host || note->size <= WS_MAX_HELD_ROW);
}

static bool streams_rows(const ws_note_t* note) {
  return note->is_wide && note->rank == note->kept + 1 && is_plain_fold(note) &&
         rows_of(note) >= MIN_ROWS;
}

static bool shares_plain_kernel(const ws_note_t* note) {
  return is_plain_fold(note) && !ws_reducer_finds_position(note->reducer) &&
         note->size / rows_of(note) >= MIN_SHARED_LENGTH;
}

// ---- Touches ----

static int add_touch(planner_t* self, int group, const ws_reach_t* reach, int16_t* list) {
  ws_grouping_t* out = self->out;
  out->touches[out->touch_count] = (ws_touch_t){
      *reach,  group, *list, *list < 0 ? group : WS_MAX(group, out->touches[*list].latest),
      WS_NONE, false};
  out->groups[group].operands++;
  return *list = (int16_t)out->touch_count++;
}

static int add_read(planner_t* self, int group, const ws_reach_t* reach) {
  track_t* track = &self->tracks[reach->view.slot];
  const bool has_loops = self->out->groups[group].leader->kind == WS_NOTE_TRANSFORM;
  EACH_TOUCH(read, self, track->reads, group) {
    if (read->group == group && read->source < 0 && read->reach.rank == reach->rank &&
        (!has_loops || read->reach.shape == reach->shape) &&
        ws_views_equal(&read->reach.view, &reach->view))
      return (int)(read - self->out->touches);
  }
  track->open++;
  return add_touch(self, group, reach, &track->reads);
}

static void close_read(planner_t* self, ws_touch_t* read, int link) {
  read->source = link;
  self->tracks[read->reach.view.slot].open--;
  self->out->groups[read->group].operands--;
}

typedef enum verdict_t { FREE, OUT_OF_STEP, OVERWRITTEN } verdict_t;

// Whether later writes would spoil a read in the group: its own, or those of groups that run
// earlier.
static verdict_t judge_read(const planner_t* self, int group, const ws_view_t* view, int rank,
                            const int64_t* shape) {
  verdict_t verdict = FREE;
  const int first = self->tracks[view->slot].writes;
  if (first < 0 || self->out->touches[first].latest < group) return FREE;
  const ws_reach_t reach = ws_reach_of(view, rank, shape);
  EACH_TOUCH(write, self, first, group) {
    if (write->group < group ||
        (write->group == group && ws_views_equal(&write->reach.view, view) &&
         write->reach.high - write->reach.low == reach.high - reach.low) ||
        !ws_reaches_overlap(&write->reach, &reach))
      continue;
    if (write->group > group) return OVERWRITTEN;
    verdict = OUT_OF_STEP;
  }
  return verdict;
}

// ---- Parts ----

static bool has_room(const planner_t* self, const ws_group_t* group, const ws_note_t* note,
                     int operands, int parts) {
  const ws_graph_t* graph = note->graph;
  const int scalar_bytes = group->scalar_bytes + graph->scalar_bytes + 16,
            rank = WS_MAX(note->rank, group->leader->rank);
  const int64_t bytes = WS_MIN(self->work->device->target->max_parameter_size, 4096) -
                        FIXED_ARGUMENT_BYTES - scalar_bytes;
  operands += group->operands;
  return operands <= (group->leader->size > WS_SMALL_LOOP ? MAX_LARGE_OPERANDS : MAX_OPERANDS) &&
         (int64_t)sizeof(int64_t) * operands * (rank + 2) <= bytes &&
         group->parts + parts <= WS_MAX_GROUP_PARTS &&
         scalar_bytes + (parts > SPARE_PARTS) * SPARE_PARTS * 4 <= WS_MAX_SCALAR_BYTES &&
         !(graph->snippet_count && group->snippets &&
           (graph->is_solitary || group->is_solitary || graph->setting != group->setting));
}

// Whether the group's kernel would be slower with the note than without.
static bool clashes(const planner_t* self, const ws_group_t* group, int index) {
  const ws_note_t* note = &self->work->notes[index];
  if (note->kind != WS_NOTE_MAP) return group->shuns >> note->kind & 1;
  return self->trees[index].shuns & (1U << group->leader->kind | group->needs_rows * WS_SHUNS_ROWS);
}

// Returns the link of its first output, which is left to the caller.
static int add_part(planner_t* self, int index, int group_index, int rank, const int64_t* shape,
                    const ws_view_t* inputs, bool is_root) {
  ws_grouping_t* out = self->out;
  ws_group_t* group = &out->groups[group_index];
  const ws_note_t* note = &self->work->notes[index];
  const ws_graph_t* graph = note->graph;
  if (graph && (!group->parts || out->parts[group->first_part].note != index)) {
    if (graph->scalar_bytes) group->scalar_bytes += (graph->scalar_bytes + 7) & -8;
    group->snippets += graph->snippet_count;
    group->is_solitary |= graph->is_solitary;
    group->setting |= graph->setting;
    group->shuns |= (uint8_t)self->trees[index].shuns;
  }
  out->parts[out->part_count] =
      (ws_part_t){index, rank, group->first_part, out->link_count, is_root};
  group->first_part = out->part_count++;
  group->parts++;
  for (int i = 0; i < note->input_count; i++) {
    const ws_reach_t reach = ws_reach_of(&inputs[i], rank, shape);
    out->links[out->link_count++] = add_read(self, group_index, &reach);
  }
  for (int i = 0; i < note->output_count; i++) out->links[out->link_count++] = WS_NONE;
  return out->link_count - note->output_count;
}

// ---- Roots ----

static bool overlaps_itself(const planner_t* self, const ws_note_t* note) {
  const ws_view_t* views = views_of(self, note);
  for (const ws_view_t* output = views + note->input_count; output < views + ws_note_operands(note);
       output++)
    for (const ws_view_t* input = views; input < views + note->input_count; input++) {
      if (input->slot != output->slot ||
          (note->kind == WS_NOTE_MAP && ws_views_equal(input, output)))
        continue;
      const ws_reach_t read = ws_reach_of(input, note->rank, note->shape),
                       write = ws_reach_of(output, note->kept, note->shape);
      if (ws_reaches_overlap(&read, &write)) return true;
    }
  return false;
}

// What a group does with a root's results.
typedef struct meeting_t {
  bool is_read, is_spread;  // at all, and along the rows that they stand for
  bool is_overwritten;
} meeting_t;

// False if the write cannot wait for the group, or meets it out of step.
static bool meet(const planner_t* self, int group, const ws_reach_t* reach, meeting_t* meeting) {
  const track_t* track = &self->tracks[reach->view.slot];
  EACH_TOUCH(read, self, track->reads, group) {
    if (read->group < group || read->source >= 0 || !ws_reaches_overlap(&read->reach, reach))
      continue;
    if (read->group > group || !ws_views_equal(&read->reach.view, &reach->view)) return false;
    meeting->is_read = true;
    meeting->is_spread |= read->reach.rank > reach->rank;
  }
  EACH_TOUCH(write, self, track->writes, group) {
    if (write->group < group || !ws_reaches_overlap(&write->reach, reach)) continue;
    if (write->group > group || !ws_views_equal(&write->reach.view, &reach->view) ||
        write->reach.rank != reach->rank)
      return false;
    meeting->is_overwritten = true;
  }
  return true;
}

typedef enum fit_t { NO_FIT, FITS, FITS_AS_ROWS } fit_t;

static bool all_folds(const planner_t* self, const ws_group_t* group,
                      bool (*test)(const ws_note_t*)) {
  for (int part = group->first_part; part >= 0; part = self->out->parts[part].next) {
    const ws_note_t* note = &self->work->notes[self->out->parts[part].note];
    if (note->kind == WS_NOTE_REDUCE && !test(note)) return false;
  }
  return true;
}

static bool loops_agree(const ws_group_t* group, const ws_note_t* note) {
  const ws_note_t* leader = group->leader;
  if (has_shape(note, note->rank, leader, leader->rank))
    return note->kind == WS_NOTE_MAP || !group->folds || note->kept == leader->kept;
  return group->folds
             ? note->kind == WS_NOTE_MAP && has_shape(note, note->rank, leader, leader->kept)
             : has_shape(note, note->kept, leader, leader->rank);
}

// Which kernel could take a root whose loop agrees with the group's.
static fit_t find_fit(const planner_t* self, const ws_group_t* group, const ws_note_t* note,
                      meeting_t meeting) {
  const ws_note_t* leader = group->leader;
  if (note->kind == WS_NOTE_MAP && !group->folds) return FITS;
  if (note->kind == WS_NOTE_SCAN) {
    const int64_t slot = views_of(self, note)[note->input_count].slot;
    return meeting.is_read && !self->facts[slot] && self->tracks[slot].open == 1 ? FITS : NO_FIT;
  }
  if (note->kind == WS_NOTE_REDUCE && !group->folds) {
    if (note->rank > leader->rank) return meeting.is_read ? FITS : NO_FIT;
    return suits_rows(self->work, note) ? FITS_AS_ROWS : NO_FIT;
  }
  const bool is_fold = note->kind == WS_NOTE_REDUCE;
  if (is_fold && (group->folds == WS_MAX_FOLDS || !is_plain_fold(note))) return NO_FIT;
  if (!meeting.is_spread && (is_fold || note->rank < leader->rank)) {
    if (!is_fold || group->needs_rows || group->is_wide) return FITS;
    if (shares_plain_kernel(note) && all_folds(self, group, shares_plain_kernel)) return FITS;
    if (!ws_note_prefers_rows(self->work, leader)) return NO_FIT;
  }
  return suits_rows(self->work, leader) ? FITS_AS_ROWS : NO_FIT;
}

static bool is_unread(const planner_t* self, const ws_note_t* note) {
  const ws_view_t* views = views_of(self, note);
  for (int i = note->input_count; i < ws_note_operands(note); i++)
    if (self->facts[views[i].slot] || self->tracks[views[i].slot].reads >= 0) return false;
  return note->kind != WS_NOTE_COMMAND;
}

static bool stores_densely(const planner_t* self, const ws_note_t* note) {
  const ws_view_t* output = &views_of(self, note)[note->input_count];
  return note->kind != WS_NOTE_MAP || output->strides[note->rank - 1] == output->dtype->size;
}

// Whether the two store neighbours, as when arrays are stacked along a new last axis.
static bool interleaves(const planner_t* self, const ws_note_t* note, const ws_note_t* other) {
  const ws_view_t *a = &views_of(self, note)[note->input_count],
                  *b = &views_of(self, other)[other->input_count];
  return a->slot == b->slot && note->kind == WS_NOTE_MAP && note->rank &&
         ws_abs(a->offset - b->offset) < a->strides[note->rank - 1];
}

// Whether sharing a kernel saves anything. Results that are dropped share one only with their own
// expression, so that a call which is merely repeated is also done each time.
static bool gains(const planner_t* self, const ws_group_t* group, int index, meeting_t meeting) {
  const ws_note_t* note = &self->work->notes[index];
  if (meeting.is_read) return true;
  if (meeting.is_overwritten) return false;
  if (group->oldest < index || interleaves(self, note, group->leader)) return true;
  if (group->is_unread || is_unread(self, note)) return false;
  if (note->size <= WS_SMALL_LOOP && note->kind == WS_NOTE_MAP)
    return !group->folds || note->rank < group->leader->rank;
  return group->slots & self->trees[index].slots && stores_densely(self, note) &&
         stores_densely(self, group->leader);
}

static fit_t try_group(const planner_t* self, int index, int group_index) {
  const ws_note_t* note = &self->work->notes[index];
  const ws_group_t* group = &self->out->groups[group_index];
  const ws_view_t* views = views_of(self, note);
  const ws_tree_t* tree = &self->trees[index];
  if (group->is_staged || group->leader->kind > WS_NOTE_REDUCE || !loops_agree(group, note) ||
      clashes(self, group, index) || ws_loads_would_cross(self->work, group->leader, note, views) ||
      !has_room(self, group, note,
                ws_note_operands(note) + WS_MIN((int)tree->leaves, SPARE_OPERANDS) + SPARE_OPERANDS,
                1 + SPARE_PARTS))
    return NO_FIT;
  meeting_t meeting = {false};
  for (int i = note->input_count; i < ws_note_operands(note); i++) {
    const ws_reach_t reach = ws_reach_of(&views[i], note->kept, note->shape);
    if (!meet(self, group_index, &reach, &meeting)) return NO_FIT;
  }
  if (!gains(self, group, index, meeting)) return NO_FIT;
  for (int i = 0; i < note->input_count; i++)
    if (judge_read(self, group_index, &views[i], note->rank, note->shape)) return NO_FIT;
  const fit_t fit = find_fit(self, group, note, meeting);
  return fit == FITS_AS_ROWS && (group->shuns | tree->shuns) & WS_SHUNS_ROWS ? NO_FIT : fit;
}

static fit_t try_transform(const planner_t* self, int index, int group_index) {
  const ws_note_t* note = &self->work->notes[index];
  const ws_view_t* views = views_of(self, note);
  const track_t* track = &self->tracks[views[1].slot];
  return ws_transform_can_join(self->out, group_index, note, &views[1], self->facts[views[1].slot],
                               track->reads, track->writes) &&
                 has_room(self, &self->out->groups[group_index], note, SPARE_OPERANDS,
                          1 + SPARE_PARTS) &&
                 !judge_read(self, group_index, views, note->rank, note->shape)
             ? FITS
             : NO_FIT;
}

// Sets the group that the root can join.
static fit_t find_group(const planner_t* self, int index, int* out_group) {
  const ws_note_t* note = &self->work->notes[index];
  if (note->kind == WS_NOTE_COMMAND || overlaps_itself(self, note)) return NO_FIT;
  const int count = self->out->group_count;
  for (*out_group = count - 1; *out_group >= WS_MAX(count - CANDIDATES, 0); --*out_group) {
    const fit_t fit =
        (note->kind == WS_NOTE_TRANSFORM ? try_transform : try_group)(self, index, *out_group);
    if (fit) return fit;
  }
  return NO_FIT;
}

// Returns its touch. It is dropped if the group overwrites it, or has all of its readers.
static int add_write(planner_t* self, int group, const ws_reach_t* reach, int link) {
  track_t* track = &self->tracks[reach->view.slot];
  bool is_read = false, is_overwritten = false;
  const bool is_transform = self->out->groups[group].leader->kind == WS_NOTE_TRANSFORM;
  EACH_TOUCH(read, self, track->reads, group) {
    if (read->group != group || read->source >= 0 ||
        !(is_transform ? ws_transform_serves : ws_views_equal)(&reach->view, &read->reach.view))
      continue;
    close_read(self, read, link);
    is_read = true;
  }
  EACH_TOUCH(write, self, track->writes, group) {
    is_overwritten |= write->group == group && ws_views_equal(&write->reach.view, &reach->view);
  }
  const int touch = add_touch(self, group, reach, &track->writes);
  self->out->touches[touch].is_dropped =
      reach->view.dtype &&
      (is_overwritten || (is_read && !track->open && !self->facts[reach->view.slot]));
  self->out->groups[group].operands -= self->out->touches[touch].is_dropped;
  return touch;
}

static void add_root(planner_t* self, int index, int group_index, fit_t fit) {
  ws_grouping_t* out = self->out;
  const ws_note_t* note = &self->work->notes[index];
  const ws_view_t* views = views_of(self, note);
  if (!fit)
    out->groups[group_index = out->group_count++] =
        (ws_group_t){note, WS_NONE, .oldest = index, .is_unread = is_unread(self, note),
                     .is_staged = note->graph && overlaps_itself(self, note)};
  ws_group_t* group = &out->groups[group_index];
  if ((note->kind == WS_NOTE_REDUCE || note->kind == WS_NOTE_SCAN) && !group->folds++) {
    group->leader = note;
    group->is_wide = streams_rows(note);
  }
  if (note->kind == WS_NOTE_TRANSFORM) {
    group->leader = note;
    group->folds++;
    group->scalar_bytes += WS_FFT_ARGUMENT_BYTES;
  }
  group->needs_rows |= fit == FITS_AS_ROWS;
  group->roots++;
  group->oldest = WS_MIN(group->oldest, self->trees[index].oldest);
  group->slots |= self->trees[index].slots;

  // The results go to the group's readers first, so that the root's own reads stay apart from
  // theirs.
  int writes[WS_NOTE_OPERANDS];
  for (int i = 0; i < note->output_count; i++) {
    const ws_reach_t reach = ws_reach_of(&views[note->input_count + i], note->kept, note->shape);
    writes[i] = add_write(self, group_index, &reach, out->link_count + note->input_count + i);
  }
  const int link = add_part(self, index, group_index, note->rank, note->shape, views, true);
  memcpy(&out->links[link], writes, note->output_count * sizeof *writes);
}

// ---- Expressions ----

typedef struct readers_t {
  int count, groups;
  double elements;
  ws_touch_t* touches[MAX_READERS];
} readers_t;

// What goes on with a row's results is computed once for the row, if the reduction joins the group.
static double elements_for(const planner_t* self, int index, const ws_touch_t* read) {
  const ws_reach_t* reach = &read->reach;
  const ws_note_t* note = &self->work->notes[index];
  const ws_note_t* fold =
      self->trees[index].fold < 0 ? NULL : &self->work->notes[self->trees[index].fold];
  if (fold && reach->rank == fold->rank && !reach->view.strides[fold->kept] &&
      memcmp(reach->shape, fold->shape, (size_t)fold->rank * sizeof(int64_t)) == 0 &&
      suits_rows(self->work, fold) &&
      !clashes(self, &self->out->groups[read->group], self->trees[index].fold))
    return (double)note->size;
  double elements = 1;
  for (int axis = 0; axis < reach->rank; axis++) elements *= (double)reach->shape[axis];
  return elements;
}

// The host may scan in two passes, and each computes the items.
static int passes_of(const planner_t* self, int group) {
  const bool is_scan = self->out->groups[group].leader->kind == WS_NOTE_SCAN;
  return is_scan && self->work->device->backend->is_host ? 2 : 1;
}

static bool find_readers(const planner_t* self, int index, int slot, readers_t* readers) {
  readers->count = readers->groups = 0;
  readers->elements = 0;
  EACH_TOUCH(read, self, self->tracks[slot].reads, 0) {
    if (readers->count == MAX_READERS || ws_view_is_unbounded(&read->reach.view)) return false;
    bool is_new_group = true;
    for (int i = 0; i < readers->count; i++)
      is_new_group &= readers->touches[i]->group != read->group;
    readers->groups += is_new_group;
    readers->elements += elements_for(self, index, read) * passes_of(self, read->group);
    readers->touches[readers->count++] = read;
  }
  return readers->count;
}

// The host cannot join the short rows of positions, so a broadcast of them is better stored.
static bool spreads_positions(const planner_t* self, const ws_note_t* note,
                              const readers_t* readers) {
  if (!self->work->device->backend->is_host ||
      !(note->graph->has_addresses || note->graph->uses_index))
    return false;
  for (int i = 0; i < readers->count; i++) {
    const ws_reach_t* reach = &readers->touches[i]->reach;
    for (int axis = 0; axis < reach->rank; axis++)
      if (reach->shape[axis] > 1 && !reach->view.strides[axis])
        return readers->elements > MIN_SPREAD;
  }
  return false;
}

static bool pays(const planner_t* self, int index, const readers_t* readers) {
  const ws_note_t* note = &self->work->notes[index];
  if (readers->groups == 1 && readers->elements <= (double)note->size &&
      (readers->count == 1 || !note->graph->snippet_count))
    return true;
  if (spreads_positions(self, note, readers)) return false;
  const ws_tree_t* tree = &self->trees[index];
  int group;
  return !note->graph->snippet_count && (float)(readers->count - 1) * tree->parts <= MAX_COPIES &&
         (float)(readers->groups - 1) * tree->parts <= MAX_SHARED_PARTS &&
         ws_is_cheaper_again(self->work, note, tree, readers->elements, readers->groups,
                             !find_group(self, index, &group));
}

// A group that updates what it reads can write to a temporary, if it writes nothing else.
static bool can_stage(const ws_group_t* group) {
  return group->roots == 1 && group->leader->kind != WS_NOTE_COMMAND &&
         group->leader->output_count == 1 && !group->is_wide;
}

// Computes the note wherever it is read, if that is possible and pays.
static bool dissolve(planner_t* self, int index) {
  const ws_note_t* note = &self->work->notes[index];
  const ws_view_t* views = views_of(self, note);
  const int slot = (int)views[note->input_count].slot;
  readers_t readers;
  if (note->kind != WS_NOTE_MAP || !ws_slot_may_vanish(self->work, self->facts, slot) ||
      !find_readers(self, index, slot, &readers) || !pays(self, index, &readers))
    return false;
  if (self->out->part_count + readers.count + index >= WS_MAX_PARTS ||
      self->out->link_count + readers.count * ws_note_operands(note) + note->first_view >=
          WS_MAX_LINKS)
    return false;
  ws_view_t inputs[WS_NOTE_OPERANDS];
  uint64_t stages = 0;
  for (int i = 0; i < readers.count; i++) {
    const ws_touch_t* read = readers.touches[i];
    const ws_group_t* group = &self->out->groups[read->group];
    const int copies = readers.count - readers.groups + 1;
    if (clashes(self, group, index) ||
        !has_room(self, group, note, copies * (note->input_count - 1), copies) ||
        !ws_views_compose(note, views, &read->reach, inputs) ||
        ws_loads_would_cross(self->work, group->leader, note, inputs))
      return false;
    for (int k = 0; k < note->input_count; k++) {
      const verdict_t verdict =
          judge_read(self, read->group, &inputs[k], read->reach.rank, read->reach.shape);
      if (verdict == OVERWRITTEN || (verdict && !can_stage(group))) return false;
      stages |= (uint64_t)(verdict != FREE) << i;
    }
  }
  for (int i = 0; i < readers.count; i++) {
    ws_touch_t* read = readers.touches[i];
    if (readers.count > 1) ws_views_compose(note, views, &read->reach, inputs);
    self->out->groups[read->group].is_staged |= stages >> i & 1;
    close_read(
        self, read,
        add_part(self, index, read->group, read->reach.rank, read->reach.shape, inputs, false));
  }
  return true;
}

void ws_group(const ws_work_t* work, int count, const uint8_t* facts, bool fuses,
              ws_grouping_t* out_grouping) {
  planner_t self;
  self.work = work;
  self.facts = facts;
  self.out = out_grouping;
  self.out->group_count = self.out->part_count = self.out->touch_count = self.out->link_count = 0;
  for (int slot = 0; slot < work->slot_count; slot++)
    self.tracks[slot] = (track_t){WS_NONE, WS_NONE, 0};
  ws_trees_measure(work, count, facts, self.trees);
  for (int index = count - 1; index >= 0; index--) {
    if ((work->has_failed[index] && is_unread(&self, &work->notes[index])) ||
        (fuses && dissolve(&self, index)))
      continue;
    int group = WS_NONE;
    const fit_t fit = fuses ? find_group(&self, index, &group) : NO_FIT;
    add_root(&self, index, group, fit);
  }
}
