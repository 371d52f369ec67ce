// Generators from the inside.
#ifndef WS_OPS_GENERATOR_H
#define WS_OPS_GENERATOR_H

#include "base/integer.h"
#include "warpsmith/random.h"

struct ws_generator_t {
  ws_refcount_t references;
  uint64_t seed;
  _Atomic uint64_t position;
};

#endif
