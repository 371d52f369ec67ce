// Products. Integers wrap as the result's type does.

#if WS_FLOATING
typedef ws_item_t ws_state_t;
#else
typedef ws_u64 ws_state_t;
#endif

#if WS_PARTS == 2
WS_FUNCTION ws_state_t ws_identity(void) { return WS_OF(ws_make)(1, 0); }

// Multiplying by the identity would make NaN of an infinite part.
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) {
  if (WS_OF(ws_equal)(a, ws_identity())) return b;
  return WS_OF(ws_equal)(b, ws_identity()) ? a : WS_OF(ws_multiply)(a, b);
}
#else
WS_FUNCTION ws_state_t ws_identity(void) { return 1; }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return a * b; }
#endif
