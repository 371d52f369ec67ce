// A walk over several layouts in step, with as few axes as possible.
#ifndef WS_LAYOUT_LOOP_H
#define WS_LAYOUT_LOOP_H

#include "layout/layout.h"

enum { WS_MAX_OPERANDS = 64 };

// Unlike a layout's, a loop's axis 0 is the fastest. It has at least one axis.
typedef struct ws_loop_t {
  int rank, count;
  int64_t size;
  int64_t shape[WS_MAX_RANK];
  int64_t offsets[WS_MAX_OPERANDS];
  int64_t strides[WS_MAX_OPERANDS][WS_MAX_RANK];
} ws_loop_t;

typedef enum ws_loop_order_t {
  WS_LOOP_INDEX_ORDER,   // row-major, so that a position in the loop is the flat index
  WS_LOOP_MEMORY_ORDER,  // forwards through the leader's memory
} ws_loop_order_t;

// Walks the shape of layouts[leader], which is not empty, and to which the others broadcast. Drops
// axes of extent 1, and merges neighbours that every operand walks as one.
void ws_loop_init(ws_loop_t* loop, int count, const ws_layout_t* const* layouts, int leader,
                  ws_loop_order_t order);

void ws_loop_swap_axes(ws_loop_t* loop, int a, int b);

// Whether the operand's offset is just its position in the loop times its first stride.
bool ws_loop_is_flat(const ws_loop_t* loop, int operand);

// Of any operand, in bytes.
int64_t ws_loop_longest_stride(const ws_loop_t* loop);
// The axis with the operand's shortest non-zero stride; 0 if it does not move along axis 0.
int ws_loop_fastest_axis(const ws_loop_t* loop, int operand);

#endif
