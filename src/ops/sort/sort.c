// Where a sort's keys and indices lie from pass to pass. The outputs' memory is used on the way, so
// that the scratch is one copy of each, whatever the strides.
#include "ops/elementwise/elementwise.h"
#include "ops/sort/plan.h"
#include "runtime/queue/submit.h"

enum { MOST_SCRATCH = 6 };

typedef struct sort_t {
  const ws_sort_job_t* job;
  ws_sort_plan_t plan;
  int64_t size;
  ws_sort_place_t input;
  ws_sort_place_t keys[2];  // the last pass writes the first, and the one before it the second
  ws_sort_place_t indices;  // what the last pass writes
  ws_sort_place_t spare_indices;  // room for two sets, for the other passes
  ws_sort_place_t work;
  int scratch_count;
  ws_buffer_t* scratch[MOST_SCRATCH];
} sort_t;

static bool is_dense(const ws_operand_t* operand, ws_order_t order) {
  return operand->layout.offset % operand->layout.dtype->size == 0 &&
         ws_layout_is_contiguous(&operand->layout, order);
}

static ws_sort_place_t place_of(const ws_operand_t* operand) {
  return (ws_sort_place_t){operand->buffer, operand->layout.offset};
}

static ws_sort_place_t advanced(ws_sort_place_t place, int64_t bytes) {
  return (ws_sort_place_t){place.buffer, place.offset + bytes};
}

// The rows at a place, with the shape and dtype of `like`.
static ws_operand_t rows_at(ws_sort_place_t place, const ws_operand_t* like, ws_axes_t* axes) {
  ws_operand_t rows = {place.buffer, ws_layout_copy(&like->layout, axes), false};
  rows.layout.offset = place.offset;
  ws_layout_pack(&rows.layout, WS_ROW_MAJOR);
  return rows;
}

static ws_status_t allocate(sort_t* sort, int64_t bytes, ws_sort_place_t* out_place) {
  *out_place = (ws_sort_place_t){0};
  WS_TRY(ws_buffer_allocate(sort->plan.device, bytes, &out_place->buffer));
  sort->scratch[sort->scratch_count++] = out_place->buffer;
  return WS_OK;
}

// The last pass writes an output itself if that is row-major.
static ws_status_t find_final(sort_t* sort, const ws_operand_t* output,
                              ws_sort_place_t* out_place) {
  *out_place = place_of(output);
  return is_dense(output, WS_ROW_MAJOR)
             ? WS_OK
             : allocate(sort, ws_layout_bytes(&output->layout), out_place);
}

// An output that is only written by a copy at the end can lend its memory until then.
static ws_status_t find_spare(sort_t* sort, const ws_operand_t* output, int64_t bytes,
                              ws_sort_place_t* out_place) {
  if (!output || is_dense(output, WS_ROW_MAJOR) || !is_dense(output, WS_KEEP_ORDER) ||
      ws_layout_bytes(&output->layout) < bytes)
    return allocate(sort, bytes, out_place);
  *out_place = place_of(output);
  return WS_OK;
}

static ws_status_t find_places(sort_t* sort) {
  const ws_sort_job_t* job = sort->job;
  const ws_sort_plan_t* plan = &sort->plan;
  const bool is_staged = !is_dense(job->input, WS_ROW_MAJOR) ||
                         (job->keys && ws_operands_overlap(job->keys, job->input));
  if (job->indices) WS_TRY(find_final(sort, job->indices, &sort->indices));
  sort->keys[0] = sort->indices;
  if (job->keys) WS_TRY(find_final(sort, job->keys, &sort->keys[0]));
  if (plan->needs_spares || is_staged)
    WS_TRY(find_spare(sort, job->keys, sort->size * plan->kind.key_size, &sort->keys[1]));
  if (plan->needs_spares && job->indices)
    WS_TRY(find_spare(sort, job->indices, 2 * sort->size * plan->kind.index_size,
                      &sort->spare_indices));
  if (plan->work_bytes) WS_TRY(allocate(sort, plan->work_bytes, &sort->work));

  sort->input = place_of(job->input);
  if (!is_staged) return WS_OK;
  // The input goes where the first pass does not write.
  sort->input = sort->keys[plan->method == WS_SORT_WHOLE_ROWS ? 1 : plan->kind.key_size % 2];
  ws_axes_t axes;
  const ws_operand_t rows = rows_at(sort->input, job->input, &axes);
  return ws_elementwise_copy(&rows, job->input);
}

