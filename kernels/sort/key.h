// Keys as unsigned integers of WS_KEY_SIZE bytes, whose order is NumPy's. For floats, the planner
// also defines WS_KEY_INFINITY.

#if WS_KEY_SIZE == 1
typedef ws_u8 ws_key_t;
#elif WS_KEY_SIZE == 2
typedef ws_u16 ws_key_t;
#elif WS_KEY_SIZE == 4
typedef ws_u32 ws_key_t;
#else
typedef ws_u64 ws_key_t;
#endif

#define WS_KEY_ONES ((ws_key_t)-1)
#define WS_KEY_SIGN ((ws_key_t)((ws_key_t)1 << (8 * WS_KEY_SIZE - 1)))

// Floats count up from minus infinity; the two zeros are equal, and every NaN is the greatest key.
// Callers then flip bits: the first for signed integers, and all for a descending order.
WS_FUNCTION ws_key_t ws_ordered(ws_key_t bits) {
#if WS_KEY_IS_FLOAT
  const ws_key_t magnitude = bits & ~WS_KEY_SIGN;
  const ws_key_t negative = -(ws_key_t)(bits >> (8 * WS_KEY_SIZE - 1));
  const ws_key_t number = (magnitude ^ negative) - negative + WS_KEY_INFINITY;
  return magnitude > WS_KEY_INFINITY ? WS_KEY_ONES : number;
#else
  return WS_KEY_IS_BOOL ? bits != 0 : bits;
#endif
}
