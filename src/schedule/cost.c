#include "schedule/cost.h"

#include "ops/elementwise/seams.h"
#include "runtime/device/device.h"
#include "schedule/group.h"

// Costs are in simple instructions, for one element.
typedef struct costs_t {
  double byte, launch;
  int half;      // rounding a result to float16
  int function;  // a factor on the weight of exp and its kin, for which a GPU has instructions
  int gather;    // a load that may miss every cache
} costs_t;

static const costs_t gpu = {8, 1e8, 0, 1, 256}, processor = {6, 2e4, 32, 4, 128};
static const float load = 2;
static const float hidden = 4;  // by the wait for memory

enum {
  FEW_ELEMENTS = 4096,         // on the host, these take about as long as a launch
  MAX_SCANNED_FUNCTIONS = 48,  // their weight
};

enum {
  SCANS = 1 << WS_NOTE_SCAN,
  SERIAL = SCANS | 1 << WS_NOTE_TRANSFORM,
  FOLDS = SERIAL | 1 << WS_NOTE_REDUCE,
};

static const costs_t* costs_of(const ws_work_t* work) {
  return work->device->target->is_gpu ? &gpu : &processor;
}

static const ws_view_t* output_of(const ws_work_t* work, const ws_note_t* note) {
  return &work->views[note->first_view + note->input_count];
}

static bool is_gather(const ws_work_t* work, const ws_note_t* note) {
  for (int i = 0; i < note->input_count && note->graph->has_addresses; i++)
    if (work->views[note->first_view + i].dtype == &ws_read_address)
      return !ws_seams_exist(note->graph, note->input_count);
  return false;
}

static int weight_of(const ws_work_t* work, const ws_note_t* note) {
  const costs_t* costs = costs_of(work);
  return note->graph->weight + is_gather(work, note) * costs->gather +
         (costs->function - 1) * note->graph->function_weight +
         (output_of(work, note)->dtype == WS_FLOAT16 ? costs->half : 0);
}

bool ws_slot_may_vanish(const ws_work_t* work, const uint8_t* facts, int slot) {
  const ws_slot_t* own = &work->slots[slot];
  return !facts[slot] && own->writes == 1 && work->notes[own->writer].fills &&
         work->notes[own->writer].kind == WS_NOTE_MAP;
}

static bool is_large(const ws_work_t* work, const ws_note_t* note) {
  return note->size > (work->device->backend->is_host ? FEW_ELEMENTS : WS_SMALL_LOOP);
}

// A bit for the axis along which an input runs through memory. If it is an expression, which has a
// tree, that is the axis of what it reads.
static unsigned source_axis(const ws_work_t* work, const ws_note_t* note, const ws_view_t* view,
                            const ws_tree_t* tree) {
  int axis = ws_view_long_axis(view, note->rank, note->shape);
  if (axis < 0 || view->slot == WS_ORIGIN_SLOT || (tree && tree->axis < 0)) return 0;
  for (int i = 0; tree && i < note->rank; i++)
    if (view->strides[i] ==
        output_of(work, &work->notes[work->slots[view->slot].writer])->strides[tree->axis])
      axis = i;
  return 1U << axis;
}

// A scan has few warps in flight to hide arithmetic behind, and without warps it has fewer still.
static unsigned shuns_on_gpu(const ws_work_t* work, const ws_note_t* note) {
  const int most = work->device->backend->has_warps ? MAX_SCANNED_FUNCTIONS : 0;
  return note->graph->function_weight + is_gather(work, note) > most ||
                 ws_seams_exist(note->graph, note->input_count)
             ? SCANS
             : 0;
}

// On the host, only an elementwise kernel converts float16 with the processor's instructions, and
// picks narrow elements from whole vectors. Scans and transforms load a roll's elements one by one.
static unsigned shuns_on_host(const ws_work_t* work, const ws_note_t* note) {
  const ws_view_t* output = output_of(work, note);
  if (output->dtype == WS_FLOAT16 || (output->dtype->size < 4 && note->graph->has_addresses))
    return FOLDS;
  for (const ws_view_t* input = &work->views[note->first_view]; input < output; input++) {
    const int axis = ws_view_long_axis(input, note->rank, note->shape);
    if (axis >= 0 && input->dtype->size < 4 && ws_abs(input->strides[axis]) > input->dtype->size)
      return FOLDS;
  }
  return ws_seams_exist(note->graph, note->input_count) ? SERIAL : 0;
}

