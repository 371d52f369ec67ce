// Deferred work. A call on arrays checks its arguments, and may then only note what is to be done.
// Noted work runs, fused, when something needs it. No program needs these functions to be right.
#ifndef WARPSMITH_SCHEDULE_H
#define WARPSMITH_SCHEDULE_H

#include "warpsmith/array.h"

// Starts the work that gives these arrays their values, or with none, all that is pending. It does
// not wait, except on the cpu.
WS_STATUS_API ws_evaluate(size_t count, ws_array_t* const* arrays);

// Between these two, this thread issues each call at once. Pairs nest. WARPSMITH_EAGER=1 has the
// same effect on every thread.
WS_STATUS_API ws_eager_begin(void);
WS_API void ws_eager_end(void);

// The outermost of these pairs ends by issuing this thread's work, fused even if it is small and
// new.
WS_API void ws_fusing_begin(void);
WS_STATUS_API ws_fusing_end(void);

// How many steps this thread has issued. A step is one fused kernel or reduction, or any other
// command.
WS_API size_t ws_step_count(void);

#endif
