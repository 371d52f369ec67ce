// Combining values into a table, at positions that may repeat.
#ifndef WS_OPS_INDEX_COMBINE_H
#define WS_OPS_INDEX_COMBINE_H

#include "runtime/memory/operand.h"
#include "warpsmith/ops.h"

// The operands are contiguous and aligned. `positions` are int32 or int64, and `values` have the
// table's dtype. Fails for an operation or a dtype that has no kernel.
WS_MUST_CHECK ws_status_t ws_combine_run(ws_op_t op, const ws_operand_t* table,
                                         const ws_operand_t* positions, const ws_operand_t* values);

#endif
