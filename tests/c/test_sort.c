// Sorting, searching and counting through the public API, against plain loops.
#include "check.h"

enum { COUNT = 70002, COLUMNS = 3, RANGE = 600, LEAST = -100 };

static int16_t keys[COUNT], sorted[COUNT];
static int64_t order[COUNT], counts[RANGE], found[COUNT];
static float rows[COUNT][COLUMNS], moved[COUNT][COLUMNS];

// Downloads the array and releases it.
static void fetch(ws_array_t* array, void* host) {
  OK(ws_array_get(array, host, NULL));
  ws_array_release(array);
}

static void test_sort(ws_array_t* x) {
  ws_array_t *result, *copy;
  OK(ws_argsort(x, -1, NULL, &result));
  fetch(result, found);
  CHECK(!memcmp(found, order, sizeof order));
  OK(ws_sort(x, 0, &WS_DESC(ws_sort_desc_t, .descending = true), &copy));
  OK(ws_array_get(copy, sorted, NULL));
  for (int i = 0; i < COUNT; i++) CHECK(sorted[i] == keys[order[COUNT - 1 - i]]);
  OK(ws_sort_in_place(copy, 0, NULL));
  OK(ws_array_get(copy, sorted, NULL));
  for (int i = 0; i < COUNT; i++) CHECK(sorted[i] == keys[order[i]]);

  OK(ws_searchsorted(copy, ws_value_int(LEAST), &WS_DESC(ws_search_desc_t, .right = true),
                     &result));
  fetch(result, found);
  CHECK(found[0] == counts[0]);
  OK(ws_lexsort(2, (ws_array_t*[]){x, x}, 0, NULL, &result));
  fetch(result, found);
  CHECK(!memcmp(found, order, sizeof order));
  ws_array_release(copy);

  REFUSED(ws_sort(x, 1, NULL, &result), WS_ERROR_AXIS, "1");
  REFUSED(ws_argsort(NULL, 0, NULL, &result), WS_ERROR_VALUE, "NULL");
  REFUSED(ws_lexsort(0, NULL, 0, NULL, &result), WS_ERROR_TYPE, "one key");
}

static void test_by_key(ws_array_t* x) {
  ws_array_t *payloads[] = {upload(WS_FLOAT32, 2, (int64_t[]){COUNT, COLUMNS}, rows), NULL},
             *sorted_keys, *results[2];
  OK(ws_sort_by_key(x, 1, payloads, NULL, &sorted_keys, results));
  fetch(sorted_keys, sorted);
  fetch(results[0], moved);
  for (int i = 0; i < COUNT; i++)
    CHECK(sorted[i] == keys[order[i]] && moved[i][COLUMNS - 1] == rows[order[i]][COLUMNS - 1]);
  REFUSED(ws_sort_by_key(x, 2, payloads, NULL, &sorted_keys, results), WS_ERROR_VALUE, "NULL");
  ws_array_release(payloads[0]);
}

static void test_counting(ws_array_t* x) {
  ws_array_t *values, *inverse, *tally, *result;
  OK(ws_unique(x, NULL, &values, NULL, &inverse, &tally));
  CHECK(ws_array_size(values) == RANGE);
  fetch(tally, found);
  CHECK(!memcmp(found, counts, sizeof counts));
  OK(ws_bincount(inverse, NULL, 0, &tally));
  fetch(tally, found);
  CHECK(!memcmp(found, counts, sizeof counts));
  fetch(inverse, found);
  for (int i = 0; i < COUNT; i++) CHECK(found[i] == keys[i] - LEAST);

  const double range[] = {LEAST, LEAST + RANGE};
  OK(ws_histogram(x, &WS_DESC(ws_histogram_desc_t, .bins = RANGE, .range = range), &tally, NULL));
  fetch(tally, found);
  CHECK(!memcmp(found, counts, sizeof counts));
  bool is_member = true;
  OK(ws_isin(ws_value_int(LEAST - 1), ws_value_array(values), false, &result));
  fetch(result, &is_member);
  CHECK(!is_member);
  ws_array_release(values);

  REFUSED(ws_bincount(x, NULL, 0, &result), WS_ERROR_VALUE, "-100");
  REFUSED(ws_histogram(x, &WS_DESC(ws_histogram_desc_t, .bins = -1), &result, NULL), WS_ERROR_VALUE,
          "-1 bins");
}

