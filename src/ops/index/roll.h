// Moving elements around the ends of their axes.
#ifndef WS_OPS_INDEX_ROLL_H
#define WS_OPS_INDEX_ROLL_H

#include "runtime/memory/operand.h"

// The two have one dtype and one shape, which is not empty, and do not overlap. Each axis has a
// shift, from 0 up to its extent.
WS_MUST_CHECK ws_status_t ws_roll_run(const ws_operand_t* to, const ws_operand_t* from,
                                      const int64_t* shifts);

#endif
