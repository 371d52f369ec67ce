// The order in which items compete: for the maximum, or in the variant for the minimum. NaN beats
// every number. The planner defines WS_WORST, which beats nothing.

#if WS_PARTS == 2

WS_FUNCTION ws_item_t ws_worst(void) { return WS_OF(ws_make)(WS_WORST, WS_WORST); }

WS_FUNCTION bool ws_beats(ws_item_t a, ws_item_t b) {
  if (WS_OF(ws_isnan)(b)) return false;
  return WS_OF(ws_isnan)(a) || (WS_VARIANT ? WS_OF(ws_less)(a, b) : WS_OF(ws_less)(b, a));
}

#else

WS_FUNCTION ws_item_t ws_worst(void) { return (ws_item_t)(WS_WORST); }

WS_FUNCTION bool ws_beats(ws_item_t a, ws_item_t b) {
  return !(WS_VARIANT ? a >= b : a <= b) & (b == b);
}

#endif
