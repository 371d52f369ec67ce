// What the parts of the CUDA driver's test double share.
#ifndef WS_TESTS_FAKE_CUDA_H
#define WS_TESTS_FAKE_CUDA_H

#include "backend/cuda/api.h"

enum { SUCCESS, INVALID_VALUE, INVALID_IMAGE = 200 };

#define DECLARE(result, symbol, optional, parameters) result symbol parameters;
WS_CUDA_FUNCTIONS(DECLARE)

#define ANSWER(place, value) (*(place) = (value), SUCCESS)

#endif
