// Running one step of a plan.
#ifndef WS_SCHEDULE_STEP_H
#define WS_SCHEDULE_STEP_H

#include "schedule/plan.h"

// A step, with all that it refers to.
typedef struct ws_job_t {
  const ws_work_t* work;
  const ws_plan_step_t* step;
  const ws_note_t* leader;
  const ws_piece_t* pieces;
  const int16_t* links;
  const ws_view_t* views;
} ws_job_t;

static inline ws_job_t ws_job_of(const ws_work_t* work, const ws_plan_t* plan, int index) {
  const ws_plan_step_t* step = &plan->steps[index];
  return (ws_job_t){work,
                    step,
                    &work->notes[step->leader],
                    &plan->pieces[step->first_piece],
                    &plan->links[step->first_link],
                    &plan->operands[step->first_operand]};
}

static inline const ws_note_t* ws_job_note(const ws_job_t* job, int piece) {
  return &job->work->notes[job->pieces[piece].note];
}

static inline const ws_dtype_t* ws_job_result(const ws_job_t* job, const ws_note_t* note) {
  return job->work->views[note->first_view + note->input_count].dtype;
}

// Makes its fused graphs, unless it has them.
WS_MUST_CHECK ws_status_t ws_job_combine(const ws_job_t* job);
// Gathers the scalars of those graphs.
void ws_job_gather_scalars(const ws_job_t* job, char* out_scalars);

// These take a buffer for each of the step's operands. The first needs its graphs.
WS_MUST_CHECK ws_status_t ws_job_run(const ws_job_t* job, ws_buffer_t* const* buffers);
// Runs the pieces one by one, which needs no new kernel.
WS_MUST_CHECK ws_status_t ws_job_run_apart(const ws_job_t* job, ws_buffer_t* const* buffers);

#endif
