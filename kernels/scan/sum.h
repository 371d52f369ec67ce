// The two functions that kernels/reduce/custom.h declares, for a running sum.

// -0.0 changes nothing, not even itself. An exclusive scan shows its identity, and so has +0.0.
#define WS_NOTHING (WS_EXCLUSIVE ? 0.0f : -0.0f)

#if WS_PARTS == 2
WS_FUNCTION ws_state_t ws_identity(void) { return WS_OF(ws_make)(WS_NOTHING, WS_NOTHING); }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return WS_OF(ws_add)(a, b); }
#elif WS_FLOATING
WS_FUNCTION ws_state_t ws_identity(void) { return WS_NOTHING; }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return a + b; }
#else
WS_FUNCTION ws_state_t ws_identity(void) { return 0; }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return (ws_u64)a + (ws_u64)b; }
#endif
