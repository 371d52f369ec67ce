// A stand-in for the toolkit's <cuda_fp16.h>. Each operation computes as a double, and rounds once.
#ifndef WS_TOOLKIT_CUDA_FP16_H
#define WS_TOOLKIT_CUDA_FP16_H

#define WS_HALF __device__ __forceinline__

__device__ inline float ws_widen_half(unsigned short ws_bits) {
  const unsigned ws_size = ws_bits & 0x7fff;
  const float ws_value =
      ws_size < 0x400
          ? ws_size / 16777216.0f
          : __uint_as_float((ws_size << 13) + ((ws_size >= 0x7c00 ? 224u : 112u) << 23));
  return ws_bits & 0x8000 ? -ws_value : ws_value;
}

// A carry out of the ten bits of the fraction goes into the exponent, as it should.
__device__ inline unsigned short ws_narrow_half(double ws_value) {
  if (ws_value != ws_value) return 0x7fff;
  const int ws_high = __double2hiint(ws_value),
            ws_exponent = max((ws_high >> 20 & 0x7ff) - 1023, -14);
  const int ws_sign = ws_high < 0 ? 0x8000 : 0;
  if (ws_exponent > 15) return ws_sign | 0x7c00;
  const double ws_steps = fabs(ws_value) * __hiloint2double((1023 + 10 - ws_exponent) << 20, 0);
  return ws_sign | (((ws_exponent + 14) << 10) + (int)rint(ws_steps));
}

struct __align__(2) __half {
  unsigned short ws_bits;
  __half() = default;
  template <class ws_t, class = decltype((double)ws_t())>
  WS_HALF __half(ws_t ws_value) : ws_bits(ws_narrow_half((double)ws_value)) {}
  WS_HALF operator float() const { return ws_widen_half(ws_bits); }
};
struct __align__(4) __half2 {
  __half x, y;
  __half2() = default;
  WS_HALF __half2(__half ws_x, __half ws_y) : x(ws_x), y(ws_y) {}
};
typedef __half half;
typedef __half2 half2;

// ---- Conversions ----

WS_HALF float __half2float(__half ws_a) { return ws_a; }
WS_HALF __half __float2half(float ws_a) { return ws_a; }
WS_HALF __half __float2half_rn(float ws_a) { return ws_a; }
WS_HALF __half __double2half(double ws_a) { return ws_a; }
WS_HALF __half __int2half_rn(int ws_a) { return ws_a; }
WS_HALF __half __uint2half_rn(unsigned ws_a) { return ws_a; }
WS_HALF int __half2int_rn(__half ws_a) { return __float2int_rn(ws_a); }
WS_HALF int __half2int_rz(__half ws_a) { return __float2int_rz(ws_a); }
WS_HALF int __half2int_ru(__half ws_a) { return __float2int_ru(ws_a); }
WS_HALF int __half2int_rd(__half ws_a) { return __float2int_rd(ws_a); }
WS_HALF unsigned short __half_as_ushort(__half ws_a) { return ws_a.ws_bits; }
WS_HALF short __half_as_short(__half ws_a) { return ws_a.ws_bits; }
WS_HALF __half __ushort_as_half(unsigned short ws_bits) {
  __half ws_made;
  ws_made.ws_bits = ws_bits;
  return ws_made;
}
WS_HALF __half __short_as_half(short ws_bits) { return __ushort_as_half(ws_bits); }

WS_HALF __half2 make_half2(__half ws_a, __half ws_b) { return {ws_a, ws_b}; }
WS_HALF __half2 __halves2half2(__half ws_a, __half ws_b) { return {ws_a, ws_b}; }
WS_HALF __half2 __half2half2(__half ws_a) { return {ws_a, ws_a}; }
WS_HALF __half2 __floats2half2_rn(float ws_a, float ws_b) { return {ws_a, ws_b}; }
WS_HALF __half2 __float2half2_rn(float ws_a) { return {ws_a, ws_a}; }
WS_HALF __half2 __float22half2_rn(float2 ws_a) { return {ws_a.x, ws_a.y}; }
WS_HALF float2 __half22float2(__half2 ws_a) { return {ws_a.x, ws_a.y}; }
WS_HALF __half __low2half(__half2 ws_a) { return ws_a.x; }
WS_HALF __half __high2half(__half2 ws_a) { return ws_a.y; }
WS_HALF float __low2float(__half2 ws_a) { return ws_a.x; }
WS_HALF float __high2float(__half2 ws_a) { return ws_a.y; }
WS_HALF __half2 __low2half2(__half2 ws_a) { return {ws_a.x, ws_a.x}; }
WS_HALF __half2 __high2half2(__half2 ws_a) { return {ws_a.y, ws_a.y}; }
WS_HALF __half2 __lowhigh2highlow(__half2 ws_a) { return {ws_a.y, ws_a.x}; }
WS_HALF __half2 __lows2half2(__half2 ws_a, __half2 ws_b) { return {ws_a.x, ws_b.x}; }
WS_HALF __half2 __highs2half2(__half2 ws_a, __half2 ws_b) { return {ws_a.y, ws_b.y}; }

