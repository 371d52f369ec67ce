// Copies, casts and fills of records, in terms of those of numbers.
#ifndef WS_OPS_ELEMENTWISE_RECORD_MOVE_H
#define WS_OPS_ELEMENTWISE_RECORD_MOVE_H

#include "runtime/memory/operand.h"

// One kernel that casts `from`, or without it repeats `element`. A record has a size of 16 bytes.
WS_MUST_CHECK ws_status_t ws_move_elements(const ws_operand_t* to, const ws_operand_t* from,
                                           const void* element);

// The two have one dtype. Padding is copied too.
WS_MUST_CHECK ws_status_t ws_record_copy(const ws_operand_t* to, const ws_operand_t* from);

// Converts field by field, by position, and leaves the padding of `to` alone. Numbers go to every
// field. The two may overlap.
WS_MUST_CHECK ws_status_t ws_record_cast(const ws_operand_t* to, const ws_operand_t* from);

WS_MUST_CHECK ws_status_t ws_record_fill(const ws_operand_t* to, const void* element);

#endif
