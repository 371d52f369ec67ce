#include "base/hooks.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/system.h"
#include "base/text.h"

static const double interrupt_period = 0.05;

static ws_hooks_t installed;
static _Thread_local int blocking_depth;
static _Thread_local void* blocking_token;
static _Thread_local struct {
  bool is_on, holds_bracket;
  char* warning;
} suspension;

ws_status_t ws_set_hooks(const ws_hooks_t* hooks) {
  ws_hooks_t given;
  WS_TRY(ws_desc_read(hooks, sizeof given, &given));
  if (!given.block_begin != !given.block_end)
    return WS_FAIL(WS_ERROR_VALUE, "give both block_begin and block_end, or neither");
  installed = given;
  return WS_OK;
}

void ws_blocking_begin(void) {
  if (blocking_depth++ == 0 && installed.block_begin) blocking_token = installed.block_begin();
  if (!suspension.is_on || suspension.holds_bracket) return;
  suspension.holds_bracket = true;
  blocking_depth++;
}

void ws_blocking_end(void) {
  if (--blocking_depth == 0 && installed.block_end) installed.block_end(blocking_token);
}

void ws_hooks_suspend(void) { suspension.is_on = true; }
bool ws_hooks_are_suspended(void) { return suspension.is_on; }

ws_status_t ws_hooks_resume(void) {
  suspension.is_on = false;
  if (suspension.holds_bracket) {
    suspension.holds_bracket = false;
    ws_blocking_end();
  }
  char* warning = suspension.warning;
  if (!warning) return WS_OK;
  suspension.warning = NULL;
  const ws_status_t status = ws_warn(warning);
  free(warning);
  return status;
}

void ws_progress(ws_activity_t activity, const char* kernel, bool has_ended) {
  if (installed.progress) installed.progress(activity, kernel, has_ended);
}

ws_status_t ws_warn(const char* message) {
  if (suspension.is_on) {
    if (!suspension.warning) suspension.warning = ws_string_copy(message);
  } else if (!installed.warn)
    fprintf(stderr, "warpsmith: %s\n", message);
  else if (!installed.warn(message))
    return WS_FAIL(WS_ERROR_INTERRUPTED, "%s", message);
  return WS_OK;
}

bool ws_can_interrupt(void) { return installed.is_interrupted && !suspension.is_on; }

ws_status_t ws_check_interrupt(double* deadline) {
  const double now = ws_clock_seconds();
  if (now < *deadline) return WS_OK;
  const bool is_due = *deadline > 0 && ws_can_interrupt();
  *deadline = now + interrupt_period;
  if (!is_due) return WS_OK;
  // The hook may run a signal's handler, which may use the library.
  const int depth = blocking_depth;
  void* token = blocking_token;
  blocking_depth = 0;
  const bool gives_up = installed.is_interrupted();
  blocking_depth = depth;
  blocking_token = token;
  return gives_up ? WS_FAIL(WS_ERROR_INTERRUPTED, "the wait was interrupted") : WS_OK;
}
