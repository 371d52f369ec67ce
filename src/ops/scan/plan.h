// How a scan is shared out.
//
// A *line* is the items that one running total covers. The items form a table. Its *columns* are
// lines that lie side by side in memory, and all other lines follow one another down its *rows*, so
// that many short lines are the same work as one long one. A *strip* is some of the columns. A
// block takes one *split* of a strip's rows; on a GPU it does so a *tile* at a time, and each
// thread takes a *run* of a tile's rows.
#ifndef WS_OPS_SCAN_PLAN_H
#define WS_OPS_SCAN_PLAN_H

#include "ops/scan/scan.h"
#include "ops/walk.h"

// How a split learns what precedes it.
typedef enum ws_scan_link_t {
  WS_SCAN_UNLINKED,  // it starts a line
  WS_SCAN_CHAINED,   // from the tiles before it, as they finish: see kernels/scan/chain.h
  WS_SCAN_TWO_PASS,  // from the totals that an earlier launch left
} ws_scan_link_t;

// All that a kernel's source depends on besides the graph. It has no padding.
typedef struct ws_scan_kind_t {
  uint16_t threads, columns;  // of a block
  uint8_t run;                // 0 where a GPU thread takes a whole line
  uint8_t batch;              // items that a thread reads at once
  uint8_t looks;              // statuses that a thread reads at once; 0 unless chained
  uint8_t along_rank;
  uint8_t is_turned_in, is_turned_out;  // that side's memory runs down the columns
  uint8_t reducer, is_exclusive;
  ws_walk_kind_t walk;
} ws_scan_kind_t;

typedef struct ws_scan_plan_t {
  const ws_scan_job_t* job;
  ws_device_t* device;
  const ws_operand_t* operands[WS_MAX_OPERANDS];  // the inputs, any segments, and the output
  const ws_dtype_t* dtypes[WS_MAX_OPERANDS];
  ws_scan_kind_t kind;
  ws_scan_link_t link;
  int state_size;
  int item_bytes;  // read for each item
  int64_t length, rows, columns;
  int64_t strips, splits, span;
  int64_t scratch_bytes;
  ws_loop_t loop;  // the axes that count rows, then those that count columns
} ws_scan_plan_t;

// The output is not empty, has the job's result dtype, and is aligned.
void ws_scan_plan(const ws_scan_job_t* job, const ws_operand_t* output, ws_scan_plan_t* out_plan);

// `scratch` is NULL if the plan needs none.
WS_MUST_CHECK ws_status_t ws_scan_launch(const ws_scan_plan_t* plan, ws_buffer_t* scratch,
                                         bool leaves_totals);

// Whether the items are float16 too, although they are combined as float32.
static inline bool ws_scan_is_in_halves(const ws_scan_job_t* job) {
  return ws_dtype_is_half(job->items.result) && job->items.reducer != WS_REDUCER_CUSTOM;
}

// A sum's state is its item, with no compensation.
static inline ws_reducer_t ws_scan_state_reducer(ws_reducer_t reducer) {
  return reducer == WS_REDUCER_SUM ? WS_REDUCER_CUSTOM : reducer;
}

#endif
