#include "ops/fft/plan.h"

#include "base/hooks.h"
#include "ops/fft/block.h"
#include "ops/fft/roots.h"
#include "runtime/queue/submit.h"
#include "runtime/replay/batch.h"
#include "runtime/replay/recording.h"

// A table under construction. Without data, it only counts.
typedef struct table_t {
  void* data;
  bool is_double;
  uint32_t count;
} table_t;

// Appends exp(-2 pi i k / n) - less, for the first `count` multiples k of `step`.
static void put_roots(table_t* table, int64_t count, int64_t step, int64_t n, int less) {
  for (int64_t i = 0; table->data && i < count; i++) {
    const ws_root_t root = ws_fft_root(i * step, n, table->is_double);
    const int64_t at = 2 * (table->count + i);
    if (table->is_double) {
      ((double*)table->data)[at] = (double)(root.real - less);
      ((double*)table->data)[at + 1] = (double)root.imag;
    } else {
      ((float*)table->data)[at] = (float)(root.real - less);
      ((float*)table->data)[at + 1] = (float)root.imag;
    }
  }
  table->count += (uint32_t)count;
}

// On a GPU, the first stage's roots are for what the earlier passes have done, and come last.
static void put_stages(table_t* table, const ws_fft_plan_t* plan, const uint8_t* radices,
                       int64_t earlier) {
  const bool is_host = plan->key.device->backend->is_host;
  int64_t done = 1;
  for (const uint8_t* radix = radices; *radix; done *= *radix++) {
    if (is_host) put_roots(table, *radix, 1, *radix, 0);
    for (int i = 1; i < *radix && (is_host || done > 1); i++)
      put_roots(table, done, i, done * *radix, 0);
  }
  for (int i = 1; i < *radices && !is_host && earlier > 1; i++)
    put_roots(table, earlier, i, earlier * *radices, 0);
}

static ws_status_t put_tables(table_t* table, ws_fft_plan_t* plan) {
  const int64_t length = plan->length, points = plan->key.points, size = plan->key.dtype->size;
  int64_t earlier = 1;
  for (ws_fft_pass_t* pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
    pass->roots = table->count;
    put_stages(table, plan, pass->radices, earlier);
    earlier *= pass->length;
  }
  if (plan->pass_count > 1) {
    plan->fine_bits = ws_log2_up((uint64_t)length) / 2;
    const int64_t step = INT64_C(1) << plan->fine_bits;
    plan->coarse = table->count;
    put_roots(table, ws_divide_up(length, step), step, length, 0);
    plan->fine = table->count;
    put_roots(table, step, 1, length, 1);
  }
  plan->halves = table->count;
  if (plan->key.is_halved) put_roots(table, length + 1, 1, 2 * length, 0);
  if (length == points) return WS_OK;
  plan->chirp = table->count;
  plan->filter = (uint32_t)(plan->chirp + points);
  table->count = (uint32_t)(plan->filter + length);
  return table->data ? ws_fft_write_bluestein(points, length, table->is_double,
                                              (char*)table->data + plan->chirp * size,
                                              (char*)table->data + plan->filter * size)
                     : WS_OK;
}

bool ws_fft_fits_block(const ws_fft_key_t* key, int64_t length) {
  return length <= ws_fft_longest_line(key->device, key->dtype, key->is_across);
}

static ws_status_t create(const ws_fft_key_t* key, ws_fft_plan_t* plan) {
  *plan = (ws_fft_plan_t){.key = *key, .length = key->points};
  if (!ws_fft_is_smooth(key->points)) plan->length = ws_fft_padded_length(key->points);
  const ws_fft_factors_t lengths =
      ws_fft_passes(plan->length, ws_fft_fits_block(key, plan->length)
                                      ? (int)plan->length
                                      : ws_fft_longest_line(key->device, key->dtype, true));
  for (; plan->pass_count < lengths.count; plan->pass_count++)
    plan->passes[plan->pass_count] =
        ws_fft_design_pass(key->device, key->dtype, lengths.items[plan->pass_count]);

  table_t table = {.is_double = key->dtype->has_float64};
  WS_TRY(put_tables(&table, plan));
  const int64_t bytes = (int64_t)WS_MAX(table.count, 1) * key->dtype->size;
  WS_TRY(ws_buffer_allocate(key->device, bytes, &plan->tables));
  table.count = 0;
  table.data = ws_calloc(1, (size_t)bytes);
  ws_blocking_begin();
  ws_status_t status = table.data ? put_tables(&table, plan) : WS_FAIL_HOST_MEMORY();
  ws_blocking_end();
  if (!status) status = ws_submit_upload(plan->tables, 0, table.data, bytes);
  free(table.data);
  if (status) ws_buffer_release(plan->tables);
  return status;
}

// A plan is made at once, even in a recording, since later calls share it. Its memory may be one
// that a batch of launches has just given up.
ws_status_t ws_fft_plan_find(const ws_fft_key_t* key, ws_fft_plan_t* out_plan) {
  if (ws_fft_cache_find(key, out_plan)) return WS_OK;
  ws_batch_issue();
  ws_recording_t* recording = ws_recording_suspend();
  const ws_status_t status = create(key, out_plan);
  ws_recording_resume(recording);
  if (!status) ws_fft_cache_add(out_plan);
  return status;
}
