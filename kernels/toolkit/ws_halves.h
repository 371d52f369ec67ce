// What the stand-ins for <cuda_fp16.h> and <cuda_bf16.h> share. Each operation computes as a
// double, and rounds once. They define the types' names WS_ONE and WS_TWO, WS_STEM for those of the
// conversions, and WS_FRACTION: how many bits that has.
#ifndef WS_HALF

#define WS_HALF __device__ __forceinline__
#define WS_JOINED(before, stem, after) before##stem##after
#define WS_SPELLED(before, stem, after) WS_JOINED(before, stem, after)
#define WS_NAMED(before, after) WS_SPELLED(before, WS_STEM, after)
#define WS_INFINITE(fraction) (0x8000 - (1 << (fraction)))

__device__ inline float ws_widen_half(unsigned short ws_bits, int ws_fraction) {
  if (ws_fraction == 7) return __uint_as_float((unsigned)ws_bits << 16);
  const unsigned ws_size = ws_bits & 0x7fff;
  const float ws_value =
      ws_size < 0x400
          ? ws_size / 16777216.0f
          : __uint_as_float((ws_size << 13) + ((ws_size >= 0x7c00 ? 224u : 112u) << 23));
  return ws_bits & 0x8000 ? -ws_value : ws_value;
}

// A carry out of the fraction goes into the exponent, as it should.
__device__ inline unsigned short ws_narrow_half(double ws_value, int ws_fraction) {
  if (ws_value != ws_value) return 0x7fff;
  const int ws_most = (1 << (14 - ws_fraction)) - 1, ws_high = __double2hiint(ws_value);
  const int ws_exponent = max((ws_high >> 20 & 0x7ff) - 1023, 1 - ws_most);
  const int ws_sign = ws_high < 0 ? 0x8000 : 0;
  if (ws_exponent > ws_most) return ws_sign | WS_INFINITE(ws_fraction);
  const double ws_steps =
      fabs(ws_value) * __hiloint2double((1023 + ws_fraction - ws_exponent) << 20, 0);
  return ws_sign | (((ws_exponent + ws_most - 1) << ws_fraction) + (int)rint(ws_steps));
}

#endif

struct __align__(2) WS_ONE {
  unsigned short ws_bits;
  WS_ONE() = default;
  template <class ws_t, class = decltype((double)ws_t())>
  WS_HALF WS_ONE(ws_t ws_value) : ws_bits(ws_narrow_half((double)ws_value, WS_FRACTION)) {}
  WS_HALF operator float() const { return ws_widen_half(ws_bits, WS_FRACTION); }
};
struct __align__(4) WS_TWO {
  WS_ONE x, y;
  WS_TWO() = default;
  WS_HALF WS_TWO(WS_ONE ws_x, WS_ONE ws_y) : x(ws_x), y(ws_y) {}
};

// ---- Conversions ----

WS_HALF float WS_NAMED(__, 2float)(WS_ONE ws_a) { return ws_a; }
WS_HALF WS_ONE WS_NAMED(__float2, )(float ws_a) { return ws_a; }
WS_HALF WS_ONE WS_NAMED(__float2, _rn)(float ws_a) { return ws_a; }
WS_HALF WS_ONE WS_NAMED(__double2, )(double ws_a) { return ws_a; }
WS_HALF WS_ONE WS_NAMED(__int2, _rn)(int ws_a) { return ws_a; }
WS_HALF WS_ONE WS_NAMED(__uint2, _rn)(unsigned ws_a) { return ws_a; }
WS_HALF int WS_NAMED(__, 2int_rn)(WS_ONE ws_a) { return __float2int_rn(ws_a); }
WS_HALF int WS_NAMED(__, 2int_rz)(WS_ONE ws_a) { return __float2int_rz(ws_a); }
WS_HALF int WS_NAMED(__, 2int_ru)(WS_ONE ws_a) { return __float2int_ru(ws_a); }
WS_HALF int WS_NAMED(__, 2int_rd)(WS_ONE ws_a) { return __float2int_rd(ws_a); }
WS_HALF unsigned short WS_NAMED(__, _as_ushort)(WS_ONE ws_a) { return ws_a.ws_bits; }
WS_HALF short WS_NAMED(__, _as_short)(WS_ONE ws_a) { return ws_a.ws_bits; }
WS_HALF WS_ONE WS_NAMED(__ushort_as_, )(unsigned short ws_bits) {
  WS_ONE ws_made;
  ws_made.ws_bits = ws_bits;
  return ws_made;
}
WS_HALF WS_ONE WS_NAMED(__short_as_, )(short ws_bits) { return WS_NAMED(__ushort_as_, )(ws_bits); }

