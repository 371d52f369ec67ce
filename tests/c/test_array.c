// Arrays through the public API, against plain loops.
#include <pthread.h>

#include "check.h"

enum { SIDE = 70, AREA = SIDE * SIDE };

static ws_array_t* counting_square(void) {
  static int32_t values[AREA];
  for (int i = 0; i < AREA; i++) values[i] = i;
  return upload(WS_INT32, 2, (int64_t[]){SIDE, SIDE}, values);
}

static void test_adding_a_transpose_in_place(void) {
  ws_array_t *x = counting_square(), *turned;
  OK(ws_array_transpose(x, 0, NULL, &turned));
  OK(ws_op_apply_into(WS_OP_ADD, 2, (ws_value_t[]){ws_value_array(x), ws_value_array(turned)}, x));
  int32_t host[SIDE][SIDE];
  OK(ws_array_get(x, host, NULL));
  for (int i = 0; i < SIDE; i++)
    for (int k = 0; k < SIDE; k++) CHECK(host[i][k] == (i + k) * (SIDE + 1));
  ws_array_release(turned);
  ws_array_release(x);
}

static void test_slices_and_files(void) {
  ws_array_t *x, *view, *loaded;
  OK(ws_array_arange(&WS_DESC(ws_array_desc_t, .dtype = WS_INT16), ws_value_int(0),
                     ws_value_int(10), ws_value_int(1), &x));
  const ws_index_t index = ws_index_slice(8, WS_OMITTED, -3);
  OK(ws_array_index(x, 1, &index, &view));
  ws_array_release(x);  // the view keeps the memory
  OK(ws_npy_save("test_array.npy", view));
  OK(ws_npy_load("test_array.npy", NULL, &loaded));
  int16_t host[3];
  CHECK(ws_array_dtype(loaded) == WS_INT16 && ws_array_size(loaded) == 3);
  OK(ws_array_get(loaded, host, NULL));
  CHECK(host[0] == 8 && host[1] == 5 && host[2] == 2);
  ws_array_release(loaded);
  ws_array_release(view);
}

static void test_snippet(void) {
  ws_elementwise_t* split;
  OK(ws_elementwise_create(
      &WS_DESC(ws_elementwise_desc_t, .inputs = "T x, T d", .outputs = "T q, float32 r",
               .body = "q = x / d; r = abs(-0.5f) * (x % d)"),
      &split));
  ws_array_t *x = counting_square(), *outputs[2] = {NULL, NULL};
  OK(ws_elementwise_call(split, 2, (ws_value_t[]){ws_value_array(x), ws_value_int(7)}, 2, outputs));
  ws_elementwise_release(split);
  int32_t quotients[AREA];
  float rests[AREA];
  OK(ws_array_get(outputs[0], quotients, NULL));
  OK(ws_array_get(outputs[1], rests, NULL));
  for (int i = 0; i < AREA; i++) CHECK(quotients[i] == i / 7 && rests[i] == 0.5f * (float)(i % 7));
  ws_array_release(outputs[0]);
  ws_array_release(outputs[1]);
  ws_array_release(x);
}

enum { THREADS = 4, ROUNDS = 50 };

static void* count_up(void* array) {
  ws_stream_t* stream;
  OK(ws_stream_create(ws_array_device(array), &stream));
  OK(ws_stream_push(stream));
  ws_array_t* own;
  OK(ws_array_convert(array, &WS_DESC(ws_array_desc_t, .order = WS_ROW_MAJOR), WS_COPY_ALWAYS,
                      &own));
  for (int i = 0; i < ROUNDS; i++) {
    ws_array_t* next;
    OK(ws_op_apply(WS_OP_ADD, 2, (ws_value_t[]){ws_value_array(own), ws_value_int(1)}, &next));
    ws_array_release(own);
    own = next;
  }
  OK(ws_stream_pop(stream));
  ws_stream_release(stream);
  return own;
}

