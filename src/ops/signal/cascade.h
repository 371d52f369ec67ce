// Plans a cascade of recursive filters.
#ifndef WS_OPS_SIGNAL_CASCADE_H
#define WS_OPS_SIGNAL_CASCADE_H

#include "runtime/memory/operand.h"

// The operands are as warpsmith/signal.h describes them, contiguous and aligned.
WS_MUST_CHECK ws_status_t ws_cascade_run(const ws_operand_t* signal, const ws_operand_t* sections,
                                         const ws_operand_t* state, const ws_operand_t* out,
                                         const ws_operand_t* last_state);

#endif
