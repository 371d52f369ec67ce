#include "ops/index/roll.h"

#include <string.h>

#include "layout/view.h"
#include "ops/defer.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"

enum {
  MAX_FUSED_AXES = 3,
  MIN_HOST_ROW_BYTES = 64,
  MIN_NARROW_ROW_BYTES = 192,
  FEW_ELEMENTS = 4096
};

static ws_operand_t part_of(const ws_operand_t* whole, int axis, int64_t start, int64_t count,
                            ws_axes_t* storage) {
  ws_operand_t part = {.buffer = whole->buffer, .layout = ws_layout_copy(&whole->layout, storage)};
  ws_layout_narrow(&part.layout, axis, start, count);
  return part;
}

// Each shifted axis, from `axis` on, cuts the copy in two.
static ws_status_t copy_parts(int axis, const int64_t* shifts, const ws_operand_t* to,
                              const ws_operand_t* from) {
  while (axis < to->layout.ndim && !shifts[axis]) axis++;
  if (axis == to->layout.ndim) return ws_elementwise_copy(to, from);
  const int64_t shift = shifts[axis], rest = to->layout.shape[axis] - shift;
  ws_axes_t storage[2];
  ws_operand_t target = part_of(to, axis, shift, rest, &storage[0]);
  ws_operand_t source = part_of(from, axis, 0, rest, &storage[1]);
  WS_TRY(copy_parts(axis + 1, shifts, &target, &source));
  target = part_of(to, axis, 0, shift, &storage[0]);
  source = part_of(from, axis, rest, shift, &storage[1]);
  return copy_parts(axis + 1, shifts, &target, &source);
}

// As a graph, its inputs are the source's addresses and the position along each shifted axis.
typedef struct roll_key_t {
  const ws_dtype_t* dtype;
  int64_t count;
} roll_key_t;

// An element before `shift` comes from `around` bytes on, and any other from `back` bytes on.
typedef struct roll_scalars_t {
  int64_t count;
  struct {
    int64_t shift, around, back;
  } axes[MAX_FUSED_AXES];
} roll_scalars_t;

static void build_roll(ws_graph_t* graph, const void* context) {
  const roll_key_t* key = context;
  const ws_node_id_t base = ws_graph_input(graph, &ws_read_address);
  ws_node_id_t at = ws_graph_cast(graph, base, WS_INT64);
  ws_graph_scalar(graph, WS_INT64);
  for (int i = 0; i < key->count; i++) {
    const ws_node_id_t position = ws_graph_position(graph, ws_graph_input(graph, &ws_position));
    ws_node_id_t choice[3];
    for (int k = 0; k < 3; k++) choice[k] = ws_graph_scalar(graph, WS_INT64);
    choice[0] = ws_graph_binary(graph, WS_OP_LESS, position, choice[0]);
    at = ws_graph_binary(graph, WS_OP_ADD, at, ws_graph_apply(graph, WS_OP_WHERE, choice));
  }
  ws_graph_output(graph, ws_graph_load(graph, at, base, key->dtype));
}

static ws_status_t roll_alone(const ws_operand_t* const* operands, const void* scalars) {
  roll_scalars_t given;
  memcpy(&given.count, scalars, sizeof given.count);
  memcpy(given.axes, (const char*)scalars + sizeof given.count,
         (size_t)given.count * sizeof given.axes[0]);
  const ws_operand_t* to = operands[1 + given.count];
  int64_t shifts[WS_MAX_RANK] = {0};
  for (int i = 0; i < given.count; i++)
    for (int axis = 0; axis < to->layout.ndim; axis++)
      if (operands[1 + i]->layout.strides[axis]) shifts[axis] = given.axes[i].shift;
  ws_operand_t from = *operands[0];
  from.layout.dtype = to->layout.dtype;
  from.layout.shape = to->layout.shape;
  return copy_parts(0, shifts, to, &from);
}

// The host would load many of these elements one by one, which is slower than copying them first.
static bool is_slow_on_host(const ws_layout_t* layout) {
  const int64_t size = layout->dtype->size, row_bytes = layout->shape[layout->ndim - 1] * size;
  return ws_layout_size(layout) > FEW_ELEMENTS &&
         (layout->dtype == WS_FLOAT16 ||
          row_bytes < (size < 4 ? MIN_NARROW_ROW_BYTES : MIN_HOST_ROW_BYTES));
}

static ws_status_t defer(const ws_operand_t* to, const ws_operand_t* from, const int64_t* shifts) {
  static ws_map_t graphs;
  const ws_layout_t* layout = &from->layout;
  if (ws_dtype_is_record(layout->dtype) ||
      (to->buffer->device->backend->is_host && is_slow_on_host(layout)) ||
      !ws_operand_is_aligned_to(from, layout->dtype->alignment))
    return WS_DECLINED;
  ws_operand_t inputs[1 + MAX_FUSED_AXES] = {*from};
  const ws_operand_t* operands[2 + MAX_FUSED_AXES] = {inputs};
  int64_t strides[MAX_FUSED_AXES][WS_MAX_RANK] = {{0}};
  roll_scalars_t scalars = {0};
  inputs[0].layout.dtype = &ws_read_address;
  for (int axis = 0; axis < layout->ndim; axis++) {
    if (!shifts[axis]) continue;
    const int64_t i = scalars.count++, stride = layout->strides[axis];
    if (i == MAX_FUSED_AXES) return WS_DECLINED;
    scalars.axes[i].shift = shifts[axis];
    scalars.axes[i].around = (layout->shape[axis] - shifts[axis]) * stride;
    scalars.axes[i].back = -shifts[axis] * stride;
    strides[i][axis] = ws_position.size;
    inputs[1 + i] =
        (ws_operand_t){.layout = {&ws_position, layout->ndim, layout->shape, strides[i], 0}};
    operands[1 + i] = &inputs[1 + i];
  }
  if (!scalars.count) return WS_DECLINED;
  operands[1 + scalars.count] = to;
  const roll_key_t key = {layout->dtype, scalars.count};
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_roll, &graph));
  return ws_defer_map(graph, operands, &scalars, roll_alone);
}

ws_status_t ws_roll_run(const ws_operand_t* to, const ws_operand_t* from, const int64_t* shifts) {
  WS_OFFER(defer(to, from, shifts));
  return copy_parts(0, shifts, to, from);
}
