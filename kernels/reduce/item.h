// What is reduced, and what a reducer is.
//
// The planner defines:
//   WS_ITEM, WS_ITEM_SIZE   the type of the graph's output, which is never float16
//   WS_ITEM_OF(values)      that output
//   WS_FLOATING, WS_PARTS   whether it is real or complex, and of how many parts; a record has 0
//   WS_BOOLEAN              whether it is a bool, stored as 0 or 1
//   WS_REAL                 the type of a part, or of a variance; float where there is neither
//   WS_OF(name)             the name of its helper from kernels/math/
//   WS_RESULT, WS_RESULT_SIZE, WS_AS_RESULT   a result's stored type, and the conversion to it
//   WS_OFFSET_UNIT          where it finds positions: how many of them an offset of 1 stands for
//   WS_VARIANT              which of its reducer's operations this is
//
// A reducer works on two levels. A run takes a few neighbouring items, in order, as cheaply as it
// can. A state stands for any number of items, and states merge in any order. Its file defines:
//   ws_run_t ws_begin(first)                 a run of no items, which will start with `first`
//   ws_run_t ws_step(run, item, offset)      `offset` is the item's position, less the first's
//   ws_state_t ws_close(run, count, position)  `position` is the first's
//   ws_state_t ws_identity(), ws_merge(a, b)
//   ws_result_t ws_finish(state, divisor)
// src/ops/reduce/reducer.c knows the size of each state.

typedef WS_ITEM ws_item_t;
typedef WS_REAL ws_real_t;
typedef WS_RESULT ws_result_t;

typedef union {
  ws_i64 whole;    // for integer items
  ws_real_t real;  // for the others
} ws_divisor_t;

#if WS_PARTS == 2
WS_FUNCTION ws_real_t ws_part(ws_item_t item, int part) { return part ? item.imag : item.real; }
#elif WS_PARTS == 1
WS_FUNCTION ws_real_t ws_part(ws_item_t item, int part) { return (ws_real_t)item; }
#endif
