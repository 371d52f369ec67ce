// What the special functions share, and the short ones. Needs $[elementary].
//
// The short ones are macros that compute in their arguments' type. The others compute in the
// device's widest float, and are not inlined.

#ifndef WS_SPECIAL
#if WS_HAS_FLOAT64
typedef double ws_real;
#define WS_EPSILON 0x1p-53
#define WS_TINY 1e-300
#else
typedef float ws_real;
#define WS_EPSILON 0x1p-24f
#define WS_TINY 1e-30f
#endif

#ifdef __CUDACC_RTC__
#define WS_SPECIAL static __device__ __noinline__
#else
#define WS_SPECIAL static
#endif

#define WS_PI ((ws_real)3.14159265358979323846)
#define WS_EULER ((ws_real)0.57721566490153286061)
#define WS_ROOT_HALF 0.70710678118654752440

#define ws_special_ndtr(x) (erfc(-(x) * (WS_TYPE_OF(x))WS_ROOT_HALF) / 2)
#define ws_special_expit(x) (1 / (1 + WS_MATH(exp)(-(x))))
#define ws_special_log_expit(x) (((x) < 0 ? (x) : 0) - WS_MATH(log1p)(WS_MATH(exp)(-fabs(x))))
#define ws_special_logit(x) \
  (4 * (x) < 1 ? WS_MATH(log)((x) / (1 - (x))) : WS_MATH(log1p)((2 * (x)-1) / (1 - (x))))
#define ws_special_xlogy(x, y) ((x) == 0 && (y) == (y) ? 0 : (x)*WS_MATH(log)(y))
#define ws_special_xlog1py(x, y) ((x) == 0 && (y) == (y) ? 0 : (x)*WS_MATH(log1p)(y))
#define ws_special_entr(x) ((x) < 0 ? -INFINITY : (x) == 0 ? 0 : -(x)*WS_MATH(log)(x))
#endif