static void test_threads_on_their_own_streams(void) {
  ws_array_t* x = counting_square();
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, count_up, x) == 0);
  for (int i = 0; i < THREADS; i++) {
    void* result;
    int32_t host[AREA];
    CHECK(pthread_join(threads[i], &result) == 0);
    OK(ws_array_get(result, host, NULL));
    for (int k = 0; k < AREA; k++) CHECK(host[k] == k + ROUNDS);
    ws_array_release(result);
  }
  ws_array_release(x);
}

static void test_bad_input(void) {
  ws_array_t *x = counting_square(), *out = NULL;
  const ws_value_t pair[] = {ws_value_array(x), ws_value_float(2)};
  REFUSED(ws_array_empty(NULL, &out), WS_ERROR_VALUE, "NULL");
  REFUSED(ws_array_empty(&(ws_array_desc_t){0}, &out), WS_ERROR_VALUE, "struct_size");
  REFUSED(ws_array_empty(&WS_DESC(ws_array_desc_t, .ndim = 2), &out), WS_ERROR_VALUE, "NULL");
  REFUSED(ws_array_empty(&WS_DESC(ws_array_desc_t, .ndim = 65), &out), WS_ERROR_VALUE, "64");
  REFUSED(ws_array_empty(
              &WS_DESC(ws_array_desc_t, .ndim = 1, .shape = (int64_t[]){INT64_C(1) << 50}), &out),
          WS_ERROR_MEMORY, "allowed");
  REFUSED(ws_op_apply((ws_op_t)9999, 2, pair, &out), WS_ERROR_VALUE, "9999");
  REFUSED(ws_op_apply(WS_OP_ADD, 1, pair, &out), WS_ERROR_TYPE, "2 inputs");
  REFUSED(ws_op_apply(WS_OP_ABS, 1, (ws_value_t[]){ws_value_array(NULL)}, &out), WS_ERROR_VALUE,
          "NULL");
  REFUSED(ws_op_apply(WS_OP_ABS, 1, (ws_value_t[]){ws_value_local_memory(4)}, &out), WS_ERROR_TYPE,
          "operand");
  REFUSED(ws_op_apply_into(WS_OP_ADD, 2, pair, x), WS_ERROR_TYPE, "float64");
  REFUSED(ws_array_get(x, NULL, NULL), WS_ERROR_VALUE, "NULL");
  REFUSED(ws_array_transpose(x, 2, (int64_t[]){0, 2}, &out), WS_ERROR_AXIS, "axis 2");
  REFUSED(ws_npy_load("no such file.npy", NULL, &out), WS_ERROR_NO_FILE, "no such file.npy");
  CHECK(out == NULL);
  ws_array_release(x);
}

// Programs built with other releases pass shorter or longer descriptors.
static void test_descriptors_can_grow(void) {
  ws_array_t* x;
  const ws_array_desc_t older = {
      .struct_size = offsetof(ws_array_desc_t, ndim), .dtype = WS_INT8, .ndim = -1};
  OK(ws_array_empty(&older, &x));
  CHECK(ws_array_ndim(x) == 0 && ws_array_dtype(x) == WS_INT8);
  ws_array_release(x);
  struct {
    ws_array_desc_t known;
    int64_t added;
  } newer = {{.struct_size = sizeof newer, .dtype = WS_INT8}, 0};
  OK(ws_array_empty(&newer.known, &x));
  ws_array_release(x);
  newer.added = 1;
  REFUSED(ws_array_empty(&newer.known, &x), WS_ERROR_VALUE, "upgrade");
}

static void test_all(void) {
  test_adding_a_transpose_in_place();
  test_slices_and_files();
  test_snippet();
  test_threads_on_their_own_streams();
  test_bad_input();
  test_descriptors_can_grow();
}

int main(void) {
  on_every_device(test_all);
  char* report;
  OK(ws_info_report(WS_REPORT_TEXT, &report));
  CHECK(strstr(report, "cpu: available") && strstr(report, "cuda: ") && strstr(report, "opencl: "));
  ws_string_free(report);
  return 0;
}