WS_HALF WS_TWO WS_NAMED(make_, 2)(WS_ONE ws_a, WS_ONE ws_b) { return {ws_a, ws_b}; }
WS_HALF WS_TWO WS_NAMED(__halves2, 2)(WS_ONE ws_a, WS_ONE ws_b) { return {ws_a, ws_b}; }
WS_HALF WS_TWO WS_NAMED(WS_NAMED(__, 2), 2)(WS_ONE ws_a) { return {ws_a, ws_a}; }
WS_HALF WS_TWO WS_NAMED(__floats2, 2_rn)(float ws_a, float ws_b) { return {ws_a, ws_b}; }
WS_HALF WS_TWO WS_NAMED(__float2, 2_rn)(float ws_a) { return {ws_a, ws_a}; }
WS_HALF WS_TWO WS_NAMED(__float22, 2_rn)(float2 ws_a) { return {ws_a.x, ws_a.y}; }
WS_HALF float2 WS_NAMED(__, 22float2)(WS_TWO ws_a) { return {ws_a.x, ws_a.y}; }
WS_HALF WS_ONE WS_NAMED(__low2, )(WS_TWO ws_a) { return ws_a.x; }
WS_HALF WS_ONE WS_NAMED(__high2, )(WS_TWO ws_a) { return ws_a.y; }
WS_HALF float __low2float(WS_TWO ws_a) { return ws_a.x; }
WS_HALF float __high2float(WS_TWO ws_a) { return ws_a.y; }
WS_HALF WS_TWO WS_NAMED(__low2, 2)(WS_TWO ws_a) { return {ws_a.x, ws_a.x}; }
WS_HALF WS_TWO WS_NAMED(__high2, 2)(WS_TWO ws_a) { return {ws_a.y, ws_a.y}; }
WS_HALF WS_TWO __lowhigh2highlow(WS_TWO ws_a) { return {ws_a.y, ws_a.x}; }
WS_HALF WS_TWO WS_NAMED(__lows2, 2)(WS_TWO ws_a, WS_TWO ws_b) { return {ws_a.x, ws_b.x}; }
WS_HALF WS_TWO WS_NAMED(__highs2, 2)(WS_TWO ws_a, WS_TWO ws_b) { return {ws_a.y, ws_b.y}; }

// ---- Arithmetic ----

#define WS_HALF_UNARY(name, pair_name, function)                     \
  WS_HALF WS_ONE name(WS_ONE ws_a) { return function((float)ws_a); } \
  WS_HALF WS_TWO pair_name(WS_TWO ws_a) { return {name(ws_a.x), name(ws_a.y)}; }
#define WS_HALF_FUNCTION(name) WS_HALF_UNARY(h##name, h2##name, name##f)
// clang-format off
WS_HALF_UNARY(__hneg, __hneg2, -) WS_HALF_UNARY(operator-, operator-, -) WS_HALF_UNARY(operator+, operator+, +)
WS_HALF_UNARY(__habs, __habs2, fabsf) WS_HALF_UNARY(hrcp, h2rcp, 1 /)
WS_HALF_FUNCTION(sqrt) WS_HALF_FUNCTION(rsqrt) WS_HALF_FUNCTION(sin) WS_HALF_FUNCTION(cos) WS_HALF_FUNCTION(tanh)
WS_HALF_FUNCTION(exp) WS_HALF_FUNCTION(exp2) WS_HALF_FUNCTION(exp10)
WS_HALF_FUNCTION(log) WS_HALF_FUNCTION(log2) WS_HALF_FUNCTION(log10)
WS_HALF_FUNCTION(floor) WS_HALF_FUNCTION(ceil) WS_HALF_FUNCTION(trunc) WS_HALF_FUNCTION(rint)

