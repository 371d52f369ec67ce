#include "schedule/run.h"

#include "ops/builtin.h"
#include "runtime/device/current.h"
#include "runtime/device/device.h"
#include "runtime/profile/trace.h"
#include "schedule/list.h"
#include "schedule/step.h"

enum { MIN_BATCHED_STEPS = 3 };

// What work that stays pending does to a slot.
enum { STILL_READ = 1, STILL_WRITTEN = 2 };

typedef struct run_t {
  ws_work_t* work;
  const ws_plan_t* plan;
  bool insists, has_failed, is_refused;
  uint8_t facts[WS_MAX_SLOTS], held[WS_MAX_SLOTS];
  bool keeps[WS_MAX_NOTES], parts[WS_MAX_NOTES];  // for each note, and each step
} run_t;

static void find_facts(run_t* self, int count) {
  const ws_work_t* work = self->work;
  self->facts[WS_ORIGIN_SLOT] = WS_SLOT_LIVE | WS_SLOT_STORED;
  for (int slot = 1; slot < work->slot_count; slot++) {
    const ws_buffer_t* buffer = work->slots[slot].buffer;
    const bool is_live = buffer->references > 1;
    self->facts[slot] =
        (uint8_t)(is_live * WS_SLOT_LIVE | (buffer->storage != NULL) * WS_SLOT_STORED);
  }
  for (int view = count < work->note_count ? work->notes[count].first_view : work->view_count;
       view < work->view_count; view++)
    self->facts[work->views[view].slot] |= WS_SLOT_LIVE;
}

static int operand_count(const ws_job_t* job) {
  return job->step->input_count + job->step->output_count;
}

static void find_buffers(const ws_job_t* job, ws_buffer_t** out_buffers) {
  for (int i = 0; i < operand_count(job); i++)
    out_buffers[i] = job->views[i].slot == WS_ORIGIN_SLOT
                         ? job->work->device->origin
                         : job->work->slots[job->views[i].slot].buffer;
}

// ---- Compiling ----

static bool has_kernels(const ws_graph_t* graph) { return graph->kernels.table != NULL; }

// Small work wins a compile back only if it comes again. So it first runs as it would have at once,
// unless that would take more compiles. Either way gives the same bits.
static bool should_part(const run_t* self, const ws_job_t* job) {
  ws_fused_t* fused = job->step->fused;
  if (!job->step->can_part || fused->graph || self->insists || job->leader->size > WS_SMALL_LOOP ||
      fused->sightings++)
    return false;
  int spared = 0;
  for (int piece = 0; piece < job->step->piece_count; piece++) {
    const ws_note_t* note = ws_job_note(job, piece);
    spared += !note->alone && !has_kernels(note->graph) &&
              !atomic_exchange(&note->graph->is_wanted, true);
  }
  return spared < 2;
}

// Decides which steps run in pieces, and gives the others their graphs. True if any is new.
static bool prepare(run_t* self) {
  bool has_new = false;
  for (int index = 0; index < self->plan->step_count; index++) {
    const ws_job_t job = ws_job_of(self->work, self->plan, index);
    const ws_fused_t* fused = job.step->fused;
    self->parts[index] = fused && !fused->graph && should_part(self, &job);
    has_new |= fused && !fused->graph && !self->parts[index] && !ws_job_combine(&job);
  }
  return has_new;
}

// A command has its kernel, and a transform by itself may go to a vendor's library.
static bool can_rehearse(const ws_job_t* job) {
  const ws_fused_t* fused = job->step->fused;
  if (fused) return fused->graph && !fused->is_refused;
  return job->leader->kind != WS_NOTE_COMMAND && job->leader->kind != WS_NOTE_TRANSFORM;
}