static void test_selection_and_segments(ws_array_t* x) {
  const int64_t ranks[] = {5, COUNT / 2}, starts[] = {7, 3, 900};
  ws_array_t *result, *positions = upload(WS_INT64, 1, (int64_t[]){3}, starts);
  OK(ws_partition(x, 2, ranks, &result));
  fetch(result, sorted);
  for (int i = 0; i < 2; i++) CHECK(sorted[ranks[i]] == keys[order[ranks[i]]]);
  REFUSED(ws_select_ranks(x, 2, (int64_t[]){5, 4}, &result), WS_ERROR_VALUE, "ascend");

  int64_t sums[] = {keys[7], 0, 0};
  for (int i = 3; i < COUNT; i++) sums[1 + (i >= 900)] += keys[i];
  OK(ws_reduce_at(WS_OP_ADD, x, positions, 0, WS_INT64, &result));
  fetch(result, found);
  CHECK(!memcmp(found, sums, sizeof sums));
  REFUSED(ws_reduce_at(WS_OP_SUBTRACT, x, positions, 0, NULL, &result), WS_ERROR_TYPE, "subtract");
  REFUSED(ws_reduce_at(WS_OP_ADD, positions, positions, 0, NULL, &result), WS_ERROR_INDEX, "900");
  ws_array_release(positions);
}

// The edges are bfloat16, which holds these integers.
static void test_points(ws_array_t* x) {
  const int ends[] = {-64, 0, 64};
  uint16_t bits[3];
  int64_t expected[4] = {0};
  for (int i = 0; i < 3; i++) {
    uint16_t halves[2];
    memcpy(halves, &(float){(float)ends[i]}, sizeof halves);
    bits[i] = halves[1];
    CHECK(ws_value_typed(WS_BFLOAT16, &bits[i]).as.real == ends[i]);
  }
  for (int i = 0; i < COUNT; i++) expected[keys[i] < 0 ? 0 : 3] += abs(keys[i]) <= 64;
  ws_array_t *edges = upload(WS_BFLOAT16, 1, (int64_t[]){3}, bits), *result;
  OK(ws_histogramdd(2, (ws_array_t*[]){x, x}, (ws_array_t*[]){edges, edges}, NULL, &result));
  fetch(result, found);
  CHECK(!memcmp(found, expected, sizeof expected));
  REFUSED(
      ws_histogramdd(2, (ws_array_t*[]){x, edges}, (ws_array_t*[]){edges, edges}, NULL, &result),
      WS_ERROR_VALUE, "one length");
  ws_array_release(edges);
}

static void test_all(void) {
  ws_array_t* x = upload(WS_INT16, 1, (int64_t[]){COUNT}, keys);
  test_sort(x);
  test_by_key(x);
  test_counting(x);
  test_selection_and_segments(x);
  test_points(x);
  ws_array_release(x);
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    keys[i] = (int16_t)(LEAST + pick(RANGE));
    counts[keys[i] - LEAST]++;
    for (int k = 0; k < COLUMNS; k++) rows[i][k] = (float)(i * COLUMNS + k);
  }
  int64_t next[RANGE] = {0};
  for (int i = 1; i < RANGE; i++) next[i] = next[i - 1] + counts[i - 1];
  for (int i = 0; i < COUNT; i++) order[next[keys[i] - LEAST]++] = i;
  on_every_device(test_all);
  return 0;
}