#define WS_HALF_BINARY(name, pair_name, expression) \
  WS_HALF WS_ONE name(WS_ONE ws_p, WS_ONE ws_q) { const double ws_a = (float)ws_p, ws_b = (float)ws_q; return expression; } \
  WS_HALF WS_TWO pair_name(WS_TWO ws_a, WS_TWO ws_b) { return {name(ws_a.x, ws_b.x), name(ws_a.y, ws_b.y)}; }
#define WS_HALF_OPERATOR(name, pair_name, sign) \
  WS_HALF_BINARY(name, pair_name, ws_a sign ws_b) WS_HALF_BINARY(operator sign, operator sign, ws_a sign ws_b) \
  WS_HALF WS_ONE& operator sign##=(WS_ONE& ws_a, WS_ONE ws_b) { return ws_a = ws_a sign ws_b; } \
  WS_HALF WS_TWO& operator sign##=(WS_TWO& ws_a, WS_TWO ws_b) { return ws_a = ws_a sign ws_b; }
WS_HALF_OPERATOR(__hadd, __hadd2, +) WS_HALF_OPERATOR(__hsub, __hsub2, -)
WS_HALF_OPERATOR(__hmul, __hmul2, *) WS_HALF_OPERATOR(__hdiv, __h2div, /)
WS_HALF_BINARY(__hmin, __hmin2, fmin(ws_a, ws_b)) WS_HALF_BINARY(__hmax, __hmax2, fmax(ws_a, ws_b))

#define WS_HALF_COMPARISON(name, expression) \
  WS_HALF bool __h##name(WS_ONE ws_p, WS_ONE ws_q) { const float ws_a = ws_p, ws_b = ws_q; return expression; } \
  WS_HALF WS_TWO __h##name##2(WS_TWO ws_a, WS_TWO ws_b) { return {__h##name(ws_a.x, ws_b.x), __h##name(ws_a.y, ws_b.y)}; } \
  WS_HALF bool __hb##name##2(WS_TWO ws_a, WS_TWO ws_b) { return __h##name(ws_a.x, ws_b.x) && __h##name(ws_a.y, ws_b.y); }
WS_HALF_COMPARISON(eq, ws_a == ws_b) WS_HALF_COMPARISON(ne, ws_a < ws_b || ws_a > ws_b)
WS_HALF_COMPARISON(lt, ws_a < ws_b) WS_HALF_COMPARISON(le, ws_a <= ws_b)
WS_HALF_COMPARISON(gt, ws_a > ws_b) WS_HALF_COMPARISON(ge, ws_a >= ws_b)

WS_HALF bool __hisnan(WS_ONE ws_a) { return (ws_a.ws_bits & 0x7fff) > WS_INFINITE(WS_FRACTION); }
// clang-format on
WS_HALF int __hisinf(WS_ONE ws_a) {
  return (ws_a.ws_bits == WS_INFINITE(WS_FRACTION)) -
         (ws_a.ws_bits == (0x8000 | WS_INFINITE(WS_FRACTION)));
}
WS_HALF WS_ONE __hfma(WS_ONE ws_a, WS_ONE ws_b, WS_ONE ws_c) {
  return (double)(float)ws_a * (float)ws_b + (float)ws_c;
}
WS_HALF WS_TWO __hfma2(WS_TWO ws_a, WS_TWO ws_b, WS_TWO ws_c) {
  return {__hfma(ws_a.x, ws_b.x, ws_c.x), __hfma(ws_a.y, ws_b.y, ws_c.y)};
}

#undef WS_ONE
#undef WS_TWO
#undef WS_STEM
#undef WS_FRACTION
