// Scans through the public API, against plain loops.
#include "check.h"

enum { ROWS = 3001, COLUMNS = 37, SIZE = ROWS * COLUMNS };

static int32_t values[SIZE], results[SIZE];
static bool starts[SIZE];

static void test_built_in(ws_array_t* x) {
  static int64_t sums[ROWS + 1][COLUMNS];
  ws_array_t* y;
  OK(ws_scan(WS_SCAN_SUM, x,
             &WS_DESC(ws_scan_desc_t, .axis = (int64_t[]){-2}, .include_initial = true), &y));
  CHECK(ws_array_dtype(y) == WS_INT64 && ws_array_shape(y)[0] == ROWS + 1);
  OK(ws_array_get(y, sums, NULL));
  for (int k = 0; k < COLUMNS; k++) {
    CHECK(sums[0][k] == 0);
    for (int i = 0; i < ROWS; i++) CHECK(sums[i + 1][k] == sums[i][k] + values[i * COLUMNS + k]);
  }
  REFUSED(ws_scan_into(WS_SCAN_SUM, x, NULL, y), WS_ERROR_VALUE, "(3002, 37)");
  ws_array_release(y);

  OK(ws_scan(WS_SCAN_MIN, x, NULL, &y));
  OK(ws_array_get(y, results, NULL));
  for (int i = 0, least = INT32_MAX; i < SIZE; i++) {
    if (values[i] < least) least = values[i];
    CHECK(results[i] == least);
  }
  ws_array_release(y);

  const ws_scan_desc_t both = WS_DESC(ws_scan_desc_t, .exclusive = true, .include_initial = true);
  REFUSED(ws_scan(WS_SCAN_SUM, x, &both, &y), WS_ERROR_VALUE, "include_initial");
  REFUSED(ws_scan(WS_SCAN_MAX + 1, x, NULL, &y), WS_ERROR_VALUE, "no scan");
  REFUSED(ws_scan(WS_SCAN_SUM, NULL, NULL, &y), WS_ERROR_VALUE, "NULL");
}

// The latest value above a threshold: an operator that does not commute.
static void test_own(ws_array_t* x) {
  ws_scanner_t* latest;
  OK(ws_scanner_create(&WS_DESC(ws_scanner_desc_t, .inputs = "T x, T t", .output = "T y",
                                .map = "x > t ? x : 0", .combine = "b ? b : a", .identity = "0"),
                       &latest));
  ws_array_t *segments = upload(WS_BOOL, 2, ws_array_shape(x), starts), *y;
  OK(ws_scanner_call(latest, 2, (ws_value_t[]){ws_value_array(x), ws_value_int(990)},
                     &WS_DESC(ws_scan_desc_t, .exclusive = true, .segments = segments), &y));
  OK(ws_array_get(y, results, NULL));
  for (int i = 0, state = 0; i < SIZE; i++) {
    if (starts[i]) state = 0;
    CHECK(results[i] == state);
    if (values[i] > 990) state = values[i];
  }
  ws_array_release(y);
  ws_array_release(segments);
  ws_scanner_release(latest);
}

static void test_all(void) {
  ws_array_t* x = upload(WS_INT32, 2, (int64_t[]){ROWS, COLUMNS}, values);
  test_built_in(x);
  test_own(x);
  ws_array_release(x);
}

int main(void) {
  for (int i = 0; i < SIZE; i++) values[i] = (int32_t)pick(2000) - 1000, starts[i] = !pick(700);
  on_every_device(test_all);
  return 0;
}
