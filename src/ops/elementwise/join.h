// Whether the CPU joins a loop's short rows into long runs. See kernels/elementwise/cpu_join.h.
#ifndef WS_OPS_ELEMENTWISE_JOIN_H
#define WS_OPS_ELEMENTWISE_JOIN_H

#include "graph/graph.h"
#include "layout/loop.h"

enum { WS_JOINED_ELEMENTS = 1024 };  // in a run

// How an operand's rows lie.
typedef enum ws_rows_lie_t { WS_ROWS_FOLLOW, WS_ROWS_REPEAT, WS_ROWS_APART } ws_rows_lie_t;

// It starts as zeros. Bytes are for one element of the loop.
typedef struct ws_join_t {
  int operands, narrowest, held_bytes;
  double copied_bytes;
  bool is_refused;
} ws_join_t;

ws_rows_lie_t ws_rows_lie(const ws_loop_t* loop, int operand);
void ws_join_add(ws_join_t* join, const ws_dtype_t* dtype, ws_rows_lie_t lie);
bool ws_join_is_possible(const ws_join_t* join, int64_t length, int64_t rows);
bool ws_join_pays(const ws_join_t* join, const ws_graph_t* graph, int64_t length, int64_t rows);
// Appends kernels/elementwise/cpu_join.h.
void ws_join_write(ws_text_t* source);

#endif
