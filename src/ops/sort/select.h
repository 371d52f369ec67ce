// Finding the elements of a few ranks without sorting, and partitioning around them. Operands are
// row-major and aligned, and ranks ascend.
#ifndef WS_OPS_SORT_SELECT_H
#define WS_OPS_SORT_SELECT_H

#include "runtime/memory/operand.h"

// Whether these take the rows and that many ranks, and are likely to beat a sort.
bool ws_select_pays(const ws_operand_t* rows, size_t count);
bool ws_partition_pays(const ws_operand_t* rows, size_t count);

// The last axis of `results` has an element for each rank.
WS_MUST_CHECK ws_status_t ws_select_run(const ws_operand_t* rows, size_t count,
                                        const int64_t* ranks, const ws_operand_t* results);

// The results are the elements or their int64 positions.
WS_MUST_CHECK ws_status_t ws_partition_run(const ws_operand_t* rows, size_t count,
                                           const int64_t* ranks, bool gives_positions,
                                           const ws_operand_t* results);

#endif