// ---- Arithmetic ----

#define WS_HALF_UNARY(name, pair_name, function)                     \
  WS_HALF __half name(__half ws_a) { return function((float)ws_a); } \
  WS_HALF __half2 pair_name(__half2 ws_a) { return {name(ws_a.x), name(ws_a.y)}; }
#define WS_HALF_FUNCTION(name) WS_HALF_UNARY(h##name, h2##name, name##f)
// clang-format off
WS_HALF_UNARY(__hneg, __hneg2, -) WS_HALF_UNARY(operator-, operator-, -) WS_HALF_UNARY(operator+, operator+, +)
WS_HALF_UNARY(__habs, __habs2, fabsf) WS_HALF_UNARY(hrcp, h2rcp, 1 /)
WS_HALF_FUNCTION(sqrt) WS_HALF_FUNCTION(rsqrt) WS_HALF_FUNCTION(sin) WS_HALF_FUNCTION(cos) WS_HALF_FUNCTION(tanh)
WS_HALF_FUNCTION(exp) WS_HALF_FUNCTION(exp2) WS_HALF_FUNCTION(exp10)
WS_HALF_FUNCTION(log) WS_HALF_FUNCTION(log2) WS_HALF_FUNCTION(log10)
WS_HALF_FUNCTION(floor) WS_HALF_FUNCTION(ceil) WS_HALF_FUNCTION(trunc) WS_HALF_FUNCTION(rint)

#define WS_HALF_BINARY(name, pair_name, expression) \
  WS_HALF __half name(__half ws_p, __half ws_q) { const double ws_a = (float)ws_p, ws_b = (float)ws_q; return expression; } \
  WS_HALF __half2 pair_name(__half2 ws_a, __half2 ws_b) { return {name(ws_a.x, ws_b.x), name(ws_a.y, ws_b.y)}; }
#define WS_HALF_OPERATOR(name, pair_name, sign) \
  WS_HALF_BINARY(name, pair_name, ws_a sign ws_b) WS_HALF_BINARY(operator sign, operator sign, ws_a sign ws_b) \
  WS_HALF __half& operator sign##=(__half& ws_a, __half ws_b) { return ws_a = ws_a sign ws_b; } \
  WS_HALF __half2& operator sign##=(__half2& ws_a, __half2 ws_b) { return ws_a = ws_a sign ws_b; }
WS_HALF_OPERATOR(__hadd, __hadd2, +) WS_HALF_OPERATOR(__hsub, __hsub2, -)
WS_HALF_OPERATOR(__hmul, __hmul2, *) WS_HALF_OPERATOR(__hdiv, __h2div, /)
WS_HALF_BINARY(__hmin, __hmin2, fmin(ws_a, ws_b)) WS_HALF_BINARY(__hmax, __hmax2, fmax(ws_a, ws_b))

#define WS_HALF_COMPARISON(name, expression) \
  WS_HALF bool __h##name(__half ws_p, __half ws_q) { const float ws_a = ws_p, ws_b = ws_q; return expression; } \
  WS_HALF __half2 __h##name##2(__half2 ws_a, __half2 ws_b) { return {__h##name(ws_a.x, ws_b.x), __h##name(ws_a.y, ws_b.y)}; } \
  WS_HALF bool __hb##name##2(__half2 ws_a, __half2 ws_b) { return __h##name(ws_a.x, ws_b.x) && __h##name(ws_a.y, ws_b.y); }
WS_HALF_COMPARISON(eq, ws_a == ws_b) WS_HALF_COMPARISON(ne, ws_a < ws_b || ws_a > ws_b)
WS_HALF_COMPARISON(lt, ws_a < ws_b) WS_HALF_COMPARISON(le, ws_a <= ws_b)
WS_HALF_COMPARISON(gt, ws_a > ws_b) WS_HALF_COMPARISON(ge, ws_a >= ws_b)

WS_HALF bool __hisnan(__half ws_a) { return (ws_a.ws_bits & 0x7fff) > 0x7c00; }
// clang-format on
WS_HALF int __hisinf(__half ws_a) { return (ws_a.ws_bits == 0x7c00) - (ws_a.ws_bits == 0xfc00); }
WS_HALF __half __hfma(__half ws_a, __half ws_b, __half ws_c) {
  return (double)(float)ws_a * (float)ws_b + (float)ws_c;
}
WS_HALF __half2 __hfma2(__half2 ws_a, __half2 ws_b, __half2 ws_c) {
  return {__hfma(ws_a.x, ws_b.x, ws_c.x), __hfma(ws_a.y, ws_b.y, ws_c.y)};
}

#endif
