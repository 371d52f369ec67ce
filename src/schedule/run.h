// Running pending work.
#ifndef WS_SCHEDULE_RUN_H
#define WS_SCHEDULE_RUN_H

#include "runtime/replay/batch.h"
#include "schedule/plan.h"

// What a list keeps from one run to the next.
typedef struct ws_runner_t {
  ws_planner_t* planner;
  ws_batch_t* batch;
} ws_runner_t;

// Runs the first `count` notes, and retires them. Those that fail, or wait for one that has, stay
// pending. With `insists`, even small work is fused the first time that it is seen. Adds to
// `*steps`.
WS_MUST_CHECK ws_status_t ws_work_run(ws_work_t* work, struct ws_list_t* list, ws_runner_t* runner,
                                      int count, bool insists, size_t* steps);

#endif
