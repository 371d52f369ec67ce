// Matrix products through the public API, against plain loops.
#include "check.h"

static ws_array_t* random_matrices(int64_t count, int64_t rows, int64_t columns, float** out_host) {
  float* host = *out_host = malloc((size_t)(count * rows * columns) * sizeof *host);
  CHECK(host);
  for (int64_t i = 0; i < count * rows * columns; i++) host[i] = (float)(pick(7) - 3);
  return upload(WS_FLOAT32, 3, (int64_t[]){count, rows, columns}, host);
}

// b is given as the transpose of what is stored.
static void check_product(int64_t count, int64_t m, int64_t k, int64_t n) {
  float *left, *right, *result = malloc((size_t)(count * m * n) * sizeof *result);
  ws_array_t *a = random_matrices(count, m, k, &left),
             *stored = random_matrices(count, n, k, &right);
  ws_array_t *b, *c;
  OK(ws_array_transpose(stored, 3, (int64_t[]){0, 2, 1}, &b));
  OK(ws_matmul(a, b, NULL, &c));
  OK(ws_array_get(c, result, NULL));
  for (int64_t at = 0; at < count * m * n; at++) {
    const float *row = left + at / n * k, *column = right + (at / (m * n) * n + at % n) * k;
    float sum = 0;
    for (int64_t i = 0; i < k; i++) sum += row[i] * column[i];
    CHECK(result[at] == sum);
  }
  ws_array_t* arrays[] = {a, stored, b, c};
  for (int i = 0; i < 4; i++) ws_array_release(arrays[i]);
  free(left);
  free(right);
  free(result);
}

// Consumes the array.
static void check_values(ws_array_t* array, int ndim, int64_t count, const float* expected) {
  float host[16];
  CHECK(ws_array_ndim(array) == ndim && ws_array_size(array) == count);
  OK(ws_array_get(array, host, NULL));
  for (int64_t i = 0; i < count; i++) CHECK(host[i] == expected[i]);
  ws_array_release(array);
}

static void test_the_others(void) {
  ws_array_t *x = upload(WS_FLOAT32, 2, (int64_t[]){2, 2}, (float[]){1, 2, 3, 4}), *y;
  OK(ws_dot(x, x, &y));
  check_values(y, 2, 4, (float[]){7, 10, 15, 22});
  OK(ws_inner(x, x, &y));
  check_values(y, 2, 4, (float[]){5, 11, 11, 25});
  OK(ws_outer(x, x, &y));
  check_values(y, 2, 16, (float[]){1, 2, 3, 4, 2, 4, 6, 8, 3, 6, 9, 12, 4, 8, 12, 16});
  OK(ws_vdot(x, x, &y));
  check_values(y, 0, 1, (float[]){30});
  OK(ws_tensordot(x, x, 2, NULL, (int64_t[]){1, 0}, &y));
  check_values(y, 0, 1, (float[]){29});
  OK(ws_vecdot(x, x, -1, &y));
  OK(ws_vecdot_into(x, x, 0, y));
  REFUSED(ws_matmul_into(x, x, NULL, y), WS_ERROR_VALUE, "(2, 2)");
  check_values(y, 1, 2, (float[]){10, 20});

  REFUSED(ws_matmul(x, NULL, NULL, &y), WS_ERROR_VALUE, "NULL");
  REFUSED(ws_matmul(x, x, &WS_DESC(ws_matmul_desc_t, .dtype = WS_INT8), &y), WS_ERROR_TYPE, "int8");
  REFUSED(ws_tensordot(x, x, -1, NULL, NULL, &y), WS_ERROR_VALUE, "-1 axes");
  OK(ws_matmul_into(x, x, NULL, x));
  check_values(x, 2, 4, (float[]){7, 10, 15, 22});
}

static void test_device(void) {
  check_product(300, 4, 4, 4);
  check_product(2, 70, 7, 41);
  check_product(1, 3, 17001, 7);
  check_product(2, 1, 50, 9);
  check_product(2, 70, 65, 72);  // on the cpu, by a BLAS if there is one
  test_the_others();
}

int main(void) {
  on_every_device(test_device);
  return 0;
}
