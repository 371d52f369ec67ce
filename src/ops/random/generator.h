// Generators from the inside.
#ifndef WS_OPS_RANDOM_GENERATOR_H
#define WS_OPS_RANDOM_GENERATOR_H

#include "runtime/queue/counter.h"
#include "warpsmith/random.h"

struct ws_generator_t {
  ws_refcount_t references;
  uint64_t seed;
  ws_counter_t* position;  // a recording that draws holds it too
};

#endif
