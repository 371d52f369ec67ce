// A user's reducer. src/array/reduce/snippet.c defines the two functions, in the snippet's
// preamble.

typedef ws_item_t ws_state_t;

WS_FUNCTION ws_state_t ws_identity(void);
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b);

// Converts an expression's value. A real number may be the identity of complex items.
#if WS_PARTS == 2
WS_OVERLOAD ws_state_t ws_as_complex(ws_state_t z) { return z; }
WS_OVERLOAD ws_state_t ws_as_complex(ws_real_t real) { return WS_OF(ws_make)(real, 0); }
#define WS_AS_STATE(value) ws_as_complex(value)
#elif WS_BOOLEAN
#define WS_AS_STATE(value) ((value) != 0)
#else
#define WS_AS_STATE(value) (value)
#endif
