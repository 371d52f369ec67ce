// Transforms and factorisations through the public API, against values worked out by hand.
#include <math.h>

#include "check.h"

// Also releases the array.
static void check_values(ws_array_t* array, const float* expected, size_t count) {
  float actual[8];
  CHECK((size_t)ws_array_size(array) * ws_dtype_size(ws_array_dtype(array)) ==
        count * sizeof *actual);
  OK(ws_array_get(array, actual, NULL));
  for (size_t i = 0; i < count; i++) CHECK(fabsf(actual[i] - expected[i]) < 1e-5F);
  ws_array_release(array);
}

static void test_transforms(void) {
  const float signal[] = {1, 2, 3, 4};
  ws_array_t *x = upload(WS_FLOAT32, 1, (int64_t[]){4}, signal), *half, *back;
  OK(ws_fft(x, -1, &WS_DESC(ws_fft_desc_t, .kind = WS_FFT_FROM_REAL), &half));
  OK(ws_fft(half, 0, &WS_DESC(ws_fft_desc_t, .kind = WS_FFT_TO_REAL, .is_inverse = true), &back));
  check_values(half, (float[]){10, 0, -2, 2, -2, 0}, 6);
  check_values(back, signal, 4);
  REFUSED(ws_fft(x, 0, &WS_DESC(ws_fft_desc_t, .length = -1), &back), WS_ERROR_VALUE, "not -1");
  REFUSED(ws_fft(x, 0, &WS_DESC(ws_fft_desc_t, .norm = 7), &back), WS_ERROR_VALUE, "norm 7");
  ws_array_release(x);
  ws_fft_clear_plans(NULL);
}

static void test_factors(void) {
  ws_array_t *a = upload(WS_FLOAT32, 2, (int64_t[]){2, 2}, (float[]){4, 2, 2, 1}), *result;
  REFUSED(ws_inv(a, &result), WS_ERROR_VALUE, "Singular");
  REFUSED(ws_svd(a, false, &result, &result, NULL), WS_ERROR_VALUE, "NULL");
  OK(ws_svd(a, false, NULL, &result, NULL));
  check_values(result, (float[]){5, 0}, 2);
  OK(ws_array_set(a, (float[]){4, 2, 2, 2}, NULL));
  OK(ws_cholesky(a, &result));
  check_values(result, (float[]){2, 0, 1, 1}, 4);
  OK(ws_inv(a, &result));
  check_values(result, (float[]){0.5F, -0.5F, -0.5F, 1}, 4);
  ws_array_release(a);
}

int main(void) {
  on_every_device(test_transforms);
  on_every_device(test_factors);
  return 0;
}
