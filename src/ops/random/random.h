// Filling an operand with random numbers.
#ifndef WS_OPS_RANDOM_RANDOM_H
#define WS_OPS_RANDOM_RANDOM_H

#include "runtime/memory/operand.h"
#include "warpsmith/random.h"

typedef struct ws_random_job_t {
  ws_distribution_t distribution;
  bool has_endpoint;
  // Each parameter is an operand that broadcasts to the output, or else the bits of a number of
  // the dtype that ws_random_parameter_dtype gives. Integers are two's complement.
  const ws_operand_t* arrays[2];
  union {
    float single;
    double real;
    uint64_t integer;
  } numbers[2];
} ws_random_job_t;

// What a kernel takes its parameters as.
const ws_dtype_t* ws_random_parameter_dtype(ws_distribution_t distribution,
                                            const ws_dtype_t* result, const ws_device_t* device);

// Takes one of the generator's positions, unless the output is empty. The values follow the
// output's row-major order.
WS_MUST_CHECK ws_status_t ws_random_run(ws_generator_t* generator, const ws_random_job_t* job,
                                        const ws_operand_t* output);

#endif