// Compiles side by side all the kernels that the steps from `first` on lack.
static void build_steps(const run_t* self, int first) {
  if (self->work->device->target->compiles_alone) return;
  const ws_mode_t mode = ws_mode_set(WS_MODE_BUILDING);
  ws_builtin_gather();
  for (int index = first; index < self->plan->step_count; index++) {
    const ws_job_t job = ws_job_of(self->work, self->plan, index);
    ws_buffer_t* buffers[WS_MAX_OPERANDS];
    find_buffers(&job, buffers);
    if (!self->parts[index] && can_rehearse(&job)) WS_IGNORE(ws_job_run(&job, buffers));
  }
  ws_builtin_build_gathered();
  ws_mode_set(mode);
}

// ---- Memory ----

static bool dies_in(const run_t* self, int64_t slot, int index) {
  return !(self->facts[slot] & WS_SLOT_LIVE) && self->plan->last_steps[slot] == index &&
         !self->has_failed;
}

// An output can take the memory of an input that dies here, and that is read only in step with it.
static ws_buffer_t* find_donor(const run_t* self, const ws_job_t* job, int index,
                               ws_buffer_t* const* buffers, int output) {
  for (int i = 0; i < job->step->input_count; i++) {
    ws_view_t wanted = job->views[output];
    wanted.slot = job->views[i].slot;
    wanted.dtype = job->views[i].dtype;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every operand has a buffer
    bool suits = dies_in(self, wanted.slot, index) && buffers[i]->size == buffers[output]->size &&
                 !ws_is_address(wanted.dtype) &&
                 wanted.dtype->size == job->views[output].dtype->size &&
                 ws_buffer_can_bequeath(buffers[i]);
    for (int k = 0; k < operand_count(job) && suits; k++)
      suits = k == output ? true
              : buffers[k] == buffers[i]
                  ? k < job->step->input_count && ws_views_equal(&job->views[k], &wanted)
                  : buffers[k] != buffers[output];
    if (suits) return buffers[i];
  }
  return NULL;
}

static ws_status_t run_in_place(const run_t* self, const ws_job_t* job, int index,
                                ws_buffer_t** buffers) {
  const ws_plan_step_t* step = job->step;
  ws_buffer_t* heirs[WS_MAX_OPERANDS];
  const bool is_plain = job->leader->kind == WS_NOTE_MAP && !job->leader->alone;
  const bool may_inherit =
      (step->kind == WS_RUN_ALONE ? is_plain
                                  : step->kind == WS_RUN_MAP || step->kind == WS_RUN_ROWS) &&
      !step->is_staged;
  for (int i = step->input_count; i < operand_count(job); i++) {
    ws_buffer_t* donor = may_inherit && buffers[i]->size >= WS_LARGE_BUFFER && !buffers[i]->storage
                             ? find_donor(self, job, index, buffers, i)
                             : NULL;
    heirs[i] = donor ? buffers[i] : NULL;
    if (donor) buffers[i] = donor;
  }
  WS_TRY(ws_job_run(job, buffers));
  for (int i = step->input_count; i < operand_count(job); i++)
    if (heirs[i]) ws_buffer_bequeath(buffers[i], heirs[i]);
  return WS_OK;
}

// ---- Running ----

static bool is_blocked(const run_t* self, const ws_job_t* job) {
  for (int i = 0; i < operand_count(job); i++)
    if (self->held[job->views[i].slot] &
        (i < job->step->input_count ? STILL_WRITTEN : STILL_WRITTEN | STILL_READ))
      return true;
  return false;
}

// What a failed step has allocated holds nothing yet.
static void hold_back(run_t* self, const ws_job_t* job, uint64_t unstored) {
  if (!self->has_failed) memset(self->held, 0, (size_t)self->work->slot_count);
  self->has_failed = true;
  for (int i = 0; i < operand_count(job); i++) {
    self->held[job->views[i].slot] |= i < job->step->input_count ? STILL_READ : STILL_WRITTEN;
    if (unstored >> i & 1) ws_buffer_discard(self->work->slots[job->views[i].slot].buffer);
  }
  for (int piece = 0; piece < job->step->piece_count; piece++)
    self->keeps[job->pieces[piece].note] = true;
}

