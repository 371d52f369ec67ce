// Matrix products and inner products of operands.
#ifndef WS_OPS_LINALG_MATMUL_H
#define WS_OPS_LINALG_MATMUL_H

#include "runtime/memory/operand.h"

// c = a @ b, computed in `dtype` and cast to c's own. All are on one device, have at least two
// axes, and may overlap. The batch axes of a and b broadcast to those of c.
WS_MUST_CHECK ws_status_t ws_matmul_run(const ws_operand_t* a, const ws_operand_t* b,
                                        const ws_operand_t* c, const ws_dtype_t* dtype,
                                        bool allows_tf32);

// Likewise for the sums of a * b, or of conj(a) * b, along their last axis, which c lacks.
WS_MUST_CHECK ws_status_t ws_inner_product_run(const ws_operand_t* a, const ws_operand_t* b,
                                               const ws_operand_t* c, const ws_dtype_t* dtype,
                                               bool conjugates);

// c = the sum of `parts` over its first axis.
WS_MUST_CHECK ws_status_t ws_add_up_parts(const ws_operand_t* parts, const ws_operand_t* c);

#endif
