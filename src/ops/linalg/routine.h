// Running one of the routines of backend/solver.h: by which method, and by a kernel or a library.
#ifndef WS_OPS_LINALG_ROUTINE_H
#define WS_OPS_LINALG_ROUTINE_H

#include "backend/solver.h"
#include "runtime/device/device.h"
#include "runtime/memory/operand.h"

// Up to this side, a matrix fits one thread's registers.
enum { WS_SMALL_SIDE = 8 };
// And up to this one, a row fits each lane of a GPU's warp, and a matrix each lane of a CPU's
// vectors.
enum { WS_LANES_SIDE = 32 };
// The columns that a blocked factorisation takes at a time.
enum { WS_PANEL = 32 };

typedef enum ws_method_t {
  WS_METHOD_SMALL,  // a kernel, for which results have any strides; the rest need column-major ones
  WS_METHOD_KERNEL,
  WS_METHOD_BLOCKED,  // kernels for panels, and matrix products
  WS_METHOD_LIBRARY,
  WS_METHOD_HOST,  // the host's library, for another device
} ws_method_t;

// For `like`, of three axes: the batch, the rows and the columns.
WS_MUST_CHECK ws_status_t ws_routine_method(ws_device_t* device, ws_routine_t routine,
                                            const ws_layout_t* like, ws_method_t* out_method);

// Whether a kernel keeps such matrices in registers, which is WS_METHOD_SMALL.
bool ws_routine_is_small(const ws_device_t* device, ws_routine_t routine, int64_t m, int64_t n);

// Whether WS_ROUTINE_SOLVE takes that many columns, for a small matrix of side n.
static inline bool ws_routine_solves(const ws_device_t* device, int64_t n, int64_t columns) {
  return device->backend->is_host || columns <= WS_MAX(n, WS_SMALL_SIDE);
}

typedef struct ws_routine_call_t {
  ws_routine_t routine;
  int options, reflectors;
  // Each has three axes, and the vector two. All but a may be NULL. None is empty.
  const ws_operand_t* slots[WS_SLOT_COUNT];
  ws_buffer_t* flag;  // set on failure
} ws_routine_call_t;

// Our kernels read the source in place of a's values, where the routine has no other use for it.
WS_MUST_CHECK ws_status_t ws_routine_launch(const ws_routine_call_t* call);
WS_MUST_CHECK ws_status_t ws_routine_call_library(const ws_routine_call_t* call);

// For those two. A missing operand is given a's buffer.
ws_solver_job_t ws_routine_describe(const ws_routine_call_t* call, ws_buffer_t** out_buffers);

// The library of the device's back end, or NULL if none loads.
WS_MUST_CHECK ws_status_t ws_solver_load(const ws_device_t* device, ws_library_t** out_library);

#endif
