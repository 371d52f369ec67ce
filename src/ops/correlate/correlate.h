// Sliding one vector along another.
#ifndef WS_OPS_CORRELATE_CORRELATE_H
#define WS_OPS_CORRELATE_CORRELATE_H

#include "runtime/memory/operand.h"

// See ws_correlate. The operands are contiguous and aligned, and share a dtype of 4 bytes or more.
WS_MUST_CHECK ws_status_t ws_correlate_run(const ws_operand_t* signal, const ws_operand_t* taps,
                                           int64_t lead, const ws_operand_t* results);

#endif
