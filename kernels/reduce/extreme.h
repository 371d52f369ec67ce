// The best item. Of bools, that is `any` or `all`.

typedef ws_item_t ws_state_t;

WS_FUNCTION ws_state_t ws_identity(void) { return ws_worst(); }

// Any NaN will do. Never testing `a` for one lets GCC vectorise a chain of these.
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) {
#if WS_PARTS == 1
  return (WS_VARIANT ? b < a : b > a) | (b != b) ? b : a;
#else
  return ws_beats(b, a) ? b : a;
#endif
}
