// Loops whose inputs are one array's neighbours across rows. Read apart, each would come through
// the cache that a GPU's multiprocessors share, and that is slower than its memory is for one of
// them.
#include <string.h>

#include "base/embedded.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "ops/elementwise/plan.h"

enum {
  THREADS = 128,  // few, as each holds many registers
  SECTOR_BYTES = 32,
  MAX_SHIFT = 4,
  MIN_ELEMENTS = 1 << 18,
  MIN_ROW = 32,
  MAX_WEIGHT = 300,  // beyond it, arithmetic decides
  FEW_BYTES = 40,    // of the inputs of one element; with more, a thread takes fewer rows
};

static int64_t nearest_multiple(int64_t distance, int64_t stride) {
  return (distance + (distance < 0 ? -stride : stride) / 2) / stride;
}

static bool is_shift_of(const ws_elementwise_plan_t* plan, int input, int base, int8_t* out_shift) {
  const ws_loop_t* loop = &plan->loop;
  const int64_t* strides = loop->strides[base];
  if (plan->buffers[input] != plan->buffers[base] ||
      plan->layouts[input]->dtype != plan->layouts[base]->dtype ||
      memcmp(loop->strides[input], strides, (size_t)loop->rank * sizeof *strides) != 0)
    return false;
  int64_t distance = loop->offsets[input] - loop->offsets[base];
  for (int axis = WS_MIN(loop->rank, 3) - 1; axis >= 0; axis--) {
    const int64_t shift = strides[axis] > 0 ? nearest_multiple(distance, strides[axis]) : 0;
    if (ws_abs(shift) > MAX_SHIFT) return false;
    out_shift[axis] = (int8_t)shift;
    distance -= shift * strides[axis];
  }
  return !distance;
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const ws_elementwise_plan_t* plan = context;
  ws_emit_graph(plan->graph, source);
  ws_elementwise_write_loop(plan, source);
  ws_source_define(source, "WS_PLANES", plan->kind.planes);
  ws_source_define(source, "WS_TAIL", plan->kind.tail);
  ws_text_append(source, "#define WS_NEIGHBOURS(X)");
  for (int i = 0; i < plan->graph->input_count; i++) {
    const ws_operand_kind_t* kind = &plan->kind.operands[i];
    ws_text_printf(source, " X(%d, %d, %d, %d, %d)", i, kind->like, kind->shift[0], kind->shift[1],
                   kind->shift[2]);
  }
  ws_text_append(source, "\n");
  ws_embedded_append(source, "elementwise/stencil.cl");
  ws_emit_snippets(plan->graph, source);
  return WS_OK;
}

// Stores that fill only part of a sector are slow. Where all of the first output's rows start
// alike, as those of a slice do, idle places make each warp start at a sector.
static void pad_rows(ws_elementwise_plan_t* plan) {
  ws_loop_t* loop = &plan->loop;
  const int output = plan->graph->input_count, size = plan->layouts[output]->dtype->size;
  int64_t bits = 0;
  for (int axis = 1; axis < loop->rank; axis++) bits |= loop->strides[output][axis];
  if (loop->strides[output][0] != size || size < 4 || bits % SECTOR_BYTES) return;
  const int64_t lead = loop->offsets[output] % SECTOR_BYTES / size,
                length = ws_round_up(lead + loop->shape[0], SECTOR_BYTES / size);
  plan->kind.halo = (uint8_t)lead;
  plan->kind.tail = (uint8_t)(length - lead - loop->shape[0]);
  loop->shape[0] = length;
  for (int i = 0; i < loop->count; i++) loop->offsets[i] -= lead * loop->strides[i][0];
}

bool ws_elementwise_plan_stencil(ws_elementwise_plan_t* plan) {
  ws_loop_t* loop = &plan->loop;
  ws_elementwise_kind_t* kind = &plan->kind;
  const ws_graph_t* graph = plan->graph;
  if (loop->rank < 2 || loop->size < MIN_ELEMENTS || loop->shape[0] < MIN_ROW || kind->is_wide ||
      graph->uses_index || graph->has_addresses || graph->has_records ||
      graph->has_float64 > plan->device->target->has_float64 || graph->weight > MAX_WEIGHT)
    return false;
  ws_operand_kind_t operands[WS_MAX_OPERANDS];
  bool crosses[3] = {false};
  int bytes = 0;
  for (int i = 0; i < loop->count; i++) {
    ws_operand_kind_t* own = &operands[i];
    *own = kind->operands[i];
    own->is_flat = false;
    if (i >= graph->input_count) continue;
    while (!is_shift_of(plan, i, own->like, own->shift)) own->like++;
    const int size = plan->layouts[i]->dtype->size;
    bytes += size;
    for (int axis = 1; axis < 3; axis++)
      crosses[axis] |= own->shift[axis] && own->step == WS_STEP_DENSE && size >= 4;
  }
  const int planes = !crosses[2]          ? 1
                     : bytes <= FEW_BYTES ? 4
                                          : 2,
            rows = (bytes <= FEW_BYTES ? 8 : 4) / (crosses[2] ? 2 : 1);
  if (!(crosses[1] || crosses[2]) || loop->shape[1] < rows ||
      (crosses[2] && loop->shape[2] < planes))
    return false;

  memcpy(kind->operands, operands, (size_t)loop->count * sizeof *operands);
  kind->passes = (uint8_t)rows;
  kind->planes = (uint8_t)planes;
  kind->threads = WS_MIN(kind->threads, THREADS);
  plan->write = write_source;
  pad_rows(plan);
  plan->head = loop->shape[1] | (crosses[2] ? loop->shape[2] << 32 : 0);
  loop->shape[1] = ws_divide_up(loop->shape[1], rows);
  if (crosses[2]) loop->shape[2] = ws_divide_up(loop->shape[2], planes);
  loop->size = 1;
  for (int axis = 0; axis < loop->rank; axis++) loop->size *= loop->shape[axis];
  plan->blocks = ws_divide_up(loop->size, kind->threads);
  return true;
}
