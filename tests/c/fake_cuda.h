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
// The same for a call that hands something out, and the call that takes it back.
int fake_create(void);
int fake_destroy(void);

// The shared memory that a block may have: unless its kernel asks for more, and at most.
enum { DEFAULT_SHARED = 48 << 10 };
int fake_most_shared(void);
int fake_check_shared(const void* function, unsigned dynamic_bytes);
// Device memory, which is zeroed.
void* fake_allocate(size_t size);
void fake_free(void* data);
void* fake_pointer(uint64_t address);

// For tests: each such call runs out of memory if this returns true.
extern bool (*fake_cuda_refuses)(void);
// How many things the driver has handed out and not got back, streams aside.
extern _Atomic long fake_cuda_live;

#endif
