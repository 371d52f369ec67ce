// Fused functions through the public API, against plain loops.
#include "check.h"

enum { ROWS = 301, COLUMNS = 19 };

static int32_t values[ROWS][COLUMNS], weights[COLUMNS];

// x += k * weights; the result is each row's sum of x, plus 1.
static ws_fusion_t* describe(ws_array_t* weight_array) {
  ws_fusion_t* fusion;
  ws_term_t x, k, w, one, step, sums, result;
  OK(ws_fusion_create("update", &fusion));
  OK(ws_fusion_array(fusion, WS_INT32, 2, &x));
  OK(ws_fusion_number(fusion, ws_value_int(0), &k));
  OK(ws_fusion_constant(fusion, ws_value_array(weight_array), &w));
  OK(ws_fusion_constant(fusion, ws_value_int(1), &one));
  OK(ws_fusion_apply(fusion, WS_OP_MULTIPLY, 2, (ws_term_t[]){k, w}, &step));
  OK(ws_fusion_apply_into(fusion, WS_OP_ADD, 2, (ws_term_t[]){x, step}, x));
  OK(ws_fusion_reduce(fusion, WS_REDUCE_SUM, x,
                      &WS_DESC(ws_reduce_desc_t, .axis_count = 1, .axes = (int64_t[]){1}), &sums));
  OK(ws_fusion_apply(fusion, WS_OP_ADD, 2, (ws_term_t[]){sums, one}, &result));
  const ws_dtype_t* dtype;
  int ndim;
  OK(ws_fusion_describe(fusion, result, &dtype, &ndim));
  CHECK(dtype == WS_INT64 && ndim == 1);

  REFUSED(ws_fusion_apply(fusion, WS_OP_ABS, 1, (ws_term_t[]){99}, &step), WS_ERROR_VALUE, "99");
  REFUSED(ws_fusion_assign(fusion, k, x), WS_ERROR_TYPE, "must be an array");
  REFUSED(ws_fusion_call(fusion, 0, NULL, 0, NULL), WS_ERROR_VALUE, "ws_fusion_finish");
  OK(ws_fusion_finish(fusion, 1, &result));
  REFUSED(ws_fusion_cast(fusion, x, WS_INT8, &step), WS_ERROR_VALUE, "finished");
  return fusion;
}

static void test_update(void) {
  ws_array_t *x = upload(WS_INT32, 2, (int64_t[]){ROWS, COLUMNS}, values), *sums;
  ws_array_t* w = upload(WS_INT32, 1, (int64_t[]){COLUMNS}, weights);
  ws_fusion_t* fusion = describe(w);
  const ws_value_t arguments[] = {ws_value_array(x), ws_value_int(3)};
  REFUSED(ws_fusion_call(fusion, 2, (ws_value_t[]){ws_value_array(w), ws_value_int(3)}, 1, &sums),
          WS_ERROR_TYPE, "argument 1 of update must be a 2-dimensional int32 array");
  REFUSED(ws_fusion_call(fusion, 2, (ws_value_t[]){arguments[0], ws_value_float(3)}, 1, &sums),
          WS_ERROR_TYPE, "float64 number");
  ws_array_release(w);

  size_t steps;
  OK(ws_fusion_count_steps(fusion, 2, arguments, &steps));
  CHECK(steps == 1);
  OK(ws_fusion_call(fusion, 2, arguments, 1, &sums));
  static int32_t updated[ROWS][COLUMNS];
  int64_t host[ROWS];
  OK(ws_array_get(x, updated, NULL));
  OK(ws_array_get(sums, host, NULL));
  for (int i = 0; i < ROWS; i++) {
    for (int k = 0; k < COLUMNS; k++) {
      CHECK(updated[i][k] == values[i][k] + 3 * weights[k]);
      host[i] -= updated[i][k];
    }
    CHECK(host[i] == 1);
  }
  ws_array_release(sums);
  ws_array_release(x);
  ws_fusion_release(fusion);
}

// Planning a long chain takes neither a deep stack nor one long kernel.
static void test_long_chain(void) {
  ws_fusion_t* fusion;
  ws_term_t x;
  OK(ws_fusion_create(NULL, &fusion));
  OK(ws_fusion_array(fusion, WS_INT32, 1, &x));
  for (int i = 0; i < 100000; i++) OK(ws_fusion_apply(fusion, WS_OP_NEGATIVE, 1, &x, &x));
  OK(ws_fusion_finish(fusion, 1, &x));
  ws_array_t* w = upload(WS_INT32, 1, (int64_t[]){COLUMNS}, weights);
  size_t steps;
  OK(ws_fusion_count_steps(fusion, 1, (ws_value_t[]){ws_value_array(w)}, &steps));
  CHECK(steps > 100000 / 200 && steps < 100000 / 100);
  ws_array_release(w);
  ws_fusion_release(fusion);
}

int main(void) {
  for (int k = 0; k < COLUMNS; k++) {
    weights[k] = (int32_t)pick(100);
    for (int i = 0; i < ROWS; i++) values[i][k] = (int32_t)pick(2000) - 1000;
  }
  test_long_chain();
  on_every_device(test_update);
  return 0;
}
