// Indexed snippets and raw memory through the public API, against plain loops.
#include "check.h"

enum { SIZE = 70001 };

static int32_t xs[SIZE], zs[SIZE], expected[SIZE];

static ws_indexed_t* make(const char* body, const char* preamble, const char* combine) {
  const ws_indexed_parameter_t parameters[] = {{"z", "int", WS_INT32, .is_pointer = true},
                                               {"x", "int", WS_INT32, .is_pointer = true},
                                               {"a", "short", .dtype = WS_INT16}};
  ws_indexed_t* indexed;
  OK(ws_indexed_create(
      &WS_DESC(ws_indexed_desc_t, .parameter_count = 3, .parameters = parameters, .body = body,
               .preamble = preamble, .option_count = 1, .options = (const char*[]){"-DSEVEN=7"},
               .result_type = combine ? "int" : NULL, .result_dtype = combine ? WS_INT32 : NULL,
               .combine = combine, .identity = combine ? "0" : NULL),
      &indexed));
  return indexed;
}

static void check_statement(const char* body, const char* preamble, bool is_aliased) {
  ws_array_t *x = upload(WS_INT32, 1, (int64_t[]){SIZE}, xs),
             *z = upload(WS_INT32, 1, (int64_t[]){SIZE}, xs);
  ws_indexed_t* indexed = make(body, preamble, NULL);
  const ws_value_t values[] = {ws_value_array(z), ws_value_array(is_aliased ? z : x),
                               ws_value_int(3)};
  OK(ws_indexed_run(indexed, NULL, 3, values));
  OK(ws_array_get(z, zs, NULL));
  CHECK(memcmp(zs, expected, sizeof zs) == 0);
  REFUSED(ws_indexed_run(indexed, NULL, 2, values), WS_ERROR_TYPE, "3 arguments");
  REFUSED(ws_indexed_reduce(indexed, NULL, 3, values, z), WS_ERROR_TYPE, "no result");
  ws_indexed_release(indexed);
  ws_array_release(x);
  ws_array_release(z);
}

// Runs the statement here too.
#define STATEMENT(preamble, is_aliased, ...)             \
  do {                                                   \
    memcpy(expected, xs, sizeof xs);                     \
    int32_t *z = expected, *x = (is_aliased) ? z : xs;   \
    const long n = SIZE, a = 3;                          \
    (void)x, (void)n, (void)a;                           \
    for (long i = 0; i < SIZE; i++) {                    \
      __VA_ARGS__;                                       \
    }                                                    \
    check_statement(#__VA_ARGS__, preamble, is_aliased); \
  } while (0)

#define SEVEN 7
#define DOUBLE(place) place *= 2

static void test_statements(void) {
  STATEMENT(NULL, false, if (x[i] > 500) continue; z[i] += (int)a * x[i] - SEVEN);
  STATEMENT(NULL, false, z[i] = x[i] - x[0] + x[n - 1 - i]);
  STATEMENT(NULL, true, z[i] = 1; z[i] += x[i]);
  STATEMENT("#define DOUBLE(place) place *= 2", false, DOUBLE(z[i]));
}

static void test_results(void) {
  ws_array_t *x = upload(WS_INT32, 1, (int64_t[]){SIZE}, xs), *total, *running;
  OK(ws_array_empty(&WS_DESC(ws_array_desc_t, .dtype = WS_INT32), &total));
  OK(ws_array_empty(
      &WS_DESC(ws_array_desc_t, .dtype = WS_INT32, .ndim = 1, .shape = (int64_t[]){SIZE / 2}),
      &running));
  ws_indexed_t* indexed = make("z ? 0 : x[i] + (int)(i % a)", NULL, "a + b");
  const ws_value_t values[] = {ws_value_null(), ws_value_array(x), ws_value_int(3)};
  const ws_index_range_t odd = {SIZE - 2, 0, -2};
  OK(ws_indexed_reduce(indexed, &odd, 3, values, total));
  OK(ws_indexed_scan(indexed, &odd, 3, values, true, NULL, running));
  OK(ws_array_get(running, zs, NULL));
  int32_t sum = 0, got;
  for (int i = SIZE - 2, k = 0; i > 0; sum += xs[i] + i % 3, i -= 2) CHECK(zs[k++] == sum);
  OK(ws_array_get(total, &got, NULL));
  CHECK(got == sum);
  REFUSED(ws_indexed_reduce(indexed, NULL, 3, values, running), WS_ERROR_VALUE, "shape");
  REFUSED(ws_indexed_reduce(indexed, &(ws_index_range_t){0, 1, 0}, 3, values, total),
          WS_ERROR_VALUE, "steps of 0");
  ws_indexed_release(indexed);
  ws_array_release(running);
  ws_array_release(total);
  ws_array_release(x);
}

static void check_pair(ws_array_t* view, int first, int second) {
  int32_t pair[2];
  OK(ws_array_get(view, pair, NULL));
  CHECK(pair[0] == xs[first] && pair[1] == xs[second]);
  ws_array_release(view);
}

static void test_addresses(void) {
  ws_array_t *x = upload(WS_INT32, 1, (int64_t[]){8}, xs), *view, *bytes;
  const ws_array_desc_t two =
      WS_DESC(ws_array_desc_t, .dtype = WS_INT32, .ndim = 1, .shape = (int64_t[]){2});
  OK(ws_array_overlay(x, 28, &two, (int64_t[]){-12}, &view));
  int64_t offset;
  OK(ws_array_allocation(view, &bytes, &offset));
  CHECK(offset == 28 && ws_array_size(bytes) == 32);
  ws_array_release(bytes);
  check_pair(view, 7, 4);
  REFUSED(ws_array_overlay(x, 28, &two, NULL, &view), WS_ERROR_VALUE, "32 bytes");
  REFUSED(ws_array_overlay(x, 0, &two, (int64_t[]){INT64_MIN}, &view), WS_ERROR_VALUE, "too many");
  uint64_t address;
  if (strcmp(ws_device_kind(ws_array_device(x)), "opencl") == 0) {
    REFUSED(ws_array_address(x, &address), WS_ERROR_VALUE, "no addresses");
  } else {
    OK(ws_array_address(x, &address));
    OK(ws_array_at_address(address + 8, &two, NULL, &view));
    check_pair(view, 2, 3);
    OK(ws_array_borrow(address + 20, &two, NULL, &view));
    check_pair(view, 5, 6);
    REFUSED(ws_array_at_address(64, &two, NULL, &view), WS_ERROR_NOT_FOUND, "0x40");
  }
  ws_array_release(x);
}

static void test_all(void) {
  test_statements();
  test_results();
  test_addresses();
}

int main(void) {
  for (int i = 0; i < SIZE; i++) xs[i] = (int32_t)pick(1000);
  on_every_device(test_all);
}
