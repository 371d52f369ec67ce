// How a reduction is shared out.
//
// A *pack* is a few neighbours in memory, read at once. They belong to one result, or, in a plan
// that goes *across*, to neighbouring results. A *unit* is the results that one pack serves. A
// block takes a *group* of units, and one *split* of their items; on a GPU, each unit has some of
// the block's threads, its *lanes*. A pass with several splits leaves states for a later pass to
// merge.
#ifndef WS_OPS_REDUCE_PLAN_H
#define WS_OPS_REDUCE_PLAN_H

#include "ops/reduce/reduce.h"
#include "runtime/device/device.h"

enum { WS_REDUCE_THREADS = 256 };

// A CPU may compute some items, and then fold them. It walks them in rows, which are:
typedef enum ws_reduce_stage_t {
  WS_REDUCE_UNSTAGED,
  WS_REDUCE_STAGE_ALONG,    // those of the reduced loop
  WS_REDUCE_STAGE_PACKS,    // the packs of a plan that goes across
  WS_REDUCE_STAGE_RESULTS,  // the few items of each result, in such a plan
} ws_reduce_stage_t;

typedef struct ws_reduce_input_kind_t {
  uint8_t is_dense, is_fixed;  // its stride within a pack is its size, or 0
  uint8_t alignment;           // a whole pack's bytes, its dtype's alignment, or 0
  uint8_t is_streamed;         // it is read once, and no cache could hold it
  uint8_t is_joined;           // a CPU copies its short rows into a run, which is dense
  uint8_t pitch;               // on a CPU, of dense addresses: the bytes from one to the next
} ws_reduce_input_kind_t;

// All that a kernel's source depends on besides the graph. It has no padding.
typedef struct ws_reduce_kind_t {
  uint16_t device;
  uint16_t width;  // of a pack
  uint8_t depth;   // packs of one unit that a thread reads at once
  uint8_t rows;    // units that a GPU thread takes; above 1, each fits one batch of whole packs
  uint8_t reducer, result;
  uint8_t kept_rank, reduced_rank;
  uint8_t is_across, is_wide, has_packed_results, is_turned;
  uint8_t stage, joins_rows;
  uint8_t is_ragged, unused;  // on a GPU: the reduced loop has many rows, and each has a tail
  ws_reduce_input_kind_t inputs[WS_MAX_OPERANDS];
} ws_reduce_kind_t;

typedef struct ws_reduce_pass_t {
  int64_t length;  // items or states for each result
  int64_t splits;
  int64_t span;  // of a split: states, items on the CPU, or packs on a GPU
  int64_t groups;
  int group_shift;  // a group has `rows` times 2 to this many units
} ws_reduce_pass_t;

typedef struct ws_reduce_plan_t {
  const ws_reduce_job_t* job;
  ws_device_t* device;
  ws_reduce_kind_t kind;
  int state_size;
  int item_bytes;  // read for each item
  int64_t units, units_in_row;
  int64_t turned_stride;
  ws_reduce_pass_t first_pass;
  ws_loop_t kept;     // over the inputs, then the output
  ws_loop_t reduced;  // over the inputs; its offsets add to the other's
} ws_reduce_plan_t;

// The output is not empty, has the job's output dtype, and is aligned.
void ws_reduce_plan(const ws_reduce_job_t* job, const ws_operand_t* output,
                    ws_reduce_plan_t* out_plan);
// A step of that, for a CPU. `results_lie_closer` than the items of one result do, in memory.
void ws_reduce_plan_stage(ws_reduce_plan_t* plan, bool results_lie_closer);
// The pass that follows one with that many splits.
ws_reduce_pass_t ws_reduce_plan_merge(const ws_reduce_plan_t* plan, int64_t splits);

// `earlier` holds the states of the pass before, and is NULL for the first.
WS_MUST_CHECK ws_status_t ws_reduce_launch(const ws_reduce_plan_t* plan,
                                           const ws_reduce_pass_t* pass, ws_buffer_t* earlier,
                                           ws_buffer_t* target);

#endif
