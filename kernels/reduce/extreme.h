// The best item. Of bools, that is `any` or `all`.

typedef ws_item_t ws_state_t;

WS_FUNCTION ws_state_t ws_identity(void) { return ws_worst(); }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return ws_beats(b, a) ? b : a; }
