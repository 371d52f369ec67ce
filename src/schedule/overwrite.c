#include "schedule/overwrite.h"

#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "runtime/device/device.h"
#include "schedule/list.h"

enum {
  MAX_GAP_SHARE = 16,  // the gaps are at most one part in so many
  // Copying so many bytes takes as long as the launch that one more gap needs.
  GPU_BYTES_FOR_GAP = 4 << 20,
  CPU_BYTES_FOR_GAP = 16 << 10,
};

static bool is_nearly_all(const ws_operand_t* output, const ws_loop_t* loop) {
  const ws_buffer_t* buffer = output->buffer;
  const int64_t size = output->layout.dtype->size, gaps = buffer->size - loop->size * size;
  const int64_t least = buffer->device->target->is_gpu ? GPU_BYTES_FOR_GAP : CPU_BYTES_FOR_GAP;
  if (gaps > buffer->size / MAX_GAP_SHARE || (gaps && buffer->size < least * loop->rank) ||
      buffer->size % size || !ws_operand_is_aligned_to(output, size) || loop->strides[0][0] != size)
    return false;
  for (int64_t axis = 0, span = size; axis < loop->rank; axis++) {
    if (loop->strides[0][axis] < span) return false;
    span += (loop->shape[axis] - 1) * loop->strides[0][axis];
  }
  return true;
}

static ws_status_t copy_gap(ws_buffer_t* to, ws_buffer_t* from, ws_layout_t gap) {
  if (!ws_layout_size(&gap)) return WS_OK;
  return ws_elementwise_copy(&(ws_operand_t){to, gap, false}, &(ws_operand_t){from, gap, false});
}

// Copies what lies between the steps of each axis, and before and after them all.
static ws_status_t copy_gaps(ws_buffer_t* to, const ws_operand_t* output, const ws_loop_t* loop) {
  const ws_dtype_t* dtype = output->layout.dtype;
  int64_t shape[WS_MAX_RANK], strides[WS_MAX_RANK];
  for (int axis = 0; axis < loop->rank; axis++) {
    shape[axis] = loop->shape[axis];
    strides[axis] = loop->strides[0][axis];
  }
  int64_t span = loop->shape[0] * dtype->size;
  for (int axis = 1; axis < loop->rank; axis++) {
    shape[axis - 1] = (strides[axis] - span) / dtype->size;
    strides[axis - 1] = dtype->size;
    shape[axis]--;
    WS_TRY(copy_gap(to, output->buffer,
                    (ws_layout_t){dtype, loop->rank - axis + 1, shape + axis - 1,
                                  strides + axis - 1, loop->offsets[0] + span}));
    span += shape[axis] * strides[axis];
  }
  const int64_t end = loop->offsets[0] + span;
  strides[0] = dtype->size;
  shape[0] = loop->offsets[0] / dtype->size;
  WS_TRY(copy_gap(to, output->buffer, (ws_layout_t){dtype, 1, shape, strides, 0}));
  shape[0] = (to->size - end) / dtype->size;
  return copy_gap(to, output->buffer, (ws_layout_t){dtype, 1, shape, strides, end});
}

ws_status_t ws_overwrite(ws_graph_t* graph, const ws_operand_t** operands, const void* scalars) {
  const ws_operand_t* output = operands[graph->input_count];
  ws_buffer_t* buffer = output->buffer;
  ws_loop_t loop;
  ws_loop_init(&loop, 1, (const ws_layout_t*[]){&output->layout}, 0, WS_LOOP_MEMORY_ORDER);
  const bool is_whole = is_nearly_all(output, &loop);
  ws_stand_in_t results = {.operand = *output};
  WS_TRY(is_whole ? ws_buffer_allocate(buffer->device, buffer->size, &results.operand.buffer)
                  : ws_stand_in_allocate(output, output->layout.dtype, WS_KEEP_ORDER, &results));
  operands[graph->input_count] = &results.operand;
  ws_status_t status = ws_elementwise_run_directly(graph, operands, scalars);
  operands[graph->input_count] = output;
  const bool may_move = is_whole && ws_mode_get() == WS_MODE_RUNNING && ws_buffer_can_move(buffer);
  if (!status && may_move) status = copy_gaps(results.operand.buffer, output, &loop);
  if (!status && !(may_move && ws_buffer_move(buffer, results.operand.buffer)))
    status = ws_elementwise_copy(output, &results.operand);
  ws_stand_in_free(&results);
  return status;
}
