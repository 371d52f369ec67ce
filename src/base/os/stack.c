#include "base/os/stack.h"

#include <pthread.h>

#include "base/text.h"

enum { ENOUGH = 4 << 20, LARGE = 32 << 20 };

typedef struct call_t {
  ws_status_t (*work)(void* context);
  void* context;
  ws_status_t status;
  ws_text_t message;
} call_t;

static bool is_stack_small(void) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes)) return false;
  void* lowest = NULL;
  size_t size;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest < ENOUGH;
}

static void* run(void* context) {
  call_t* call = context;
  call->status = call->work(call->context);
  if (call->status) ws_text_append(&call->message, ws_last_error());
  return NULL;
}

ws_status_t ws_with_large_stack(ws_status_t (*work)(void* context), void* context) {
  pthread_attr_t attributes;
  if (!is_stack_small() || pthread_attr_init(&attributes)) return work(context);
  call_t call = {work, context, .status = WS_OK};
  pthread_t thread;
  const bool has_started = !pthread_attr_setstacksize(&attributes, LARGE) &&
                           !pthread_create(&thread, &attributes, run, &call);
  pthread_attr_destroy(&attributes);
  if (!has_started) return work(context);  // most compiles need little
  pthread_join(thread, NULL);
  return call.status ? WS_FAIL_WITH_TEXT(call.status, &call.message) : WS_OK;
}
