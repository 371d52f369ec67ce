// Checking a distribution's parameters, and turning them into what its kernel takes.
#ifndef WS_ARRAY_RANDOM_PARAMETERS_H
#define WS_ARRAY_RANDOM_PARAMETERS_H

#include "array/basics/array.h"
#include "ops/random/random.h"

// `desc` has its device and dtype, and exactly two parameters, each a real number or array.
WS_MUST_CHECK ws_status_t ws_random_read_parameters(const ws_random_desc_t* desc,
                                                    ws_random_job_t* out_job);

#endif
