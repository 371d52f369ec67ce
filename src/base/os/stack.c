#include "base/os/stack.h"

#include "base/os/thread.h"
#include "base/text.h"

enum { ENOUGH = 4 << 20, LARGE = 32 << 20 };

typedef struct call_t {
  ws_status_t (*work)(void* context);
  void* context;
  ws_status_t status;
  ws_text_t message;
} call_t;

static void* run(void* context) {
  call_t* call = context;
  call->status = call->work(call->context);
  if (call->status) ws_text_append(&call->message, ws_last_error());
  return NULL;
}

ws_status_t ws_with_large_stack(ws_status_t (*work)(void* context), void* context) {
  call_t call = {work, context, .status = WS_OK};
  // Most compiles need little, so it is worth trying here if no thread starts.
  if (ws_thread_stack_left() >= ENOUGH || !ws_thread_call(run, &call, LARGE)) return work(context);
  return call.status ? WS_FAIL_WITH_TEXT(call.status, &call.message) : WS_OK;
}
