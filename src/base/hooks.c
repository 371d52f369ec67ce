#include "base/hooks.h"

#include <stdio.h>

static ws_hooks_t installed;
static _Thread_local int blocking_depth;
static _Thread_local void* blocking_token;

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
}

void ws_blocking_end(void) {
  if (--blocking_depth == 0 && installed.block_end) installed.block_end(blocking_token);
}

ws_status_t ws_warn(const char* message) {
  if (!installed.warn)
    fprintf(stderr, "warpsmith: %s\n", message);
  else if (!installed.warn(message))
    return WS_FAIL(WS_ERROR_INTERRUPTED, "%s", message);
  return WS_OK;
}
