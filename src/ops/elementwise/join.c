#include "ops/elementwise/join.h"

#include "base/embedded.h"
#include "graph/define.h"

enum {
  LONGEST_ROW = 256,
  MIN_ELEMENTS = 256,
  MAX_SIZE = 16,
  MAX_HELD_BYTES = 48,  // since the runs are on the stack
  VECTOR_BYTES = 32,    // what is left of a row after whole ones is done element by element
  // Costs, as the bytes that can be copied in the same time.
  ROW_COST = 64,
  INSTRUCTION_COST = 6,
};

ws_rows_lie_t ws_rows_lie(const ws_loop_t* loop, int operand) {
  if (ws_loop_is_flat(loop, operand)) return WS_ROWS_FOLLOW;
  for (int axis = 1; axis < loop->rank; axis++)
    if (loop->strides[operand][axis]) return WS_ROWS_APART;
  return WS_ROWS_REPEAT;
}

void ws_join_add(ws_join_t* join, const ws_dtype_t* dtype, ws_rows_lie_t lie) {
  join->narrowest = join->operands++ ? WS_MIN(join->narrowest, dtype->size) : dtype->size;
  if (lie == WS_ROWS_FOLLOW) return;
  join->is_refused |= ws_is_address(dtype) || MAX_SIZE % dtype->size;
  join->held_bytes += dtype->size;
  // A repeated row is copied once, but its run is read at odd addresses.
  join->copied_bytes += dtype->size * (lie == WS_ROWS_REPEAT ? 0.25 : 1);
}

bool ws_join_is_possible(const ws_join_t* join, int64_t length, int64_t rows) {
  return !join->is_refused && join->held_bytes <= MAX_HELD_BYTES && length <= LONGEST_ROW &&
         length * rows >= MIN_ELEMENTS;
}

bool ws_join_pays(const ws_join_t* join, const ws_graph_t* graph, int64_t length, int64_t rows) {
  if (!ws_join_is_possible(join, length, rows)) return false;
  const int64_t left = length % WS_MAX(VECTOR_BYTES / join->narrowest, 1);
  const int instructions = join->operands + graph->weight + 3 * graph->function_weight;
  return join->copied_bytes * (double)length <
         (double)(ROW_COST + INSTRUCTION_COST * left * instructions);
}

void ws_join_write(ws_text_t* source) {
  ws_source_define(source, "WS_JOINED", WS_JOINED_ELEMENTS);
  ws_source_define(source, "WS_LONGEST_JOINED_ROW", LONGEST_ROW);
  ws_embedded_append(source, "elementwise/cpu_join.h");
}
