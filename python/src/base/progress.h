// Shows a person at a terminal that a long compile or check is going on.
#ifndef WARPSMITH_PYTHON_PROGRESS_H
#define WARPSMITH_PYTHON_PROGRESS_H

#include "core.h"

// Whether this process is to show progress at all.
bool progress_init(void);
// The library's `progress` hook.
void show_progress(ws_activity_t activity, const char* kernel, bool has_ended);

#endif
