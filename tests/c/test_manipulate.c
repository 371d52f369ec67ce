// Joining, rearranging, statistics and DLPack, through the C API.
#include <math.h>
#include <warpsmith/dlpack.h>
#include <warpsmith/statistics.h>

#include "check.h"

#define INTEGERS(...) ((int64_t[]){__VA_ARGS__})
// The call makes an array of these floats in `made`.
#define GIVES(call, ...)                                                  \
  do {                                                                    \
    ws_array_t* made;                                                     \
    OK(call);                                                             \
    expect(made, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__})); \
  } while (0)

static void expect(ws_array_t* array, const float* values, size_t size) {
  float host[16];
  CHECK(ws_array_dtype(array) == WS_FLOAT32 &&
        (size_t)ws_array_size(array) * sizeof(float) == size);
  OK(ws_array_get(array, host, NULL));
  for (size_t i = 0; i < size / sizeof(float); i++) CHECK(fabsf(host[i] - values[i]) < 1e-5f);
  ws_array_release(array);
}

static void test_rearranging(void) {
  ws_array_t *x = upload(WS_FLOAT32, 2, INTEGERS(2, 2), (float[]){1, 2, 3, 4}), *result;
  ws_array_t* pair[] = {x, x};
  GIVES(ws_array_flip(x, 0, NULL, &made), 4, 3, 2, 1);
  GIVES(ws_array_matrix_transpose(x, &made), 1, 3, 2, 4);
  GIVES(ws_array_diagonal(x, 0, 0, -1, &made), 1, 4);
  GIVES(ws_array_concat(2, pair, 1, NULL, &made), 1, 2, 1, 2, 3, 4, 3, 4);
  GIVES(ws_array_stack(2, pair, 0, NULL, &made), 1, 2, 3, 4, 1, 2, 3, 4);
  GIVES(ws_array_roll(x, 2, INTEGERS(INT64_MIN, INT64_MAX), NULL, &made), 2, 3, 4, 1);
  GIVES(ws_array_tile(x, 1, INTEGERS(2), &made), 1, 2, 1, 2, 3, 4, 3, 4);
  GIVES(ws_array_pad(x, INTEGERS(0, 0, 0, 3), WS_PAD_REFLECT, NULL, &made), 1, 2, 1, 2, 1, 3, 4, 3,
        4, 3);
  GIVES(ws_array_tril(x, INT64_MIN, &made), 0, 0, 0, 0);
  GIVES(ws_array_diff(x, 1, 0, &made), 2, 2);
  REFUSED(ws_array_concat(0, NULL, 0, NULL, &result), WS_ERROR_VALUE, "at least one");
  REFUSED(ws_array_stack(2, (ws_array_t*[]){x, NULL}, 0, NULL, &result), WS_ERROR_VALUE, "NULL");
  REFUSED(ws_array_squeeze(x, 1, INTEGERS(0), &result), WS_ERROR_VALUE, "not 1");
  REFUSED(ws_array_expand_dims(x, 1, INTEGERS(3), &result), WS_ERROR_AXIS, "axis 3");
  REFUSED(ws_array_pad(x, INTEGERS(0, INT64_MAX, 0, 0), WS_PAD_EDGE, NULL, &result), WS_ERROR_VALUE,
          "cannot pad");
  ws_array_release(x);
}

static void test_statistics(void) {
  ws_array_t *x = upload(WS_FLOAT32, 1, INTEGERS(3), (float[]){3, NAN, -4}), *result;
  GIVES(ws_reduce_without_nan(WS_REDUCE_STD, x, NULL, &made), 3.5f);
  REFUSED(ws_reduce_without_nan(WS_REDUCE_ANY, x, NULL, &result), WS_ERROR_VALUE, "NaNs");
  REFUSED(ws_reduce_without_nan(WS_REDUCE_VAR, x,
                                &WS_DESC(ws_reduce_desc_t, .axis_count = 1, .axes = INTEGERS(1)),
                                &result),
          WS_ERROR_AXIS, "axis 1");
  const ws_value_t zero = ws_value_int(0);
  OK(ws_op_apply_into(WS_OP_NAN_TO_NUM, 4, (ws_value_t[]){ws_value_array(x), zero, zero, zero}, x));
  GIVES(ws_vector_norm(x, 2, NULL, &made), 5);
  ws_array_release(x);
}

// DLPack's DLManagedTensor.
typedef struct tensor_t {
  void* data;
  int32_t device[2], ndim;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;
  uint64_t byte_offset;
  void* context;
  void (*deleter)(struct tensor_t*);
} tensor_t;

static void count_deletion(tensor_t* tensor) { ++*(int*)tensor->context; }

static void test_foreign_tensors(void) {
  const ws_dlpack_desc_t desc = WS_DESC(ws_dlpack_desc_t, .is_unversioned = true);
  float host[] = {1, 2, 3};
  int deletions = 0;
  tensor_t tensor = {host,       {1, 0},        1, 2, 24, 1, INTEGERS(2), INTEGERS(INT64_MAX), 8,
                     &deletions, count_deletion};
  ws_array_t* result;
  REFUSED(ws_dlpack_import(&tensor, &desc, &result), WS_ERROR_TYPE, "24 bits");
  tensor.bits = 32;
  REFUSED(ws_dlpack_import(&tensor, &desc, &result), WS_ERROR_VALUE, "strides");
  tensor.strides[0] = -2;
  CHECK(deletions == 0);
  GIVES(ws_dlpack_import(&tensor, &desc, &made), 3, 1);
  CHECK(deletions == 1);
}

static void test_own_tensors(void) {
  ws_array_t* x = upload(WS_FLOAT32, 1, INTEGERS(2), (float[]){1, 2});
  void *taken, *left;
  OK(ws_dlpack_export(x, NULL, &taken));
  OK(ws_dlpack_export(x, NULL, &left));
  ws_array_release(x);
  ws_dlpack_delete(left, false);
  GIVES(ws_dlpack_import(taken, NULL, &made), 1, 2);
}

int main(void) {
  on_every_device(test_rearranging);
  on_every_device(test_statistics);
  on_every_device(test_own_tensors);
  test_foreign_tensors();
  return 0;
}
