// Loading the CUDA driver, listing its devices, and calling it.
#ifndef WS_BACKEND_CUDA_DRIVER_H
#define WS_BACKEND_CUDA_DRIVER_H

#include "backend/backend.h"
#include "backend/cuda/api.h"

typedef struct ws_cuda_target_t {
  ws_target_t base;
  int device;
  int architecture;        // 90 for compute capability 9.0
  int64_t default_shared;  // what a block may use without asking for more
  void* context;           // the primary one
} ws_cuda_target_t;

extern ws_cuda_api_t ws_cuda;
// The newest major version of NVIDIA's libraries that the driver runs, and that has code for every
// GPU in use.
extern int ws_cuda_newest_toolkit;
extern const ws_chain_backend_t ws_cuda_chain;

void ws_cuda_probe(ws_probe_t* probe);
void ws_cuda_attributes(ws_target_t* target, ws_attribute_visitor_t visit, void* context);

// Sets the message for a driver's error, and returns its status.
ws_status_t ws_cuda_fail(int result, const char* function);

static inline ws_status_t ws_cuda_check(int result, const char* function) {
  return result ? ws_cuda_fail(result, function) : WS_OK;
}

// Makes the target's context current. Returns a context of someone else's that was, or NULL.
static inline void* ws_cuda_enter(const ws_target_t* target) {
  void *ours = ((const ws_cuda_target_t*)target)->context, *current = NULL;
  ws_cuda.cuCtxGetCurrent(&current);
  if (current == ours) return NULL;
  ws_cuda.cuCtxSetCurrent(ours);
  return current;
}

// Gives the thread its earlier context back, so that other libraries find their own device current.
static inline ws_status_t ws_cuda_leave(void* earlier, ws_status_t status) {
  if (earlier) ws_cuda.cuCtxSetCurrent(earlier);
  return status;
}

// Calls the driver, in a context that is already current, and evaluates to a status.
#define WS_CUDA(function, ...) ws_cuda_check(ws_cuda.function(__VA_ARGS__), #function)

#endif
