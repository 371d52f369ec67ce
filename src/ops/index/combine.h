// Combining values with an operator: into a table at positions that may repeat, and along segments.
// Operands are row-major and aligned.
#ifndef WS_OPS_INDEX_COMBINE_H
#define WS_OPS_INDEX_COMBINE_H

#include "base/text.h"
#include "runtime/memory/operand.h"
#include "warpsmith/ops.h"

// Fails unless kernels can combine that dtype so.
WS_MUST_CHECK ws_status_t ws_combine_check(ws_op_t op, const ws_dtype_t* dtype);
// Defines WS_COMBINE(a, b), and WS_IDENTITY, which it leaves every value's bits as they are with.
void ws_combine_emit(ws_op_t op, const ws_dtype_t* dtype, ws_text_t* source);

// `positions` are int32 or int64, and `values` have the table's dtype.
WS_MUST_CHECK ws_status_t ws_combine_run(ws_op_t op, const ws_operand_t* table,
                                         const ws_operand_t* positions, const ws_operand_t* values);

// As NumPy's reduceat along the middle one of three axes, in the dtype of `results`. `starts` are
// int64 and in range, and no segment is longer than `longest`.
WS_MUST_CHECK ws_status_t ws_segments_run(ws_op_t op, const ws_operand_t* values,
                                          const ws_operand_t* starts, int64_t longest,
                                          const ws_operand_t* results);

#endif
