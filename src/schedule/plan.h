// A plan: the steps that run some notes, in order. It depends on nothing but those notes, their
// views, and which slots are live and stored.
#ifndef WS_SCHEDULE_PLAN_H
#define WS_SCHEDULE_PLAN_H

#include "schedule/group.h"

typedef enum ws_run_kind_t {
  WS_RUN_ALONE,  // one note, as it would have run at once
  WS_RUN_MAP,
  WS_RUN_REDUCE,   // one reduction or scan, which may go on to one result
  WS_RUN_SEVERAL,  // any of those to a temporary, and a second kernel that goes on from there
  WS_RUN_ROWS,
  WS_RUN_TRANSFORMS,
} ws_run_kind_t;

// What steps of one structure share: their graphs, and so their kernels.
typedef struct ws_fused_t {
  ws_graph_t *graph, *after;  // made when first needed
  int sightings;
  bool is_refused;  // the compiler could not build it
} ws_fused_t;

// A part of a step. Its links are its note's operands. An input's is one of the step's inputs, or
// the complement of an earlier link of the step. An output's is one of its operands, or
// WS_UNSTORED.
typedef struct ws_piece_t {
  int16_t note, first_link;
  bool is_root, is_for_rows;  // once for each row of the step's loop
  uint32_t imaginary;         // a bit for each input that is that part of a transform's result
} ws_piece_t;
enum { WS_UNSTORED = INT16_MAX };

typedef struct ws_plan_step_t {
  ws_run_kind_t kind;
  ws_fused_t* fused;
  int leader;  // the note whose loop it has
  int first_piece, piece_count, first_link, first_operand;
  // Its operands are the inputs that move with the loop, those read once for each row, and the
  // outputs.
  int item_count, input_count, output_count;
  bool is_staged;
  bool can_part;  // its pieces could run one by one, and a failure among them would spoil nothing
} ws_plan_step_t;

typedef struct ws_plan_t {
  int step_count, piece_count, link_count, operand_count;
  ws_plan_step_t* steps;
  ws_piece_t* pieces;
  int16_t* links;
  ws_view_t* operands;
  int16_t* last_steps;  // for each slot: the last that uses it
} ws_plan_t;

// A thread's plans and fused graphs, of which it keeps a bounded number.
typedef struct ws_planner_t ws_planner_t;

// NULL if there is no memory.
ws_planner_t* ws_planner_create(void);
// The plan is valid until the next call.
WS_MUST_CHECK ws_status_t ws_planner_plan(ws_planner_t* planner, const ws_work_t* work, int count,
                                          const uint8_t* facts, bool fuses,
                                          const ws_plan_t** out_plan);

#endif
