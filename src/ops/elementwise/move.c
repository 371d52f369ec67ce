// Copies, casts and fills, as elementwise work.
#include "layout/overlap.h"
#include "ops/defer.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/record_move.h"
#include "runtime/queue/submit.h"
#include "runtime/replay/batch.h"

typedef struct move_key_t {
  const ws_dtype_t *from, *to;  // `from` is NULL for a fill
} move_key_t;

static void build_move(ws_graph_t* graph, const void* key) {
  const move_key_t* move = key;
  ws_graph_output(graph, move->from
                             ? ws_graph_cast(graph, ws_graph_input(graph, move->from), move->to)
                             : ws_graph_scalar(graph, move->to));
}

static ws_map_t graphs;

static ws_status_t copy_alone(const ws_operand_t* const* operands, const void* unused) {
  (void)unused;
  return ws_elementwise_copy(operands[1], operands[0]);
}

static ws_status_t fill_alone(const ws_operand_t* const* operands, const void* element) {
  return ws_move_elements(operands[0], NULL, element);
}

static ws_status_t defer(const ws_operand_t* to, const ws_operand_t* from, const void* element) {
  const move_key_t key = {from ? from->layout.dtype : NULL, to->layout.dtype};
  if (ws_dtype_is_record(key.to) || (from && ws_dtype_is_record(key.from))) return WS_DECLINED;
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_move, &graph));
  return ws_defer_map(graph, (const ws_operand_t*[]){from ? from : to, to}, element,
                      from ? copy_alone : fill_alone);
}

ws_status_t ws_move_elements(const ws_operand_t* to, const ws_operand_t* from,
                             const void* element) {
  ws_operand_t target = *to, source = from ? *from : *to;
  // Where bits only move, dtypes of one size share their kernels.
  if (source.layout.dtype == target.layout.dtype)
    source.layout.dtype = target.layout.dtype = ws_dtype_carrier(target.layout.dtype);
  const move_key_t key = {from ? source.layout.dtype : NULL, target.layout.dtype};
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_move, &graph));
  const ws_operand_t* operands[] = {from ? &source : &target, &target};
  return ws_elementwise_run(graph, operands, element);
}

static bool is_plain_copy(const ws_layout_t* to, const ws_layout_t* from) {
  ws_layout_t moved = *from;
  moved.offset = to->offset;
  return to->dtype == from->dtype && ws_layout_is_contiguous(to, WS_KEEP_ORDER) &&
         ws_layout_coincides(&moved, to);
}

ws_status_t ws_elementwise_copy(const ws_operand_t* to, const ws_operand_t* from) {
  // Python ends x[::2] += 1 by assigning the view to itself.
  if (to->layout.dtype == from->layout.dtype && ws_operands_coincide(from, to)) return WS_OK;
  WS_OFFER(defer(to, from, NULL));
  if (is_plain_copy(&to->layout, &from->layout)) {
    const int64_t bytes = ws_layout_bytes(&to->layout),
                  distance = ws_abs(to->layout.offset - from->layout.offset);
    // Drivers copy slowly between addresses that are not aligned alike, and a batch takes only
    // kernels.
    const bool is_quick =
        to->buffer->device->backend->is_host || (distance % 16 == 0 && !ws_batch_is_open());
    if (is_quick && !ws_operands_overlap(from, to))
      return ws_submit_copy(to->buffer, to->layout.offset, from->buffer, from->layout.offset,
                            bytes);
  }
  if (!ws_dtype_is_record(to->layout.dtype) && !ws_dtype_is_record(from->layout.dtype))
    return ws_move_elements(to, from, NULL);
  return (to->layout.dtype == from->layout.dtype ? ws_record_copy : ws_record_cast)(to, from);
}

ws_status_t ws_elementwise_fill(const ws_operand_t* to, const void* element) {
  WS_OFFER(defer(to, NULL, element));
  return ws_dtype_is_record(to->layout.dtype) ? ws_record_fill(to, element)
                                              : ws_move_elements(to, NULL, element);
}
