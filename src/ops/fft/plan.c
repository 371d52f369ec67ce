#include "ops/fft/plan.h"

#include <math.h>

#include "runtime/queue/submit.h"

static const long double quarter_turn = 1.57079632679489661923132169163975144L;

// A table under construction. Without data, it only counts.
typedef struct table_t {
  void* data;
  bool is_double;
  int64_t count;
} table_t;

static void put(table_t* table, long double real, long double imag) {
  const int64_t at = 2 * table->count++;
  if (!table->data) return;
  if (table->is_double)
    ((double*)table->data)[at] = (double)real, ((double*)table->data)[at + 1] = (double)imag;
  else
    ((float*)table->data)[at] = (float)real, ((float*)table->data)[at + 1] = (float)imag;
}

// Appends exp(-2 pi i k / n) - less, for k from 0 below n. Quarter turns are exact.
static void put_root(table_t* table, int64_t k, int64_t n, int less) {
  long double cosine = 1, sine = 0;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a plan has at least one point
  const int64_t quarters = (8 * k + n) / (2 * n);
  if (table->data) {
    const long double angle = quarter_turn * (long double)(4 * k - quarters * n) / (long double)n;
    cosine = table->is_double ? cosl(angle) : cos((double)angle);
    sine = table->is_double ? sinl(angle) : sin((double)angle);
  }
  const long double cycle[] = {cosine, -sine, -cosine, sine};
  put(table, cycle[quarters % 4] - less, cycle[(quarters + 1) % 4]);
}

static void put_stages(table_t* table, const ws_fft_factors_t* radices) {
  int64_t done = 1;
  for (int stage = 0; stage < radices->count; done *= radices->items[stage++]) {
    const int radix = radices->items[stage];
    for (int i = 0; i < radix; i++) put_root(table, i, radix, 0);
    for (int i = 1; i < radix; i++)
      for (int64_t within = 0; within < done; within++)
        put_root(table, i * within, done * radix, 0);
  }
}

// The chirp is exp(-pi i k^2 / n), and the filter its conjugate, for k on both sides of zero.
static void put_bluestein(table_t* table, ws_fft_plan_t* plan) {
  const int64_t n = plan->key.points;
  plan->chirp = table->count;
  for (int64_t k = 0; k < n; k++) put_root(table, k * k % (2 * n), 2 * n, 0);
  plan->filter = table->count;
  for (int64_t i = 0; i < plan->length; i++) {
    const int64_t k = WS_MIN(i, plan->length - i), at = 2 * (plan->chirp + k);
    if (k >= n || !table->data)
      put(table, 0, 0);
    else if (table->is_double)
      put(table, ((double*)table->data)[at], -((double*)table->data)[at + 1]);
    else
      put(table, ((float*)table->data)[at], -((float*)table->data)[at + 1]);
  }
}

static void put_tables(table_t* table, ws_fft_plan_t* plan) {
  for (int pass = 0; pass < plan->passes.count; pass++) {
    const ws_fft_factors_t radices = ws_fft_stages(plan->key.device, plan->passes.items[pass]);
    plan->roots[pass] = table->count;
    put_stages(table, &radices);
  }
  if (plan->passes.count > 1) {
    plan->fine_bits = ws_log2_up((uint64_t)plan->length) / 2;
    const int64_t step = INT64_C(1) << plan->fine_bits;
    plan->coarse = table->count;
    for (int64_t k = 0; k < plan->length; k += step) put_root(table, k, plan->length, 0);
    plan->fine = table->count;
    for (int64_t k = 0; k < step; k++) put_root(table, k, plan->length, 1);
  }
  plan->halves = table->count;
  for (int64_t k = 0; plan->key.is_halved && k <= plan->length; k++)
    put_root(table, k, 2 * plan->length, 0);
  if (plan->length != plan->key.points) put_bluestein(table, plan);
}

int ws_fft_capacity(const ws_device_t* device, const ws_dtype_t* dtype) {
  if (device->backend->is_host) return 2048;
  // What a kernel may declare, less the spare places of kernels/fft/block.cl.
  const int64_t bytes = WS_MIN(device->target->max_shared, 48 << 10) - 1024;
  return (int)WS_MAX(bytes / dtype->size * 16 / 17 - 1, 64);
}

ws_fft_factors_t ws_fft_plan_passes(const ws_fft_key_t* key, int64_t length) {
  // Where a block's lines lie side by side, it needs several to use all that it fetches.
  const int capacity = ws_fft_capacity(key->device, key->dtype);
  const int several = key->device->backend->is_host ? capacity : capacity / (32 / key->dtype->size);
  const bool is_whole = length <= (key->is_across ? several : capacity);
  return ws_fft_passes(length, is_whole ? capacity : WS_MAX(several, 64));
}

ws_status_t ws_fft_plan_create(const ws_fft_key_t* key, ws_fft_plan_t* out_plan) {
  ws_fft_plan_t plan = {.key = *key, .length = key->points};
  if (!ws_fft_is_smooth(key->points)) plan.length = ws_fft_padded_length(key->points);
  plan.passes = ws_fft_plan_passes(key, plan.length);

  table_t table = {.is_double = key->dtype->has_float64};
  put_tables(&table, &plan);
  const int64_t bytes = WS_MAX(table.count, 1) * key->dtype->size;
  WS_TRY(ws_buffer_allocate(key->device, bytes, &plan.tables));
  table.count = 0;
  table.data = ws_malloc((size_t)bytes);
  if (table.data) put_tables(&table, &plan);
  const ws_status_t status =
      table.data ? ws_submit_upload(plan.tables, 0, table.data, bytes) : WS_FAIL_HOST_MEMORY();
  free(table.data);
  if (status)
    ws_buffer_release(plan.tables);
  else
    *out_plan = plan;
  return status;
}