static void set_outputs(const sort_t* sort, bool is_last, ws_sort_task_t* task) {
  const ws_operand_t* indices = sort->job->indices;
  task->writes_keys = !is_last || sort->job->keys;
  task->widens_indices = is_last && indices && indices->layout.dtype->size == 8;
}

static ws_status_t sort_whole_rows(const sort_t* sort) {
  ws_sort_task_t task = sort->plan.task;
  set_outputs(sort, true, &task);
  const ws_sort_place_t places[] = {sort->input, sort->keys[0], sort->spare_indices, sort->indices,
                                    sort->keys[1]};
  return ws_sort_launch(&sort->plan, WS_SORT_ROWS, &task, places);
}

static ws_status_t sort_batch(const sort_t* sort, int64_t first_row) {
  const ws_sort_plan_t* plan = &sort->plan;
  const int key_size = plan->kind.key_size, index_size = plan->kind.index_size;
  ws_sort_task_t task = plan->task;
  task.rows = WS_MIN(plan->batch, task.rows - first_row);
  const int64_t start = first_row * task.length;
  ws_sort_place_t places[WS_SORT_BUFFERS] = {
      [WS_KEYS_IN] = advanced(sort->input, start * key_size), [WS_WORK] = sort->work};
  if (plan->method == WS_SORT_ONE_SWEEP) {
    WS_TRY(ws_submit_zero(sort->work.buffer, 0, plan->work_bytes));
    WS_TRY(ws_sort_launch(plan, WS_SORT_HISTOGRAM, &task, places));
  }
  for (task.pass = 0; task.pass < key_size; task.pass++) {
    const int64_t left = key_size - 1 - task.pass;
    set_outputs(sort, !left, &task);
    task.reads_indices = index_size && task.pass;
    places[WS_KEYS_OUT] = advanced(sort->keys[left % 2], start * key_size);
    places[WS_INDICES_OUT] =
        left ? advanced(sort->spare_indices, (left % 2 * sort->size + start) * index_size)
             : advanced(sort->indices, start * (task.widens_indices ? 8 : index_size));
    if (plan->method == WS_SORT_THREE_STEPS) {
      WS_TRY(ws_sort_launch(plan, WS_SORT_COUNT, &task, places));
      WS_TRY(ws_sort_launch(plan, WS_SORT_OFFSETS, &task, places));
    }
    WS_TRY(ws_sort_launch(plan, WS_SORT_SCATTER, &task, places));
    places[WS_KEYS_IN] = places[WS_KEYS_OUT];
    places[WS_INDICES_IN] = places[WS_INDICES_OUT];
  }
  return WS_OK;
}

static ws_status_t deliver(const ws_operand_t* output, ws_sort_place_t place) {
  if (!output || output->buffer == place.buffer) return WS_OK;
  ws_axes_t axes;
  const ws_operand_t rows = rows_at(place, output, &axes);
  return ws_elementwise_copy(output, &rows);
}

static ws_status_t run(sort_t* sort) {
  const ws_sort_plan_t* plan = &sort->plan;
  WS_TRY(find_places(sort));
  if (plan->method == WS_SORT_WHOLE_ROWS) {
    WS_TRY(sort_whole_rows(sort));
  } else {
    // Last rows first: wide indices that lend their memory to the keys then overwrite none that
    // are still to be sorted.
    for (int64_t batch = ws_divide_up(plan->task.rows, plan->batch); batch-- > 0;)
      WS_TRY(sort_batch(sort, batch * plan->batch));
  }
  WS_TRY(deliver(sort->job->keys, sort->keys[0]));
  return deliver(sort->job->indices, sort->indices);
}

ws_status_t ws_sort_run(const ws_sort_job_t* job) {
  const ws_layout_t* layout = &job->input->layout;
  sort_t sort = {job, .size = ws_layout_size(layout)};
  if (!sort.size) return WS_OK;
  if (layout->shape[layout->ndim - 1] == 1) {
    if (job->keys) WS_TRY(ws_elementwise_copy(job->keys, job->input));
    return job->indices ? ws_elementwise_fill(job->indices, &(int64_t){0}) : WS_OK;
  }
  ws_sort_plan(job, &sort.plan);
  const ws_status_t status = run(&sort);
  for (int i = 0; i < sort.scratch_count; i++) ws_buffer_release(sort.scratch[i]);
  return status;
}
