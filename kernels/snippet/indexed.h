// What the text around an indexed snippet uses. The user's types are declared after the library's
// code, which knows them only by their bytes.

#ifdef WS_CPU_KERNEL
#include <ws_cuda.h>
// These threads belong to no block that could report a failure.
#define ws_fail(...) __builtin_trap()
#define __trap() __builtin_trap()
#endif

// Declares `name`, whose member `to` has the bytes of `value`.
#define WS_REREAD(From, To, name, value)                   \
  union {                                                  \
    From from;                                             \
    To to;                                                 \
    char sizes_agree[sizeof(From) == sizeof(To) ? 1 : -1]; \
  } name = {value}

// Each of the first two is followed by an expression and the third.
#define WS_BEGIN_MERGE                                                \
  WS_FUNCTION ws_state_t ws_merge(ws_state_t ws_a, ws_state_t ws_b) { \
    WS_REREAD(ws_state_t, ws_own_result_t, ws_left, ws_a);            \
    WS_REREAD(ws_state_t, ws_own_result_t, ws_right, ws_b);           \
    ws_own_result_t a = ws_left.to, b = ws_right.to;                  \
    ws_own_result_t ws_own =
#define WS_BEGIN_IDENTITY                    \
  WS_FUNCTION ws_state_t ws_identity(void) { \
    ws_own_result_t ws_own =
#define WS_END_STATE                                      \
  ;                                                       \
  WS_REREAD(ws_own_result_t, ws_state_t, ws_out, ws_own); \
  return ws_out.to;                                       \
  }
