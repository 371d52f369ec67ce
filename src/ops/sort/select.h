// Finding the elements of a few ranks without sorting, and partitioning around one.
#ifndef WS_OPS_SORT_SELECT_H
#define WS_OPS_SORT_SELECT_H

#include "runtime/memory/operand.h"

// Whether ws_select_run takes these rows, and is likely to beat a sort.
bool ws_select_pays(const ws_layout_t* rows, size_t count);

// The operands are row-major and aligned. The last axis of `results` has an element for each rank.
WS_MUST_CHECK ws_status_t ws_select_run(const ws_operand_t* rows, size_t count,
                                        const int64_t* ranks, const ws_operand_t* results);

// For rows that ws_select_pays takes, with one pivot each. The results are the elements or their
// int64 positions.
WS_MUST_CHECK ws_status_t ws_partition_run(const ws_operand_t* rows, const ws_operand_t* pivots,
                                           bool gives_positions, const ws_operand_t* results);

#endif
