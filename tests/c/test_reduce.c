// Reductions through the public API, against plain loops.
#include "check.h"

enum { ROWS = 3001, COLUMNS = 37 };

static int32_t values[ROWS][COLUMNS];

static void test_built_in(ws_array_t* x) {
  ws_array_t *sums, *position;
  const ws_reduce_desc_t down =
      WS_DESC(ws_reduce_desc_t, .axis_count = 1, .axes = (int64_t[]){-2}, .keepdims = true);
  OK(ws_reduce(WS_REDUCE_SUM, x, &down, &sums));
  CHECK(ws_array_dtype(sums) == WS_INT64 && ws_array_ndim(sums) == 2);
  int64_t host[COLUMNS];
  OK(ws_array_get(sums, host, NULL));
  for (int k = 0; k < COLUMNS; k++) {
    for (int i = 0; i < ROWS; i++) host[k] -= values[i][k];
    CHECK(host[k] == 0);
  }
  ws_value_t found;
  OK(ws_reduce(WS_REDUCE_ARGMAX, x, NULL, &position));
  OK(ws_array_item(position, &found));
  CHECK(found.as.integer == 2000 * COLUMNS + 5);

  REFUSED(ws_reduce_into(WS_REDUCE_SUM, x, NULL, sums), WS_ERROR_VALUE, "(1, 37)");
  REFUSED(ws_reduce(WS_REDUCE_COUNT_NONZERO + 1, x, NULL, &sums), WS_ERROR_VALUE, "no reduction");
  REFUSED(ws_reduce(WS_REDUCE_SUM, NULL, NULL, &sums), WS_ERROR_VALUE, "NULL");
  REFUSED(ws_reduce(WS_REDUCE_SUM, x, &WS_DESC(ws_reduce_desc_t, .axis_count = 1), &sums),
          WS_ERROR_VALUE, "axis_count");
  REFUSED(ws_reduce(WS_REDUCE_MAX, x, &WS_DESC(ws_reduce_desc_t, .dtype = WS_INT8), &sums),
          WS_ERROR_TYPE, "no dtype");
  ws_array_release(position);
  ws_array_release(sums);
}

static void test_own(ws_array_t* x) {
  ws_reduction_t* bits;
  OK(ws_reduction_create(&WS_DESC(ws_reduction_desc_t, .inputs = "T x, T k", .output = "T s",
                                  .map = "x * k", .combine = "a ^ b", .identity = "0"),
                         &bits));
  ws_array_t* result;
  OK(ws_reduction_call(bits, 2, (ws_value_t[]){ws_value_array(x), ws_value_int(3)}, NULL, &result));
  int32_t host;
  OK(ws_array_get(result, &host, NULL));
  for (int i = 0; i < ROWS; i++)
    for (int k = 0; k < COLUMNS; k++) host ^= 3 * values[i][k];
  CHECK(host == 0);
  ws_array_release(result);
  ws_reduction_release(bits);
}

static void test_all(void) {
  ws_array_t* x = upload(WS_INT32, 2, (int64_t[]){ROWS, COLUMNS}, values);
  test_built_in(x);
  test_own(x);
  ws_array_release(x);
}

int main(void) {
  for (int i = 0; i < ROWS; i++)
    for (int k = 0; k < COLUMNS; k++) values[i][k] = (int32_t)pick(2000) - 1000;
  values[2000][5] = values[2999][0] = 1000;
  on_every_device(test_all);
  return 0;
}
