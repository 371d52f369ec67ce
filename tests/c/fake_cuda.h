// What the parts of the CUDA driver's test double share.
#ifndef WS_TESTS_FAKE_CUDA_H
#define WS_TESTS_FAKE_CUDA_H

#include <stdbool.h>

#include "backend/cuda/api.h"

enum { SUCCESS, INVALID_VALUE, INVALID_IMAGE = 200, INVALID_CONTEXT };

#define DECLARE(result, symbol, optional, parameters) result symbol parameters;
WS_CUDA_FUNCTIONS(DECLARE)

#define ANSWER(place, value) (*(place) = (value), SUCCESS)
#define TRY(call)                      \
  do {                                 \
    const int try_result = (call);     \
    if (try_result) return try_result; \
  } while (0)

// Starts a call that needs a context, and gives the error that it must end with, if any.
int fake_enter(void);
void* fake_pointer(uint64_t address);

// For tests: makes one such call run out of memory, counted from 1, and tells whether it has.
void fake_cuda_fail_call(long number);
bool fake_cuda_has_failed(void);

#endif