// `axes` has a bit for each along which an input runs. Only an elementwise kernel has tiles. A
// reduction can follow any one axis, but the other kernels also have an output to follow.
static void find_shuns(const ws_work_t* work, const ws_note_t* note, unsigned axes,
                       ws_tree_t* tree) {
  const int own = ws_view_long_axis(output_of(work, note), note->rank, note->shape);
  const bool is_mixed = axes & (axes - 1);
  tree->axis = is_mixed ? own : axes ? ws_log2_up(axes) : WS_NONE;
  tree->shuns = (work->device->backend->is_host ? shuns_on_host : shuns_on_gpu)(work, note);
  if (is_mixed) tree->shuns |= FOLDS;
  if (own >= 0 && axes & ~(1U << own)) tree->shuns |= SERIAL | WS_SHUNS_ROWS;
}

bool ws_loads_would_cross(const ws_work_t* work, const ws_note_t* leader, const ws_note_t* note,
                          const ws_view_t* inputs) {
  if (leader->kind != WS_NOTE_MAP || note->kind != WS_NOTE_MAP || !is_large(work, leader))
    return false;
  const int own = ws_view_long_axis(output_of(work, leader), leader->rank, leader->shape);
  for (const ws_view_t* input = inputs; own >= 0 && input < inputs + note->input_count; input++) {
    const int axis = ws_view_long_axis(input, leader->rank, leader->shape);
    if (input->dtype == &ws_read_address && axis >= 0 && axis != own) return true;
  }
  return false;
}

static void add_leaf(const ws_work_t* work, const ws_note_t* note, const ws_view_t* view,
                     ws_tree_t* tree) {
  int64_t elements = 1;
  for (int axis = 0; axis < note->rank; axis++)
    elements *= view->strides[axis] ? note->shape[axis] : 1;
  tree->leaves++;
  if (view->slot == WS_ORIGIN_SLOT) return;
  tree->weight += load;
  tree->bytes += (float)(elements * view->dtype->size);
  if (elements >= note->size / 2) tree->slots |= UINT64_C(1) << view->slot % 64;
  const ws_slot_t* slot = &work->slots[view->slot];
  if (slot->writes == 1 && work->notes[slot->writer].kind == WS_NOTE_REDUCE &&
      elements == note->size)
    tree->fold = slot->writer;
}

void ws_trees_measure(const ws_work_t* work, int count, const uint8_t* facts,
                      ws_tree_t* out_trees) {
  for (int index = 0; index < count; index++) {
    const ws_note_t* note = &work->notes[index];
    ws_tree_t tree = {.parts = 1, .oldest = index, .fold = WS_NONE, .axis = WS_NONE};
    const bool may_shun = note->graph && note->kind == WS_NOTE_MAP && is_large(work, note);
    unsigned axes = 0;
    for (int i = 0; note->graph && i < note->input_count; i++) {
      const ws_view_t* view = &work->views[note->first_view + i];
      const ws_slot_t* slot = &work->slots[view->slot];
      const bool is_leaf = ws_view_is_unbounded(view) ||
                           !ws_slot_may_vanish(work, facts, (int)view->slot) ||
                           slot->writer >= index;
      const ws_tree_t* input = is_leaf ? NULL : &out_trees[slot->writer];
      if (may_shun) axes |= source_axis(work, note, view, input);
      if (is_leaf) {
        add_leaf(work, note, view, &tree);
        continue;
      }
      const float share = 1.0F / (float)slot->reads;
      tree.weight += input->weight * share;
      tree.bytes += input->bytes * share;
      tree.parts += input->parts * share;
      tree.leaves += input->leaves * share;
      tree.oldest = WS_MIN(tree.oldest, input->oldest);
      tree.slots |= input->slots;
      if (work->notes[slot->writer].size == note->size) tree.fold = WS_MAX(tree.fold, input->fold);
    }
    if (note->graph) tree.weight += (float)weight_of(work, note);
    if (may_shun) find_shuns(work, note, axes, &tree);
    out_trees[index] = tree;
  }
}

bool ws_is_cheaper_again(const ws_work_t* work, const ws_note_t* note, const ws_tree_t* tree,
                         double elements, int groups, bool needs_launch) {
  const costs_t* costs = costs_of(work);
  const double size = (double)note->size, bytes = size * output_of(work, note)->dtype->size;
  const double again = size * tree->weight + (elements - size) * WS_MAX(tree->weight - hidden, 0) +
                       groups * costs->byte * tree->bytes;
  const double stored = size * tree->weight + elements * load +
                        costs->byte * (tree->bytes + bytes * (groups + needs_launch)) +
                        costs->launch * needs_launch;
  return again <= stored;
}
