// Each thread's list of pending work.
#ifndef WS_SCHEDULE_LIST_H
#define WS_SCHEDULE_LIST_H

#include "schedule/work.h"

// What becomes of the work that a thread offers.
typedef enum ws_mode_t {
  WS_MODE_NOTING,
  WS_MODE_RUNNING,   // it is running a list, so offers are declined
  WS_MODE_BUILDING,  // kernels are made, but nothing is issued
  WS_MODE_CHECKING,  // calls only check their arguments
} ws_mode_t;

// Returns the earlier one.
ws_mode_t ws_mode_set(ws_mode_t mode);

ws_mode_t ws_mode_get(void);
// Whether this thread may note work.
bool ws_list_is_open(void);
// Counts a command that is issued at once.
void ws_list_count_step(void);

// Takes over the draft's command only on success.
WS_MUST_CHECK ws_status_t ws_list_add(ws_device_t* device, const ws_draft_t* draft);
// Whether the buffer could be stored, beside the results that this thread is waiting for.
bool ws_list_has_room(const ws_buffer_t* newcomer);
// If the buffer is an expression in this thread's list: its slot's `sources`. Else 0.
int64_t ws_list_sources(const ws_buffer_t* buffer);

#endif
