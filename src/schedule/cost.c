#include "schedule/cost.h"

#include "ops/elementwise/seams.h"
#include "runtime/device/device.h"
#include "schedule/group.h"

// Costs are in simple instructions, for one element.
typedef struct costs_t {
  double byte, launch;
  int half;      // rounding a result to float16
  int function;  // a factor on the weight of exp and its kin, for which a GPU has instructions
} costs_t;

static const costs_t gpu = {8, 1e8, 0, 1}, processor = {6, 2e4, 32, 4};
static const float load = 2;
static const float hidden = 4;  // by the wait for memory

enum { FEW_ELEMENTS = 4096 };  // on the host, these take about as long as a launch

static const costs_t* costs_of(const ws_work_t* work) {
  return work->device->target->is_gpu ? &gpu : &processor;
}

static const ws_dtype_t* output_dtype(const ws_work_t* work, const ws_note_t* note) {
  return work->views[note->first_view + note->input_count].dtype;
}

static int weight_of(const ws_work_t* work, const ws_note_t* note) {
  const costs_t* costs = costs_of(work);
  return note->graph->weight + (costs->function - 1) * note->graph->function_weight +
         (output_dtype(work, note) == WS_FLOAT16 ? costs->half : 0);
}

bool ws_slot_may_vanish(const ws_work_t* work, const uint8_t* facts, int slot) {
  const ws_slot_t* own = &work->slots[slot];
  return !facts[slot] && own->writes == 1 && work->notes[own->writer].fills &&
         work->notes[own->writer].kind == WS_NOTE_MAP;
}

// On the host, only an elementwise kernel converts float16 with the processor's instructions, and
// scans and transforms load a roll's elements one by one. Narrow elements that are loaded so take
// longer than storing them in any fold.
unsigned ws_note_shuns(const ws_work_t* work, const ws_note_t* note) {
  if (!work->device->backend->is_host || note->kind != WS_NOTE_MAP || note->size <= FEW_ELEMENTS)
    return 0;
  const unsigned serial = 1U << WS_NOTE_SCAN | 1U << WS_NOTE_TRANSFORM,
                 all = serial | 1U << WS_NOTE_REDUCE;
  const ws_dtype_t* dtype = output_dtype(work, note);
  if (dtype == WS_FLOAT16) return all;
  if (ws_seams_exist(note->graph, note->input_count)) return serial;
  return dtype->size < 4 && note->graph->has_addresses ? all : 0;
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
    ws_tree_t tree = {.parts = 1, .oldest = index, .fold = WS_NONE};
    for (int i = 0; note->graph && i < note->input_count; i++) {
      const ws_view_t* view = &work->views[note->first_view + i];
      const ws_slot_t* slot = &work->slots[view->slot];
      if (ws_view_is_unbounded(view) || !ws_slot_may_vanish(work, facts, (int)view->slot) ||
          slot->writer >= index) {
        add_leaf(work, note, view, &tree);
        continue;
      }
      const ws_tree_t* input = &out_trees[slot->writer];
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
    out_trees[index] = tree;
  }
}

bool ws_is_cheaper_again(const ws_work_t* work, const ws_note_t* note, const ws_tree_t* tree,
                         double elements, int groups, bool needs_launch) {
  const costs_t* costs = costs_of(work);
  const double size = (double)note->size, bytes = size * output_dtype(work, note)->size;
  const double again = size * tree->weight + (elements - size) * WS_MAX(tree->weight - hidden, 0) +
                       groups * costs->byte * tree->bytes;
  const double stored = size * tree->weight + elements * load +
                        costs->byte * (tree->bytes + bytes * (groups + needs_launch)) +
                        costs->launch * needs_launch;
  return again <= stored;
}
