// Arithmetic on WS_V, which may be an integer, a float or a complex number.

#ifdef WS_CPU_KERNEL
#define WS_NO_UNROLL WS_KEEP_LOOP
#endif

// A loop that is unrolled, so that the arrays which it indexes stay in registers.
#define WS_FOR(i, count) \
  WS_UNROLL              \
  for (int i = 0; i < (count); i++)

#if WS_HAS_FLOAT64
typedef double ws_wide_t;
#else
typedef ws_i64 ws_wide_t;
#endif

// As in src/ops/items/items.h.
typedef struct {
  ws_i64 whole;
  ws_wide_t wide;
  float single, unused;
} ws_constant_t;

#if WS_V_KIND == 'c'

WS_FUNCTION WS_V ws_zero(void) {
  const WS_V zero = {0, 0};
  return zero;
}

WS_FUNCTION WS_V ws_plus(WS_V a, WS_V b) {
  const WS_V sum = {a.real + b.real, a.imag + b.imag};
  return sum;
}

WS_FUNCTION WS_V ws_minus(WS_V a, WS_V b) {
  const WS_V difference = {a.real - b.real, a.imag - b.imag};
  return difference;
}

WS_FUNCTION WS_V ws_times(WS_V a, WS_V b) {
  const WS_V product = {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  return product;
}

#else

#define ws_zero() ((WS_V)0)

#if WS_V_KIND == 'f'
#define WS_WRAPS(x) (x)
#define WS_CONSTANT(c) (WS_V_SIZE == 8 ? (WS_V)(c).wide : (WS_V)(c).single)
#define WS_HIGHEST ((WS_V)INFINITY)
#define WS_LOWEST (-WS_HIGHEST)
#else
#define WS_WRAPS(x) ((ws_u64)(x))
#define WS_CONSTANT(c) ((WS_V)(c).whole)
#define WS_HIGHEST ((WS_V)(~(ws_u64)0 >> (64 - 8 * WS_V_SIZE + (WS_V_KIND == 'i'))))
#define WS_LOWEST ((WS_V)~WS_HIGHEST)
#endif

WS_FUNCTION WS_V ws_plus(WS_V a, WS_V b) { return (WS_V)(WS_WRAPS(a) + WS_WRAPS(b)); }
WS_FUNCTION WS_V ws_minus(WS_V a, WS_V b) { return (WS_V)(WS_WRAPS(a) - WS_WRAPS(b)); }
WS_FUNCTION WS_V ws_times(WS_V a, WS_V b) { return (WS_V)(WS_WRAPS(a) * WS_WRAPS(b)); }

// Both pass over a NaN in `b`. A GPU has one instruction for each.
#if WS_V_KIND == 'f' && !defined(WS_CPU_KERNEL)
#define ws_lesser fmin
#define ws_greater fmax
#else
WS_FUNCTION WS_V ws_lesser(WS_V a, WS_V b) { return b < a ? b : a; }
WS_FUNCTION WS_V ws_greater(WS_V a, WS_V b) { return b > a ? b : a; }
#endif

#endif

WS_FUNCTION ws_i64 ws_within(ws_i64 x, ws_i64 low, ws_i64 high) {
  return x < low ? low : x > high ? high : x;
}
