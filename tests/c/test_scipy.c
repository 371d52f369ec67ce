// Sparse products, images and recursive filters through their public headers.
#include <warpsmith/image.h>
#include <warpsmith/signal.h>
#include <warpsmith/sparse.h>

#include "check.h"

static void release_all(size_t count, ws_array_t** arrays) {
  for (size_t i = 0; i < count; i++) ws_array_release(arrays[i]);
}

// Releases the array.
static bool holds(ws_array_t* array, const void* expected) {
  char values[64];
  OK(ws_array_get(array, values, NULL));
  const size_t size = (size_t)ws_array_size(array) * ws_dtype_size(ws_array_dtype(array));
  ws_array_release(array);
  return memcmp(values, expected, size) == 0;
}

static void test_sparse(void) {
  ws_array_t* data = upload(WS_FLOAT32, 1, (int64_t[]){3}, (float[]){1, 2, 4});
  ws_array_t* indices = upload(WS_INT32, 1, (int64_t[]){3}, (int32_t[]){2, 2, 0});
  ws_array_t *indptr = upload(WS_INT64, 1, (int64_t[]){4}, (int64_t[]){0, 2, 2, 3}), *y;
  ws_csr_t matrix = WS_DESC(ws_csr_t, .data = data, .indices = indices, .indptr = indptr);
  OK(ws_csr_matmul(&matrix, data, &y));
  CHECK(holds(y, (float[]){12, 0, 4}));
  OK(ws_csr_sum_rows(&matrix, &y));
  CHECK(holds(y, (float[]){3, 0, 4}));
  ws_array_t* parts[3];
  OK(ws_csr_multiply(&matrix, &matrix, INT32_MAX, parts));
  CHECK(!parts[0]);  // a column repeats, and a dense row would be too long
  REFUSED(ws_csr_multiply(&matrix, &matrix, 2, parts), WS_ERROR_VALUE, "right sparse matrix");
  OK(ws_array_set(indices, (int32_t[]){0, 2, 0}, NULL));
  OK(ws_csr_multiply(&matrix, &matrix, 3, parts));
  CHECK(holds(parts[0], (float[]){9, 2, 4, 8}) && holds(parts[1], (int32_t[]){0, 2, 0, 2}));
  CHECK(holds(parts[2], (int32_t[]){0, 2, 2, 4}));
  matrix.indices = indptr;
  REFUSED(ws_csr_matmul(&matrix, data, &y), WS_ERROR_VALUE, "4 indices for 3 entries");
  release_all(3, (ws_array_t*[]){data, indices, indptr});
}

static void test_images(void) {
  ws_array_t* x = upload(WS_FLOAT32, 1, (int64_t[]){4}, (float[]){1, 0, 2, 4});
  ws_array_t *ones = upload(WS_FLOAT32, 1, (int64_t[]){3}, (float[]){1, 1, 1}), *y, *count;
  ws_array_t* points = upload(WS_FLOAT32, 2, (int64_t[]){1, 2}, (float[]){0.5F, 2.25F});
  ws_filter_desc_t filter = WS_DESC(ws_filter_desc_t, .weights = ones);
  OK(ws_image_filter(x, &filter, &y));
  CHECK(holds(y, (float[]){2, 3, 6, 10}));
  OK(ws_image_filter_pair(x, &filter, &filter, &y));
  CHECK(holds(y, (float[]){7, 11, 19, 26}));
  filter.filter = WS_WINDOW_RANK;
  filter.rank = 3;
  REFUSED(ws_image_filter(x, &filter, &y), WS_ERROR_VALUE, "rank from 0 to 2");
  OK(ws_image_resample(x, &WS_DESC(ws_resample_desc_t, .coordinates = points, .order = 1), &y));
  CHECK(holds(y, (float[]){0.5F, 2.5F}));
  OK(ws_image_label(x, (bool[]){true, true, true}, &y, &count));
  CHECK(holds(y, (int32_t[]){1, 0, 2, 2}) && holds(count, (int32_t[]){2}));
  release_all(3, (ws_array_t*[]){x, ones, points});
}

static void test_signals(void) {
  ws_array_t* x = upload(WS_FLOAT32, 3, (int64_t[]){1, 3, 1}, (float[]){8, 0, 0});
  ws_array_t* halving = upload(WS_FLOAT32, 3, (int64_t[]){1, 2, 2}, (float[]){1, 0, 1, -0.5F});
  ws_array_t *state = upload(WS_FLOAT32, 3, (int64_t[]){1, 1, 1}, (float[]){0}), *y, *last;
  OK(ws_signal_filter(x, halving, state, &y, &last));
  CHECK(holds(y, (float[]){8, 4, 2}) && holds(last, (float[]){1}));
  REFUSED(ws_signal_filter(x, halving, x, &y, &last), WS_ERROR_VALUE, "state of shape (1, 3, 1)");
  release_all(3, (ws_array_t*[]){x, halving, state});
}

int main(void) {
  on_every_device(test_sparse);
  on_every_device(test_images);
  on_every_device(test_signals);
  return 0;
}
