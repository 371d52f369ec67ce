// Calling a vendor's compiler, which recurses as deep as a kernel's expressions are long.
#ifndef WS_BASE_OS_STACK_H
#define WS_BASE_OS_STACK_H

#include "base/error.h"

// Calls `work` here if this thread has megabytes of stack left, and otherwise on a thread that has.
// Either way its message becomes this thread's.
WS_MUST_CHECK ws_status_t ws_with_large_stack(ws_status_t (*work)(void* context), void* context);

#endif
