// Random orders, as the order that sorts random keys.
#include "array/basics/array.h"
#include "warpsmith/indexing.h"
#include "warpsmith/random.h"
#include "warpsmith/sort.h"

ws_status_t ws_random_permutation(ws_generator_t* generator, ws_device_t* device, int64_t count,
                                  ws_array_t** out_array) {
  WS_REQUIRE(generator && out_array);
  // Equal keys would stay in order. With 64 bits, they are too rare to bias the result.
  const ws_value_t last = ws_value_uint(UINT64_MAX);
  ws_array_t* keys;
  WS_TRY(ws_random_draw(generator,
                        &WS_DESC(ws_random_desc_t, .distribution = WS_RANDOM_INTEGERS,
                                 .parameter_count = 1, .parameters = &last, .endpoint = true,
                                 .device = device, .dtype = WS_UINT64, .ndim = 1, .shape = &count),
                        &keys));
  const ws_status_t status = ws_argsort(keys, 0, NULL, out_array);
  ws_array_release(keys);
  return status;
}

ws_status_t ws_random_permute(ws_generator_t* generator, ws_array_t* array, int64_t axis,
                              ws_array_t** out_array) {
  WS_REQUIRE(generator && array && out_array);
  int own;
  WS_TRY(ws_axis_normalize(axis, ws_array_ndim(array), &own));
  ws_array_t* order;
  WS_TRY(
      ws_random_permutation(generator, ws_array_device(array), ws_array_shape(array)[own], &order));
  // No position is out of range, and clipping spares the wait for a check.
  const ws_status_t status = ws_take(array, order, &axis, WS_BOUNDS_CLIP, out_array);
  ws_array_release(order);
  return status;
}
