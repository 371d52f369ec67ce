// Random numbers through the public API.
#include "check.h"

enum { COUNT = 5001 };

static const int64_t count = COUNT;

// Seed 0 and position 0 start with the published block of the zero counter and key.
static void test_known_bits(ws_generator_t* generator) {
  const ws_value_t high = ws_value_int(INT64_C(1) << 32);
  ws_array_t* bits;
  uint32_t host[COUNT];
  OK(ws_random_draw(
      generator,
      &WS_DESC(ws_random_desc_t, .distribution = WS_RANDOM_INTEGERS, .parameter_count = 1,
               .parameters = &high, .dtype = WS_UINT32, .ndim = 1, .shape = &count),
      &bits));
  OK(ws_array_get(bits, host, NULL));
  CHECK(host[0] == 0x6627e8d5 && host[1] == 0xe169c58d);
  CHECK(host[2] == 0xbc57ac4c && host[3] == 0x9b00dbd8);
  CHECK(ws_generator_seed(generator) == 0 && ws_generator_position(generator) == 1);

  ws_array_t *uniform, *reversed;
  float numbers[COUNT];
  OK(ws_array_empty_like(bits, &WS_DESC(ws_array_desc_t, .dtype = WS_FLOAT32), &uniform));
  OK(ws_array_index(uniform, 1, (ws_index_t[]){ws_index_slice(WS_OMITTED, WS_OMITTED, -1)},
                    &reversed));
  OK(ws_generator_set_position(generator, 0));
  OK(ws_random_draw_into(generator, &WS_DESC(ws_random_desc_t, .ndim = 0), reversed));
  OK(ws_array_get(uniform, numbers, NULL));
  for (int i = 0; i < COUNT; i++) CHECK(numbers[COUNT - 1 - i] == (float)(host[i] >> 8) * 0x1p-24f);
  ws_array_release(bits);
  ws_array_release(uniform);
  ws_array_release(reversed);
}

static void test_permutation(ws_generator_t* generator) {
  ws_array_t *order, *twice;
  static int64_t host[COUNT];
  bool is_seen[COUNT] = {false};
  int unmoved = 0;
  OK(ws_random_permutation(generator, NULL, COUNT, &order));
  OK(ws_random_permute(generator, order, -1, &twice));
  OK(ws_array_get(twice, host, NULL));
  for (int i = 0; i < COUNT; i++) {
    CHECK(host[i] >= 0 && host[i] < COUNT && !is_seen[host[i]]);
    is_seen[host[i]] = true;
    unmoved += host[i] == i;
  }
  CHECK(unmoved < 10);
  ws_array_release(order);
  ws_array_release(twice);
}

static void test_refusals(ws_generator_t* generator) {
  ws_array_t* x;
  const ws_value_t values[] = {ws_value_float(-1), ws_value_array(NULL)};
#define DRAW(...) ws_random_draw(generator, &WS_DESC(ws_random_desc_t, __VA_ARGS__), &x)
  REFUSED(DRAW(.distribution = WS_RANDOM_POISSON + 1), WS_ERROR_VALUE, "no distribution");
  REFUSED(DRAW(.distribution = WS_RANDOM_INTEGERS), WS_ERROR_TYPE, "1 to 2");
  REFUSED(DRAW(.parameter_count = 1), WS_ERROR_VALUE, "NULL");
  REFUSED(DRAW(.parameter_count = 2, .parameters = values), WS_ERROR_TYPE, "array or a number");
  REFUSED(DRAW(.distribution = WS_RANDOM_POISSON, .parameter_count = 1, .parameters = values),
          WS_ERROR_VALUE, "-1");
  REFUSED(DRAW(.endpoint = true), WS_ERROR_TYPE, "endpoint");
  REFUSED(DRAW(.ndim = 2), WS_ERROR_VALUE, "shape");
  REFUSED(ws_random_permutation(generator, NULL, -1, &x), WS_ERROR_VALUE, "negative");
}

static void test_device(void) {
  ws_generator_t* generator;
  OK(ws_generator_create(0, &generator));
  ws_generator_retain(generator);
  ws_generator_release(generator);
  test_known_bits(generator);
  test_permutation(generator);
  test_refusals(generator);
  ws_generator_release(generator);
}

int main(void) {
  on_every_device(test_device);
  return 0;
}
