// The plans that were used last, within a bound on their number and on their tables' bytes.
#include <string.h>

#include "ops/fft/plan.h"
#include "runtime/memory/pool.h"

enum { MAX_PLANS = 64, MAX_BYTES = 256 << 20 };

static ws_mutex_t lock = WS_MUTEX_INIT;
static ws_fft_plan_t plans[MAX_PLANS];  // the latest first
static int count;

// Moves the first `places` plans back by one, and puts this one in front.
static void put_first(ws_fft_plan_t plan, int places) {
  memmove(plans + 1, plans, (size_t)places * sizeof *plans);
  plans[0] = plan;
  ws_buffer_retain(plan.tables);
}

bool ws_fft_cache_find(const ws_fft_key_t* key, ws_fft_plan_t* out_plan) {
  ws_mutex_lock(&lock);
  int place = 0;
  while (place < count && memcmp(&plans[place].key, key, sizeof *key) != 0) place++;
  const bool is_found = place < count;
  if (is_found) put_first(*out_plan = plans[place], place);
  ws_mutex_unlock(&lock);
  return is_found;
}

// The latest plan stays, however large it is.
void ws_fft_cache_add(const ws_fft_plan_t* plan) {
  ws_buffer_t* dropped[MAX_PLANS];
  int kept = 0, dropped_count = 0;
  ws_pool_set_holder(ws_fft_cache_clear);
  ws_mutex_lock(&lock);
  for (int64_t bytes = plan->tables->size; kept < WS_MIN(count, MAX_PLANS - 1); kept++)
    if ((bytes += plans[kept].tables->size) > MAX_BYTES) break;
  while (count > kept) dropped[dropped_count++] = plans[--count].tables;
  put_first(*plan, count++);
  ws_mutex_unlock(&lock);
  while (dropped_count) ws_buffer_release(dropped[--dropped_count]);
}

void ws_fft_cache_clear(const ws_device_t* device) {
  ws_buffer_t* dropped[MAX_PLANS];
  int kept = 0, dropped_count = 0;
  ws_mutex_lock(&lock);
  for (int place = 0; place < count; place++) {
    if (device && plans[place].key.device != device)
      plans[kept++] = plans[place];
    else
      dropped[dropped_count++] = plans[place].tables;
  }
  count = kept;
  ws_mutex_unlock(&lock);
  while (dropped_count) ws_buffer_release(dropped[--dropped_count]);
}
