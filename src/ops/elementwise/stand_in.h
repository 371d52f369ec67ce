// A packed temporary, in place of an operand that a kernel cannot use as it is.
#ifndef WS_OPS_ELEMENTWISE_STAND_IN_H
#define WS_OPS_ELEMENTWISE_STAND_IN_H

#include "runtime/memory/operand.h"

// Starts with a NULL buffer, and must not be moved once it is made.
typedef struct ws_stand_in_t {
  ws_operand_t operand;
  ws_axes_t axes;
} ws_stand_in_t;

// Whether every element starts at a multiple of `unit` bytes, a power of two.
bool ws_operand_is_aligned_to(const ws_operand_t* operand, int64_t unit);

// Makes room for the operand's elements as `dtype`.
WS_MUST_CHECK ws_status_t ws_stand_in_allocate(const ws_operand_t* like, const ws_dtype_t* dtype,
                                               ws_order_t order, ws_stand_in_t* out_stand_in);
// Also copies them, row-major. An axis that is broadcast is copied once, and stays broadcast,
// unless it is among the last `dense_axes`.
WS_MUST_CHECK ws_status_t ws_stand_in_copy(const ws_operand_t* source, const ws_dtype_t* dtype,
                                           int dense_axes, ws_stand_in_t* out_stand_in);

static inline void ws_stand_in_free(ws_stand_in_t* stand_in) {
  if (stand_in->operand.buffer) ws_buffer_release(stand_in->operand.buffer);
}

#endif