static ws_status_t run_step(run_t* self, int index, size_t* steps) {
  const ws_job_t job = ws_job_of(self->work, self->plan, index);
  ws_fused_t* fused = job.step->fused;
  if (self->has_failed && is_blocked(self, &job)) {
    hold_back(self, &job, 0);
    return WS_OK;
  }
  ws_buffer_t* buffers[WS_MAX_OPERANDS];
  find_buffers(&job, buffers);
  uint64_t unstored = 0;
  for (int i = job.step->input_count; i < operand_count(&job); i++)
    unstored |= (uint64_t)!buffers[i]->storage << i;
  ws_status_t status = fused && fused->is_refused ? WS_ERROR_COMPILE
                       : self->parts[index]       ? WS_OK
                                                  : ws_job_combine(&job);
  if (!status)
    status = self->parts[index] ? ws_job_run_apart(&job, buffers)
                                : run_in_place(self, &job, index, buffers);
  if (fused && (status == WS_ERROR_COMPILE || status == WS_ERROR_VALUE))
    self->is_refused = fused->is_refused = true;
  if (status && status != WS_ERROR_KERNEL_FAULT) {
    hold_back(self, &job, unstored);
    return status;
  }
  ++*steps;
  for (int i = 0; i < operand_count(&job); i++)
    if (dies_in(self, job.views[i].slot, index))
      ws_buffer_discard(self->work->slots[job.views[i].slot].buffer);
  return status;
}

static ws_status_t run_notes(run_t* self, struct ws_list_t* list, ws_runner_t* runner, int* count,
                             bool fuses, size_t* steps) {
  ws_work_t* work = self->work;
  find_facts(self, *count);
  const ws_plan_t* plan;
  WS_TRY(ws_planner_plan(runner->planner, work, *count, self->facts, fuses, &plan));
  self->plan = plan;
  self->has_failed = self->is_refused = false;
  memset(self->keeps, false, (size_t)*count);
  // Looking for missing kernels would slow a warm plan. So that waits for a sign: a new graph, or a
  // step that has had to build.
  const unsigned builds = ws_builtin_builds;
  bool is_built = prepare(self);
  if (is_built) build_steps(self, 0);
  if (self->plan->step_count >= MIN_BATCHED_STEPS)
    ws_batch_begin(&runner->batch, ws_stream_current(work->device));
  ws_status_t status = WS_OK;
  for (int index = 0; index < self->plan->step_count && work->device->is_usable; index++) {
    if (!is_built && ws_builtin_builds != builds) {
      is_built = true;
      build_steps(self, index);
    }
    const ws_status_t result = run_step(self, index, steps);
    if (result) status = result;
  }
  const ws_status_t issued = self->plan->step_count >= MIN_BATCHED_STEPS ? ws_batch_end() : WS_OK;
  if (issued) status = issued;
  const bool keeps_some =
      work->device->is_usable && (self->has_failed || *count < work->note_count);
  int failed = 0;
  for (int note = 0; keeps_some && note < work->note_count; note++) {
    if (note >= *count)
      self->keeps[note] = true;
    else
      failed += work->has_failed[note] = self->keeps[note];
  }
  *count = failed;
  ws_work_retire(work, list, keeps_some ? self->keeps : NULL);
  return status;
}

ws_status_t ws_work_run(ws_work_t* work, struct ws_list_t* list, ws_runner_t* runner, int count,
                        bool insists, size_t* steps) {
  run_t self;
  self.work = work;
  self.insists = insists || ws_is_tracing();
  self.is_refused = false;
  const ws_status_t status = run_notes(&self, list, runner, &count, true, steps);
  return self.is_refused && count ? run_notes(&self, list, runner, &count, false, steps) : status;
}
