// From groups to steps, and the caches of both.
#include "schedule/plan.h"

#include "base/memory.h"
#include "ops/elementwise/elementwise.h"

enum { MAX_FUSED = 2048, KEPT_PLANS = 64, MAX_THREAD_ROW = 16 };

// A plan with all that it was made from, in one allocation.
typedef struct kept_t {
  ws_plan_t plan;
  int count, note_count, slot_count;
  const ws_device_t* device;
  const void *notes, *views, *facts;
} kept_t;

struct ws_planner_t {
  ws_map_t fused;
  int fused_count;
  // A plan is kept once its hash has been seen twice, since many never come again.
  uint64_t hashes[KEPT_PLANS];
  kept_t* kept[KEPT_PLANS];

  ws_grouping_t grouping;
  ws_plan_t plan;
  ws_plan_step_t steps[WS_MAX_NOTES];
  ws_piece_t pieces[WS_MAX_PARTS];
  int16_t links[WS_MAX_LINKS], last_steps[WS_MAX_SLOTS];
  ws_view_t operands[WS_MAX_LINKS];
  int16_t operand_of[WS_MAX_LINKS],
      moved_links[WS_MAX_LINKS];  // for each touch and link of the grouping
  int16_t key[8 + WS_MAX_GROUP_PARTS * (8 + WS_NOTE_OPERANDS)];
};

ws_planner_t* ws_planner_create(void) { return ws_calloc(1, sizeof(ws_planner_t)); }

static void free_fused(void* value) {
  ws_fused_t* fused = value;
  ws_graph_release(fused->graph);
  ws_graph_release(fused->after);
  free(fused);
}

