// Indexing by arrays through the public API, against plain loops.
#include "check.h"

enum { ROWS = 701, COLUMNS = 13, PICKS = 2000 };

static int32_t values[ROWS][COLUMNS], results[PICKS][COLUMNS];
static int64_t positions[PICKS];
static bool mask[ROWS][COLUMNS];

static void test_mask(ws_array_t* x) {
  static int64_t found[ROWS * COLUMNS][2];
  ws_array_t *picks = upload(WS_BOOL, 2, ws_array_shape(x), mask), *y, *where;
  const ws_index_t index = ws_index_array(picks);
  OK(ws_array_select(x, 1, &index, &y));
  OK(ws_argwhere(picks, &where));
  OK(ws_array_get(y, results, NULL));
  OK(ws_array_get(where, found, NULL));
  int count = 0;
  for (int i = 0; i < ROWS; i++)
    for (int k = 0; k < COLUMNS; k++) {
      if (!mask[i][k]) continue;
      CHECK(found[count][0] == i && found[count][1] == k);
      CHECK(results[count / COLUMNS][count % COLUMNS] == values[i][k]);
      count++;
    }
  CHECK(ws_array_size(y) == count);
  REFUSED(ws_array_assign_at(x, 1, &index, ws_value_array(where)), WS_ERROR_VALUE, "broadcast");
  ws_array_release(where);
  ws_array_release(y);
  ws_array_release(picks);
}

static void test_repeat(ws_array_t* x) {
  ws_array_t *counts = upload(WS_BOOL, 1, (int64_t[]){ROWS}, mask), *y;
  OK(ws_repeat(x, ws_value_array(counts), (int64_t[]){0}, &y));
  OK(ws_array_get(y, results, NULL));
  for (int i = 0, row = 0; i < ROWS; i++)
    if (mask[i / COLUMNS][i % COLUMNS]) CHECK(!memcmp(results[row++], values[i], sizeof values[i]));
  ws_array_release(y);
  ws_array_release(counts);
}

static void test_positions(ws_array_t* x) {
  ws_array_t *picks = upload(WS_INT64, 1, (int64_t[]){PICKS}, positions), *y;
  OK(ws_take(x, picks, (int64_t[]){0}, WS_BOUNDS_RAISE, &y));
  OK(ws_array_get(y, results, NULL));
  for (int i = 0; i < PICKS; i++)
    CHECK(!memcmp(results[i], values[positions[i]], sizeof values[0]));
  ws_array_release(y);
  REFUSED(ws_take(x, picks, (int64_t[]){1}, WS_BOUNDS_RAISE, &y), WS_ERROR_INDEX, "size 13");
  REFUSED(ws_take(x, picks, NULL, WS_BOUNDS_CLIP + 1, &y), WS_ERROR_VALUE, "bounds");
  REFUSED(ws_array_select(x, 1, (ws_index_t[]){ws_index_array(NULL)}, &y), WS_ERROR_VALUE, "NULL");

  const ws_index_t column[] = {ws_index_array(picks), ws_index_at(-1)};
  OK(ws_array_assign_at(x, 2, column, ws_value_array(picks)));
  OK(ws_array_get(x, results, NULL));
  for (int i = 0; i < PICKS; i++) CHECK(results[positions[i]][COLUMNS - 1] == positions[i]);
  ws_array_release(picks);
}

static void test_all(void) {
  ws_array_t* x = upload(WS_INT32, 2, (int64_t[]){ROWS, COLUMNS}, values);
  test_mask(x);
  test_repeat(x);
  test_positions(x);
  ws_array_release(x);
}

int main(void) {
  for (int i = 0; i < ROWS; i++)
    for (int k = 0; k < COLUMNS; k++) values[i][k] = (int32_t)pick(2000), mask[i][k] = pick(2);
  for (int i = 0; i < PICKS; i++) positions[i] = pick(ROWS);
  on_every_device(test_all);
  return 0;
}
