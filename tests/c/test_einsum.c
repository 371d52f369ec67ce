// einsum through the public API, against values worked out by hand.
#include <string.h>

#include "check.h"

static void check_sum(const char* subscripts, size_t count, ws_array_t* const* operands,
                      const ws_einsum_desc_t* desc, const int32_t* expected, int64_t size) {
  ws_array_t* result;
  int32_t actual[4];
  OK(ws_einsum(subscripts, count, operands, desc, &result));
  CHECK(ws_array_dtype(result) == WS_INT32 && ws_array_size(result) == size);
  OK(ws_array_get(result, actual, NULL));
  CHECK(!memcmp(actual, expected, (size_t)size * sizeof *actual));
  ws_array_release(result);
}

static void test_sums(void) {
  ws_array_t *a = upload(WS_INT32, 2, (int64_t[]){2, 2}, (int32_t[]){1, 2, 3, 4}), *result;
  ws_array_t *v = upload(WS_INT8, 1, (int64_t[]){2}, (int8_t[]){100, -1}), *chain[] = {a, a, v};
  check_sum("ii", 1, chain, NULL, (int32_t[]){5}, 1);
  check_sum("ij,jk->ki", 2, chain, NULL, (int32_t[]){7, 15, 10, 22}, 4);
  check_sum("ij,jk,k", 3, chain, NULL, (int32_t[]){690, 1478}, 2);
  check_sum("i,i", 2, (ws_array_t*[]){v, v}, &WS_DESC(ws_einsum_desc_t, .dtype = WS_INT32),
            (int32_t[]){10001}, 1);
  ws_einsum_desc_t desc =
      WS_DESC(ws_einsum_desc_t, .path_length = 6, .path = (int64_t[]){0, 1, -1, 0, 1, -1});
  check_sum("ij,jk,k", 3, chain, &desc, (int32_t[]){690, 1478}, 2);
  desc.path_length = 3;
  REFUSED(ws_einsum("ij,jk,k", 3, chain, &desc, &result), WS_ERROR_VALUE, "does not join");
  REFUSED(ws_einsum("ij,j", 2, chain, NULL, &result), WS_ERROR_VALUE, "do not fit operand 1");

  int64_t pairs[4];
  char* description;
  OK(ws_einsum_path("ij,jk,k", 3, chain, NULL, pairs, &description));
  CHECK(pairs[0] == 1 && pairs[1] == 2 && pairs[2] == 0 && pairs[3] == 1);
  CHECK(strstr(description, "jk,k->j: 4 terms"));
  ws_string_free(description);
  ws_array_release(a);
  ws_array_release(v);
}

int main(void) {
  on_every_device(test_sums);
  return 0;
}
