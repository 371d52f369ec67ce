#include "ops/random/generator.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"

// What Philox's counter has room for.
enum { POSITION_BITS = 48 };

ws_status_t ws_generator_create(uint64_t seed, ws_generator_t** out_generator) {
  WS_REQUIRE(out_generator);
  ws_counter_t* position;
  WS_TRY(ws_counter_create(0, &position));
  ws_generator_t* generator = ws_malloc(sizeof *generator);
  if (!generator) {
    ws_counter_release(position);
    return WS_FAIL_HOST_MEMORY();
  }
  *generator = (ws_generator_t){1, seed, position};
  *out_generator = generator;
  return WS_OK;
}

void ws_generator_retain(ws_generator_t* generator) {
  if (generator) ws_refcount_retain(&generator->references);
}

void ws_generator_release(ws_generator_t* generator) {
  if (!generator || !ws_refcount_release(&generator->references)) return;
  ws_counter_release(generator->position);
  free(generator);
}

uint64_t ws_generator_seed(const ws_generator_t* generator) { return generator->seed; }
void ws_generator_set_seed(ws_generator_t* generator, uint64_t seed) { generator->seed = seed; }
uint64_t ws_generator_position(const ws_generator_t* generator) {
  return generator->position->value;
}

ws_status_t ws_generator_set_position(ws_generator_t* generator, uint64_t position) {
  WS_REQUIRE(generator);
  if (position >> POSITION_BITS)
    return WS_FAIL(WS_ERROR_VALUE, "a generator's position must be below 2**%d, not %" PRIu64,
                   POSITION_BITS, position);
  generator->position->value = position;
  return WS_OK;
}
