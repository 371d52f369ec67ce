// What a user's snippet can rely on: NumPy's type names, and maths that follows its arguments'
// types.
//
// For each form of function, WS_DEFINE_ makes overloads that call the device's own function,
// WS_CALL_ converts arguments to pick one, and WS_SINGLE_ picks the one for float, as sqrtf does.

typedef ws_i8 int8_t;
typedef ws_i16 int16_t;
typedef ws_i32 int32_t;
typedef ws_i64 int64_t;
typedef ws_u8 uint8_t;
typedef ws_u16 uint16_t;
typedef ws_u32 uint32_t;
typedef ws_u64 uint64_t;
// Macros, since some of these name vectors in OpenCL.
#define int8 ws_i8
#define int16 ws_i16
#define int32 ws_i32
#define int64 ws_i64
#define uint8 ws_u8
#define uint16 ws_u16
#define uint32 ws_u32
#define uint64 ws_u64
#define float16 float
#define float32 float
#define float64 double
#define complex64 ws_c64
#define complex128 ws_c128

#ifndef __CUDACC_RTC__
#define __device__
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#define M_E 2.71828182845904523536
#define M_SQRT2 1.41421356237309504880
#define M_LN2 0.69314718055994530942
#endif
#ifndef FLT_MAX
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#endif
#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#endif
// Declares a table in a preamble: CONSTANT float weights[] = {1, 2, 1};
#ifdef __OPENCL_VERSION__
#define CONSTANT __constant
#else
#define CONSTANT static __device__ const
typedef decltype(sizeof 0) size_t;
#endif

#if WS_HAS_FLOAT64
#define WS_REALS(X, a, b) X(float, a, b) X(double, a, b)
typedef double ws_widest;
#else
#define WS_REALS(X, a, b) X(float, a, b)
typedef float ws_widest;
#endif
#define WS_INTEGERS(X, a, b) X(ws_i32, a, b) X(ws_u32, a, b) X(ws_i64, a, b) X(ws_u64, a, b)
#if defined(__CUDACC_RTC__) || __SIZEOF_LONG__ == 4
#define WS_WHOLES(X, a, b) WS_INTEGERS(X, a, b) X(long, a, b) X(unsigned long, a, b)
#elif defined(__cplusplus)
#define WS_WHOLES(X, a, b) WS_INTEGERS(X, a, b) X(long long, a, b) X(unsigned long long, a, b)
#else
#define WS_WHOLES(X, a, b) WS_INTEGERS(X, a, b)
#endif

// Integers count as double, as in <tgmath.h>.
#define WS_KEEP(type, name, unused) \
  WS_OVERLOAD type name(type x) { return x; }
#define WS_WIDEN(type, name, unused) \
  WS_OVERLOAD ws_widest name(type x) { return x; }
WS_REALS(WS_KEEP, ws_floating, 0)
WS_WHOLES(WS_WIDEN, ws_floating, 0)
#define WS_AS(sum, x) ((WS_TYPE_OF(sum))(x))

#define WS_WRAP_1(type, name, f) \
  WS_OVERLOAD type name(type x) { return f(x); }
#define WS_DEFINE_REAL_1(name, f) WS_REALS(WS_WRAP_1, name, f)
#define WS_CALL_REAL_1(name, x) name(ws_floating(x))
#define WS_SINGLE_REAL_1(name, x) name((float)(x))

#define WS_WRAP_2(type, name, f) \
  WS_OVERLOAD type name(type x, type y) { return f(x, y); }
#define WS_DEFINE_REAL_2(name, f) WS_REALS(WS_WRAP_2, name, f)
#define WS_CALL_REAL_2(name, x, y) \
  name(WS_AS(ws_floating((x) + (y)), x), WS_AS(ws_floating((x) + (y)), y))
#define WS_SINGLE_REAL_2(name, x, y) name((float)(x), (float)(y))

#define WS_WRAP_3(type, name, f) \
  WS_OVERLOAD type name(type x, type y, type z) { return f(x, y, z); }
#define WS_DEFINE_REAL_3(name, f) WS_REALS(WS_WRAP_3, name, f)
#define WS_CALL_REAL_3(name, x, y, z)                                                  \
  name(WS_AS(ws_floating((x) + (y) + (z)), x), WS_AS(ws_floating((x) + (y) + (z)), y), \
       WS_AS(ws_floating((x) + (y) + (z)), z))
#define WS_SINGLE_REAL_3(name, x, y, z) name((float)(x), (float)(y), (float)(z))

#define WS_WRAP_TEST(type, name, f) \
  WS_OVERLOAD bool name(type x) { return f(x); }
#define WS_DEFINE_TEST(name, f) WS_REALS(WS_WRAP_TEST, name, f)
#define WS_CALL_TEST WS_CALL_REAL_1
#define WS_SINGLE_TEST WS_SINGLE_REAL_1

// abs, min and max keep integers whole. On floats they are fabs, fmin and fmax.
#define WS_WHOLE_ABS(type, name, unused) \
  WS_OVERLOAD type name(type x) { return x < 0 ? -x : x; }
#define WS_DEFINE_OWN_1(name, f) WS_REALS(WS_WRAP_1, name, fabs) WS_WHOLES(WS_WHOLE_ABS, name, 0)
#define WS_CALL_OWN_1(name, x) name(x)
#define WS_SINGLE_OWN_1 WS_SINGLE_REAL_1

#define WS_PICK(type, name, beats) \
  WS_OVERLOAD type name(type x, type y) { return (y beats x) | (x != x) ? y : x; }
#define WS_BEATS_ws_generic_min <
#define WS_BEATS_ws_generic_max >
#define WS_DEFINE_OWN_2(name, f) \
  WS_REALS(WS_PICK, name, WS_BEATS_##name) WS_WHOLES(WS_PICK, name, WS_BEATS_##name)
#define WS_CALL_OWN_2(name, x, y) name(WS_AS((x) + (y), x), WS_AS((x) + (y), y))
#define WS_SINGLE_OWN_2 WS_SINGLE_REAL_2