static void forget_all(ws_planner_t* self) {
  for (int i = 0; i < KEPT_PLANS; i++) {
    free(self->kept[i]);
    self->kept[i] = NULL;
  }
  ws_map_free(&self->fused, free_fused);
  self->fused_count = 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument
#define EACH_PART(part, grouping, group)                                      \
  for (const ws_part_t* part = &(grouping)->parts[(group)->first_part]; part; \
       part = part->next < 0 ? NULL : &(grouping)->parts[part->next])
// NOLINTEND(bugprone-macro-parentheses)

typedef enum role_t { ITEM, ROW_INPUT, OUTPUT } role_t;

// Lists the step's operands of one role, and returns how many it has by then.
static int add_operands(ws_planner_t* self, const ws_work_t* work, const ws_group_t* group,
                        const ws_plan_step_t* step, role_t role) {
  const ws_grouping_t* grouping = &self->grouping;
  ws_plan_t* plan = &self->plan;
  EACH_PART(part, grouping, group) {
    const ws_note_t* note = &work->notes[part->note];
    if (role != OUTPUT && (part->rank < group->leader->rank) != (role == ROW_INPUT)) continue;
    for (int i = role == OUTPUT ? note->input_count : 0;
         i < (role == OUTPUT ? ws_note_operands(note) : note->input_count); i++) {
      const int index = grouping->links[part->first_link + i];
      const ws_touch_t* touch = index < 0 ? NULL : &grouping->touches[index];
      // One that is alone keeps its graph, and so each of its operands.
      if (!touch || touch->source >= 0 || touch->is_dropped ||
          (self->operand_of[index] >= 0 && group->parts > 1))
        continue;
      self->operand_of[index] = (int16_t)(plan->operand_count - step->first_operand);
      plan->operands[plan->operand_count++] = touch->reach.view;
      plan->last_steps[touch->reach.view.slot] = (int16_t)(step - plan->steps);
    }
  }
  return plan->operand_count - step->first_operand;
}

static void add_pieces(ws_planner_t* self, const ws_work_t* work, const ws_group_t* group,
                       ws_plan_step_t* step) {
  const ws_grouping_t* grouping = &self->grouping;
  ws_plan_t* plan = &self->plan;
  step->can_part = !group->folds && group->leader->kind == WS_NOTE_MAP;
  EACH_PART(part, grouping, group) {
    const ws_note_t* note = &work->notes[part->note];
    plan->pieces[plan->piece_count++] =
        (ws_piece_t){(int16_t)part->note, (int16_t)(plan->link_count - step->first_link),
                     part->is_root, part->rank < group->leader->rank, 0};
    step->can_part &= note->graph && !note->graph->uses_index && !note->graph->has_addresses;
    for (int i = 0, link = part->first_link; i < ws_note_operands(note); i++, link++) {
      const int index = grouping->links[link];
      const ws_touch_t* touch = index < 0 ? NULL : &grouping->touches[index];
      if (touch && touch->source >= 0 && group->leader->kind == WS_NOTE_TRANSFORM)
        plan->pieces[plan->piece_count - 1].imaginary |=
            (uint32_t)(touch->reach.view.offset == touch->reach.view.dtype->size) << i;
      self->moved_links[link] = (int16_t)(plan->link_count - step->first_link);
      plan->links[plan->link_count++] =
          (int16_t)(!touch || touch->is_dropped ? WS_UNSTORED
                    : touch->source >= 0        ? ~self->moved_links[touch->source]
                                                : self->operand_of[index]);
    }
  }
}

// The plain kernel computes the whole graph for items and for results alike, and leaves it to the
// compiler to drop the half that is not needed. That is safe only for plain arithmetic.
static bool can_go_on(const ws_planner_t* self, const ws_work_t* work, const ws_plan_step_t* step,
                      bool* out_goes_on) {
  bool is_plain = true;
  *out_goes_on = false;
  for (const ws_piece_t* piece = &self->pieces[step->first_piece];
       piece < &self->pieces[step->first_piece + step->piece_count]; piece++) {
    const ws_graph_t* graph = work->notes[piece->note].graph;
    is_plain &= !graph->snippet_count && !graph->has_addresses;
    *out_goes_on |= piece->is_for_rows;
  }
  const ws_view_t* output = &self->operands[step->first_operand + step->input_count];
  int64_t bits = output->offset;
  for (int axis = 0; axis < WS_NOTE_RANK; axis++) bits |= output->strides[axis];
  return is_plain && bits % output->dtype->alignment == 0;
}

// Whether the plain kernel beats that for rows at one wide reduction. On a GPU, it has to load
// every input in packs: across the results, or along rows that one thread can take.
static bool folds_in_packs(const ws_planner_t* self, const ws_work_t* work, const ws_note_t* fold,
                           const ws_plan_step_t* step) {
  if (work->device->backend->is_host) return true;
  bool goes_across = true, goes_along = fold->shape[fold->kept] <= MAX_THREAD_ROW;
  for (int i = 0; i < step->input_count; i++) {
    const ws_view_t* input = &self->operands[step->first_operand + i];
    const int64_t across = input->strides[fold->kept - 1], along = input->strides[fold->kept];
    goes_across &= !across || (across == input->dtype->size && ws_abs(along) > across);
    goes_along &= !along || along == input->dtype->size;
  }
  return goes_across || goes_along;
}

static ws_run_kind_t choose_kind(const ws_planner_t* self, const ws_work_t* work,
                                 const ws_group_t* group, const ws_plan_step_t* step) {
  if (group->parts == 1) return WS_RUN_ALONE;
  if (!group->folds) return WS_RUN_MAP;
  if (group->leader->kind == WS_NOTE_TRANSFORM) return WS_RUN_TRANSFORMS;
  const bool streams = group->is_wide && !group->is_staged &&
                       (group->folds > 1 || !folds_in_packs(self, work, group->leader, step));
  if (group->needs_rows || streams) return WS_RUN_ROWS;
  bool goes_on;
  const bool is_plain = can_go_on(self, work, step, &goes_on);
  if (group->folds == 1 && step->output_count == 1 && (!goes_on || is_plain)) return WS_RUN_REDUCE;
  return group->leader->kind == WS_NOTE_REDUCE && ws_note_prefers_rows(work, group->leader)
             ? WS_RUN_ROWS
             : WS_RUN_SEVERAL;
}

// Whether a piece before the last changes what the step reads, so that it could not start again.
static bool stores_early(const ws_planner_t* self, const ws_work_t* work,
                         const ws_plan_step_t* step) {
  const ws_view_t* views = &self->operands[step->first_operand];
  const ws_note_t* last =
      &work->notes[self->pieces[step->first_piece + step->piece_count - 1].note];
  for (int output = step->input_count;
       output < step->input_count + step->output_count - last->output_count; output++)
    for (int i = 0; i < step->input_count; i++)
      if (views[i].slot == views[output].slot) return true;
  return false;
}

static ws_status_t find_fused(ws_planner_t* self, const ws_work_t* work, ws_plan_step_t* step) {
  int16_t* key = self->key;
  *key++ = (int16_t)step->kind;
  *key++ = (int16_t)step->item_count;
  for (const ws_piece_t* piece = &self->pieces[step->first_piece];
       piece < &self->pieces[step->first_piece + step->piece_count]; piece++) {
    const ws_note_t* note = &work->notes[piece->note];
    const bool repeats = piece->first_link && piece[-1].note == piece->note;
    memcpy(key, &note->serial, sizeof note->serial);
    key += sizeof note->serial / sizeof *key;
    memcpy(key, &piece->imaginary, sizeof piece->imaginary);
    key += sizeof piece->imaginary / sizeof *key;
    *key++ = (int16_t)(note->kind + 4 * piece->is_for_rows + 8 * repeats +
                       16 * (note->correction == 1) + 32 * note->reducer);
    *key++ = (int16_t)work->views[note->first_view + note->input_count].dtype->code;
    memcpy(key, &self->links[step->first_link + piece->first_link],
           (size_t)ws_note_operands(note) * sizeof *key);
    key += ws_note_operands(note);
  }
  const size_t size = (size_t)(key - self->key) * sizeof *key;
  if ((step->fused = ws_map_find(&self->fused, self->key, size))) return WS_OK;
  if (!(step->fused = ws_calloc(1, sizeof *step->fused))) return WS_FAIL_HOST_MEMORY();
  self->fused_count++;
  return ws_map_add(&self->fused, self->key, size, free_fused, (void**)&step->fused);
}

static ws_status_t add_step(ws_planner_t* self, const ws_work_t* work, const ws_group_t* group) {
  ws_plan_t* plan = &self->plan;
  ws_plan_step_t* step = &plan->steps[plan->step_count++];
  *step = (ws_plan_step_t){.leader = (int)(group->leader - work->notes),
                           .first_piece = plan->piece_count,
                           .piece_count = group->parts,
                           .first_link = plan->link_count,
                           .first_operand = plan->operand_count,
                           .is_staged = group->is_staged};
  step->item_count = add_operands(self, work, group, step, ITEM);
  if (!step->item_count && group->folds) {  // their kernels need an input
    plan->operands[plan->operand_count++] = (ws_view_t){.dtype = &ws_position};
    step->item_count++;
  }
  step->input_count =
      group->folds ? add_operands(self, work, group, step, ROW_INPUT) : step->item_count;
  step->output_count = add_operands(self, work, group, step, OUTPUT) - step->input_count;
  add_pieces(self, work, group, step);
  step->can_part &= !stores_early(self, work, step);
  step->kind = choose_kind(self, work, group, step);
  return step->kind == WS_RUN_ALONE ? WS_OK : find_fused(self, work, step);
}

static ws_status_t make_plan(ws_planner_t* self, const ws_work_t* work, int count,
                             const uint8_t* facts, bool fuses) {
  if (self->fused_count > MAX_FUSED) forget_all(self);
  ws_group(work, count, facts, fuses, &self->grouping);
  self->plan = (ws_plan_t){.steps = self->steps,
                           .pieces = self->pieces,
                           .links = self->links,
                           .operands = self->operands,
                           .last_steps = self->last_steps};
  memset(self->operand_of, -1, (size_t)self->grouping.touch_count * sizeof *self->operand_of);
  for (int group = self->grouping.group_count - 1; group >= 0; group--)
    WS_TRY(add_step(self, work, &self->grouping.groups[group]));
  return WS_OK;
}

static void* append(char** end, const void* items, int count, size_t size) {
  void* start = memcpy(*end, items, (size_t)count * size);
  *end += (size_t)count * size;
  return start;
}

// NULL if there is no memory. The wider types come first.
static kept_t* keep(const ws_plan_t* plan, const ws_work_t* work, int count, const uint8_t* facts) {
  kept_t* kept =
      ws_malloc(sizeof *kept + work->note_count * sizeof(ws_note_t) +
                (work->view_count + plan->operand_count) * sizeof(ws_view_t) +
                plan->step_count * sizeof(ws_plan_step_t) + plan->piece_count * sizeof(ws_piece_t) +
                (plan->link_count + work->slot_count) * sizeof(int16_t) + work->slot_count);
  if (!kept) return NULL;
  char* end = (char*)(kept + 1);
  *kept = (kept_t){*plan, count, work->note_count, work->slot_count, .device = work->device};
  kept->notes = append(&end, work->notes, work->note_count, sizeof(ws_note_t));
  kept->views = append(&end, work->views, work->view_count, sizeof(ws_view_t));
  kept->plan.operands = append(&end, plan->operands, plan->operand_count, sizeof(ws_view_t));
  kept->plan.steps = append(&end, plan->steps, plan->step_count, sizeof(ws_plan_step_t));
  kept->plan.pieces = append(&end, plan->pieces, plan->piece_count, sizeof(ws_piece_t));
  kept->plan.links = append(&end, plan->links, plan->link_count, sizeof(int16_t));
  kept->plan.last_steps = append(&end, plan->last_steps, work->slot_count, sizeof(int16_t));
  kept->facts = append(&end, facts, work->slot_count, 1);
  return kept;
}

static bool matches(const kept_t* kept, const ws_work_t* work, int count, const uint8_t* facts) {
  return kept && kept->count == count && kept->note_count == work->note_count &&
         kept->slot_count == work->slot_count && kept->device == work->device &&
         memcmp(kept->facts, facts, (size_t)work->slot_count) == 0 &&
         memcmp(kept->notes, work->notes, work->note_count * sizeof(ws_note_t)) == 0 &&
         memcmp(kept->views, work->views, work->view_count * sizeof(ws_view_t)) == 0;
}

ws_status_t ws_planner_plan(ws_planner_t* planner, const ws_work_t* work, int count,
                            const uint8_t* facts, bool fuses, const ws_plan_t** out_plan) {
  uint64_t hash = work->hash;
  for (int slot = 0; slot < work->slot_count; slot++) hash = hash * 5 + facts[slot];
  const size_t place = (hash * UINT64_C(0x9e3779b97f4a7c15) >> 32) % KEPT_PLANS;
  // What has failed comes first in the list.
  const bool is_usual = fuses && !work->has_failed[0];
  if (is_usual && matches(planner->kept[place], work, count, facts)) {
    *out_plan = &planner->kept[place]->plan;
    return WS_OK;
  }
  WS_TRY(make_plan(planner, work, count, facts, fuses));
  *out_plan = &planner->plan;
  if (is_usual && planner->hashes[place] == hash) {
    free(planner->kept[place]);
    planner->kept[place] = keep(&planner->plan, work, count, facts);
  }
  planner->hashes[place] = hash;
  return WS_OK;
}
