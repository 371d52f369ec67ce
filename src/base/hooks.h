// Calling the host program's hooks.
#ifndef WS_BASE_HOOKS_H
#define WS_BASE_HOOKS_H

#include "base/error.h"

// Bracket anything that waits or compiles; pairs nest. The outermost ws_blocking_end may wait for
// the host's own lock, so it must run with none of ours held. For the same reason, a lock that is
// held for long is only taken inside the bracket.
void ws_blocking_begin(void);
void ws_blocking_end(void);

// Reports the beginning or the end of an activity. Locks may be held.
void ws_progress(ws_activity_t activity, const char* kernel, bool has_ended);

// Call with no lock held.
WS_MUST_CHECK ws_status_t ws_warn(const char* message);

// Between these two, no hook but `progress` runs on this thread, so a lock may be held: a
// bracket that has begun ends only with the second, which also gives any warning. They do not nest.
void ws_hooks_suspend(void);
WS_MUST_CHECK ws_status_t ws_hooks_resume(void);
bool ws_hooks_are_suspended(void);

bool ws_can_interrupt(void);
// Asks the host program whether to give up, if the clock has passed `*deadline`, which starts as
// zero and is moved on. Call with no lock held.
WS_MUST_CHECK ws_status_t ws_check_interrupt(double* deadline);

#endif
