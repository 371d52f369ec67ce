// A reducer that is several others side by side. WS_MEMBERS(X) is X(n) for each, where n is the
// operand that is its item, and ends its names.
#define WS_RUN_MEMBER(n) ws_run_t_r##n a##n;
#define WS_STATE_MEMBER(n) ws_state_t_r##n a##n;
#define WS_RESULT_MEMBER(n) \
  union {                   \
    ws_result_t_r##n value; \
    ws_i64 room[2];         \
  } a##n;

#ifdef WS_CPU_KERNEL
typedef ws_values_t ws_item_t;
#define WS_ITEM_OF(values) (*(values))
#define WS_VALUES_OF(item) (item)
#else
// NVIDIA's OpenCL compiler would copy a struct that has padding through memory.
typedef const ws_values_t* ws_item_t;
#define WS_ITEM_OF(values) (values)
#define WS_VALUES_OF(item) (*(item))
#endif
typedef struct {
  WS_MEMBERS(WS_RUN_MEMBER)
} ws_run_t;
typedef struct {
  WS_MEMBERS(WS_STATE_MEMBER)
} ws_state_t;
typedef struct {
  WS_MEMBERS(WS_RESULT_MEMBER)
} ws_result_t;
typedef ws_i64 ws_divisor_t;

#define WS_FOR_ALL(type, member) \
  type all;                      \
  WS_MEMBERS(member)             \
  return all
#define WS_BEGIN_MEMBER(n) all.a##n = ws_begin_r##n(WS_VALUES_OF(first).a##n);
#define WS_STEP_MEMBER(n) all.a##n = ws_step_r##n(run.a##n, WS_VALUES_OF(item).a##n, offset);
#define WS_CLOSE_MEMBER(n) all.a##n = ws_close_r##n(run.a##n, count, position);
#define WS_IDENTITY_MEMBER(n) all.a##n = ws_identity_r##n();
#define WS_MERGE_MEMBER(n) all.a##n = ws_merge_r##n(a.a##n, b.a##n);
#define WS_FINISH_MEMBER(n) all.a##n.value = ws_conclude_r##n(state.a##n, length);

WS_FUNCTION ws_run_t ws_begin(ws_item_t first) { WS_FOR_ALL(ws_run_t, WS_BEGIN_MEMBER); }
WS_FUNCTION ws_run_t ws_step(ws_run_t run, ws_item_t item, int offset) {
  WS_FOR_ALL(ws_run_t, WS_STEP_MEMBER);
}
WS_FUNCTION ws_state_t ws_close(ws_run_t run, int count, ws_i64 position) {
  WS_FOR_ALL(ws_state_t, WS_CLOSE_MEMBER);
}
WS_FUNCTION ws_state_t ws_identity(void) { WS_FOR_ALL(ws_state_t, WS_IDENTITY_MEMBER); }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) {
  WS_FOR_ALL(ws_state_t, WS_MERGE_MEMBER);
}
WS_FUNCTION ws_result_t ws_finish(ws_state_t state, ws_divisor_t length) {
  WS_FOR_ALL(ws_result_t, WS_FINISH_MEMBER);
}
